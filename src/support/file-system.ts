// The calls of node:fs that behave differently from one file system to the next, each in the one form that cppmend uses.
import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { errorCode } from './errors.js';

// A POSIX file name may hold any bytes. In a name that is not UTF-8, bytes above 0x7F are mapped to U+F080 to U+F0FF in
// the Private Use Area, as Cygwin does. Unlike U+FFFD this can be reversed, and unlike a lone surrogate it survives
// JSON and SQLite.
const ESCAPE_BASE = 0xf000;
const ESCAPED_BYTE = /([\uf080-\uf0ff])/;

function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes) && !ESCAPED_BYTE.test(bytes.toString())) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte)));
}

/** The text that stands for a path's bytes, or for those of several paths with NUL between them. */
export function decodePath(bytes: Buffer): string {
  const text = bytes.toString();
  if (!mayNeedEscapes(text)) return text;
  return bytes.toString('latin1').replace(/[^/\0]+/g, (name) => decodeName(Buffer.from(name, 'latin1')));
}

/** The path to give to the operating system: the inverse of `decodePath`. */
export function encodePath(path: string): string | Buffer {
  if (!ESCAPED_BYTE.test(path)) return path;
  const parts = path.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part))),
  );
}

const mayNeedEscapes = (text: string): boolean => /[\uf080-\uf0ff\ufffd]/.test(text);

const takingAnyName =
  <Rest extends unknown[], Result>(call: (path: fs.PathLike, ...rest: Rest) => Result) =>
  (path: string, ...rest: Rest): Result =>
    call(encodePath(path), ...rest);

export const chmod = takingAnyName(fs.chmodSync);
export const lutimes = takingAnyName(fs.lutimesSync);
export const mkdir = takingAnyName(fs.mkdirSync);
export const open = takingAnyName(fs.openSync);
export const rmdir = takingAnyName(fs.rmdirSync);
export const unlink = takingAnyName(fs.unlinkSync);

export const lstat = (path: string): fs.Stats | undefined => fs.lstatSync(encodePath(path), { throwIfNoEntry: false });
export const readlink = (path: string): string => decodePath(fs.readlinkSync(encodePath(path), 'buffer'));
export const symlink = (target: Buffer, path: string): void => fs.symlinkSync(target, encodePath(path));

export type FolderEntry = Pick<fs.Dirent, 'name' | 'isDirectory' | 'isFile' | 'isSymbolicLink'>;

export function readdir(folder: string): FolderEntry[] {
  const entries = fs.readdirSync(encodePath(folder), { withFileTypes: true });
  if (!entries.some(({ name }) => mayNeedEscapes(name))) return entries;
  return fs
    .readdirSync(encodePath(folder), { withFileTypes: true, encoding: 'buffer' })
    .map((entry) => Object.assign(entry, { name: decodeName(entry.name) }));
}

/**
 * The canonical form of an existing path. Node's non-native `realpathSync` keeps the caller's letter case and `subst`
 * drive, so mixing the two could give one folder two different paths.
 */
export const realPath = (path: string): string => decodePath(fs.realpathSync.native(encodePath(path), 'buffer'));

const SHARING_VIOLATIONS = ['EPERM', 'EACCES', 'EBUSY'];
const RETRY_DELAYS_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/** Windows refuses to replace a file while an editor, an indexer or a virus scanner has it open, which is seldom long. */
export function rename(from: string, to: string): void {
  for (const delay of process.platform === 'win32' ? RETRY_DELAYS_MS : []) {
    try {
      return fs.renameSync(encodePath(from), encodePath(to));
    } catch (error) {
      if (!SHARING_VIOLATIONS.includes(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    }
  }
  fs.renameSync(encodePath(from), encodePath(to));
}
