import {
  type CandidateReport,
  disputeText,
  type Expectation,
  type TestFailure,
  rangeText,
  type Selection,
} from '../schemas/selection.js';
import { count } from '../support/text.js';
import type { TestResult } from '../toolchain/model.js';
import { didNotStart, hitLimit } from '../toolchain/running/judge.js';
import type { RegressedTest } from './baseline.js';
import type { SuiteResult } from './project-tests.js';
import type { ReproductionRun, SuiteRun } from './runs.js';
import { expectationsOf } from './test-edits.js';
import { passesSuite, type Trial } from './trial.js';

const NAMED = 3;

/** What all the trials of one selection are judged under. */
export interface JudgingCriteria {
  /** As it was given, whether or not it fails on ROOT. */
  reproduction: ReproductionRun | undefined;
  /** The indexes of the extra tests that don't count. */
  setAside: number[];
  /** The indexes of the set-aside tests that may still show a regression. */
  disputed: number[];
}

const failedExtra = ({ extraTests = [] }: Trial, { setAside }: JudgingCriteria): number =>
  extraTests.findIndex(({ passed }, index) => !passed && !setAside.includes(index));

function changesExpectation({ tests, evidence }: Trial): boolean {
  if (!tests) return false;
  return tests.needsEdits || tests.judged.lost.length + tests.redefined.length + (evidence?.dropped.length ?? 0) > 0;
}

export function statusOf(trial: Trial, criteria: JudgingCriteria): CandidateReport['status'] {
  const mayMend = trial.reproduction?.passed ?? criteria.reproduction?.check.reproduces;
  if (trial.isCosmetic && !mayMend) return 'no-op';
  if (trial.buildError !== undefined) return 'does-not-build';
  if (trial.reproduction?.passed === false) return 'still-fails';
  if (!trial.tests) return 'not-judged';
  if (!passesSuite(trial)) return 'regresses';
  if (failedExtra(trial, criteria) >= 0) return 'still-fails';
  return changesExpectation(trial) ? 'changes-expectation' : 'valid';
}

export function countTests(tests: TestResult[]): Selection['tests'] {
  const ran = tests.filter(({ status }) => status === 'passed' || status === 'failed').length;
  return { ran, notRun: tests.length - ran };
}

function shortList(names: string[]): string {
  return names.slice(0, NAMED).join(', ') + (names.length > NAMED ? ` and ${names.length - NAMED} more` : '');
}

const testListText = (tests: RegressedTest[]): string =>
  shortList(tests.map(({ name, status }) => `${name} (${status})`));

/** A program that does not build is one result however many cases it holds, so programs are counted too. */
function suiteGap({ tests: results, built, notes }: SuiteRun): string | undefined {
  // `make check` fails as a whole when one of its programs does not build, which is no test that ran.
  const tests = results.filter(({ status, target }) => built || status !== 'failed' || target !== undefined);
  if (countTests(tests).ran === 0) return `No test of the project ran. ${notes}`.trim();
  if (tests.every(({ status }) => status !== 'passed')) return "None of the project's tests passes.";
  const ran = tests.filter(
    (test) => test.status === 'passed' || (test.status === 'failed' && !didNotStart(test) && !hitLimit(test)),
  );
  if (ran.length * 2 < tests.length)
    return `Most of the project's tests could not run: ${tests.length - ran.length} of ${tests.length}.`;
  const programsOf = (list: TestResult[]): number => new Set(list.map(({ program }) => program)).size;
  const [working, all] = [programsOf(ran), programsOf([...ran, ...tests.filter(({ status }) => status === 'not-run')])];
  return working * 2 < all
    ? `Most of the project's test programs could not run: ${all - working} of ${all}.`
    : undefined;
}

/** When `make check` counts as one test and already fails on ROOT, a new failure inside it can't be seen. */
function opaqueFailureGap({ run: { failedCommand }, lost }: SuiteResult): string | undefined {
  return failedCommand !== undefined && lost.every(({ name }) => name !== failedCommand)
    ? `\`${failedCommand}\` fails on ROOT too, and its checks can't be told apart, so it may hide a regression.`
    : undefined;
}

function evidenceGaps({ changes, evidence, tests }: Trial): (string | undefined)[] {
  if (!evidence || !tests) return ["The project's whole test suite was not run on it."];
  const { uncompiled, unreached, changedLines } = evidence;
  const inactive = changedLines.filter(({ file, compiled }) => !compiled && !uncompiled.includes(file)).map(rangeText);
  const { submitted, judged } = tests;
  // Tests that a candidate adds do not make up for a suite that hardly runs.
  const ofRoot = judged.lost.length === 0 ? suiteGap(judged.run) : undefined;
  const isBuiltOn = changes.some(({ path }) => !['document', 'data'].includes(submitted.roleOf(path)));
  return [
    suiteGap(submitted.run) ?? ofRoot,
    opaqueFailureGap(submitted) ?? opaqueFailureGap(judged),
    isBuiltOn || tests.needsEdits ? undefined : "The patch changes nothing that the project's build compiles.",
    uncompiled.length > 0 ? `The project's build never compiled ${shortList(uncompiled)}.` : undefined,
    inactive.length > 0
      ? `The project's build never compiled ${shortList(inactive)}, which an #if leaves out.`
      : undefined,
    unreached.length > 0 ? `No test that passes runs any code of the library of ${shortList(unreached)}.` : undefined,
  ];
}

function gapsOf(trial: Trial, criteria: JudgingCriteria): string[] {
  const { reproduction, disputed } = criteria;
  const lost = trial.tests?.submitted.lost ?? [];
  const extra = failedExtra(trial, criteria);
  if (statusOf(trial, criteria) === 'not-judged') return ['The time ran out before it was built and tested.'];
  return [
    !reproduction && 'There is no reproduction.',
    reproduction?.check.reproduces === false && `The test is no reproduction. ${reproduction.check.reason}`,
    trial.reproduction?.passed === false && 'The reproduction still fails.',
    extra >= 0 && `Extra test ${extra} fails.`,
    ...disputed.map(disputeText),
    ...evidenceGaps(trial),
    trial.silenced,
    lost.length > 0 &&
      `With the patch, ${count(lost.length, 'test does', 'tests do')} not pass: ${testListText(lost)}.`,
  ].filter((gap) => typeof gap === 'string');
}

function reasonOf(trial: Trial, criteria: JudgingCriteria): string | undefined {
  if (trial.reproduction?.passed === false) return trial.buildError ?? trial.reproduction.output;
  return trial.buildError ?? trial.silenced ?? trial.extraTests?.[failedExtra(trial, criteria)]?.output;
}

function failureOf({ name, program, status, file, line, message }: RegressedTest): TestFailure {
  const place = file && `${file}${line ? `:${line}` : ''}`;
  return { name, program, status, message: [place, message].filter(Boolean).join(': ') || undefined };
}

/**
 * The candidate's edits to tests, starting with those where an old test failed. If no review is needed, only edits that
 * replace a line are listed.
 */
function expectationsFor({ changes, tests, evidence }: Trial, needsReview: boolean): Expectation[] {
  if (!tests) return [];
  const { judged, submitted, redefined } = tests;
  const failed = ({ file, line: first, old }: Expectation): number => {
    const last = first + old.split('\n').length - 1;
    return Number(judged.lost.some(({ line = 0, ...test }) => test.file === file && line >= first && line <= last));
  };
  const edits = expectationsOf(changes, judged.variant.changes).filter(
    ({ file, old }) => needsReview || (old && submitted.roleOf(file) !== 'build'),
  );
  return [...edits.sort((a, b) => failed(b) - failed(a)), ...redefined, ...(evidence?.dropped ?? [])];
}

export function reportOf(trial: Trial, criteria: JudgingCriteria, votes: number): CandidateReport {
  const status = statusOf(trial, criteria);
  const { stages, size, tests, evidence } = trial;
  if (status === 'no-op') return { status, stages, reason: 'It changes nothing but comments, layout or local names.' };
  const report = { status, stages, reason: reasonOf(trial, criteria), votes, size };
  if (status === 'does-not-build') return report;
  const gaps = gapsOf(trial, criteria);
  const proven = status === 'valid' ? 'verified' : 'needs-review';
  const expectations = expectationsFor(trial, status === 'changes-expectation');
  const flaky = [...new Set([...(tests?.submitted.flaky ?? []), ...(tests?.judged.flaky ?? [])])];
  return {
    ...report,
    verdict: gaps.length > 0 ? 'unverified' : proven,
    gaps,
    tests: countTests(tests?.submitted.run.tests ?? []),
    reproduction: trial.reproduction && (trial.reproduction.passed ? 'passed' : 'failed'),
    extraTests: trial.extraTests?.map(({ passed }) => (passed ? 'passed' : 'failed')),
    changedLines: evidence?.changedLines,
    ...(tests?.judged.lost.length && { failures: tests.judged.lost.map(failureOf) }),
    ...(evidence?.uncompiled.length && { uncompiled: evidence.uncompiled }),
    ...(flaky.length > 0 && { flaky }),
    ...(expectations.length > 0 && { expectations }),
  };
}
