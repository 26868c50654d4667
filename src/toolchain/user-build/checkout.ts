// Reads ROOT's ignored files, which are in no copy, and checks whether the user wrote one of them.
import { join } from 'node:path';
import { decodeText } from '../../support/text.js';
import { realPathOf } from '../../sandbox/installations.js';
import { tryReadInside } from '../../workspace/files.js';
import { git } from '../../workspace/git.js';
import { patchedContents } from '../../workspace/patched-contents.js';
import { entryAt } from '../../workspace/paths.js';
import { hashOf } from '../../workspace/versions.js';
import { entriesOf } from '../../workspace/walk.js';

const CLOCK_TICK_MS = 2000;

/** Empty for a file that is missing, or lies outside `top`. */
export const textIn = (top: string, path: string): string => decodeText(tryReadInside(top, path) ?? new Uint8Array());

/** True for a folder that no link leads to. */
export const isRealFolder = (path: string): boolean =>
  realPathOf(path) === path && entryAt(path)?.isDirectory() === true;

/** The names of the folders in a folder, none of them a link. */
export const foldersIn = (folder: string): string[] =>
  isRealFolder(folder)
    ? entriesOf(folder)
        .flatMap((entry) => (entry.isDirectory() ? entry.name : []))
        .sort()
    : [];

/**
 * Whether the user, or a program that they ran, wrote this file of ROOT. A file that came with the repository is
 * tracked, or has an old mtime from its archive. A file that a patch wrote is listed in `patchedContents`.
 */
export async function isUsersOwn(root: string, file: string): Promise<boolean> {
  const path = join(root, file);
  const stats = entryAt(path);
  if (!stats?.isFile() || realPathOf(path) !== path || Math.abs(stats.ctimeMs - stats.mtimeMs) > CLOCK_TICK_MS)
    return false;
  const content = hashOf([tryReadInside(root, file) ?? '']);
  if (patchedContents(root).some(({ hash }) => hash === content)) return false;
  // This lists ignored files too, and none that lies in a submodule.
  return (await git(root, ['ls-files', '-z', '--others', '--', `:(literal)${file}`])) === `${file}\0`;
}
