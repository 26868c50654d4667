import { delimiter, isAbsolute, resolve } from 'node:path';
import which from 'which';

/** Where packages put programs. A desktop host starts its servers with a PATH that lacks most of these. */
export const SYSTEM_PATH = [
  ...(process.platform === 'darwin' ? ['/opt/homebrew/bin', '/opt/local/bin'] : []),
  '/usr/local/bin',
  '/usr/bin',
  '/bin',
  '/usr/local/sbin',
  '/usr/sbin',
  '/sbin',
];

/** The folders of the user's PATH. A relative one would let the repository choose what runs outside the sandbox. */
export function userPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
}

/**
 * Finds a program, on Windows with any extension of PATHEXT, such as `git.cmd`. Each folder is tried by itself, because
 * a search by name there starts in the current folder, which may be the repository.
 */
export function findProgram(name: string): string | undefined {
  for (const folder of [...userPath(), ...SYSTEM_PATH]) {
    const file = which.sync(resolve(folder, name), { nothrow: true });
    if (file !== null) return file;
  }
  return undefined;
}

/** For a program that is expected to be there. If it is not, running the bare name gives the usual error. */
export function standardProgram(name: string): string {
  return findProgram(name) ?? name;
}
