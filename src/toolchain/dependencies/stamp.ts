import { join } from 'node:path';
import { digest } from '../../support/digest.js';
import { rootFolder } from '../../support/folders.js';
import { entryNames } from '../../sandbox/installations.js';
import { userPath } from '../../support/programs.js';
import { entryAt } from '../../workspace/paths.js';
import { possibleBuildFolders } from '../user-build/build-folders.js';

const VARIABLES = ['CMAKE_PREFIX_PATH', 'PKG_CONFIG_PATH', 'CPM_SOURCE_CACHE', 'CONAN_HOME', 'VCPKG_ROOT'];
const WATCHED_NAMES = [
  'CMakeCache.txt',
  'CMakeUserPresets.json',
  'meson-info',
  'conanrun.sh',
  'vcpkg_installed',
  'subprojects',
];

/** The programs' times are used rather than the folder's, which version managers touch whenever a shell starts. */
const programsIn = (folder: string): string[] =>
  entryNames(folder).flatMap((name) => (name.startsWith('.') ? [] : join(folder, name)));

/** A cache key that changes when the user installs a tool or a dependency, which makes earlier build results stale. */
export function dependencyStamp(root: string, files: string[]): unknown {
  const marks = possibleBuildFolders(root, '.', files).flatMap((folder) =>
    WATCHED_NAMES.map((name) => join(root, folder, name)),
  );
  const times = [...userPath().flatMap(programsIn), ...marks, join(rootFolder(root), 'fetched')].flatMap((path) => {
    const stats = entryAt(path);
    return stats ? `${path} ${stats.mtimeMs}` : [];
  });
  return [VARIABLES.map((name) => process.env[name]), digest(times.join('\n'))];
}
