// A patch may not pass by turning checks off. This decides where to look, and disabled-checks.ts looks.
import { posix } from 'node:path';
import type { Expectation } from '../schemas/selection.js';
import type { BuildEnvironment } from '../toolchain/building/environment.js';
import { readRecords, unitsOf } from '../toolchain/compiler/records.js';
import type { ConfiguredBuild } from '../toolchain/configuring/configure.js';
import { tracingFolder } from '../toolchain/coverage/instrument.js';
import { unitsReading } from '../toolchain/inspection/build-model.js';
import type { Change } from '../workspace/change.js';
import { isTranslationUnit } from '../workspace/file-kinds.js';
import { alteredUnits } from './build-edits.js';
import { ROOT } from './candidate-runner.js';
import {
  type DisabledCheck,
  disabledLines,
  type PreprocessedChecks,
  expansionsOf,
  redefinedControlFlow,
} from './disabled-checks.js';
import type { SuiteResult, TrialContext } from './project-tests.js';
import { lineChanges } from './source-lines.js';

export interface DisabledChecks {
  /** The assertions that the patch turns off in the project's build, and in the reproduction's. */
  inProject: DisabledCheck[];
  inReproduction: DisabledCheck[];
  /** The lines of ROOT's tests that are no longer compiled. */
  dropped: Expectation[];
}

/**
 * The changed files that may alter what other lines become: by a directive, or as a new header that hides another.
 * Including a system's header does not.
 */
function withDirectives({ runner }: TrialContext, { variant, run, roleOf }: SuiteResult): string[] {
  const own = new Set(
    [...runner.rootFiles, ...variant.changes.map(({ path }) => path)].map((file) => posix.basename(file)),
  );
  const isInert = (directive: string): boolean => {
    const header = /^#include <(.*)> $/.exec(directive)?.[1];
    return header !== undefined && !own.has(posix.basename(header));
  };
  const isNewHeader = ({ path, from, before }: Change): boolean =>
    (!before || from !== undefined) &&
    !isTranslationUnit(path) &&
    run.compilation.compiled.some(({ file }) => file === path);
  const hasDirectives = (change: Change): boolean =>
    roleOf(change.path) === 'code' && !lineChanges(change, true).directives.every(isInert);
  const files = variant.changes
    .filter((change) => isNewHeader(change) || hasDirectives(change))
    .map(({ path }) => path);
  return [
    ...files,
    ...run.compilation.compiled.flatMap(({ file, through }) => (files.includes(file) ? (through ?? []) : [])),
  ];
}

/** A Test may build in a folder that has another name each time, so its units are known by their sources alone. */
function expansionsOfTestCommands(buildEnv: BuildEnvironment): Promise<PreprocessedChecks[]> {
  const records = readRecords(buildEnv, tracingFolder(buildEnv.location.sandbox));
  return expansionsOf(buildEnv, unitsOf(records.map((record) => Object.assign(record, { output: '' }))));
}

export async function findTurnedOffChecks(context: TrialContext, submitted: SuiteResult): Promise<DisabledChecks> {
  const { runner, reproduction } = context;
  const { variant, run, roleOf } = submitted;
  const { changes } = variant;
  const files = withDirectives(context, submitted);
  if (files.length === 0 && !changes.some(({ path }) => roleOf(path) === 'build'))
    return { inProject: [], inReproduction: [], dropped: [] };

  const altered = alteredUnits((await runner.rootBuild()).model, run.model).filter(({ isNew }) => !isNew);
  const units = [...unitsReading(run.model, files), ...altered.map(({ unit }) => unit)];
  const outputs = new Set(units.map(({ output }) => output));
  const question = {
    key: ['expansions', [...outputs].sort()],
    ask: ({ context: { buildEnv } }: ConfiguredBuild) =>
      expansionsOf(buildEnv, unitsOf(readRecords(buildEnv).filter(({ output }) => outputs.has(output)))),
  };
  const [after = [], before = []] = [await runner.inspect(variant, question), await runner.inspect(ROOT, question)];
  // The edited tests are judged as ROOT has them anyway.
  const edited = new Set(changes.flatMap(({ path }) => (roleOf(path) === 'test' ? path : [])));
  const inProject = disabledLines(
    before.filter(({ file }) => !edited.has(file)),
    after,
    changes,
  );

  const inOwn = { question: { key: ['expansions'], ask: expansionsOfTestCommands } };
  const runs = reproduction && [
    await runner.test(ROOT, reproduction.test, inOwn),
    await runner.test(variant, reproduction.test, inOwn),
  ];
  const [old = [], fresh = []] = runs?.map(({ found }) => found) ?? [];
  return {
    inProject: [...inProject.weakened, ...redefinedControlFlow(changes.filter(({ path }) => roleOf(path) === 'code'))],
    inReproduction: disabledLines(old, fresh, changes).weakened,
    dropped: inProject.dropped
      .filter(({ file }) => roleOf(file) === 'test')
      .map(({ file, line }) => ({
        file,
        line,
        old: runner.readRoot(file).split('\n')[line - 1] ?? '',
        new: '(no longer compiled)',
      })),
  };
}
