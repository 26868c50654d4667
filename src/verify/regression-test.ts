// Shows that a test which is added to a fix fails without that fix and passes with it, in the project's own build.
import { UserError } from '../support/errors.js';
import type { RegressionCheck } from '../schemas/selection.js';
import { testKey } from '../toolchain/running/results.js';
import { type Change, isSameContent, withoutRenames } from '../workspace/change.js';
import { isBuildFile, isCpp, isTranslationUnit } from '../workspace/file-kinds.js';
import { diffOf, readableHunks } from '../workspace/patch/diff.js';
import { planPatch } from '../workspace/patch/plan.js';
import type { RegressedTest } from './baseline.js';
import type { RoleOf } from './file-roles.js';
import { runAndCompare, type SuiteResult, type TestScope, type TrialContext } from './project-tests.js';
import { fixOf } from './test-edits.js';
import type { Trial } from './trial.js';

const NAMED_TESTS = 5;

const refusal = (reason: string): RegressionCheck => ({ holds: false, reason, tests: [] });

/** What `whole` changes beyond `part`. Both start from ROOT. */
function changesBeyond(part: Change[], whole: Change[]): Change[] {
  const byPath = (changes: Change[]): Map<string, Change> =>
    new Map(withoutRenames(changes).map((one) => [one.path, one]));
  const [first, second] = [byPath(part), byPath(whole)];
  return [...new Set([...first.keys(), ...second.keys()])].flatMap((path) => {
    const [early, late] = [first.get(path), second.get(path)];
    const before = early ? early.after : late?.before;
    const after = late ? late.after : early?.before;
    return isSameContent(before, after) ? [] : { path, before, after };
  });
}

/** Whether a change removes any word. Adding a comma to a list does not, but changing or deleting a check does. */
function losesWords(change: Change): boolean {
  return readableHunks(change, 0).some(({ lines }) => {
    const wordsOf = (sign: string): string[] =>
      lines.flatMap((line) => (line.startsWith(sign) && line.match(/\w+/g)) || []);
    const added = new Set(wordsOf('+'));
    return wordsOf('-').some((word) => !added.has(word));
  });
}

function forbiddenEdit(added: Change[], roleOf: RoleOf): string | undefined {
  const code = fixOf(added, roleOf).find(({ path }) => ['code', 'resource'].includes(roleOf(path)));
  if (code)
    return `It changes ${code.path}, which is not a test. The fix is settled, so change only tests and their build files.`;
  const weakened = added.find((change) => ['test', 'code'].includes(roleOf(change.path)) && losesWords(change));
  return weakened && `It changes or removes old lines of ${weakened.path}. Only add to the tests.`;
}

function failuresText(failures: RegressedTest[]): string {
  const lines = failures
    .slice(0, NAMED_TESTS)
    .map(({ name, status, message = '' }) => `${name}: ${status}. ${message}`);
  return lines.join('\n').trimEnd();
}

/** The old tests that an added test can disturb: all of them through a header or a build file, or else its program's. */
function scopeOfEffects(added: Change[], own: TestScope): TestScope {
  const paths = added.map(({ path }) => path);
  if (paths.some((path) => isBuildFile(path) || (isCpp(path) && !isTranslationUnit(path))))
    return { targets: undefined };
  return paths.some(isTranslationUnit) ? { targets: own.targets } : own;
}

/** The tests that fail in one run and not in the other. A crash outside any case has a result only where it happens. */
function fixedTests(before: SuiteResult, { run: { tests } }: SuiteResult): string[] {
  const after = new Map(tests.map((test) => [testKey(test), test.status]));
  const working = new Set(tests.flatMap(({ program, status }) => (status === 'passed' ? program : [])));
  return before.lost
    .filter(
      (test) =>
        test.status === 'failed' && working.has(test.program) && (after.get(testKey(test)) ?? 'passed') === 'passed',
    )
    .map(({ name }) => name);
}

async function check(context: TrialContext, fix: Trial, root: string, patch: string): Promise<RegressionCheck> {
  const { runner } = context;
  const whole = (await planPatch(root, patch)).changes;
  const added = changesBeyond(fix.changes, whole);
  // A fix that corrects what an old test expects has its regression test already.
  const tests =
    added.length > 0 ? added : fix.changes.filter(({ path }) => fix.tests?.submitted.roleOf(path) === 'test');
  if (tests.length === 0) return refusal('It adds no test to the fix.');

  runner.subject = 'The test with the fix';
  const own = await runner.editedTests(whole, tests);
  const after = await runAndCompare(context, { changes: whole }, scopeOfEffects(tests, own));
  const fault = forbiddenEdit(added, after.roleOf);
  if (fault) return refusal(fault);
  if (after.buildError !== undefined) return refusal(`It does not build with the fix.\n${after.buildError}`);
  const known = new Set(fix.tests?.submitted.lost.map(testKey));
  const lost = after.lost.filter((test) => !known.has(testKey(test)));
  if (lost.length > 0) return refusal(`With the fix and the test, these tests don't pass:\n${failuresText(lost)}`);

  runner.subject = 'The test without the fix';
  const withoutFix = (await planPatch(root, diffOf(tests))).changes;
  const before = await runAndCompare(context, { changes: withoutFix }, own);
  if (before.buildError === undefined) {
    const names = fixedTests(before, after);
    return names.length > 0
      ? { holds: true, reason: 'It fails without the fix and passes with it.', tests: names }
      : refusal("No test fails without the fix. Either it misses the bug, or the project's build does not run it.");
  }
  runner.subject = 'The test with the fix';
  const { tests: ran } = await runner.suite({ changes: whole }, { targets: own.targets, ...own.within });
  const names = ran.flatMap(({ name, status }) => (status === 'passed' ? name : []));
  return names.length > 0
    ? { holds: true, reason: 'It does not compile without the fix, and passes with it.', tests: names }
    : refusal("It builds with the fix, but the project's build does not run it.");
}

/** `patch` is the fix together with its test, as a patch to the files in `root`. */
export async function checkRegressionTest(
  context: TrialContext,
  fix: Trial,
  root: string,
  patch: string,
): Promise<RegressionCheck> {
  try {
    return await check(context, fix, root, patch);
  } catch (error) {
    if (error instanceof UserError) return refusal(error.message);
    throw error;
  }
}
