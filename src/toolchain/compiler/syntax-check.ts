// Asks the compiler whether some files compile, with the project's own flags and without making an object.
import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { memoizeByKey } from '../../support/collections.js';
import { isBuildFile, isCpp, isDocument, isTranslationUnit, stemOf } from '../../workspace/file-kinds.js';
import type { BuildEnvironment } from '../building/environment.js';
import { distancesFrom, includeReader } from '../changes/includes.js';
import { type CompileCommands, compileCommandsOf, dryFolder } from './compile-commands.js';
import type { CompilerInvocation } from './records.js';
import { commandFor, replay } from './replay.js';
import type { ConfiguredBuild } from '../configuring/configure.js';

/** How many sources are tried for one header, since an `#if` may keep a source from including it. */
const INCLUDERS_TRIED = 3;
/** Generated headers can include further ones. */
const GENERATING_ROUNDS = 8;

const MISSING_HEADER = /fatal error: '?(.+?)'?(?:: No such file or directory| file not found)/g;
/** What `-H` adds to the compiler's output. */
const HEADER_LINE = /^\.+[!x]? (.*)\n/gm;
const GUARD_ADVICE = /^Multiple include guards may be useful for:\n(?:[^\s:][^:\n]*\n)*/gm;

export interface CheckedFile {
  file: string;
  /** The source that a header was compiled in. */
  through?: string | undefined;
  /** For a file that the build does not compile: the source whose flags it got. */
  flagsOf?: string | undefined;
}

export interface SyntaxCheck {
  checked: CheckedFile[];
  /** What each compiler printed, with the folder that its paths start from. */
  outputs: { folder: string; text: string; failed: boolean }[];
}

interface CompilerRun {
  folder: string;
  text: string;
  failed: boolean;
  /** Absolute paths. */
  headers: Set<string>;
}

/**
 * For a build system that can't list its commands, this does a dry run in which the wrappers only record them. That
 * also generates the build's headers.
 */
async function learnCommands(
  configured: ConfiguredBuild,
  changed: string[],
  sources: string[],
): Promise<CompileCommands> {
  const { buildEnv } = configured.context;
  const records = `${dryFolder(configured)}/records`;
  const learnt = buildEnv.stat(`${records}/.keep`)?.mtimeMs ?? 0;
  const isNewer = (file: string): boolean => (buildEnv.stat(file)?.mtimeMs ?? 0) > learnt;
  const known = compileCommandsOf(configured);
  const isOutdated =
    learnt === 0 ||
    changed.some((file) => !isCpp(file) && !isDocument(file) && isNewer(file)) ||
    sources.some((file) => !known.has(buildEnv.absolute(file)) && isNewer(file));
  if (!configured.system.inSource || !isOutdated) return known;
  const { environment } = buildEnv;
  buildEnv.write(`${records}/.keep`, '');
  buildEnv.environment = { ...environment, CPPMEND_DRY_RECORDS: records };
  await configured.driver.build().finally(() => (buildEnv.environment = environment));
  return compileCommandsOf(configured);
}

function compilerRunOf(output: string, { folder }: CompilerInvocation): CompilerRun {
  const plain = stripVTControlCharacters(output);
  const headers = new Set([...plain.matchAll(HEADER_LINE)].map(([, path = '']) => posix.resolve(folder, path)));
  const text = plain.replace(HEADER_LINE, '').replace(GUARD_ADVICE, '');
  return { folder, headers, text: text.replace(/^cppmend: failed\n/m, ''), failed: /^cppmend: failed$/m.test(text) };
}

/**
 * Generates headers. If the build system can't make single files, it builds everything, but only if a build file names
 * a missing header.
 */
async function generate(
  { driver, context: { buildEnv } }: ConfiguredBuild,
  read: string[],
  missing: string[],
): Promise<boolean> {
  if (driver.generate) return driver.generate([...read, ...missing]);
  const isNamed = (header: string): boolean =>
    buildEnv.files.some((file) => isBuildFile(file) && buildEnv.read(file).includes(`${stemOf(header)}.`));
  if (!missing.some(isNamed)) return false;
  await driver.build();
  return true;
}

/** Compiles, and compiles again once any generated header that was missing or out of date has been made. */
async function compileAll(configured: ConfiguredBuild, commands: CompilerInvocation[]): Promise<CompilerRun[]> {
  const { buildEnv } = configured.context;
  // The commands go through compile.sh, so that they get the same extra flags as in the build.
  const launch = ['sh', '-c', '"$@" || echo "cppmend: failed"', 'sh', `${buildEnv.tools}/bin/launch`];
  const launched = commands.map(({ folder, words }) => ({ folder, words: [...launch, ...words] }));
  const tried = new Set<string>();
  for (let round = 1; ; round++) {
    const results = await replay(buildEnv, launched, (output, at) =>
      compilerRunOf(output, commands[at] ?? { folder: '', words: [] }),
    );
    const isNew = (path: string): boolean => !tried.has(path) && Boolean(tried.add(path));
    const read = results
      .flatMap(({ headers }) => [...headers])
      .filter((path) => buildEnv.onHost(path) && !buildEnv.holds(buildEnv.nameOf(path)) && isNew(path));
    const missing = results
      .flatMap(({ text }) => [...text.matchAll(MISSING_HEADER)].map(([, name = '']) => name))
      .filter(isNew);
    if (round === GENERATING_ROUNDS || !(await generate(configured, read, missing))) return results;
  }
}

/** Gives the function that lists the sources which may include a header: the asked ones, then the nearest and smallest. */
function includerFinder(buildEnv: BuildEnvironment, sources: string[], asked: string[]): (header: string) => string[] {
  const includesOf = includeReader({ files: buildEnv.files, read: (file) => buildEnv.read(file) });
  const reachOf = memoizeByKey((source) => distancesFrom([source], includesOf));
  return (header) => {
    // Most headers have a source of their name, which spares reading the whole project.
    const likely = [...asked, ...sources.filter((source) => stemOf(source) === stemOf(header))];
    const first = likely.filter((source) => reachOf(source).has(header));
    if (first.length > 0) return first;
    const steps = (source: string): number => reachOf(source).get(header) ?? Infinity;
    const size = (source: string): number => buildEnv.stat(source)?.size ?? 0;
    return sources
      .filter((source) => steps(source) < Infinity)
      .sort((a, b) => steps(a) - steps(b) || size(a) - size(b));
  };
}

/** The C++ source that shares most folders with a file. */
function neighbourOf(file: string, sources: string[]): string | undefined {
  const parts = file.split('/');
  const shared = (source: string): number => source.split('/').findIndex((part, at) => part !== parts[at]);
  const isC = (path: string): number => Number(path.endsWith('.c') !== file.endsWith('.c'));
  return sources.toSorted((a, b) => isC(a) - isC(b) || shared(b) - shared(a))[0];
}

/** `files` are C++ files of the project. `changed` tells whether the build files or a generator's input have been edited. */
export async function checkSyntax(
  configured: ConfiguredBuild,
  files: string[],
  changed: string[],
): Promise<SyntaxCheck> {
  const { buildEnv } = configured.context;
  const units = files.filter(isTranslationUnit);
  const commands = await learnCommands(configured, changed, units);
  const sources = [...commands.keys()].map((path) => buildEnv.nameOf(path)).filter((file) => buildEnv.holds(file));
  const commandOf = (source: string, file = source): CompilerInvocation => {
    const path = buildEnv.absolute(source);
    const [record = { folder: buildEnv.source, words: ['c++', '-I.', '-Iinclude', '-Isrc', path] }] =
      commands.get(path)?.() ?? [];
    const { folder, words } = commandFor({ source: path, record }, ['-fsyntax-only', '-H']);
    const other = isTranslationUnit(file)
      ? [buildEnv.absolute(file)]
      : ['-include', buildEnv.absolute(file), '-x', 'c++', '/dev/null'];
    return {
      folder,
      words: words.flatMap((word) => (file !== source && posix.resolve(folder, word) === path ? other : word)),
    };
  };
  const done = new Map<string, CompilerRun>();
  async function compile(wanted: [key: string, command: CompilerInvocation][]): Promise<void> {
    const fresh = [...new Map(wanted)].filter(([key]) => !done.has(key));
    const results = await compileAll(
      configured,
      fresh.map(([, command]) => command),
    );
    for (const [at, result] of results.entries()) done.set(fresh[at]?.[0] ?? '', result);
  }

  const listed = units.filter((file) => sources.includes(file));
  const includersOf = memoizeByKey(includerFinder(buildEnv, sources, listed));
  const holderOf = (file: string): string | undefined =>
    [...done].find(([source, { headers }]) => source === file || headers.has(buildEnv.absolute(file)))?.[0];
  const unseen = (): string[] => files.filter((file) => holderOf(file) === undefined);
  for (let attempt = 0; attempt < INCLUDERS_TRIED && unseen().length > 0; attempt++) {
    const next = unseen().flatMap((file) => (listed.includes(file) ? file : (includersOf(file)[attempt] ?? [])));
    await compile(next.map((source) => [source, commandOf(source)]));
  }
  const neighbours = new Map(unseen().map((file) => [file, neighbourOf(file, sources)]));
  await compile([...neighbours].map(([file, source = 'none.cpp']) => [file, commandOf(source, file)]));
  return {
    checked: files.map((file) => {
      const holder = holderOf(file);
      return { file, through: holder === file ? undefined : holder, flagsOf: neighbours.get(file) };
    }),
    outputs: [...done.values()].map(({ folder, text, failed }) => ({ folder, text, failed })),
  };
}
