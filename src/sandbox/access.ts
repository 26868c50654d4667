import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { UserError } from '../support/errors.js';
import { realPath } from '../support/file-system.js';
import { homeFolder, settingsFile } from '../support/folders.js';
import type { SandboxSettings } from '../config/sandbox.js';
import { RESERVED } from './installations.js';
import { isWithin } from './layout.js';
import { SYSTEM_PATH, userPath } from '../support/programs.js';

function checkAllowed(given: string): string[] {
  const refuse = (fault: string): never => {
    throw new UserError(`sandbox.readOnlyPaths: ${given} ${fault}.`, `Correct it in ${settingsFile()}.`);
  };
  const expanded = given.replace(/^~(?=\/|$)/, homedir);
  if (!isAbsolute(expanded)) refuse('is not an absolute path');
  if (!existsSync(expanded)) refuse('does not exist');
  const paths = [resolve(expanded), realPath(expanded)];
  if (paths.some((path) => RESERVED.some((reserved) => isWithin(path, reserved)))) {
    refuse("would show the host's sockets or processes; name the toolchain's own folder");
  }
  return paths;
}

/**
 * The paths that the user allows. Each is also listed with links resolved, since programs find their files that way.
 */
export function allowedPaths({ readOnlyPaths }: SandboxSettings): string[] {
  return [...new Set(readOnlyPaths.flatMap(checkAllowed))];
}

/** The folders that commands must not see: the user's home, the checkout with its history, and the other copies. */
export function hiddenFolders(root: string): string[] {
  const folders = [homedir(), root, homeFolder()].filter(existsSync).map((path) => realPath(path));
  return [...new Set(folders)].filter((path) => !SYSTEM_PATH.some((programs) => isWithin(path, programs)));
}

/** The PATH of commands: the allowed toolchains first, then the user's PATH, then the system's folders. */
export function searchPath(allowed: string[], userFolders: string[]): string {
  const folders = [
    ...userPath().filter((folder) => allowed.some((path) => isWithin(path, folder))),
    ...allowed.map((path) => join(path, 'bin')).filter(existsSync),
    ...userFolders,
    ...SYSTEM_PATH,
  ];
  return [...new Set(folders)].join(':');
}
