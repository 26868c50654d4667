import { join, posix } from 'node:path';
import { entryAt } from '../../workspace/paths.js';
import { foldersIn } from './checkout.js';

/** As deep as `out/build/PRESET`, or Conan's `build/Release/generators`. */
const DEPTH = 3;
const FOLDERS_READ = 400;
const BUILD_NAME = /^[_.]?(build|out)/i;
const NO_BUILD = /^(\.(?!build)|node_modules$|CMakeFiles$|_deps$|meson-|subprojects$|vcpkg_installed$)/;

/**
 * The folders of ROOT in which the user may have built: the top-level ones, and those inside a folder that holds no
 * project files.
 */
export function possibleBuildFolders(root: string, project: string, files: string[]): string[] {
  const ofProject = new Set(files.map((file) => posix.dirname(file)));
  for (const folder of ofProject) ofProject.add(posix.dirname(folder));
  const depths = new Map([
    ['.', 0],
    [project, 0],
  ]);
  for (const [folder, depth] of depths) {
    const isSource = depth > 0 && ofProject.has(folder) && !BUILD_NAME.test(posix.basename(folder));
    if (depth === DEPTH || isSource || depths.size > FOLDERS_READ) continue;
    for (const name of foldersIn(join(root, folder)).filter((own) => !NO_BUILD.test(own))) {
      if (!depths.has(posix.join(folder, name))) depths.set(posix.join(folder, name), depth + 1);
    }
  }
  return [...depths.keys()];
}

/** Those of `folders` that contain `file`, sorted so that the newest file comes first. */
export function foldersWith(top: string, folders: string[], file: string): string[] {
  return folders
    .flatMap((folder) => {
      const stats = entryAt(join(top, folder, file));
      return stats?.isFile() ? { folder, time: stats.mtimeMs } : [];
    })
    .sort((a, b) => b.time - a.time)
    .map(({ folder }) => folder);
}
