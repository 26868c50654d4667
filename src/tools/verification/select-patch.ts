import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import {
  type CandidateReport,
  executionText,
  LONGEST_SELECTION_SECONDS,
  rangeText,
  type Selection,
  selectionSchema,
  testSchema,
} from '../../schemas/selection.js';
import { count } from '../../support/text.js';
import { abridge } from '../../toolchain/diagnostics/abridge.js';
import { withRelativePaths } from '../index-access/file-argument.js';
import { pageOfDiff } from '../editing/diff-pages.js';
import type { Window } from '../paging.js';
import { defineTool } from '../tool.js';

const MOST_CANDIDATES = 64;
const MOST_EXTRA_TESTS = 16;
const REASON_CHARACTERS = 6000;
const QUOTE_CHARACTERS = 600;

/** Every page has all the candidates. Only their lists and the patch are split across pages. */
function pageOf(selection: Selection, window: Window): Selection {
  const share = Math.floor(REASON_CHARACTERS / Math.max(2, selection.candidates.filter(({ reason }) => reason).length));
  const quoted = (text: string): string => abridge(text, QUOTE_CHARACTERS);
  const candidates = selection.candidates.map((candidate) => {
    const { reason, failures, flaky, expectations, changedLines } = candidate;
    return {
      ...candidate,
      reason: reason && abridge(reason, share),
      failures:
        failures && window.take(failures).map((test) => ({ ...test, message: test.message && quoted(test.message) })),
      changedLines: changedLines && window.take(changedLines),
      flaky: flaky && window.take(flaky),
      expectations:
        expectations &&
        window.take(expectations).map((own) => ({ ...own, old: quoted(own.old), new: quoted(own.new) })),
    };
  });
  const check = selection.regressionTest;
  const regressionTest = check && {
    ...check,
    reason: abridge(check.reason, REASON_CHARACTERS),
    tests: window.take(check.tests),
  };
  return { ...selection, candidates, regressionTest, patch: selection.patch && pageOfDiff(selection.patch, window) };
}

const indented = (text: string, prefix: string): string => text.trimEnd().replace(/^/gm, prefix);

const testsText = ({ ran, notRun }: Selection['tests']): string => `${count(ran, 'test')} ran, ${notRun} could not`;

function candidateText(candidate: CandidateReport, index: number): string[] {
  const { status, duplicateOf, stages, votes, size = 0, verdict, tests, extraTests, flaky } = candidate;
  if (duplicateOf !== undefined) return [`${index}: duplicate of ${duplicateOf}`];
  const facts = [
    `${index}: ${status} (stages: ${stages.join(', ')})`,
    votes && `${count(votes, 'vote')}, ${count(size, 'line')}`,
    candidate.reproduction && `reproduction ${candidate.reproduction}`,
    extraTests && `extra tests ${extraTests.join(', ')}`,
    verdict && tests && `if taken: ${verdict}, ${testsText(tests)}`,
  ];
  return [
    facts.filter(Boolean).join('; '),
    ...[...(candidate.gaps ?? []), candidate.reason ?? ''].filter(Boolean).map((text) => indented(text, '  ')),
    ...(candidate.failures ?? []).map(({ name, program, status, message }) => {
      return `  ROOT's test ${name} in ${program}: ${status}${message ? `\n${indented(message, '    ')}` : ''}`;
    }),
    ...(candidate.changedLines ?? []).map((lines) => `  ${rangeText(lines)}: ${executionText(lines) ?? 'compiled'}`),
    ...(flaky?.length ? [`  Flaky, so not counted: ${flaky.join(', ')}`] : []),
    ...(candidate.expectations ?? []).map((own) => {
      return `  Expectation at ${own.file}:${own.line}\n${indented(own.old, '    old: ')}\n${indented(own.new, '    new: ')}`;
    }),
  ];
}

export default defineTool({
  name: 'SelectPatch',
  title: 'Select a patch',
  description:
    "Test candidate patches against a reproduction and the project's tests, pick the best and give a verdict. A test's command runs at the root and exits 0 once the issue is fixed.",
  details:
    'It always judges candidates against ROOT, each in a freshly configured copy, and it does not repeat a run that an earlier call has finished. Given a `reproduction` and no candidates, it only checks the reproduction. Given `withTest`, it also checks that the added test fails without the fix and passes with it. That check does not change the verdict. Every page lists all the candidates. `limit` applies to their failures, expectations and changed lines, and to the patch, which is paged in pieces of up to 1,000 characters. [Selection](selection.md) explains the stages, statuses and verdicts.',
  effect: 'runs',
  long: true,
  pageSize: 12,
  input: {
    candidates: z
      .array(z.string())
      .max(MOST_CANDIDATES)
      .optional()
      .meta({ details: 'The text of each candidate patch' }),
    workspaces: z
      .array(z.string().regex(/^[\w-]{1,64}$/, "give a workspace's name"))
      .max(MOST_CANDIDATES)
      .optional()
      .meta({ details: 'Instead of `candidates`, the workspaces whose diffs are the candidates' }),
    reproduction: testSchema
      .optional()
      .meta({ details: 'A test that fails because of the issue, and exits 0 once the issue is fixed' }),
    extraTests: z
      .array(testSchema)
      .max(MOST_EXTRA_TESTS)
      .optional()
      .meta({ details: 'Further tests that help to tell the candidates apart' }),
    withTest: z.string().optional().describe('The best candidate plus a regression test, as one patch'),
    issue: z
      .string()
      .optional()
      .meta({ details: "The issue's text, which helps to check that the reproduction fails for the issue's reason" }),
    finalists: z
      .int()
      .min(0)
      .optional()
      .describe('Candidates that run all tests; default 1')
      .meta({ details: "How many of the best candidates run the project's whole test suite. The default is 1" }),
    maxSeconds: z
      .number()
      .min(0)
      .max(LONGEST_SELECTION_SECONDS)
      .optional()
      .describe('Time limit; gives partial results')
      .meta({ details: 'A time limit. When it is reached, the tool answers with what it knows so far' }),
    standard: z.string().optional(),
    options: z.array(z.string()).optional().describe('As in RunTests'),
  },
  output: selectionSchema,

  async run(
    { candidates = [], workspaces = [], extraTests = [], finalists = 1, standard, options, ...checks },
    context,
  ) {
    if (candidates.length > 0 && workspaces.length > 0) {
      throw new UserError('Both `candidates` and `workspaces` were given.', 'Give one of them.');
    }
    if (candidates.length + workspaces.length === 0 && !checks.reproduction) {
      throw new UserError('There is no candidate.', 'Give patch texts in `candidates`, or names in `workspaces`.');
    }
    const { selectPatch } = await import('../../verify/select.js');
    const selection = await selectPatch(context, {
      ...checks,
      reproduction: checks.reproduction && withRelativePaths(checks.reproduction, context.project.root),
      candidates,
      workspaces,
      extraTests: extraTests.map((test) => withRelativePaths(test, context.project.root)),
      finalists,
      choices: { standard, options },
    });
    return context.page((window) => pageOf(selection, window));
  },

  text({
    selected,
    verdict,
    gaps,
    tests,
    candidates,
    ranking,
    fallback,
    patch,
    reproduction,
    regressionTest,
    setAside,
    build,
  }) {
    const choice = selected === null ? 'No candidate is selected' : `Candidate ${selected} is selected`;
    return [
      [`Verdict: ${verdict}. ${choice}; ${testsText(tests)}.`, ...gaps].join(' '),
      ranking.length > 1 && `Best first: ${ranking.join(', ')}.`,
      fallback !== undefined && `The best that builds is ${fallback}; the patch below is that one.`,
      reproduction && `Reproduction on ROOT: ${reproduction.kind}. ${reproduction.reason}`,
      reproduction?.output &&
        (!reproduction.reproduces || candidates.length === 0) &&
        indented(reproduction.output, '  '),
      regressionTest &&
        `The regression test ${regressionTest.holds ? `holds (${regressionTest.tests.join(', ')})` : 'is refused'}. ${regressionTest.reason}`,
      setAside && `Extra tests set aside, because they may be wrong: ${setAside.join(', ')}.`,
      build && `Built with: ${build}`,
      ...candidates.flatMap(candidateText),
      patch && `Patch:\n${patch}`,
    ]
      .filter(Boolean)
      .join('\n');
  },
  hint: ({ timedOut }) => timedOut && 'The time ran out. Call again to go on: finished runs are not repeated.',
});
