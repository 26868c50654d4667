import { join } from 'node:path';
import { rootFolder } from '../../config/places.js';
import { userPath } from '../../sandbox/programs.js';
import { entryAt } from '../../workspace/paths.js';
import { possibleBuildFolders } from '../user-build/build-folders.js';

const VARIABLES = ['CMAKE_PREFIX_PATH', 'PKG_CONFIG_PATH', 'CPM_SOURCE_CACHE', 'CONAN_HOME', 'VCPKG_ROOT'];
const MARKS = [
  'CMakeCache.txt',
  'CMakeUserPresets.json',
  'meson-info',
  'conanrun.sh',
  'vcpkg_installed',
  'subprojects',
];

/** Changes when the user gets a tool or a dependency, after which what a build did before says nothing. */
export function dependencyStamp(root: string, files: string[]): unknown {
  const marks = possibleBuildFolders(root, '.', files).flatMap((folder) =>
    MARKS.map((name) => join(root, folder, name)),
  );
  const times = [...userPath(), ...marks, join(rootFolder(root), 'fetched')].flatMap((path) => {
    const stats = entryAt(path);
    return stats ? `${path} ${stats.mtimeMs}` : [];
  });
  return [VARIABLES.map((name) => process.env[name]), times];
}
