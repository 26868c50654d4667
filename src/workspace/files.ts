// A sandboxed command can swap a folder for a link at any moment, so what is checked is the open descriptor, not the path.
// Every `root` here is a real path.
import { randomBytes } from 'node:crypto';
import { closeSync, constants, existsSync, fstatSync, readFileSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode, UserError, writing } from '../support/errors.js';
import { encodePath, mkdir, open, readlink, realPath, rename } from '../support/file-system.js';
import { entryAt, isAbsence, pathWithin, resolveInside } from './paths.js';

const DESCRIPTORS = '/proc/self/fd';
const HAS_DESCRIPTOR_PATHS = existsSync(DESCRIPTORS);
const MEGABYTE = 1 << 20;
export const LARGEST_READ = 64 * MEGABYTE;

const TEMPORARY_PREFIX = '.cppmend-tmp-';

export const temporaryName = (): string => TEMPORARY_PREFIX + randomBytes(6).toString('hex');
export const isTemporary = (path: string): boolean => path.includes(TEMPORARY_PREFIX);

/** Gives `use` a descriptor that is known to lie inside `root`, and a path that stays bound to it. */
function opened<T>(root: string, path: string, flags: number, use: (descriptor: number, bound: string) => T): T {
  const descriptor = open(join(root, path), constants.O_RDONLY | constants.O_NONBLOCK | flags);
  try {
    const bound = HAS_DESCRIPTOR_PATHS ? `${DESCRIPTORS}/${descriptor}` : realPath(join(root, path));
    if (pathWithin(root, HAS_DESCRIPTOR_PATHS ? readlink(bound) : bound) === undefined) {
      throw new UserError(`${path} goes through a link that leads outside the root.`, 'Name a file inside the root.');
    }
    return use(descriptor, bound);
  } catch (error) {
    if (errorCode(error) && error instanceof Error) {
      const named = (text: string): string => text.replaceAll(`${DESCRIPTORS}/${descriptor}/`, join(root, path, '/'));
      Object.assign(error, {
        message: named(error.message),
        path: named('path' in error ? String(error.path) : join(root, path)),
      });
    }
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Opens the folder of `path`, checks that it is inside `root`, and gives `use` a path to the entry through that
 * descriptor. The entry itself may be a link, or absent.
 */
export function atEntry<T>(root: string, path: string, use: (entry: string) => T): T {
  return opened(root, dirname(path), constants.O_DIRECTORY, (_, folder) => use(join(folder, basename(path))));
}

/** Gives `use` a regular file, open for reading. Never follows a last link, and never waits on a pipe. */
export function withFile<T>(root: string, path: string, use: (descriptor: number, stats: Stats) => T): T {
  const irregular = (stats: Stats): UserError =>
    new UserError(`${path} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`, 'Name a regular file.');
  const seen = entryAt(join(root, path));
  if (seen && !seen.isFile()) throw irregular(seen);
  return opened(root, path, constants.O_NOFOLLOW, (descriptor) => {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw irregular(stats);
    return use(descriptor, stats);
  });
}

/** A regular file's bytes, or undefined if there is none. Any other kind of path is a UserError that names the cause. */
export function readInside(root: string, path: string, maxBytes = LARGEST_READ): Buffer | undefined {
  try {
    return withFile(root, resolveInside(root, path), (descriptor, { size }) => {
      if (size <= maxBytes) return readFileSync(descriptor);
      const limit = `${Math.ceil(maxBytes / MEGABYTE)} MB`;
      throw new UserError(`${path} is larger than ${limit}.`, 'Work on it with a command in RunInSandbox.');
    });
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** For readers of many files: undefined also for one that is too large, unreadable, not regular or outside `root`. */
export function tryReadInside(root: string, path: string, maxBytes?: number): Buffer | undefined {
  try {
    return readInside(root, path, maxBytes);
  } catch (error) {
    if (error instanceof UserError || errorCode(error) === 'EACCES') return undefined;
    throw error;
  }
}

/** The folders above `path` that do not exist yet, outermost first. */
export function missingFolders(root: string, path: string): string[] {
  const folder = dirname(path);
  return folder === '.' || entryAt(join(root, folder)) ? [] : [...missingFolders(root, folder), folder];
}

export function makeFolders(root: string, folders: string[]): void {
  for (const folder of folders) atEntry(root, folder, (entry) => mkdir(entry));
}

/** Replaces an entry in one step with what `make` creates at the path that it is given. */
export function replaceEntry(entry: string, make: (temporary: string) => void): void {
  const temporary = join(dirname(entry), temporaryName());
  try {
    writing(entry, () => make(temporary));
    rename(temporary, entry);
  } catch (error) {
    rmSync(encodePath(temporary), { force: true });
    throw error;
  }
}

/** Writes a file in one step, with the folders that it needs. */
export function writeInside(root: string, given: string, content: Uint8Array | string, mode = 0o644): void {
  const path = resolveInside(root, given);
  makeFolders(root, missingFolders(root, path));
  atEntry(root, path, (entry) =>
    replaceEntry(entry, (temporary) => writeFileSync(encodePath(temporary), content, { flag: 'wx', mode })),
  );
}
