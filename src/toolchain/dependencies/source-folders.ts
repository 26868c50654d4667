// Meson's subprojects and git's submodules, which a build needs among the sources and so gets as copies.
import { join, posix } from 'node:path';
import { isWithin } from '../../sandbox/layout.js';
import { namesIn } from '../../sandbox/installations.js';
import { entryAt } from '../../workspace/paths.js';
import { everyPath } from '../../workspace/walk.js';
import { copyMissing } from '../prepare.js';
import { foldersIn, isRealFolder } from '../user-build/checkout.js';
import type { Gathering } from './gathering.js';

/** Copies a folder from ROOT or the store, unless the copy has it from there already. */
function copyIn(gathering: Gathering, kind: string, top: string, folder: string): void {
  const { buildEnv } = gathering;
  const from = join(top, folder);
  const mark = gathering.ownFolder(`copied/${encodeURIComponent(folder)}`);
  const version = `${from} ${entryAt(from)?.mtimeMs ?? ''}`;
  gathering.used.add(`${kind} ${from}`);
  if (buildEnv.read(mark) === version && buildEnv.stat(folder)) return;
  buildEnv.remove(folder);
  copyMissing(top, buildEnv.site.sandbox.sourceFolder, everyPath(top, folder));
  buildEnv.write(mark, version);
}

const isInCopy = ({ buildEnv }: Gathering, folder: string): boolean =>
  buildEnv.files.some((file) => isWithin(folder, file));

/** The store holds such folders at the paths that they have in ROOT. */
export const storedSources = (store: string): string => join(store, 'source');

/** The subprojects that wraps have downloaded, and their archives. */
export function useWraps(gathering: Gathering): void {
  const { buildEnv, root, project, store } = gathering;
  const subprojects = posix.join(project, 'subprojects');
  if (!buildEnv.files.some((file) => posix.dirname(file) === subprojects && file.endsWith('.wrap'))) return;
  const seen = new Set<string>();
  for (const top of [root, ...(store ? [storedSources(store)] : [])]) {
    for (const name of foldersIn(join(top, subprojects))) {
      const folder = posix.join(subprojects, name);
      const isProject = namesIn(join(top, folder)).some((file) => ['meson.build', 'CMakeLists.txt'].includes(file));
      if (seen.has(name) || !(isProject || name === 'packagecache') || isInCopy(gathering, folder)) continue;
      seen.add(name);
      copyIn(gathering, 'Meson wrap', top, folder);
    }
  }
}

/** Gives the copy those of the `empty` submodules that were fetched, and returns the others. */
export function useSubmodules(gathering: Gathering, empty: string[]): string[] {
  const top = gathering.store && storedSources(gathering.store);
  return empty.filter((folder) => {
    const isFetched = top && isRealFolder(join(top, folder)) && !isInCopy(gathering, folder);
    if (isFetched) copyIn(gathering, 'submodule', top, folder);
    return !isFetched;
  });
}
