// Compares a candidate's test run with ROOT's. ROOT runs only the tests that the candidate fails, skips or lacks.
import { groupBy } from '../support/collections.js';
import type { TestFailure } from '../schemas/selection.js';
import { fatalAmong, type Warning } from '../toolchain/compiler/warnings.js';
import type { ConfiguredBuild } from '../toolchain/configuring/configure.js';
import type { Exit } from '../toolchain/coverage/exits.js';
import { diagnosticText } from '../toolchain/diagnostics/diagnostic.js';
import { type ListedTest, listTests, type TestList } from '../toolchain/inspection/test-list.js';
import type { TestRequest, TestResult } from '../toolchain/model.js';
import { testKey } from '../toolchain/running/results.js';
import { hitLimit } from '../toolchain/running/judge.js';
import type { Variant } from './build-tree.js';
import { type CandidateRunner, ROOT } from './candidate-runner.js';
import { exitText, isSuspectExit } from './early-exits.js';
import type { RoleOf } from './file-roles.js';
import type { BuildRun, SuiteRun } from './runs.js';

/**
 * How often a failure is run again to see whether it is flaky, and how many runs ROOT then gets to fail the same test.
 */
const REPEATS = 2;
const ROOT_ATTEMPTS = 5;
const SHOWN_WARNINGS = 3;
/** A suite that takes less than this is run on ROOT in full whenever a failure is ambiguous. */
const QUICK_SUITE_SECONDS = 20;

export type RegressedTest = TestFailure & Pick<TestResult, 'target' | 'file' | 'line'>;

/** One run of the project's tests on a variant: all of them, or those of `targets`. */
export interface SuiteRequest {
  runner: CandidateRunner;
  variant: Variant;
  targets: string[] | undefined;
  /** What narrows those targets further. */
  within?: Pick<TestRequest, 'files' | 'omitted'> | undefined;
  run: SuiteRun;
}

const byKey = (tests: TestResult[]): Map<string, TestResult> => new Map(tests.map((test) => [testKey(test), test]));

/** In a fixed order and without the results, so that candidates which fail the same tests share ROOT's run. */
export const testSelectionOf = (tests: ListedTest[]): ListedTest[] =>
  [...new Map(tests.map(({ program, name, target }) => [testKey({ program, name }), { program, name, target }]))]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([, test]) => test);

export async function testListOf(runner: CandidateRunner, variant: Variant): Promise<TestList | undefined> {
  const { listsTests } = await runner.configuration();
  return listsTests ? runner.inspect(variant, { key: ['tests'], ask: listTests }) : undefined;
}

/** A target that ROOT itself can't build is not held against a candidate. */
function breaksBuild(baseline: BuildRun, run: BuildRun): boolean {
  const known = new Set(baseline.errors.map(({ file, message }) => `${file} ${message}`));
  return (
    baseline.built ||
    run.brokenTargets.some((target) => !baseline.brokenTargets.includes(target)) ||
    run.errors.some(({ file, message }) => !known.has(`${file} ${message}`))
  );
}

/**
 * Those of `warnings` that are not among the `old`. A warning whose line was edited is matched by its file and message.
 */
export function addedWarnings(old: Warning[], warnings: Warning[]): Warning[] {
  const surplus = (some: Warning[], others: Warning[], keyOf: (warning: Warning) => string): Warning[] => {
    const known = groupBy(others, keyOf);
    return [...groupBy(some, keyOf)].flatMap(([key, same]) => same.slice(known.get(key)?.length));
  };
  const [appeared, gone] = [surplus(warnings, old, ({ key }) => key), surplus(old, warnings, ({ key }) => key)];
  return surplus(appeared, gone, ({ file, message }) => `${file}\n${message}`);
}

/** The compiler's output, if the candidate causes a build error or a fatal warning that ROOT does not have. */
export async function newBuildError(comparison: SuiteRequest): Promise<string | undefined> {
  const { runner, targets, run } = comparison;
  return !run.built && breaksBuild(await runner.rootBuild(targets), run) ? run.output : newFatalWarning(comparison);
}

export async function newFatalWarning({ runner, variant, targets, run }: SuiteRequest): Promise<string | undefined> {
  if (run.warnings.length === 0) return undefined;
  const baseline = await runner.rootBuild(targets);
  // The candidate's tree may hold more than `targets`, such as the libraries that the reproduction links.
  const wasCompiled = new Set(baseline.model.readers.map(([file]) => file));
  const isComparable = run.warnings.every(({ file }) => wasCompiled.has(file));
  const added = addedWarnings((isComparable ? baseline : await runner.rootBuild()).warnings, run.warnings);
  if (added.length === 0) return undefined;
  const ask = ({ context }: ConfiguredBuild): Promise<Warning[]> => fatalAmong(context.buildEnv, added);
  const fatal = (await runner.inspect(variant, { key: ['warnings', added], ask }, targets)) ?? [];
  const texts = fatal.map((warning) => diagnosticText({ ...warning, kind: 'compiler', severity: 'error' }));
  return texts.length > 0
    ? `The project's own flags make this warning an error.\n${texts.slice(0, SHOWN_WARNINGS).join('\n')}`
    : undefined;
}

/**
 * The regressions: tests that passed in `baseline` and now don't, and failures that it has no entry for, such as a new
 * test or a leak outside any case. Programs that did not build on ROOT are ignored.
 */
export function lostTests(baseline: TestResult[], tests: TestResult[]): RegressedTest[] {
  const now = byKey(tests);
  // A program that does not build has one result, and none for its cases.
  const unrun = new Map(tests.flatMap((test) => (test.status === 'not-run' ? [[test.program, test]] : [])));
  const lost = baseline.flatMap((old): RegressedTest | [] => {
    const test = now.get(testKey(old));
    if (old.status !== 'passed' || test?.status === 'passed') return [];
    if (test) return { ...test, status: test.status };
    const whole = unrun.get(old.program);
    return whole ? { ...old, status: 'not-run', message: whole.message } : { ...old, status: 'missing' };
  });
  const known = byKey(baseline);
  const neverBuilt = new Set(baseline.flatMap(({ program, status }) => (status === 'not-run' ? program : [])));
  const fresh = tests.flatMap((test): RegressedTest | [] =>
    test.status === 'failed' && !known.has(testKey(test)) && !neverBuilt.has(test.program)
      ? { ...test, status: 'failed' }
      : [],
  );
  return [...fresh, ...lost].sort((a, b) => Number(b.status === 'failed') - Number(a.status === 'failed'));
}

/** ROOT's tests that the candidate neither ran nor lists. */
async function missingTests({ runner, variant, targets, run }: SuiteRequest): Promise<ListedTest[]> {
  if (targets) return [];
  const ran = byKey(run.tests);
  const unrun = (await testListOf(runner, ROOT))?.tests.filter((test) => !ran.has(testKey(test))) ?? [];
  if (unrun.length === 0) return [];
  const listed = new Set((await testListOf(runner, variant))?.tests.map(testKey));
  // The cases of a TAP stream or a JUnit file have no listing, so only ROOT's run of their command can tell of them.
  const unlisted = run.tests.filter((test) => test.name.includes(': ') && !listed.has(testKey(test)));
  const reporting = new Set(unlisted.map(({ program }) => program));
  return unrun.filter((test) => !listed.has(testKey(test)) || reporting.has(test.program));
}

/** Whether two failures say the same thing. An exit code alone says too little. */
function failAlike(a: TestResult, b: TestResult): boolean {
  const words = ({ file, message = '' }: TestResult): string => `${file ?? ''} ${message.replace(/0x\w+|:\d+/g, '')}`;
  return words(a) === words(b) && !/^(Exited|Crashed) with \w+$/.test(a.message ?? '');
}

const exitKey = ({ program, how, file, function: name }: Exit): string => [program, how, file, name].join('\n');

/**
 * Runs on ROOT the tests that the candidate may have broken, in a tree as fresh as the candidate's. Undefined if there
 * are none.
 */
async function baselineFor(comparison: SuiteRequest, exits: Exit[]): Promise<SuiteRun | undefined> {
  const { runner, targets, within, run } = comparison;
  const sameTests = (): Promise<SuiteRun> => runner.suite(ROOT, { targets, ...within }, { unused: true });
  const exited = new Set(exits.map(({ program }) => program));
  const suspects = run.tests.filter(({ status, program }) => status !== 'passed' || exited.has(program));
  // Make tells which tests it has only by running them.
  if (!(await runner.configuration()).listsTests)
    return suspects.length > 0 || exits.length > 0 || !targets ? sameTests() : undefined;
  if (exits.some(({ program }) => !suspects.some((test) => test.program === program))) return sameTests();
  const only = testSelectionOf([...suspects, ...(await missingTests(comparison))]);
  if (only.length === 0) return undefined;
  const narrow = await runner.suite(ROOT, { only }, { unused: true });
  // A test can fail just because the tests before it did not run, even with the same message. Only running the same set
  // of tests on ROOT settles that.
  const isCheap = targets === undefined && run.seconds < QUICK_SUITE_SECONDS;
  const old = byKey(narrow.tests);
  const isUnclear = (test: TestResult): boolean => {
    const before = old.get(testKey(test));
    return test.status === 'failed' && before?.status === 'failed' && (isCheap || !failAlike(before, test));
  };
  return suspects.some(isUnclear) ? sameTests() : narrow;
}

/** Those of some failures that pass when they are run again. */
async function passOnRepeat({ runner, variant }: SuiteRequest, failures: RegressedTest[]): Promise<RegressedTest[]> {
  let failing = failures;
  for (let attempt = 1; attempt <= REPEATS && failing.length > 0; attempt++) {
    const now = byKey((await runner.suite(variant, { only: testSelectionOf(failing) }, { attempt })).tests);
    failing = failing.filter((test) => now.get(testKey(test))?.status !== 'passed');
    if (failing.some(hitLimit)) break;
  }
  return failures.filter((test) => !failing.includes(test));
}

/** Those of some tests that ROOT fails too when it is given several runs, the first of them just like the candidate's. */
async function flakyOnRoot(
  { runner, targets, within }: SuiteRequest,
  tests: RegressedTest[],
): Promise<RegressedTest[]> {
  const { listsTests } = await runner.configuration();
  let steady = tests;
  for (let attempt = 2; attempt <= ROOT_ATTEMPTS && steady.length > 0; attempt++) {
    const request = listsTests && attempt > 2 ? { only: testSelectionOf(steady) } : { targets, ...within };
    const old = byKey((await runner.suite(ROOT, request, { attempt, unused: true })).tests);
    steady = steady.filter((test) => old.get(testKey(test))?.status !== 'failed');
  }
  return tests.filter((test) => !steady.includes(test));
}

/** A limit may have ended ROOT's test only because the machine was busy, so a second run of it counts instead. */
async function withoutTimeouts({ runner, run }: SuiteRequest, baseline: TestResult[]): Promise<TestResult[]> {
  const now = byKey(run.tests);
  const cut = baseline.filter((test) => hitLimit(test) && now.get(testKey(test))?.status !== 'passed');
  if (cut.length === 0) return baseline;
  const again = byKey((await runner.suite(ROOT, { only: testSelectionOf(cut) }, { attempt: 2, unused: true })).tests);
  return baseline.map((test) => (cut.includes(test) ? (again.get(testKey(test)) ?? test) : test));
}

function endedEarly(exits: Exit[], baseline: SuiteRun, run: SuiteRun): RegressedTest[] {
  const usual = new Set(baseline.exits.map(exitKey));
  const passedBefore = byKey(baseline.tests.filter(({ status }) => status === 'passed'));
  return exits
    .filter((exit) => !usual.has(exitKey(exit)))
    .flatMap((exit) => {
      const { program, file, line } = exit;
      const own = run.tests.filter((test) => test.program === program);
      const tests =
        own.length > 0 ? own.filter((test) => passedBefore.has(testKey(test))) : [{ program, name: program }];
      return tests.map((test): RegressedTest => ({ ...test, status: 'skipped', file, line, message: exitText(exit) }));
    });
}

/** The tests that the candidate breaks. A failure counts as flaky only if it also occurs on ROOT. */
export async function compareTests(
  comparison: SuiteRequest,
  roleOf: RoleOf,
): Promise<{ lost: RegressedTest[]; flaky: string[] }> {
  const { variant, run } = comparison;
  // A crash has made its program fail already.
  const failing = new Set(run.tests.flatMap(({ program, status }) => (status === 'failed' ? program : [])));
  const exits = run.exits.filter(
    (exit) => isSuspectExit(exit, roleOf, variant.changes) && !(exit.how === 'vanished' && failing.has(exit.program)),
  );
  const baseline = await baselineFor(comparison, exits);
  if (!baseline) return { lost: [], flaky: [] };
  const flipped = lostTests(await withoutTimeouts(comparison, baseline.tests), run.tests);
  const failures = flipped.filter(({ status }) => status === 'failed');
  const unsteady = await passOnRepeat(comparison, failures);
  const flaky = await flakyOnRoot(comparison, unsteady);
  const explained = (test: RegressedTest): RegressedTest =>
    unsteady.includes(test)
      ? { ...test, message: `${test.message ?? 'It failed'}\nIt passed when run again, but it never failed on ROOT.` }
      : test;
  const lost = [...flipped.filter((test) => !flaky.includes(test)).map(explained), ...endedEarly(exits, baseline, run)];
  return {
    lost: [...groupBy(lost, testKey).values()].flatMap((same) => same.slice(0, 1)),
    flaky: flaky.map(({ name }) => name),
  };
}
