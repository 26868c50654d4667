import { z } from 'zod';
import { type CandidateReport, disputeText, type Selection, type Test, testSchema } from '../../schemas/selection.js';
import { count } from '../../support/text.js';
import { runRole } from '../agent/conversation.js';
import { accepted, localTool, serverTools } from '../agent/tools.js';
import { roleFor } from '../presets.js';
import type { Ballot } from '../record/findings.js';
import { unlessToolFails } from '../server/connection.js';
import { judge, type JudgeRequest } from '../server/judge.js';
import { inTurn, type RunContext } from '../run-context.js';
import { type Finalist, finalistsOf, selectorValues, finalistsDigest } from './finalists.js';
import type { IssueAnalysis, Candidate } from './generate.js';
import { ballotOrder, standings, vote } from './vote.js';

export interface SelectionOutcome extends Pick<Selection, 'verdict' | 'gaps' | 'tests' | 'build' | 'checkout'> {
  selected: number | null;
  /** The patch, including the files that the project regenerates. */
  patch: string;
  reports: CandidateReport[];
  extraTests: (Test & { setAside: boolean; disputed?: boolean | undefined })[];
  ballots: Ballot[];
}

export const NO_CHOICE: SelectionOutcome = {
  verdict: 'none',
  gaps: ['No candidate was written.'],
  tests: { ran: 0, notRun: 0 },
  selected: null,
  patch: '',
  reports: [],
  extraTests: [],
  ballots: [],
};

const MOST_EXTRA_TESTS = 6;

async function writeExtraTests(run: RunContext, analysis: IssueAnalysis, finalists: Finalist[]): Promise<Test[]> {
  const role = roleFor(run.request, 'selector');
  const model = inTurn(run.models, 0);
  const shown = ballotOrder(finalists, run.request.seed, 0);
  const submission = z.object({ tests: z.array(testSchema) });
  const { submitted } = await runRole(run, {
    name: `tests-${finalistsDigest(shown)}`,
    role,
    model,
    values: { tests: true, most: MOST_EXTRA_TESTS, ...(await selectorValues(run, analysis, shown, model)) },
    tools: serverTools(run, role.tools),
    submit: localTool('SubmitTests', submission, accepted),
  });
  return submission.optional().parse(submitted)?.tests.slice(0, MOST_EXTRA_TESTS) ?? [];
}

type NarrowedSelection = Pick<SelectionOutcome, 'extraTests'> & { selection: Selection };

async function narrow(
  run: RunContext,
  trial: JudgeRequest,
  before: Selection,
  tests: Test[],
): Promise<NarrowedSelection> {
  if (tests.length === 0) return { selection: before, extraTests: [] };
  const after = await unlessToolFails(judge(run, { ...trial, extraTests: tests }, run.untimed), (message) =>
    run.emit({ type: 'warning', message: `The extra tests could not be run: ${message}` }),
  );
  const extraTests = tests.map((test, at) => ({
    ...test,
    setAside: !after || (after.setAside ?? []).includes(at),
    disputed: after?.disputed?.includes(at),
  }));
  const aside = extraTests.filter(({ setAside }) => setAside).length;
  run.emit({ type: 'finding', message: `${count(tests.length, 'extra test')}, ${aside} set aside` });
  return { selection: after ?? before, extraTests };
}

/**
 * A verdict needs the whole suite, which a finalist may not have run yet. This takes the first candidate in `order`
 * that passes it or, if none does, the first of all.
 */
async function confirm(
  run: RunContext,
  { reproduction }: IssueAnalysis,
  candidates: Candidate[],
  order: number[],
  { candidates: reports, gaps }: Selection,
): Promise<SelectionOutcome> {
  let choice: SelectionOutcome = { ...NO_CHOICE, gaps, reports };
  for (const index of order) {
    // The baseline has no reproduction and no rival, so the whole suite could change neither its patch nor its verdict.
    const finalists = run.request.preset === 'shell' ? 0 : 1;
    const trial = { candidates: [inTurn(candidates, index).patch], reproduction, finalists };
    const {
      candidates: [report],
      selected,
      patch = '',
      tests,
      build,
      checkout,
    } = await judge(run, trial, run.untimed);
    if (!report) continue;
    const { votes, extraTests, reproduction: earlier } = inTurn(reports, index);
    choice.reports = choice.reports.with(index, { ...report, votes, extraTests });
    if (report.verdict && (selected !== null || choice.selected === null))
      choice = {
        ...choice,
        verdict: report.verdict,
        gaps: report.gaps ?? [],
        selected: index,
        patch,
        tests,
        build,
        checkout,
      };
    // If the reproduction failed with this candidate earlier, it is in doubt, and fails with the others too.
    if (selected !== null || earlier === 'failed') break;
  }
  return choice;
}

/** `confirm` does not run the extra tests, so the disputes that they raised are added to its verdict here. */
export function withDisputes(
  { verdict, gaps }: Pick<SelectionOutcome, 'verdict' | 'gaps'>,
  extraTests: SelectionOutcome['extraTests'],
): Pick<SelectionOutcome, 'verdict' | 'gaps'> {
  const disputes = extraTests.flatMap(({ disputed }, index) => (disputed ? disputeText(index) : []));
  return disputes.length === 0 || verdict === 'none'
    ? { verdict, gaps }
    : { verdict: 'unverified', gaps: [...gaps, ...disputes] };
}

export async function select(
  run: RunContext,
  analysis: IssueAnalysis,
  candidates: Candidate[],
): Promise<SelectionOutcome> {
  const trial: JudgeRequest = {
    candidates: candidates.map(({ patch }) => patch),
    reproduction: analysis.reproduction,
    finalists: 0,
  };
  const first = await judge(run, trial, run.untimed);
  // A reproduction that no candidate passes may be what is wrong, so it does not choose among them.
  const outcomes = first.candidates.map(({ reproduction }) => reproduction);
  trial.doubted = outcomes.includes('failed') && !outcomes.includes('passed');
  const before = trial.doubted ? await judge(run, trial, run.untimed) : first;
  const rivals = finalistsOf(candidates, before);
  const tests = rivals.length > 1 ? await writeExtraTests(run, analysis, rivals) : [];
  const { selection, extraTests } = await narrow(run, trial, before, tests);
  const finalists = finalistsOf(candidates, selection);
  const ballots = finalists.length > 1 ? await vote(run, analysis, finalists) : [];
  const order = [...standings(finalists, ballots).map(({ index }) => index), ...[selection.fallback ?? []].flat()];
  const choice = await confirm(run, analysis, candidates, order, trial.doubted ? first : selection);
  return { ...choice, ...withDisputes(choice, extraTests), extraTests, ballots };
}
