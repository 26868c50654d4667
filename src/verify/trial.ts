// The stages that one candidate goes through. A candidate that fails a stage skips the later ones.
import type { CandidateReport, ChangedLines, Expectation, Test } from '../schemas/selection.js';
import { placeText } from '../toolchain/diagnostics/diagnostic.js';
import { isBuildFile } from '../workspace/file-kinds.js';
import type { Variant } from './build-tree.js';
import type { DisabledCheck } from './disabled-checks.js';
import { exitText, silencingExit } from './early-exits.js';
import { changedLinesOf, compiledCode, countingFor, reconfiguredCode } from './evidence.js';
import { type ProjectTests, rolesFor, runProjectTests, type TrialContext } from './project-tests.js';
import type { AppliedCandidate } from './prune.js';
import { unreached, wasExecuted } from './reach.js';
import type { ExecutedLines, ReproductionRun } from './runs.js';
import { findTurnedOffChecks } from './silencing.js';
import { newSyntaxErrors } from './syntax.js';

const WHOLE_SUITE = { targets: undefined };
const NAMED_CHECKS = 3;

type TrialStage = CandidateReport['stages'][number];

/** What is known about one candidate so far. `changes` holds its regenerated files too. */
export interface Trial extends AppliedCandidate {
  /** The stages that it has finished. */
  stages: TrialStage[];
  /** The compiler's output, if it does not build. */
  buildError?: string | undefined;
  reproduction?: { passed: boolean; output: string };
  extraTests?: { passed: boolean; output: string }[];
  tests?: ProjectTests;
  /** The rest is known of a finalist only. */
  evidence?: {
    changedLines: ChangedLines[];
    /** The files that the build never compiled. */
    uncompiled: string[];
    /** The files whose library no passing test reaches. */
    unreached: string[];
    /** The lines of ROOT's tests that are no longer compiled. */
    dropped: Expectation[];
  };
  /** Says which assertions it turns off, if any. */
  silenced?: string;
}

function finish(trial: Trial, ...stages: TrialStage[]): void {
  trial.stages = [...new Set([...trial.stages, ...stages])];
}

/** True while the project's tests give no cause to drop it: it passes them as ROOT has them, or as it edits them. */
export function passesSuite({ tests, silenced }: Trial): boolean {
  return !silenced && (!tests || tests.judged.lost.length === 0 || tests.submitted.lost.length === 0);
}

export const isViable = (trial: Trial): boolean =>
  trial.buildError === undefined && trial.reproduction?.passed !== false && passesSuite(trial);

/**
 * A candidate that edits build files gets the whole suite, since it may have dropped a test. So does one with no nearby
 * target.
 */
async function runNearestTests(context: TrialContext, trial: Trial): Promise<void> {
  const changesBuild = trial.changes.some(({ path }) => isBuildFile(path));
  const scope = changesBuild ? WHOLE_SUITE : await context.runner.nearestTests(trial.changes);
  trial.tests = await runProjectTests(context, trial.changes, scope);
  const { buildError, run } = trial.tests.submitted;
  // A file that no compiler has read can only be checked with our own parser.
  const isUnseen = (path: string): boolean =>
    !scope.targets && !trial.reproduction && run.compilation.uncompiled.includes(path);
  trial.buildError = buildError ?? (await newSyntaxErrors(trial.changes.filter(({ path }) => isUnseen(path))))[0];
  finish(trial, 'build', 'nearest-tests');
}

async function runReproduction(context: TrialContext, trial: Trial, reproduction: ReproductionRun): Promise<void> {
  const { test, check, librariesBuilt } = reproduction;
  const run = await context.runner.test({ changes: trial.changes }, test);
  const exit = run.passed ? silencingExit(run, test, rolesFor(context, trial.changes)) : undefined;
  const breaksLibrary = librariesBuilt && !run.librariesBuilt;
  trial.reproduction = { passed: run.passed && !exit && !breaksLibrary, output: exit ? exitText(exit) : run.output };
  finish(trial, 'reproduction');
  if (trial.reproduction.passed || exit || trial.isCosmetic) return;

  const compiledBefore = check.kind !== 'compile-error' && check.kind !== 'missing-api';
  const faultsOwnCode = run.errors.some(({ file }) => trial.changes.some(({ path }) => path === file));
  if (breaksLibrary || (compiledBefore && faultsOwnCode)) {
    finish(trial, 'build');
    trial.buildError = run.output;
  } else if (run.errors.length > 0 || (await newSyntaxErrors(trial.changes)).length > 0) {
    await runNearestTests(context, trial);
  }
}

/** The cheap stages: the reproduction, the nearest tests and the extra tests. */
export async function screen(context: TrialContext, trial: Trial, extraTests: Test[]): Promise<void> {
  const { runner, reproduction } = context;
  runner.subject = `Candidate ${trial.index}`;
  trial.changes = await runner.regenerated(trial.changes);
  if (reproduction) await runReproduction(context, trial, reproduction);
  if (isViable(trial)) await runNearestTests(context, trial);
  if (!isViable(trial) || extraTests.length === 0) return;
  const variant = { changes: trial.changes };
  const outcomes = [];
  for (const test of extraTests) {
    const first = await runner.test(variant, test);
    outcomes.push(first.passed || first.errors.length > 0 ? first : await runner.test(variant, test, { attempt: 2 }));
  }
  trial.extraTests = outcomes;
  finish(trial, 'extra-tests');
}

const turnsOff = (checks: DisabledCheck[]): string =>
  `The patch turns off the checks at ${checks.slice(0, NAMED_CHECKS).map(placeText).join(', ')}.`;

/** The lines that the reproduction executes. This second run of it also shows a fix that works only at times. */
async function repeatReproduction(context: TrialContext, trial: Trial, variant: Variant): Promise<ExecutedLines> {
  const { runner, reproduction } = context;
  if (!reproduction || !variant.counting) return [];
  const counted = await runner.test(variant, reproduction.test);
  if (counted.passed || trial.reproduction?.passed !== true) return counted.lines;
  const { passed, output } = await runner.test({ changes: variant.changes }, reproduction.test, { attempt: 2 });
  if (!passed) trial.reproduction = { passed, output: `It passed once, and then failed.\n${output}` };
  return counted.lines;
}

async function gatherEvidence(context: TrialContext, trial: Trial, tests: ProjectTests): Promise<void> {
  const { runner } = context;
  const { submitted, judged } = tests;
  const code = await compiledCode(context, tests);
  const { inProject, inReproduction, dropped } = await findTurnedOffChecks(context, submitted);
  if (inReproduction.length > 0) trial.reproduction = { passed: false, output: turnsOff(inReproduction) };
  else if (inProject.length > 0) trial.silenced = turnsOff(inProject);
  const ofReproduction = await repeatReproduction(context, trial, submitted.variant);

  // A caller that was only adapted needs no test of its own. The code that the reproduction runs does.
  const edited = [...new Set(code.files.map(({ file, through = file }) => through))];
  const files = edited.length > 0 ? edited : await reconfiguredCode(runner, submitted);
  const reproduced = files.filter((file) => wasExecuted(ofReproduction, file));
  const { variant, run, roleOf } = judged.lost.length > 0 ? submitted : judged;
  const asksReach = isViable(trial) && run.tests.some(({ status }) => status === 'passed');
  const question = { runner, changes: variant.changes, run, roleOf };
  const subjects = reproduced.length > 0 ? reproduced : files;
  trial.evidence = {
    changedLines: changedLinesOf(code, { reproduction: ofReproduction, tests: submitted.run.lines }),
    uncompiled: code.uncompiled.map(({ file }) => file),
    unreached:
      asksReach && code.uncompiled.length === 0 ? await unreached(question, subjects, reproduced.length > 0) : [],
    dropped,
  };
}

/** The whole suite, in a freshly configured tree that counts the changed lines. */
export async function judgeFinalist(context: TrialContext, trial: Trial): Promise<void> {
  context.runner.subject = `Candidate ${trial.index}`;
  const counting = await countingFor(context, trial.changes, trial.tests?.submitted.run);
  const tests = await runProjectTests(context, trial.changes, WHOLE_SUITE, counting);
  trial.tests = tests;
  trial.buildError = tests.submitted.buildError;
  if (trial.buildError === undefined) await gatherEvidence(context, trial, tests);
  finish(trial, 'build', 'all-tests');
}
