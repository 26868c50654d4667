// The schemas of SelectPatch's arguments and result. They are outside tools/ so that the orchestrator, an MCP client,
// can check what it is sent.
import { z } from 'zod';

export const testSchema = z.object({
  files: z.array(z.object({ path: z.string(), content: z.string(), append: z.boolean().optional() })).default([]),
  command: z.string().trim().min(1),
});

export type Test = z.output<typeof testSchema>;

/** The largest `maxSeconds`. */
export const LONGEST_SELECTION_SECONDS = 7 * 86_400;

const verdict = z.enum(['verified', 'needs-review', 'unverified', 'none']);
const gaps = z.array(z.string()).describe('The reasons why the verdict is not `verified`');
const outcome = z.enum(['passed', 'failed']);

const testCounts = z.object({
  ran: z.int().describe("How many of the project's tests ran, whether they passed or failed"),
  notRun: z.int().describe('How many were skipped, or could not be built or started'),
});

export const reproductionCheck = z.object({
  reproduces: z
    .boolean()
    .describe('True if the test fails twice on ROOT, and the cause is not a mistake in the test itself'),
  kind: z
    .enum(['wrong-result', 'crash', 'hang', 'sanitizer', 'compile-error', 'missing-api', 'passes', 'flaky', 'broken'])
    .describe('How the test fails. `passes`, `flaky` and `broken` mean that it does not reproduce the issue'),
  reason: z.string().describe('The cause of the failure. If the test is refused, this also says what to change'),
  output: z.string().describe('What the test printed on ROOT, with long reports shortened'),
});

const failure = z.object({
  name: z.string(),
  program: z.string(),
  status: z.enum(['failed', 'skipped', 'not-run', 'missing']),
  message: z.string().optional(),
});

const expectation = z.object({ file: z.string(), line: z.int(), old: z.string(), new: z.string() });

const changedLines = z.object({
  file: z.string(),
  line: z.int().describe('The first line, numbered as in the patched file'),
  endLine: z.int(),
  compiled: z.boolean().describe("True if the lines were left in by the preprocessor in the project's own build"),
  executedBy: z
    .array(z.enum(['reproduction', 'tests']))
    .optional()
    .describe('What executed the lines. It is absent for lines that produce no code, such as declarations'),
});

const candidate = z.object({
  status: z.enum([
    'valid',
    'duplicate',
    'no-op',
    'does-not-apply',
    'does-not-build',
    'still-fails',
    'regresses',
    'changes-expectation',
    'not-judged',
  ]),
  stages: z
    .array(z.enum(['prune', 'build', 'reproduction', 'nearest-tests', 'extra-tests', 'all-tests']))
    .describe('The stages whose results decided the status'),
  reason: z.string().optional().describe('The error or the output that explains the status'),
  duplicateOf: z.int().optional(),
  votes: z.int().optional().describe('How many candidates make this same fix, including this one'),
  size: z.int().optional().describe('How many lines it adds and removes, not counting tests'),
  verdict: verdict
    .optional()
    .describe(
      'The verdict that this candidate would get if it were selected. It is absent for an unusable candidate or a duplicate',
    ),
  gaps: gaps.optional(),
  tests: testCounts.optional(),
  uncompiled: z
    .array(z.string())
    .optional()
    .describe("The files that it changes and that the project's build never compiled"),
  changedLines: z
    .array(changedLines)
    .optional()
    .describe('For a finalist, whether each range of changed lines outside the tests was compiled and executed'),
  reproduction: outcome.optional(),
  extraTests: z.array(outcome).optional(),
  failures: z
    .array(failure)
    .optional()
    .describe('The tests of ROOT that passed before the patch and do not pass with it'),
  flaky: z.array(z.string()).optional().describe('The tests that fail only some of the time, and do so on ROOT too'),
  expectations: z
    .array(expectation)
    .optional()
    .describe("The lines of ROOT's tests that the candidate changes, with their old and new text"),
});

const regressionCheck = z.object({
  holds: z.boolean().describe("True if, in the project's own build, the test fails without the fix and passes with it"),
  reason: z.string().describe('What the check observed. If the test is refused, this also says what to change'),
  tests: z.array(z.string()).describe('The tests that fail without the fix and pass with it'),
});

export const selectionSchema = z.object({
  selected: z
    .int()
    .nullable()
    .describe(
      'The index of the best `valid` candidate or, if there is none, of the best `changes-expectation` candidate',
    ),
  verdict,
  gaps,
  tests: testCounts,
  candidates: z.array(candidate),
  ranking: z
    .array(z.int())
    .describe(
      'The indexes of the `valid` candidates and then of the `changes-expectation` ones, best first in each group',
    ),
  fallback: z
    .int()
    .optional()
    .describe('If no candidate is selected, the index of the best one that builds. Its verdict is `unverified`'),
  patch: z
    .string()
    .optional()
    .describe('The diff of the selected or fallback candidate, including the files that the project regenerates'),
  reproduction: reproductionCheck.optional(),
  regressionTest: regressionCheck
    .optional()
    .describe('The result of checking `withTest`. It is present if a candidate passes the existing tests'),
  setAside: z
    .array(z.int())
    .optional()
    .describe('The indexes of the extra tests that were not counted, because they may be wrong'),
  disputed: z
    .array(z.int())
    .optional()
    .describe('The indexes of the tests in `setAside` that pass on ROOT and fail with most candidates'),
  timedOut: z.boolean().optional().describe('True if `maxSeconds` ran out first'),
  checkout: z
    .string()
    .optional()
    .describe("A digest of ROOT's files. The verdict holds only for the files in that state"),
  build: z.string().optional().describe('The build system, compiler and options that the tests ran with'),
});

export type Selection = z.output<typeof selectionSchema>;
export type CandidateReport = z.output<typeof candidate>;
export type ReproductionCheck = z.output<typeof reproductionCheck>;
export type RegressionCheck = z.output<typeof regressionCheck>;
export type TestFailure = z.output<typeof failure>;
export type Expectation = z.output<typeof expectation>;
export type ChangedLines = z.output<typeof changedLines>;

export const disputeText = (index: number): string =>
  `Extra test ${index} passes on ROOT and fails with most candidates. Either it asserts the bug, or they break something.`;

/** What became of some changed lines, or undefined for lines that were compiled and hold nothing to run. */
export function executionText({ compiled, executedBy }: ChangedLines): string | undefined {
  if (!compiled) return 'not compiled';
  const names = executedBy?.map((by) => (by === 'tests' ? "the project's tests" : 'the reproduction'));
  return names && (names.length > 0 ? `run by ${names.join(' and ')}` : 'never run');
}

export const rangeText = ({ file, line, endLine }: ChangedLines): string =>
  `${file}:${line}${endLine > line ? `-${endLine}` : ''}`;
