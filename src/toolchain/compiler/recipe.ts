import { posix } from 'node:path';
import type { ConfiguredBuild } from '../configuring/configure.js';
import { isInTestFolder, isTranslationUnit, isTestName } from '../../workspace/file-kinds.js';
import { programsOf } from '../building/programs.js';
import type { BuildTarget } from '../systems/system.js';
import type { BuildEnvironment } from '../building/environment.js';
import { compileCommandsOf } from './compile-commands.js';
import type { CompilerInvocation } from './records.js';

/** How a typical test of the project is compiled and linked. Paths are absolute. */
export interface CompileRecipe {
  compiler: string;
  /** Undefined for the compiler's default. */
  standard: string | undefined;
  flags: string[];
  /** The code under test: libraries, or else the objects or sources that the test is built with. */
  linked: string[];
  /** The target whose objects are among those. */
  objectsOf: string | undefined;
}

const PATH_FLAG = /^(-I|-isystem|-iquote|-idirafter|-include|-L)(.*)/;
const COMPILE_FLAG =
  /^(-[DU].|-std(lib)?=|-pthread$|-m|-f(?!diagnostics|color|profile|test-coverage|module-mapper|deps))/;
const LINK_FLAG = /^(-l.|-pthread$|-fsanitize|-fopenmp|-Wl,-rpath,[^$]*$|--coverage$)/;
const LIBRARY = /^[^-].*\.(a|dylib|so[\d.]*)$/;
const MAIN = /\bint\s+main\s*\(/;
const MOST_SOURCES_TO_RECOMPILE = 4;

/** The test target with the most common set of dependencies. If there is none, any target with sources. */
function typicalTarget(targets: BuildTarget[]): BuildTarget | undefined {
  const compiled = targets.filter(({ sources }) => sources.some(isTranslationUnit));
  const programs = new Set(programsOf(targets).map(({ target }) => target));
  const run = compiled.filter(({ isTest }) => isTest);
  // A product program that tests only run is used as the model only if there is no real test program.
  const tests = run.some(({ name }) => !programs.has(name)) ? run.filter(({ name }) => !programs.has(name)) : run;
  const shares = new Map<string, number>();
  const signature = ({ dependencies = [] }: BuildTarget): string => dependencies.toSorted().join();
  for (const test of tests) shares.set(signature(test), (shares.get(signature(test)) ?? 0) + 1);
  const share = (test: BuildTarget): number => shares.get(signature(test)) ?? 0;
  return (
    tests.toSorted((a, b) => share(b) - share(a) || a.name.length - b.name.length)[0] ??
    compiled.find(({ kind }) => kind === 'library') ??
    compiled[0]
  );
}

/** Finds the command that compiles one of a target's sources. */
function compileLines(
  configured: ConfiguredBuild,
  target: BuildTarget,
): (file: string) => CompilerInvocation | undefined {
  const commands = compileCommandsOf(configured);
  return (file) => {
    const own = commands.get(configured.context.buildEnv.absolute(file))?.() ?? [];
    return own.find(({ words }) => words.some((word) => word.includes(`/${target.name}.`))) ?? own[0];
  };
}

/** The words that `keeps` matches, the libraries, and the flags that name a path. Paths become absolute. */
function keptWords(buildEnv: BuildEnvironment, { folder, words }: CompilerInvocation, keeps: RegExp): string[] {
  return words.flatMap((word, index) => {
    const previous = words[index - 1] ?? '';
    if (previous === '-o' || PATH_FLAG.exec(previous)?.[2] === '') return [];
    if (LIBRARY.test(word)) return posix.resolve(folder, word);
    const [, flag, joined] = PATH_FLAG.exec(word) ?? [];
    if (!flag) return keeps.test(word) && !word.endsWith('NDEBUG') ? word : [];
    const path = posix.resolve(folder, joined || (words[index + 1] ?? ''));
    if (path.startsWith(buildEnv.tools) || /cmake_pch|\.p$/.test(path)) return [];
    return flag.length === 2 ? flag + path : [flag, path];
  });
}

/** Splits a test program's sources into tests and code under test: by folder if possible, or else by name. */
function partitionSources(
  buildEnv: BuildEnvironment,
  { sources, kind }: BuildTarget,
): { tests: string[]; underTest: string[] } {
  const all = sources.filter(isTranslationUnit);
  const isTest = all.some(isInTestFolder) ? isInTestFolder : isTestName;
  if (kind !== 'program' || !all.some(isTest)) return { tests: all, underTest: [] };
  return {
    tests: all.filter(isTest),
    underTest: all.filter((file) => !isTest(file) && !MAIN.test(buildEnv.read(file))),
  };
}

function objectOf(line: CompilerInvocation | undefined): string | undefined {
  const output = line?.words.includes('-c') ? line.words[line.words.indexOf('-o') + 1] : undefined;
  return line && output?.endsWith('.o') ? posix.resolve(line.folder, output) : undefined;
}

/** The objects that a target takes from others, or that it is made of if it is an object library. None has a `main`. */
function borrowedObjects(
  { context: { buildEnv }, driver, system }: ConfiguredBuild,
  target: BuildTarget,
  link?: CompilerInvocation,
): string[] {
  // Meson names them only in the link command, where the target's own lie in a folder beside it.
  const inCommand = (system.name === 'meson' ? (link?.words ?? []) : [])
    .filter((word) => word.endsWith('.o'))
    .map((word) => posix.resolve(buildEnv.build, word))
    .filter((object) => !object.startsWith(`${target.artifact ?? ''}.p/`));
  const objects = target.objects ?? inCommand;
  const sources = objects.length > 0 ? driver.targets().flatMap((other) => other.sources) : [];
  const isMadeFrom = (object: string, source: string): boolean =>
    object.replaceAll('/', '_').endsWith(`_${posix.basename(source)}.o`);
  return objects.filter(
    (object) => !sources.some((source) => isMadeFrom(object, source) && MAIN.test(buildEnv.read(source))),
  );
}

function withRunPaths(buildEnv: BuildEnvironment, linked: string[]): string[] {
  const shared = linked.filter((word) => /\.(so[\d.]*|dylib)$/.test(word) && buildEnv.onHost(word));
  const flags = new Set(shared.map((path) => `-Wl,-rpath,${posix.dirname(path)}`));
  return [...linked.filter((word) => !flags.has(word)), ...flags];
}

export async function recipeOf(configured: ConfiguredBuild): Promise<CompileRecipe> {
  const { buildEnv, choices } = configured.context;
  const target = typicalTarget(configured.driver.targets());
  const lineOf = target && compileLines(configured, target);
  const { tests = [], underTest = [] } = target ? partitionSources(buildEnv, target) : {};
  const compile = lineOf?.(tests.findLast((file) => !file.endsWith('.c')) ?? tests[0] ?? '');
  const link = target && (await configured.driver.linkOf(target));

  const guessed = ['.', 'include', 'src']
    .filter((folder) => buildEnv.stat(folder))
    .map((folder) => `-I${buildEnv.absolute(folder)}`);
  const own = compile
    ? keptWords(
        buildEnv,
        { ...compile, words: compile.words.filter((word) => !/^-[lL]/.test(word) && !LIBRARY.test(word)) },
        COMPILE_FLAG,
      )
    : guessed;
  const usesObjects = underTest.length > MOST_SOURCES_TO_RECOMPILE;
  const borrowed = target ? borrowedObjects(configured, target, link) : [];
  const linked = [
    ...borrowed,
    ...underTest.map((file) => (usesObjects ? objectOf(lineOf?.(file)) : undefined) ?? buildEnv.absolute(file)),
    ...(target?.kind === 'library' && target.artifact ? [target.artifact] : []),
    ...(link ? keptWords(buildEnv, link, LINK_FLAG) : []).filter(
      (word, index, all) => !/^-[Ii]/.test(word) && !all[index - 1]?.startsWith('-i'),
    ),
  ];
  const isOfLibrary = (object: string): boolean =>
    configured.driver.targets().some(({ kind, objects }) => kind === 'library' && objects?.includes(object));
  const compiler = compile?.words
    .find((word) => !/(^|\/)(ccache|launch)$/.test(word))
    ?.replace(`${buildEnv.tools}/bin/`, '');
  return {
    compiler: compiler && !/(^|\/)(cc|gcc|clang)$/.test(compiler) ? compiler : (choices.compilers.CXX ?? 'c++'),
    standard: choices.standard ?? own.findLast((word) => word.startsWith('-std='))?.slice('-std='.length),
    flags: [...own.filter((word) => !word.startsWith('-std=')), ...choices.flags.filter((flag) => !own.includes(flag))],
    linked: withRunPaths(buildEnv, linked),
    objectsOf: usesObjects || borrowed.some((object) => !isOfLibrary(object)) ? target?.name : undefined,
  };
}
