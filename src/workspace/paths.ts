import type { Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { errorCode, UserError } from '../support/errors.js';
import { lstat, realPath } from '../support/file-system.js';

const RELATIVE_PATHS = "Give a path relative to the root, with no '..'.";

/** Also the spellings that case-insensitive and Windows file systems take for `.git`. */
export function isInGitFolder(path: string): boolean {
  return /(^|\/)(\.git[. ]{0,8}|git~1)(\/|$)/i.test(path);
}

/** The errors of a path that leads to nothing. */
export function isAbsence(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'].includes(errorCode(error) ?? '');
}

/** `lstat` of an absolute path, or undefined if nothing is there. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstat(path);
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** An absolute path as seen from `root`, with `/`; undefined if it lies outside. */
export function pathWithin(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute).replaceAll(sep, '/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}

/** A user's relative path in its plain form. Refuses absolute paths, `..` and `.git`. */
export function checkPath(given: string): string {
  const shown = JSON.stringify(given.slice(0, 300));
  const path = given.replaceAll(sep, '/');
  if (/^([a-z]:[\\/]|[\\/])/i.test(path))
    throw new UserError(`${shown} is an absolute path outside the root.`, RELATIVE_PATHS);
  if (path.split(/[\\/]/).includes('..')) throw new UserError(`${shown} may lead outside the root.`, RELATIVE_PATHS);
  const plain = posix.normalize(path).replace(/\/$/, '');
  if (plain === '.' || plain.includes('\0')) throw new UserError(`${shown} is not a file name.`, RELATIVE_PATHS);
  if (isInGitFolder(plain)) throw new UserError(`${shown} is inside .git.`, "Name one of the project's own files.");
  return plain;
}

function resolveExisting(absolute: string, shown: string): string {
  try {
    return realPath(absolute);
  } catch (error) {
    if (!isAbsence(error)) throw error;
    if (entryAt(absolute)) throw new UserError(`${shown} goes through a link that leads nowhere.`, 'Name a real file.');
    return join(resolveExisting(dirname(absolute), shown), basename(absolute));
  }
}

function realPathOrSelf(absolute: string): string {
  try {
    return join(resolveExisting(dirname(absolute), absolute), basename(absolute));
  } catch (error) {
    if (error instanceof UserError || errorCode(error)) return absolute;
    throw error;
  }
}

/** A longer path names no file on any system. */
const LONGEST_PATH = 4096;

/**
 * A path as a model wrote it, made relative to the tree that `folders` each stand for. Models copy absolute paths from
 * their host and from compilers, and backslashes from Windows. Any other path comes back for `checkPath` to refuse.
 */
export function relativePath(given: string, ...folders: string[]): string {
  if (given.length > LONGEST_PATH || given.includes('\0')) return given;
  const isLiteral = given.includes('\\') && folders.some((folder) => entryAt(resolve(folder, given)));
  const path = isLiteral ? given : given.replaceAll('\\', '/');
  if (!isAbsolute(path)) return path;
  const inside = [path, realPathOrSelf(path)].flatMap((own) =>
    folders.flatMap((folder) => pathWithin(folder, own) ?? []),
  );
  // A workspace can lie inside the root.
  return inside.length > 0 ? inside.reduce((a, b) => (b.length < a.length ? b : a)) : given;
}

function checked(root: string, path: string, real: string): string {
  const resolved = pathWithin(root, real);
  if (resolved === undefined) {
    throw new UserError(`${path} goes through a link that leads outside the root.`, 'Name a file inside the root.');
  }
  return checkPath(resolved);
}

/** Where a relative path, which need not exist, leads once links are resolved. Refuses to leave `root` or enter `.git`. */
export function resolveInside(root: string, given: string): string {
  const path = checkPath(given);
  return checked(root, path, resolveExisting(join(root, path), path));
}

/** As `resolveInside`, but if the path itself is a link, it is not followed. */
export function resolveEntry(root: string, given: string): string {
  const path = checkPath(given);
  return checked(root, path, join(resolveExisting(dirname(join(root, path)), path), basename(path)));
}
