// Judges a candidate by the project's tests: as the candidate has them and, where it edits them, as ROOT has them.
import type { Expectation } from '../config/selection.js';
import { decodeText } from '../config/text.js';
import { testKey } from '../toolchain/results.js';
import type { Change } from '../workspace/change.js';
import { compareTests, type Lost, newBuildError, testListOf } from './baseline.js';
import { compilesAlike, redefinitions } from './build-edits.js';
import type { Counting, Variant } from './build-tree.js';
import { type CandidateRunner, ROOT } from './candidate-runner.js';
import { fileRoles, type RoleEvidence, type RoleOf } from './file-roles.js';
import { keyOf } from './result-cache.js';
import { type Reproduction, type SuiteRun, textOf } from './runs.js';
import { withRootTests } from './test-edits.js';

/** What every candidate of one selection is run with. */
export interface TrialContext {
  runner: CandidateRunner;
  /** Set only if it does fail on ROOT. */
  reproduction: Reproduction | undefined;
}

export interface SuiteResult {
  variant: Variant;
  run: SuiteRun;
  /** The compiler's words, if it does not build. */
  buildError?: string | undefined;
  lost: Lost[];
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
  return fileRoles({
    read: (file) => runner.readRoot(file) || decodeText(added.get(file) ?? new Uint8Array()),
    files: runner.rootFiles,
    reproduction: reproduction && textOf(reproduction.test),
    ...more,
  });
}

async function runAndCompare(
  context: TrialContext,
  variant: Variant,
  targets: string[] | undefined,
): Promise<SuiteResult> {
  const { runner } = context;
  const run = await runner.suite(variant, { targets }, { unused: variant.counting !== undefined });
  const comparison = { runner, variant, targets, run };
  const buildError = await newBuildError(comparison);
  const isWhole = targets === undefined && buildError === undefined;
  const roleOf = rolesFor(context, variant.changes, {
    models: [run.model, ...(isWhole ? [(await runner.rootBuild()).model] : [])],
    compiled: run.compilation.compiled,
    selfChecking: isWhole ? (await testListOf(runner, ROOT))?.selfChecking : [],
  });
  // What does build is still compared, since ROOT's tests may not compile with a fix that changes an interface.
  return { variant, run, buildError, roleOf, ...(await compareTests(comparison, roleOf)) };
}

/** Counters must not decide a verdict. If they break the build or a test, on ROOT too, a plain build judges. */
async function runWithCounters(
  context: TrialContext,
  variant: Variant,
  targets: string[] | undefined,
): Promise<SuiteResult> {
  const counted = await runAndCompare(context, variant, targets);
  const { changes, counting } = variant;
  const failed = new Set(counted.lost.flatMap((test) => (test.status === 'failed' ? testKey(test) : [])));
  if (!counting || (counted.buildError === undefined && failed.size === 0)) return counted;
  if (counted.buildError === undefined) {
    const { tests } = await context.runner.suite({ ...ROOT, counting }, { targets }, { unused: true });
    if (!tests.some((test) => test.status !== 'passed' && failed.has(testKey(test)))) return counted;
  }
  const plain = await runAndCompare(context, { changes }, targets);
  return { ...plain, run: { ...plain.run, lines: counted.run.lines } };
}

/** `targets` must be undefined, which is the whole suite, for a candidate that changes a build file. */
export async function runProjectTests(
  context: TrialContext,
  changes: Change[],
  targets: string[] | undefined,
  counting?: Counting,
): Promise<ProjectTests> {
  const { runner, reproduction } = context;
  const submitted = await runWithCounters(context, { changes, counting }, targets);
  const { roleOf, run, variant } = submitted;
  const asSubmitted = { submitted, judged: submitted, redefined: [], needsEdits: false };
  if (submitted.buildError !== undefined) return asSubmitted;
  const isSubmitted = (other: Change[]): boolean => keyOf(other) === keyOf(changes);
  const judge = async (other: Change[]): Promise<SuiteResult> =>
    isSubmitted(other) ? submitted : runWithCounters(context, { changes: other, counting }, targets);
  /** A fix that ROOT's tests don't compile with has not been shown to fail. */
  const stillReproduces = async (other: Change[]): Promise<boolean> => {
    if (!reproduction || isSubmitted(other)) return false;
    const { passed, errors } = await runner.test({ changes: other }, reproduction.test);
    return !passed && (errors.length === 0 || other.length === 0);
  };

  const withRootBuild = withRootTests(changes, roleOf, false);
  if (!changes.some(({ path }) => roleOf(path) === 'build')) {
    return { ...asSubmitted, needsEdits: await stillReproduces(withRootBuild), judged: await judge(withRootBuild) };
  }
  const { model } = await runner.rootBuild();
  if (compilesAlike(model, run.model, roleOf) && !(await stillReproduces(withRootBuild))) {
    const judged = await judge(withRootBuild);
    if (judged.buildError === undefined) return { ...asSubmitted, judged };
  }
  const redefined = await redefinitions(runner, variant, [model, run.model], roleOf);
  const withOwnBuild = withRootTests(changes, roleOf, true);
  return { submitted, redefined, needsEdits: await stillReproduces(withOwnBuild), judged: await judge(withOwnBuild) };
}
