// The programs on the user's PATH, and what they need in order to run in the sandbox.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import {
  filesToRun,
  holdsNoKeys,
  isExecutable,
  isSystemPath,
  leadsThrough,
  mayShow,
  entryNames,
  outermost,
  prefixFolders,
  prefixOf,
  realPathOf,
} from './installations.js';
import { userPath } from '../support/programs.js';

export interface UserTools {
  /** For PATH, in the user's order. */
  folders: string[];
  readOnly: string[];
  /** Variables that point tools at their files, since HOME is different in the sandbox. */
  environment: Record<string, string>;
}

export const NO_TOOLS: UserTools = { folders: [], readOnly: [], environment: {} };

/**
 * PATH entries that are dropped: compiler wrappers, since builds get our own ccache; the folders that npx adds; snaps,
 * which need a daemon; and the Windows drives of WSL, which are slow to search.
 */
const UNUSABLE = /\/(ccache|distcc|icecc)(\/(bin|libexec))?$|\/node_modules\/|\/snap\/bin$|^\/mnt\/[a-z]\//;

/**
 * The shims of pyenv and similar version managers start a dozen processes, and obey a version file in the repository.
 * So they are replaced by the `bin` folders of the versions that the user has chosen globally.
 */
function foldersBehindShims(shims: string): string[] {
  const manager = dirname(shims);
  const file = join(manager, 'version');
  const variable = `${basename(manager).replace(/\W/g, '').toUpperCase()}_VERSION`;
  const chosen = process.env[variable] ?? (existsSync(file) ? readFileSync(file, 'utf8') : '');
  const installed = entryNames(join(manager, 'versions')).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  return chosen.split(/[\s:]+/).flatMap((version) => {
    const name = installed.find((own) => own === version) ?? installed.find((own) => own.startsWith(`${version}.`));
    return name ? join(manager, 'versions', name, 'bin') : [];
  });
}

const scanned = new LRUCache<string, string[]>({ max: 200 });

/**
 * The link targets and interpreters of the programs in a folder. They are cached by the folder's mtime, which changes
 * when a program is installed.
 */
function filesReachedFrom(folder: string): string[] {
  // The distribution's own folders are large, and their links stay within the system.
  if (isSystemPath(folder) && !folder.startsWith('/usr/local/')) return [];
  const key = `${statSync(folder).mtimeMs} ${folder}`;
  const reached = scanned.get(key) ?? [
    ...new Set(entryNames(folder).flatMap((name) => filesToRun(join(folder, name)))),
  ];
  scanned.set(key, reached);
  return reached.filter((file) => !isSystemPath(file));
}

/** What must be shown for these programs to run: the installation of each, or else the file alone. */
export function installationsOf(root: string, programs: string[]): string[] {
  const own = programs.filter((file) => !leadsThrough(root, file));
  const prefixes = new Set(own.flatMap((file) => prefixOf(dirname(file)) ?? []));
  return [...[...prefixes].flatMap(prefixFolders), ...own].filter((path) => mayShow(root, path));
}

function toolsInHome(folders: string[]): Omit<UserTools, 'folders'> {
  const { PYTHONUSERBASE = join(homedir(), '.local'), RUSTUP_HOME = join(homedir(), '.rustup') } = process.env;
  const hasRustup = existsSync(RUSTUP_HOME) && folders.some((folder) => existsSync(join(folder, 'rustup')));
  return {
    readOnly: hasRustup ? [resolve(RUSTUP_HOME)] : [],
    environment: {
      ...(folders.includes(realPathOf(join(PYTHONUSERBASE, 'bin')) ?? '') && { PYTHONUSERBASE }),
      ...(hasRustup && { RUSTUP_HOME }),
    },
  };
}

export function userTools(root: string): UserTools {
  const given = userPath()
    .map((folder) => resolve(folder))
    .filter((folder) => !UNUSABLE.test(folder) && !leadsThrough(root, folder))
    .flatMap((folder) => (basename(folder) === 'shims' ? foldersBehindShims(folder) : folder))
    .filter((folder) => isSystemPath(realPathOf(folder) ?? '') || holdsNoKeys(folder));
  const folders = [...new Set(given.flatMap((folder) => realPathOf(folder) ?? []))];
  const outside = [...given, ...folders].filter((folder) => !isSystemPath(folder));
  const parts = [...new Set(outside.flatMap((folder) => prefixOf(folder) ?? []))].flatMap(prefixFolders);
  const reached = [...new Set(folders.flatMap(filesReachedFrom))].filter((file) => !folders.includes(dirname(file)));
  const { readOnly, environment } = toolsInHome(folders);
  // If a folder holds a key beside its programs, only the programs are shown.
  const programs = outside.flatMap((folder) =>
    mayShow(root, folder)
      ? folder
      : entryNames(folder)
          .map((name) => join(folder, name))
          .filter(isExecutable),
  );
  const shown = [...programs, ...parts, ...readOnly].filter((path) => mayShow(root, path));
  return { folders, readOnly: outermost([...shown, ...installationsOf(root, reached)]), environment };
}
