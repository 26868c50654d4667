import type { CandidateReport, Test } from '../config/selection.js';
import { isBuildFile } from '../workspace/file-kinds.js';
import type { TestResult } from '../toolchain/model.js';
import { testKey } from '../toolchain/results.js';
import type { Change } from '../workspace/change.js';
import type { Bench, Reproduction, SuiteRun, TestRun } from './bench.js';
import { keyOf } from './memory.js';
import { breaksBuild, type Lost, lostTests } from './outcomes.js';
import type { Distinct } from './prune.js';
import { newSyntaxErrors } from './syntax.js';
import { fixOf, withRootTests, withRootTestsAndOwnBuild } from './test-edits.js';

const NEAREST_TARGETS = 2;

type Stage = CandidateReport['stages'][number];

/** What is known about one candidate so far. `changes` holds its regenerated files too. */
export interface Trial extends Distinct {
  stages: Stage[];
  /** The compiler's words, if it does not build. */
  buildError?: string;
  /** `edited` is a pass that needs the candidate's own changes to the tests. */
  reproduction?: { outcome: 'passed' | 'edited' | 'failed'; output: string };
  extraTests?: { passed: boolean; output: string }[];
  suite?: {
    /** The run of the candidate as it was submitted. */
    run: SuiteRun;
    /** What it fails of the tests as ROOT has them. */
    broken: Lost[];
    /** What it fails, skips or removes of the tests as it has them itself. */
    lost: Lost[];
  };
  flaky: string[];
}

function enter(trial: Trial, ...stages: Stage[]): void {
  trial.stages = [...new Set([...trial.stages, ...stages])];
}

/** Runs the project's tests. Whatever flips is run again, in its whole program, before it counts. */
async function confirmedRun(
  bench: Bench,
  trial: Trial,
  changes: Change[],
  targets: string[] | undefined,
): Promise<{ run: SuiteRun; lost: Lost[]; builds: boolean }> {
  const baseline = await bench.suite([]);
  const within = (chosen?: string[]): TestResult[] =>
    baseline.tests.filter(({ target }) => !chosen || (target !== undefined && chosen.includes(target)));
  const run = await bench.suite(changes, targets);
  const flipped = lostTests(within(targets), run.tests, baseline.tests);
  const builds = !breaksBuild(baseline, run);
  if (!builds || !flipped.some(({ status }) => status === 'failed')) return { run, lost: flipped, builds };

  const named = flipped.flatMap(({ target }) => target ?? []);
  const again =
    named.length === flipped.length && flipped.every(({ status }) => status !== 'missing')
      ? [...new Set(named)]
      : targets;
  const { tests } = await bench.suite(changes, again, 2);
  const confirmed = new Set(lostTests(within(again), tests, baseline.tests).map(testKey));
  const flaky = flipped.filter((test) => test.status === 'failed' && !confirmed.has(testKey(test)));
  trial.flaky = [...new Set([...trial.flaky, ...flaky.map(({ name }) => name)])];
  return { run, lost: flipped.filter((test) => confirmed.has(testKey(test))), builds };
}

/** Runs the tests as the candidate has them and, where it edits them, as ROOT has them. */
async function runSuite(bench: Bench, trial: Trial, targets: string[] | undefined): Promise<void> {
  enter(trial, 'build', targets ? 'nearest-tests' : 'all-tests');
  const { run, lost, builds } = await confirmedRun(bench, trial, trial.changes, targets);
  // Where no compiler has seen a file, the parser's word is all there is.
  const unseen = trial.changes.filter(({ path }) => !targets && !trial.reproduction && run.uncompiled.includes(path));
  trial.buildError = builds ? (await newSyntaxErrors(unseen))[0] : run.output;
  if (trial.buildError !== undefined) return;
  let judged: { lost: Lost[]; builds: boolean } = { lost, builds };
  if (keyOf(withRootTests(trial.changes)) !== keyOf(trial.changes)) {
    judged = await confirmedRun(bench, trial, withRootTests(trial.changes), targets);
    if (!judged.builds) judged = await confirmedRun(bench, trial, withRootTestsAndOwnBuild(trial.changes), targets);
  }
  trial.suite = { run, lost, broken: judged.lost };
}

/** Falls back on the whole suite where the build system tells of no near target. */
async function runNearestTests(bench: Bench, trial: Trial): Promise<void> {
  const { tests } = await bench.suite([]);
  const known = new Set(tests.flatMap(({ target, status }) => (status === 'passed' ? (target ?? []) : [])));
  const nearest = (await bench.nearestTargets(trial.changes))
    .filter((target) => known.has(target))
    .slice(0, NEAREST_TARGETS);
  // A candidate's build files may drop a target, and only a whole run can tell that from a failed build.
  const isPart =
    nearest.length > 0 && nearest.length < known.size && !trial.changes.some(({ path }) => isBuildFile(path));
  await runSuite(bench, trial, isPart ? nearest : undefined);
}

export async function runAllTests(bench: Bench, trial: Trial): Promise<void> {
  bench.subject = `Candidate ${trial.index}`;
  await runSuite(bench, trial, undefined);
}

async function runReproduction(
  bench: Bench,
  trial: Trial,
  { test, check, librariesBuilt }: Reproduction,
): Promise<void> {
  enter(trial, 'reproduction');
  // A library that did not build leaves the last candidate's in its place.
  const passes = (run: TestRun): boolean => run.passed && (run.librariesBuilt || !librariesBuilt);
  const fixAlone = await bench.test(fixOf(trial.changes), test);
  const run = passes(fixAlone) ? fixAlone : await bench.test(trial.changes, test);
  const needsEdits = !fixAlone.passed && fixAlone.librariesBuilt === run.librariesBuilt && fixAlone.errors.length === 0;
  trial.reproduction = { outcome: passes(run) ? (needsEdits ? 'edited' : 'passed') : 'failed', output: run.output };
  if (passes(run)) return;

  const compiledBefore = check.kind !== 'compile-error' && check.kind !== 'missing-api';
  const faultsOwnCode = run.errors.some(({ file }) => trial.changes.some(({ path }) => path === file));
  if ((librariesBuilt && !run.librariesBuilt) || (compiledBefore && faultsOwnCode)) {
    enter(trial, 'build');
    trial.buildError = run.output;
  } else if (run.errors.length > 0 || (await newSyntaxErrors(trial.changes)).length > 0) {
    await runNearestTests(bench, trial);
  }
}

/** True while the project's tests give no cause to drop it: it passes them as ROOT has them, or as it edits them. */
export function passesSuite({ suite }: Trial): boolean {
  return !suite || suite.broken.length === 0 || suite.lost.length === 0;
}

export const isStanding = (trial: Trial): boolean =>
  trial.buildError === undefined && trial.reproduction?.outcome !== 'failed' && passesSuite(trial);

/** The cheap stages, each only if the one before leaves the candidate standing. */
export async function screen(
  bench: Bench,
  candidate: Distinct,
  reproduction: Reproduction | undefined,
  extraTests: Test[],
): Promise<Trial> {
  bench.subject = `Candidate ${candidate.index}`;
  const trial: Trial = {
    ...candidate,
    changes: await bench.regenerated(candidate.changes),
    stages: ['prune'],
    flaky: [],
  };
  if (reproduction?.check.reproduces) await runReproduction(bench, trial, reproduction);
  if (isStanding(trial)) await runNearestTests(bench, trial);
  if (isStanding(trial) && extraTests.length > 0) {
    enter(trial, 'extra-tests');
    trial.extraTests = [];
    for (const test of extraTests) {
      const first = await bench.test(trial.changes, test);
      trial.extraTests.push(first.passed || first.errors.length > 0 ? first : await bench.test(trial.changes, test, 2));
    }
  }
  return trial;
}
