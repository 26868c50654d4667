import { posix } from 'node:path';
import { groupBy } from '../../support/collections.js';
import { projectPath } from '../../sandbox/layout.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { atEntry } from '../../workspace/files.js';
import { unignoredPaths } from '../../workspace/listing.js';
import { entryAt } from '../../workspace/paths.js';

export type SourceFolders = Pick<Sandbox, 'layout' | 'sourceFolder'>;

/** The project's file that a printed path means, if any. `cwd` is where the tool ran, if that is known. */
export type Locate = (printed: string, cwd?: string) => string | undefined;

export function locator({ layout, sourceFolder }: SourceFolders): Locate {
  let byName: Map<string, string[]> | undefined;
  const known = new Map<string, string | undefined>();

  function exists(path?: string): boolean {
    try {
      return path !== undefined && atEntry(sourceFolder, path, entryAt)?.isDirectory() === false;
    } catch {
      // Output can name anything, such as a path through a link that leads out.
      return false;
    }
  }

  /** Resolves a path that is relative to an unknown folder, if exactly one of the project's files ends with it. */
  function onlyFileEndingWith(ending: string): string | undefined {
    byName ??= groupBy(unignoredPaths(sourceFolder), (path) => posix.basename(path));
    const matches = byName.get(posix.basename(ending))?.filter((path) => `/${path}`.endsWith(`/${ending}`));
    return matches?.length === 1 ? matches[0] : undefined;
  }

  function find(printed: string, cwd: string): string | undefined {
    if (posix.isAbsolute(printed)) return projectPath(layout, printed);
    const ending = posix.normalize(printed).replace(/^(?:\.\.\/)+/, '');
    const guesses = [
      projectPath(layout, printed, posix.resolve(layout.source, cwd)),
      projectPath(layout, printed),
      // The path may be relative to somewhere in the build folder, so it is also tried from the source folder's parent.
      printed.startsWith('../') ? projectPath(layout, ending, posix.dirname(layout.source)) : undefined,
    ];
    return guesses.find(exists) ?? onlyFileEndingWith(ending) ?? [ending].find(exists);
  }

  return (printed, cwd = '.') => {
    const key = `${cwd}\n${printed}`;
    if (!known.has(key)) known.set(key, find(printed, cwd));
    return known.get(key);
  };
}

/**
 * Follows the "Entering directory" lines of Make and Ninja. The returned function gives the current folder at an
 * offset, and must be called with offsets in order.
 */
export function folderTracker(output: string): (offset: number) => string | undefined {
  const moves = output.matchAll(/^(?:g?make(?:\[\d+\])?|ninja): (Entering|Leaving) directory [`'‘](.*)['’]$/gm);
  const folders: string[] = [];
  let next = moves.next().value;
  return (offset) => {
    for (; next && next.index < offset; next = moves.next().value) {
      const [, verb, folder = ''] = next;
      if (verb === 'Entering') folders.push(folder);
      else if (folders.includes(folder)) folders.splice(folders.lastIndexOf(folder), 1);
    }
    return folders.at(-1);
  };
}
