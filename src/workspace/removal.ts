import { join } from 'node:path';
import { chmod, rmdir, unlink } from '../support/file-system.js';
import { atEntry } from './files.js';
import { entryAt } from './paths.js';
import { walk } from './walk.js';

const OWNER_ACCESS = 0o700;

/** Removes an entry with all that it holds, read-only folders too. Links are removed, never followed. */
export function removeInside(root: string, top: string): void {
  const folders: string[] = [];
  function visit(path: string): void {
    const stats = entryAt(join(root, path));
    if (!stats) return;
    if (!stats.isDirectory()) return atEntry(root, path, unlink);
    folders.push(path);
    if ((stats.mode & OWNER_ACCESS) !== OWNER_ACCESS) atEntry(root, path, (entry) => chmod(entry, OWNER_ACCESS));
  }
  visit(top);
  if (folders.length > 0) for (const { path } of walk(root, top)) visit(path);
  for (const folder of folders.reverse()) atEntry(root, folder, rmdir);
}
