// Finds which of a finalist's changed lines were compiled, and which were executed.
import { posix } from 'node:path';
import type { ChangedLines } from '../schemas/selection.js';
import { unitsReading } from '../toolchain/inspection/build-model.js';
import type { Change } from '../workspace/change.js';
import { isTranslationUnit } from '../workspace/file-kinds.js';
import { alteredUnits, filesUsingChangedMacros } from './build-edits.js';
import type { CoverageRequest } from './build-tree.js';
import type { CandidateRunner } from './candidate-runner.js';
import { inactiveLines, type LineQuestion } from './compiled-lines.js';
import type { ProjectTests, SuiteResult, TrialContext } from './project-tests.js';
import { type ExecutedLines, type SuiteRun, testText } from './runs.js';
import { lineChanges } from './source-lines.js';

/** The changed files, and the units that include them in ROOT's build or in the candidate's so far. */
export async function countingFor(
  { runner }: TrialContext,
  changes: Change[],
  earlier?: SuiteRun,
): Promise<CoverageRequest> {
  const generatedFiles = earlier?.compilation.compiled.flatMap(({ through }) => through ?? []) ?? [];
  const files = [...new Set([...changes.map(({ path }) => path), ...generatedFiles])].sort();
  const models = [(await runner.rootBuild()).model, ...(earlier ? [earlier.model] : [])];
  const readers = models.flatMap((model) => unitsReading(model, files).map(({ source }) => source));
  const units = [...files.filter(isTranslationUnit), ...readers];
  if (units.length > 0 || !earlier) return { files, units: [...new Set(units)].sort() };
  // A patch that changes only build files takes effect in the units whose compilation it changes.
  return { units: await reconfiguredSources(runner, earlier) };
}

/** The sources that a candidate's build compiles differently from ROOT's, or that ROOT's does not compile. */
async function reconfiguredSources(runner: CandidateRunner, { model }: SuiteRun): Promise<string[]> {
  return [...new Set(alteredUnits((await runner.rootBuild()).model, model).map(({ unit }) => unit.source))].sort();
}

/**
 * The product code affected by a patch that changes only build files. For a changed macro, that is the files that
 * mention it. For any other flag, it is every unit that gets the flag.
 */
export async function reconfiguredCode(runner: CandidateRunner, { run, roleOf }: SuiteResult): Promise<string[]> {
  const root = (await runner.rootBuild()).model;
  const isCode = (file: string): boolean => roleOf(file) === 'code';
  const users = filesUsingChangedMacros(runner, root, run.model).filter(isCode);
  const units = alteredUnits(root, run.model).filter(({ isNew }) => isNew || users.length === 0);
  return [...new Set([...users, ...units.map(({ unit }) => unit.source).filter(isCode)])].sort();
}

/** Each file's changed lines and places of removal. Comments and spaces count only in a patch that has nothing else. */
function changedPlaces(changes: Change[]): Map<string, number[]> {
  const placesOf = (codeOnly: boolean): [string, number[]][] =>
    changes.flatMap((change): [string, number[]][] => {
      const { added, removals } = lineChanges(change, codeOnly);
      const places = [...added, ...removals].sort((a, b) => a - b);
      return change.after && places.length > 0 ? [[change.path, places]] : [];
    });
  const ofCode = placesOf(true);
  return new Map(ofCode.length > 0 ? ofCode : placesOf(false));
}

export interface CompiledCode {
  /** The changed lines of the product's files that the build compiled, with those that it left out by an `#if`. */
  files: (LineQuestion & { inactive: number[] })[];
  /** The changed files of code that it never compiled, with their lines. */
  uncompiled: LineQuestion[];
}

export async function compiledCode(
  context: TrialContext,
  { submitted, needsEdits }: ProjectTests,
): Promise<CompiledCode> {
  const { runner, reproduction } = context;
  const { variant, run, roleOf } = submitted;
  // A test that nothing builds is no part of the fix, unless the reproduction depends on it.
  const isIdleTest = (file: string): boolean =>
    roleOf(file) === 'test' &&
    !needsEdits &&
    !(reproduction && testText(reproduction.test).includes(posix.basename(file)));
  const { compiled } = run.compilation;
  const uncompiled = run.compilation.uncompiled.filter((file) => !isIdleTest(file));
  const known = new Set([...compiled.map(({ file }) => file), ...uncompiled]);
  const places = changedPlaces(variant.changes.filter(({ path }) => known.has(path)));
  const questions = compiled
    .filter(({ file }) => roleOf(file) === 'code')
    .map((entry) => ({ ...entry, lines: places.get(entry.file) ?? [] }))
    .filter(({ file, through }) => places.has(file) || through !== undefined);
  const inactive = await runner.inspect(variant, {
    key: ['inactive', questions],
    ask: ({ context }) => inactiveLines(context.buildEnv, questions),
  });
  return {
    files: questions.map((question, at) => ({ ...question, inactive: inactive?.[at] ?? [] })),
    uncompiled: uncompiled.flatMap((file) => (places.has(file) ? { file, lines: places.get(file) ?? [] } : [])),
  };
}

/**
 * The changed lines, with adjacent lines that have the same outcome joined into ranges. A removal is listed only if its
 * place was not compiled.
 */
export function changedLinesOf(
  code: CompiledCode,
  runs: Record<'reproduction' | 'tests', ExecutedLines>,
): ChangedLines[] {
  const joined: ChangedLines[] = [];
  const files = [...code.files, ...code.uncompiled.map((own) => ({ ...own, inactive: own.lines }))];
  for (const { file, lines, inactive } of files) {
    const left = new Set(inactive);
    const counts = (['reproduction', 'tests'] as const).map((by) => {
      const own = runs[by].find((entry) => entry.file === file);
      return { by, code: new Set(own?.code), executed: new Set(own?.executed) };
    });
    for (const place of lines.filter((own) => Number.isInteger(own) || left.has(own))) {
      const [line, compiled] = [Math.ceil(place), !left.has(place)];
      const holdsCode = compiled && counts.some((own) => own.code.has(line));
      const executedBy = holdsCode ? counts.flatMap(({ by, executed }) => (executed.has(line) ? by : [])) : undefined;
      const last = joined.at(-1);
      const isAlike = last?.compiled === compiled && last.executedBy?.join() === executedBy?.join();
      if (last?.file === file && last.endLine >= line - 1 && isAlike) last.endLine = line;
      else joined.push({ file, line, endLine: line, compiled, ...(executedBy && { executedBy }) });
    }
  }
  return joined;
}
