import { posix } from 'node:path';

/** A copy's two folders, as commands see them. */
export interface SandboxLayout {
  source: string;
  build: string;
}

/** The same for every copy, so that object files, dependency files and cache entries hold for all of them. */
export const FIXED_LAYOUT: SandboxLayout = { source: '/cppmend/source', build: '/cppmend/build' };

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** The project's name for a path that a command printed while in `cwd`; undefined for one outside the source folder. */
export function projectPath({ source }: SandboxLayout, path: string, cwd = source): string | undefined {
  const absolute = posix.resolve(cwd, path);
  return isWithin(source, absolute) ? absolute.slice(source.length + 1) || undefined : undefined;
}
