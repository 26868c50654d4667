// What SelectPatch takes and gives. It lies here so that the orchestrator, an MCP client, can check what it is sent.
import { z } from 'zod';

export const testSchema = z.object({
  files: z.array(z.object({ path: z.string(), content: z.string(), append: z.boolean().optional() })).default([]),
  command: z.string().trim().min(1),
});

export type Test = z.output<typeof testSchema>;

/** The largest `maxSeconds`. */
export const LONGEST_SELECTION_SECONDS = 7 * 86_400;

const verdict = z.enum(['verified', 'needs-review', 'unverified', 'none']);
const gaps = z.array(z.string()).describe('What keeps the verdict from `verified`');
const outcome = z.enum(['passed', 'failed']);

const testCounts = z.object({
  ran: z.int().describe("The project's tests that passed or failed"),
  notRun: z.int().describe('Those that were skipped, or could not be built or started'),
});

export const reproductionCheck = z.object({
  reproduces: z.boolean().describe('It fails twice on ROOT, and not by a fault of its own'),
  kind: z
    .enum(['wrong-result', 'crash', 'hang', 'sanitizer', 'compile-error', 'missing-api', 'passes', 'flaky', 'broken'])
    .describe('How it fails; the last three are no reproduction'),
  reason: z.string().describe('The cause, and for a refusal what to change'),
  output: z.string().describe('What it printed on ROOT, folded'),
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
  line: z.int().describe('In the patched file'),
  endLine: z.int(),
  compiled: z.boolean().describe("They survived preprocessing in the project's own build"),
  executedBy: z
    .array(z.enum(['reproduction', 'tests']))
    .optional()
    .describe('What ran them. Absent for lines that gave no code to count, such as declarations'),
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
    .describe('The stages that the status rests on'),
  reason: z.string().optional().describe('The error or the output behind the status'),
  duplicateOf: z.int().optional(),
  votes: z.int().optional().describe('The candidates that make this same fix, itself included'),
  size: z.int().optional().describe('Lines added and removed, outside tests'),
  verdict: verdict.optional().describe('The verdict if this one is taken; absent where it is unusable or a duplicate'),
  gaps: gaps.optional(),
  tests: testCounts.optional(),
  uncompiled: z.array(z.string()).optional().describe("Its files that the project's build never compiled"),
  changedLines: z.array(changedLines).optional().describe("For a finalist: what became of the product's changed lines"),
  reproduction: outcome.optional(),
  extraTests: z.array(outcome).optional(),
  failures: z.array(failure).optional().describe("ROOT's tests that passed before and don't now"),
  flaky: z.array(z.string()).optional().describe('Tests that fail only at times, on ROOT too'),
  expectations: z.array(expectation).optional().describe("The lines of ROOT's tests that it changes, old and new"),
});

const regressionCheck = z.object({
  holds: z.boolean().describe("In the project's own build, it fails without the fix and passes with it"),
  reason: z.string().describe('What was seen, and for a refusal what to change'),
  tests: z.array(z.string()).describe('The tests that fail without the fix and pass with it'),
});

export const selectionSchema = z.object({
  selected: z.int().nullable().describe('The index of the best `valid` candidate, or else `changes-expectation`'),
  verdict,
  gaps,
  tests: testCounts,
  candidates: z.array(candidate),
  ranking: z.array(z.int()).describe('The `valid` candidates, then the `changes-expectation` ones, each best first'),
  fallback: z.int().optional().describe('Where none is selected: the best one that builds, which is `unverified`'),
  patch: z.string().optional().describe('The diff of the selected or fallback candidate, with regenerated files'),
  reproduction: reproductionCheck.optional(),
  regressionTest: regressionCheck
    .optional()
    .describe('The check of `withTest`, where a candidate passes the old tests'),
  setAside: z.array(z.int()).optional().describe('The extra tests that were not counted'),
  disputed: z.array(z.int()).optional().describe('Those of them that pass on ROOT and fail with most candidates'),
  timedOut: z.boolean().optional().describe('True if `maxSeconds` ran out first'),
  checkout: z.string().optional().describe("A digest of ROOT's files. The verdict holds for these alone"),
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
