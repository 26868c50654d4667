import { join } from 'node:path';
import { readInside } from './files.js';
import { entryAt } from './paths.js';
import { gitMode, LINK_MODE, linkTarget } from './versions.js';

/** A file's bytes or a link's target, with its mode as git has it. */
export interface Content {
  bytes: Buffer;
  mode: number;
}

/** A change to one file. `before` is absent for a new file, and `after` for a deleted one. */
export interface Change {
  path: string;
  /** The old path, if the file is renamed. */
  from?: string;
  before?: Content;
  after?: Content;
}

export function isSameContent(a: Content | undefined, b: Content | undefined): boolean {
  return a && b ? a.mode === b.mode && a.bytes.equals(b.bytes) : a === b;
}

/** If the path itself is a link, gives the link's target rather than following it. */
export function contentAt(root: string, path: string): Content | undefined {
  const stats = entryAt(join(root, path));
  if (stats?.isSymbolicLink()) return { bytes: linkTarget(root, path), mode: LINK_MODE };
  const bytes = stats && readInside(root, path);
  return stats && bytes && { bytes, mode: gitMode(stats.mode) };
}

/** The same changes, with each rename as a deletion and a creation. */
export function withoutRenames(changes: Change[]): Change[] {
  return changes.flatMap(({ path, from, before, after }): Change | Change[] =>
    from === undefined
      ? { path, before, after }
      : [
          { path: from, before },
          { path, after },
        ],
  );
}
