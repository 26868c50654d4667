// The one tree walker. Listing, watching, measuring and removing a tree are each a loop over it.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { errorCode } from '../support/errors.js';
import { type FolderEntry, readdir } from '../support/file-system.js';
import { entryAt, isAbsence } from './paths.js';

export interface TreeEntry {
  /** Relative to the walk's root, with `/`. */
  path: string;
  isFolder: boolean;
}

const isUnreadable = (error: unknown): boolean => isAbsence(error) || errorCode(error) === 'EACCES';

/** A folder that has gone or can't be read has no entries. */
export function entriesOf(folder: string): FolderEntry[] {
  try {
    return readdir(folder);
  } catch (error) {
    if (isUnreadable(error)) return [];
    throw error;
  }
}

/**
 * Everything under `start` that `keep` accepts. A folder that it rejects is not entered, and links are not followed.
 * A folder is given before it is read, so the caller can first watch it, unlock it or remove it.
 */
export function* walk(
  root: string,
  start = '',
  keep: (entry: TreeEntry) => boolean = () => true,
): Generator<TreeEntry> {
  const childrenOf = (folder: string): TreeEntry[] =>
    entriesOf(join(root, folder))
      .map((entry) => ({ path: folder ? `${folder}/${entry.name}` : entry.name, isFolder: entry.isDirectory() }))
      .reverse();
  const pending = childrenOf(start);
  for (let entry; (entry = pending.pop());) {
    if (!keep(entry)) continue;
    yield entry;
    if (entry.isFolder) for (const child of childrenOf(entry.path)) pending.push(child);
  }
}

/** The paths of a walk's entries that are not folders. */
export const filePaths = (entries: Iterable<TreeEntry>): string[] =>
  [...entries].filter(({ isFolder }) => !isFolder).map(({ path }) => path);

/** Every path under `folder` that is not a folder itself, ignored or not. */
export const everyPath = (root: string, folder = ''): string[] => filePaths(walk(root, folder));

const ENTRIES_BETWEEN_PAUSES = 500;
const BLOCK_BYTES = 512;

function statsOf(path: string): Stats | undefined {
  try {
    return entryAt(path);
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

/** The disk space of the entries under a folder that `counts` accepts. An empty file counts too, as it takes an inode. */
export async function bytesIn(folder: string, counts: (stats: Stats) => boolean = () => true): Promise<number> {
  let bytes = 0;
  let seen = 0;
  for (const { path } of walk(folder)) {
    const stats = statsOf(`${folder}/${path}`);
    if (stats && counts(stats)) bytes += Math.max(stats.blocks, 1) * BLOCK_BYTES;
    if (++seen % ENTRIES_BETWEEN_PAUSES === 0) await setImmediate();
  }
  return bytes;
}
