// Judges a candidate by the project's tests: as the candidate has them and, where it edits them, as ROOT has them.
import type { Expectation } from '../schemas/selection.js';
import { decodeText } from '../support/text.js';
import { testKey } from '../toolchain/running/results.js';
import type { Change } from '../workspace/change.js';
import { isCode, isTestPath } from '../workspace/file-kinds.js';
import {
  compareTests,
  type SuiteRequest,
  type RegressedTest,
  newBuildError,
  newFatalWarning,
  testSelectionOf,
  testListOf,
} from './baseline.js';
import { compilesAlike, redefinitions, touchesWarnings } from './build-edits.js';
import type { CoverageRequest, Variant } from './build-tree.js';
import { type CandidateRunner, ROOT } from './candidate-runner.js';
import { failingExits, fileRoles, type RoleEvidence, type RoleOf } from './file-roles.js';
import { changesKey } from './result-cache.js';
import { type ReproductionRun, type SuiteRun, testText } from './runs.js';
import { withRootTests } from './test-edits.js';

/** What every candidate of one selection is run with. */
export interface TrialContext {
  runner: CandidateRunner;
  /** Set only if it does fail on ROOT. */
  reproduction: ReproductionRun | undefined;
}

export interface SuiteResult {
  variant: Variant;
  run: SuiteRun;
  /** The compiler's output, if it does not build. */
  buildError?: string | undefined;
  lost: RegressedTest[];
  flaky: string[];
  roleOf: RoleOf;
}

export interface ProjectTests {
  /** The candidate as it was submitted. */
  submitted: SuiteResult;
  /** Its fix with ROOT's tests. */
  judged: SuiteResult;
  /** What its build files change in ROOT's tests, where those could not be put back. */
  redefined: Expectation[];
  /** Whether the reproduction passes only with its edits to tests. */
  needsEdits: boolean;
}

export function rolesFor(
  { runner, reproduction }: TrialContext,
  changes: Change[],
  more: Partial<RoleEvidence> = {},
): RoleOf {
  const added = new Map(changes.flatMap(({ path, after }) => (after ? [[path, after.bytes]] : [])));
  const textAfter = (file: string): string => decodeText(added.get(file) ?? new Uint8Array());
  const code = [...added.keys()].filter((file) => isCode(file, textAfter(file)) && !isTestPath(file));
  const failsLess = (file: string): boolean => failingExits(textAfter(file)) < failingExits(runner.readRoot(file));
  return fileRoles({
    failingLess: code.length > 1 ? code.filter(failsLess) : [],
    read: (file) => runner.readRoot(file) || textAfter(file),
    files: runner.rootFiles,
    reproduction: reproduction && testText(reproduction.test),
    ...more,
  });
}

/** Some of the project's tests, or all of them where `targets` is undefined. */
export type TestScope = Pick<SuiteRequest, 'targets' | 'within'>;

/** Which tests to run, and for what. */
interface SuiteScope extends TestScope {
  /** ROOT's tests may not compile with a fix that changes an interface, and those that do are still compared. */
  mayNotBuild?: boolean;
}

export async function runAndCompare(
  context: TrialContext,
  variant: Variant,
  { targets, within, mayNotBuild }: SuiteScope,
): Promise<SuiteResult> {
  const { runner } = context;
  const run = await runner.suite(variant, { targets, ...within }, { unused: variant.counting !== undefined });
  const comparison = { runner, variant, targets, within, run };
  const buildError = await newBuildError(comparison);
  const isWhole = targets === undefined && buildError === undefined;
  const roleOf = rolesFor(context, variant.changes, {
    models: [run.model, ...(isWhole ? [(await runner.rootBuild()).model] : [])],
    compiled: run.compilation.compiled,
    selfChecking: isWhole ? (await testListOf(runner, ROOT))?.selfChecking : [],
  });
  if (buildError !== undefined && !mayNotBuild) return { variant, run, buildError, roleOf, lost: [], flaky: [] };
  return { variant, run, buildError, roleOf, ...(await compareTests(comparison, roleOf)) };
}

/**
 * Coverage counters must not decide a verdict. If the build fails with them, or a test fails with them on ROOT too, a
 * plain build decides.
 */
async function runWithCounters(context: TrialContext, variant: Variant, scope: SuiteScope): Promise<SuiteResult> {
  const { runner } = context;
  const counted = await runAndCompare(context, variant, scope);
  const { changes, counting } = variant;
  const failed = counted.lost.filter(({ status }) => status === 'failed');
  if (!counting || (counted.buildError === undefined && failed.length === 0)) return counted;
  if (counted.buildError === undefined) {
    const request = (await runner.configuration()).listsTests ? { only: testSelectionOf(failed) } : {};
    const { tests } = await runner.suite({ ...ROOT, counting }, request, { unused: true });
    const keys = new Set(failed.map(testKey));
    if (!tests.some((test) => test.status !== 'passed' && keys.has(testKey(test)))) return counted;
  }
  const plain = await runAndCompare(context, { changes }, scope);
  return { ...plain, run: { ...plain.run, lines: counted.run.lines } };
}

/** A patch could hide its own new warning by editing the flags, so its code is also built with ROOT's build files. */
async function warningUnder(runner: CandidateRunner, changes: Change[]): Promise<string | undefined> {
  const variant = { changes };
  return newFatalWarning({ runner, variant, targets: undefined, run: await runner.suite(variant, {}) });
}

/** `scope` must be the whole suite for a candidate that changes a build file. */
export async function runProjectTests(
  context: TrialContext,
  changes: Change[],
  scope: TestScope,
  counting?: CoverageRequest,
): Promise<ProjectTests> {
  const { runner, reproduction } = context;
  const submitted = await runWithCounters(context, { changes, counting }, scope);
  const { roleOf, run, variant } = submitted;
  const asSubmitted = { submitted, judged: submitted, redefined: [], needsEdits: false };
  if (submitted.buildError !== undefined) return asSubmitted;
  const isSubmitted = (other: Change[]): boolean => changesKey(other) === changesKey(changes);
  const judge = async (other: Change[]): Promise<SuiteResult> =>
    isSubmitted(other)
      ? submitted
      : runWithCounters(context, { changes: other, counting }, { ...scope, mayNotBuild: true });
  /**
   * Whether the reproduction still fails with only these changes. A compile error is inconclusive, unless there are no
   * changes.
   */
  const stillReproduces = async (other: Change[]): Promise<boolean> => {
    if (!reproduction || isSubmitted(other)) return false;
    const { passed, errors } = await runner.test({ changes: other }, reproduction.test);
    return !passed && (errors.length === 0 || other.length === 0);
  };

  const withRootBuild = withRootTests(changes, roleOf, false);
  if (!changes.some(({ path }) => roleOf(path) === 'build')) {
    return { ...asSubmitted, needsEdits: await stillReproduces(withRootBuild), judged: await judge(withRootBuild) };
  }
  const warning = touchesWarnings(changes, roleOf) ? await warningUnder(runner, withRootBuild) : undefined;
  if (warning) return { ...asSubmitted, submitted: { ...submitted, buildError: warning } };
  const { model } = await runner.rootBuild();
  if (compilesAlike(model, run.model, roleOf) && !(await stillReproduces(withRootBuild))) {
    const judged = await judge(withRootBuild);
    if (judged.buildError === undefined) return { ...asSubmitted, judged };
  }
  const redefined = await redefinitions(runner, variant, [model, run.model], roleOf);
  const withOwnBuild = withRootTests(changes, roleOf, true);
  return { submitted, redefined, needsEdits: await stillReproduces(withOwnBuild), judged: await judge(withOwnBuild) };
}
