import { createHash } from 'node:crypto';
import { closeSync, futimesSync, readSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { encodePath, open, readlink, symlink } from '../support/file-system.js';
import { atEntry, withFile } from './files.js';
import { entryAt, pathWithin } from './paths.js';

export const LINK_MODE = 0o120000;
export const PLAIN_MODE = 0o100644;

/** What git tells apart: a link, an executable, or a plain file. */
export function gitMode(mode: number): number {
  if ((mode & 0o170000) === LINK_MODE) return LINK_MODE;
  return mode & 0o100 ? 0o100755 : PLAIN_MODE;
}

/** Identifies the content of a file or a link. */
export interface Version {
  hash: string;
  mode: number;
}

export const isSame = (a?: Version, b?: Version): boolean => a?.hash === b?.hash && a?.mode === b?.mode;

export function hashOf(content: Iterable<Uint8Array | string>): string {
  const hash = createHash('sha256');
  for (const chunk of content) hash.update(chunk);
  return hash.digest('hex').slice(0, 32);
}

/** An open file or link, which can be read many times in constant memory. */
export interface ByteSource {
  mode: number;
  chunks(): Iterable<Buffer>;
}

const buffer = Buffer.allocUnsafe(1 << 18);

function* chunksOf(descriptor: number): Generator<Buffer> {
  for (let position = 0, size; (size = readSync(descriptor, buffer, { position })) > 0; position += size) {
    yield buffer.subarray(0, size);
  }
}

/** An absolute link into the tree would lead from a copy back to the original, so it is read as a relative one. */
export function linkTarget(root: string, path: string): Buffer {
  const target = atEntry(root, path, (entry) => readlink(entry));
  const inside = isAbsolute(target) && pathWithin(root, target) !== undefined;
  return Buffer.from(encodePath(inside ? relative(dirname(join(root, path)), target) || '.' : target));
}

/** Gives undefined where the path holds neither a regular file nor a link. */
export function withSource<T>(root: string, path: string, use: (source: ByteSource) => T): T | undefined {
  const stats = entryAt(join(root, path));
  if (stats?.isSymbolicLink()) return use({ mode: LINK_MODE, chunks: () => [linkTarget(root, path)] });
  if (!stats?.isFile()) return undefined;
  return withFile(root, path, (file, { mode }) => use({ mode: gitMode(mode), chunks: () => chunksOf(file) }));
}

export function versionOf(source: ByteSource): Version {
  return { hash: hashOf(source.chunks()), mode: source.mode };
}

/** Creates a file or a link, and gives the version that was really written. */
export function writeSource(target: string, source: ByteSource, mtimeMs?: number): Version {
  if (source.mode === LINK_MODE) {
    symlink(Buffer.concat([...source.chunks()]), target);
    return versionOf(source);
  }
  const file = open(target, 'wx', source.mode & 0o777);
  function* written(): Generator<Buffer> {
    for (const chunk of source.chunks()) {
      writeFileSync(file, chunk);
      yield chunk;
    }
  }
  try {
    const hash = hashOf(written());
    if (mtimeMs !== undefined) futimesSync(file, mtimeMs / 1000, mtimeMs / 1000);
    return { hash, mode: source.mode };
  } finally {
    closeSync(file);
  }
}
