// The sources that FetchContent and CPM have downloaded before.
import { existsSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, posix } from 'node:path';
import { entryNames, realPathOf } from '../../sandbox/installations.js';
import { isWithin } from '../../sandbox/layout.js';
import { atEntry, makeFolders, missingFolders } from '../../workspace/files.js';
import { foldersWith } from '../user-build/build-folders.js';
import { foldersIn, isRealFolder, textIn } from '../user-build/checkout.js';
import type { UserSettings } from '../user-build/settings.js';
import type { DependencyCollector } from './collector.js';

const CPM_SCRIPT = /^CPM[\w.-]*\.cmake$/;

function ownPath(user: UserSettings | undefined, name: string): string[] {
  const { value = '', isOwn = false } = user?.settings.get(name) ?? {};
  return isOwn && isAbsolute(value) ? [value] : [];
}

/** Points FetchContent at the `NAME-src` folders of the fetch step, or else at those of the user's newest build. */
export function useFetchedSources(
  collector: DependencyCollector,
  user: UserSettings | undefined,
  isFetching: boolean,
): void {
  const { root, folders, store, cmakeOptions } = collector;
  const builds = foldersWith(root, folders, 'CMakeCache.txt').map((folder) => join(root, folder));
  const stored = store && !isFetching ? [store] : [];
  const bases = [
    ...stored.map((folder) => join(folder, '_deps')),
    ...ownPath(user, 'FETCHCONTENT_BASE_DIR'),
    ...builds.map((folder) => join(folder, '_deps')),
  ];
  for (const base of bases) {
    for (const name of foldersIn(base).filter((own) => own.endsWith('-src'))) {
      const sources = join(base, name);
      const option = `-DFETCHCONTENT_SOURCE_DIR_${name.slice(0, -'-src'.length).toUpperCase()}=`;
      if (cmakeOptions.some((own) => own.startsWith(option)) || entryNames(sources).every((own) => own === '.git'))
        continue;
      if (!(store && isWithin(store, sources)) && !collector.showSources(sources)) continue;
      cmakeOptions.push(option + sources);
      collector.used.add(`FetchContent ${sources}`);
    }
  }
  // CPM's own script is downloaded to this place unless it is there.
  for (const folder of [...builds, ...stored].filter((own) => isRealFolder(join(own, 'cmake')))) {
    for (const name of entryNames(join(folder, 'cmake')).filter((own) => CPM_SCRIPT.test(own))) {
      collector.buildFiles[`cmake/${name}`] = textIn(folder, `cmake/${name}`);
    }
  }
}

function link({ buildEnv }: DependencyCollector, path: string, target: string): void {
  const hostPath = buildEnv.onHost(path);
  if (!hostPath) return;
  buildEnv.remove(path);
  makeFolders(hostPath[0], missingFolders(...hostPath));
  atEntry(...hostPath, (entry) => symlinkSync(target, entry));
}

/**
 * The downloaded versions of a package in CPM's cache. CPM leaves a `cmake.lock` beside each, and older releases name
 * each by a full hash. Other folders are ignored.
 */
function cachedVersions(cache: string, name: string): string[] {
  const isLocked = (folder: string): boolean => existsSync(join(cache, folder, 'cmake.lock'));
  const within = (folder: string): string[] => foldersIn(join(cache, folder)).map((own) => `${folder}/${own}`);
  return within(name).flatMap((version) => {
    // CPM_USE_NAMED_CACHE_DIRECTORIES adds a level.
    if (isLocked(version)) return within(version);
    return isLocked(name) || /\/[\da-f]{40}$/.test(version) ? version : [];
  });
}

/** CPM locks files in its cache, so it gets a cache of ours that links to each package in the user's. */
export function useCpmCache(collector: DependencyCollector, user: UserSettings | undefined): void {
  const { buildEnv, root } = collector;
  const usual = [collector.variable('CPM_SOURCE_CACHE') ?? [], join(homedir(), '.cache/CPM')].flat().filter(isAbsolute);
  const found = [...ownPath(user, 'CPM_SOURCE_CACHE'), ...usual].find((folder) => entryNames(folder).length > 0);
  const cache = found && (isWithin(root, found) ? found : realPathOf(found));
  if (
    !cache ||
    !buildEnv.files.some(
      (file) => /CMakeLists\.txt$|\.cmake$/.test(file) && /\bCPM\w+Package/i.test(buildEnv.read(file)),
    )
  )
    return;
  const own = collector.ownFolder('cpm');
  for (const name of foldersIn(cache)) {
    const entries = entryNames(join(cache, name));
    for (const path of cachedVersions(cache, name).filter((folder) => collector.showSources(join(cache, folder)))) {
      link(collector, posix.join(own, path), join(cache, path));
    }
    for (const file of entries.filter((entry) => /^[\da-f]+\.hash$/.test(entry) || CPM_SCRIPT.test(entry))) {
      collector.write(posix.join(own, name, file), textIn(cache, `${name}/${file}`));
    }
  }
  for (const [path, text] of Object.entries(collector.buildFiles))
    collector.write(posix.join(own, 'cpm', posix.basename(path)), text);
  collector.cmakeOptions.push(`-DCPM_SOURCE_CACHE=${own}`);
  collector.used.add(`CPM ${cache}`);
}
