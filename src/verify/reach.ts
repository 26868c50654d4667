// Whether the tests that pass execute any code of the library that a patch changes.
import { posix } from 'node:path';
import { extractFacts } from '../cpp/extract.js';
import { sharedParser } from '../index/grammar.js';
import { type BuildModel, unitsReading } from '../toolchain/inspection/build-model.js';
import { isTranslationUnit } from '../workspace/file-kinds.js';
import type { Change } from '../workspace/change.js';
import type { CandidateRunner } from './candidate-runner.js';
import type { RoleOf } from './file-roles.js';
import type { ExecutedLines, SuiteRun } from './runs.js';
import { contentLines } from './source-lines.js';

export interface ReachQuestion {
  runner: CandidateRunner;
  changes: Change[];
  /** A run of the whole suite on those changes, which counted the lines of the changed files. */
  run: SuiteRun;
  roleOf: RoleOf;
}

export const wasExecuted = (lines: ExecutedLines, file: string): boolean =>
  lines.some((own) => own.file === file && own.executed.length > 0);

/** The units of the libraries or programs that hold a file, with every other unit that includes it. */
function libraryOf(model: BuildModel, file: string, roleOf: RoleOf): Set<string> {
  const readers = unitsReading(model, [file]).map(({ source }) => source);
  const product = isTranslationUnit(file) ? [file] : readers.filter((source) => roleOf(source) === 'code');
  const siblings = product.flatMap((source) => {
    const owners = model.targets.filter(({ sources }) => sources.includes(source));
    const libraries = owners.filter(({ isTest }) => !isTest);
    if (libraries.length > 0) return libraries.flatMap(({ sources }) => sources);
    const archives = model.archives.filter((sources) => sources.includes(source));
    if (archives.length > 0) return archives.flat();
    // Where the build system names no library, a folder stands for one.
    return model.units.flatMap((unit) => (posix.dirname(unit.source) === posix.dirname(source) ? unit.source : []));
  });
  return new Set([
    ...(isTranslationUnit(file) ? [] : readers),
    ...product,
    ...siblings.filter((own) => roleOf(own) === 'code'),
  ]);
}

/** Constants, types and constexpr code leave no counts. A passing test reaches them if it names what they declare. */
async function isNamedByTest({ runner, changes, run, roleOf }: ReachQuestion, file: string): Promise<boolean> {
  const { model, tests } = run;
  const passed = tests.filter(({ status }) => status === 'passed');
  const targets = model.targets.filter(({ name }) => passed.some(({ target = name }) => target === name));
  const sources = new Set(targets.flatMap((target) => target.sources));
  const units = isTranslationUnit(file) ? model.units : unitsReading(model, [file]);
  const testing = units.filter(({ source }) => roleOf(source) === 'test' && sources.has(source));
  const words = new Set(testing.flatMap(({ source }) => runner.readRoot(source).match(/\w+/g) ?? []));
  const text = contentLines(changes.find(({ path }) => path === file)?.after).join('\n');
  const { declarations } = extractFacts(await sharedParser(), text).facts;
  const generated = model.generated.find((own) => own.file === file)?.macros ?? [];
  return [
    ...declarations.flatMap(({ kind, name }) => (kind === 'namespace' || name === 'main' ? [] : name)),
    ...generated.map(([name]) => name),
  ].some((name) => words.has(name));
}

/**
 * Those of `files` whose library no passing test executes. The changed file's own counts usually settle that. If they
 * don't, the suite runs once more with counters in the whole library. With no files, the library is all of the product.
 */
export async function unreached(question: ReachQuestion, files: string[], needsAll: boolean): Promise<string[]> {
  const { runner, changes, run, roleOf } = question;
  const open: string[] = [];
  for (const file of files.filter((own) => !wasExecuted(run.lines, own))) {
    const hasCode = run.lines.some((own) => own.file === file);
    if (hasCode || !(await isNamedByTest(question, file))) open.push(file);
  }
  const isSettled = (left: string[]): boolean => (needsAll ? left.length === 0 : left.length < files.length);
  if (files.length > 0 && isSettled(open)) return [];

  const { model } = run;
  const libraries = new Map(
    files.length > 0
      ? open.map((file) => [file, libraryOf(model, file, roleOf)])
      : [['the product', new Set(model.units.map(({ source }) => source))]],
  );
  const units = [...new Set([...libraries.values()].flatMap((sources) => [...sources]))].sort();
  const { lines } = await runner.suite({ changes, counting: { units } }, {}, { unused: true });
  const executed = lines.flatMap(({ file, executed: own }) => (own.length > 0 && roleOf(file) === 'code' ? file : []));
  const isInLibrary = (file: string, sources: Set<string>): boolean =>
    isTranslationUnit(file) ? sources.has(file) : unitsReading(model, [file]).some(({ source }) => sources.has(source));
  const left = [...libraries].flatMap(([name, sources]) =>
    executed.some((file) => isInLibrary(file, sources)) ? [] : name,
  );
  return files.length > 0 && isSettled(left) ? [] : left;
}
