import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import type { z } from 'zod';
import { homeFolder } from './folders.js';

/** A failure that the user or their agent can mend. The message gives the cause, then the next step. */
export class UserError extends Error {
  constructor(cause: string, nextStep: string) {
    super(`${cause} ${nextStep}`);
  }
}

/** The command line itself is wrong, as opposed to a command that ran and failed. */
export class UsageError extends UserError {}

const REMEDIES: Record<string, string> = {
  SQLITE_FULL: 'Free some disk space, or set CPPMEND_HOME to a folder on another disk.',
  SQLITE_READONLY: 'Set CPPMEND_HOME to a writable folder.',
  SQLITE_CANTOPEN: 'Set CPPMEND_HOME to a writable folder.',
  ENOENT: 'Check that the path exists.',
  ENOTDIR: 'Check that every part of the path before the last is a folder.',
  ENAMETOOLONG: 'Use a shorter file name.',
  EISDIR: 'Give a file, not a folder.',
  ERR_DLOPEN_FAILED: "If Node was upgraded since cppmend was installed, run `npm rebuild` in cppmend's folder.",
};

/** The remedies for a path that can't be written. `remedyFor` adds the advice to use another folder. */
const WRITE_REMEDIES: Record<string, string> = {
  ENOSPC: 'Free some disk space',
  EDQUOT: 'Free some of your disk quota',
  EROFS: 'Make the disk writable',
  EACCES: "Check that path's permissions",
  EPERM: "Check that path's permissions",
};

/**
 * An error in writing to an open file has no path, and is taken to be in CPPMEND_HOME. Writes elsewhere use `writing`,
 * which adds the path.
 */
function remedyFor(error: Error, code = ''): string | undefined {
  const remedy = WRITE_REMEDIES[code];
  if (remedy === undefined) return REMEDIES[code];
  const home = homeFolder();
  const path = 'path' in error && typeof error.path === 'string' ? resolve(error.path) : home;
  const homes = [home, existsSync(home) ? realpathSync.native(home) : home];
  // A folder above it is in the error when CPPMEND_HOME itself can't be created.
  const isInHome = homes.some((own) => `${path}${sep}`.startsWith(own + sep) || own.startsWith(path + sep));
  return `${remedy}, or ${isInHome ? 'set CPPMEND_HOME to another folder' : `use another folder than ${dirname(path)}`}.`;
}

/** Runs a write, and makes any system error of it name the file, so that the user is sent to the right disk. */
export function writing<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? Object.assign(error, { path: file }) : error;
  }
}

/** The code of a system or SQLite error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

const LONGEST_MESSAGE = 12_000;

/** A message may quote an argument of any size. Its cause is at its start, and the next step at its end. */
function abridged(message: string): string {
  if (message.length <= LONGEST_MESSAGE) return message;
  const kept = LONGEST_MESSAGE / 20;
  return `${message.slice(0, kept)} [${message.length - 2 * kept} characters left out] ${message.slice(-kept)}`;
}

/** What to tell the user about any failure: never a stack trace, unless CPPMEND_DEBUG asks for it. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (process.env.CPPMEND_DEBUG) return error.stack ?? error.message;
  if (error instanceof UserError) return abridged(error.message);
  // A recursive mkdir on a read-only disk fails with ENOENT.
  const code =
    errorCode(error) === 'ENOENT' && 'syscall' in error && error.syscall === 'mkdir' ? 'EROFS' : errorCode(error);
  const remedy = remedyFor(error, code) ?? 'Run `cppmend doctor`; CPPMEND_DEBUG=1 shows where it happened.';
  return `${abridged(error.message).replace(/\.$/, '')}. ${remedy}`;
}

const SHOWN_FAULTS = 5;

/** The first faults that a schema found, each with the key that holds it. */
export function describeFaults({ issues }: z.ZodError): string {
  const faults = issues
    .slice(0, SHOWN_FAULTS)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message).slice(0, 300));
  return [...faults, ...(issues.length > SHOWN_FAULTS ? [`${issues.length - SHOWN_FAULTS} more`] : [])].join('; ');
}
