// Meson subprojects and git submodules must lie among the sources, so they are copied in rather than mounted.
import { join, posix } from 'node:path';
import { isWithin } from '../../sandbox/layout.js';
import { entryNames } from '../../sandbox/installations.js';
import { entryAt } from '../../workspace/paths.js';
import { everyPath } from '../../workspace/walk.js';
import { copyMissing } from '../configuring/prepare.js';
import { foldersIn, isRealFolder } from '../user-build/checkout.js';
import type { DependencyCollector } from './collector.js';

/** Copies a folder from ROOT or the store, unless the copy has it from there already. */
function copyIn(collector: DependencyCollector, kind: string, top: string, folder: string): void {
  const { buildEnv } = collector;
  const from = join(top, folder);
  const mark = collector.ownFolder(`copied/${encodeURIComponent(folder)}`);
  const version = `${from} ${entryAt(from)?.mtimeMs ?? ''}`;
  collector.used.add(`${kind} ${from}`);
  if (buildEnv.read(mark) === version && buildEnv.stat(folder)) return;
  buildEnv.remove(folder);
  copyMissing(top, buildEnv.location.sandbox.sourceFolder, everyPath(top, folder));
  buildEnv.write(mark, version);
}

const isInCopy = ({ buildEnv }: DependencyCollector, folder: string): boolean =>
  buildEnv.files.some((file) => isWithin(folder, file));

/** The store holds such folders at the paths that they have in ROOT. */
export const storedSources = (store: string): string => join(store, 'source');

/** The subprojects that wraps have downloaded, and their archives. */
export function useWraps(collector: DependencyCollector): void {
  const { buildEnv, root, project, store } = collector;
  const subprojects = posix.join(project, 'subprojects');
  if (!buildEnv.files.some((file) => posix.dirname(file) === subprojects && file.endsWith('.wrap'))) return;
  const seen = new Set<string>();
  for (const top of [root, ...(store ? [storedSources(store)] : [])]) {
    for (const name of foldersIn(join(top, subprojects))) {
      const folder = posix.join(subprojects, name);
      const isProject = entryNames(join(top, folder)).some((file) => ['meson.build', 'CMakeLists.txt'].includes(file));
      if (seen.has(name) || !(isProject || name === 'packagecache') || isInCopy(collector, folder)) continue;
      seen.add(name);
      copyIn(collector, 'Meson wrap', top, folder);
    }
  }
}

/** Gives the copy those of the `empty` submodules that were fetched, and returns the others. */
export function useSubmodules(collector: DependencyCollector, empty: string[]): string[] {
  const top = collector.store && storedSources(collector.store);
  return empty.filter((folder) => {
    const isFetched = top && isRealFolder(join(top, folder)) && !isInCopy(collector, folder);
    if (isFetched) copyIn(collector, 'submodule', top, folder);
    return !isFetched;
  });
}
