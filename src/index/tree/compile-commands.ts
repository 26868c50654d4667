// https://clang.llvm.org/docs/JSONCompilationDatabase.html
import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, posix, resolve } from 'node:path';
import { split } from 'shlex';
import { z } from 'zod';
import { realPath } from '../../support/file-system.js';
import { decodeText } from '../../support/text.js';
import { tryReadInside } from '../../workspace/files.js';
import { pathWithin } from '../../workspace/paths.js';
import { entriesOf } from '../../workspace/walk.js';

const NAME = 'compile_commands.json';
const BUILD_FOLDER = /build|^out$/i;
const LARGEST_BYTES = 256 << 20;

export interface CompileOptions {
  /** The include folders that lie in the tree, in order. The top one is ''. */
  folders: string[];
  defines: string[];
}

export interface CommandsFile {
  file: string;
  stamp: string;
}

export interface CompilationDatabase extends CommandsFile {
  options: CompileOptions[];
  /** Each translation unit, with the index of its options. */
  units: [string, number][];
  /** Why the file could not be used. */
  fault?: string;
}

/** Looks in the root, in its build folders, and in their subfolders for presets. */
export function findCompileCommands(root: string): CommandsFile | undefined {
  const foldersIn = (folder: string): string[] =>
    entriesOf(join(root, folder)).flatMap((entry) => (entry.isDirectory() ? posix.join(folder, entry.name) : []));
  const builds = foldersIn('').filter((folder) => BUILD_FOLDER.test(folder));
  const presets = builds.flatMap(foldersIn);
  const file = [
    '',
    ...builds,
    ...presets,
    ...presets.filter((folder) => BUILD_FOLDER.test(posix.basename(folder))).flatMap(foldersIn),
  ]
    .map((folder) => posix.join(folder, NAME))
    .find((path) => existsSync(join(root, path)));
  if (file === undefined) return undefined;
  const { size, mtimeMs, ctimeMs } = statSync(join(root, file));
  return { file, stamp: `${size}:${mtimeMs}:${ctimeMs}` };
}

const database = z.array(
  z.object({
    directory: z.string(),
    file: z.string(),
    arguments: z.array(z.string()).optional(),
    command: z.string().optional(),
  }),
);

const OPTION = /^(-I|-isystem|-iquote|-idirafter|-D|-U)(.*)$/s;

function readOptions(words: readonly string[], inTree: (path: string) => string | undefined): CompileOptions {
  const folders = new Set<string>();
  const defines = new Map<string, string>();
  words.forEach((word, index) => {
    const [, option, joined] = OPTION.exec(word) ?? [];
    const value = joined || words[index + 1];
    if (option === undefined || value === undefined) return;
    if (option === '-D') defines.set(value.replace(/[=(].*/s, ''), value);
    else if (option === '-U') defines.delete(value);
    else {
      const folder = inTree(value);
      if (folder !== undefined) folders.add(folder);
    }
  });
  return { folders: [...folders], defines: [...defines.values()] };
}

const WINDOWS_DRIVE = /^[a-z]:[\\/]/i;
const SAMPLED_ENTRIES = 200;

/** Resolves a path as on the machine that wrote the database, and normalizes its separators to `/`. */
function pathIn(directory: string, path: string): string {
  const plain = (own: string): string => (WINDOWS_DRIVE.test(directory) ? own.replaceAll('\\', '/') : own);
  return posix.isAbsolute(path) || WINDOWS_DRIVE.test(path)
    ? posix.normalize(plain(path))
    : posix.join(plain(directory), plain(path));
}

/**
 * The checkout's path when the database was written, as in a container: the prefix that, replaced by `root`, makes most
 * of its files exist.
 */
function formerRoot(root: string, files: string[]): string | undefined {
  const votes = new Map<string, number>();
  const step = Math.ceil(files.length / SAMPLED_ENTRIES);
  for (const file of files.filter((_, index) => index % step === 0)) {
    const slash = [...file.matchAll(/\//g)].find(({ index }) => existsSync(join(root, file.slice(index))));
    const folder = slash && file.slice(0, slash.index + 1);
    if (folder) votes.set(folder, (votes.get(folder) ?? 0) + 1);
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}

function readUnits(root: string, text: string): Pick<CompilationDatabase, 'options' | 'units' | 'fault'> {
  const places = new Map<string, string | undefined>();
  const placeOf = (path: string): string | undefined => {
    if (!places.has(path)) places.set(path, pathWithin(root, existsSync(path) ? realPath(path) : path));
    return places.get(path);
  };
  const entries = database.parse(JSON.parse(text));
  const files = entries.map(({ directory, file }) => pathIn(directory, file));
  const isHere = (path: string): boolean =>
    existsSync(resolve(root, path)) && placeOf(resolve(root, path)) !== undefined;
  const former = files.some(isHere) ? undefined : formerRoot(root, files);
  const distinct = new Map<string, number>();
  const units = new Map<string, number>();
  for (const { directory, file, arguments: words, command = '' } of entries) {
    const inTree = (given: string): string | undefined => {
      const path = pathIn(directory, given);
      if (former && `${path}/`.startsWith(former)) return placeOf(join(root, path.slice(former.length)));
      return WINDOWS_DRIVE.test(path) && !isAbsolute(path) ? undefined : placeOf(resolve(root, path));
    };
    const unit = inTree(file);
    if (unit === undefined || units.has(unit)) continue;
    // A backslash in a Windows command line is part of a path, unless it comes before a quote.
    const line = WINDOWS_DRIVE.test(directory) ? command.replace(/\\(?!")/g, '/') : command;
    const options = JSON.stringify(readOptions(words ?? split(line), inTree));
    if (!distinct.has(options)) distinct.set(options, distinct.size);
    units.set(unit, distinct.get(options) ?? 0);
  }
  if (units.size === 0 && entries.length > 0)
    return { options: [], units: [], fault: 'it names no file of this checkout' };
  return { options: [...distinct.keys()].map((options) => JSON.parse(options) as CompileOptions), units: [...units] };
}

/** The index works without the file, so an unusable one is only reported among the skipped files. */
export function readCompileCommands({ root, found }: { root: string; found: CommandsFile }): CompilationDatabase {
  const unusable = (fault: string): CompilationDatabase => ({ ...found, options: [], units: [], fault });
  const bytes = tryReadInside(root, found.file, LARGEST_BYTES);
  if (!bytes) return unusable(`unreadable, outside the root or larger than ${LARGEST_BYTES >> 20} MB`);
  try {
    return { ...found, ...readUnits(root, decodeText(bytes)) };
  } catch {
    return unusable('not a valid compilation database');
  }
}
