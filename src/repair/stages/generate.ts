import pLimit from 'p-limit';
import { z } from 'zod';
import { loadRole, notice } from '../../config/roles.js';
import type { CandidateReport } from '../../config/selection.js';
import { runRole, roomFor } from '../agent/conversation.js';
import { serverTools } from '../agent/tools.js';
import type { Trajectory } from '../record/trajectory.js';
import { judge } from '../server/judge.js';
import { diffOfEdit, workspaceName } from '../server/workspace.js';
import { inTurn, type RunContext } from '../run-context.js';
import { readExcerpts, widened } from './excerpts.js';
import type { Entity, Localization } from './localize.js';
import { checkedSubmit, patchSubmission, plainSubmit, runReproduction } from './patch-tools.js';
import { type CodeContext, PRESETS, type CandidatePlan, candidatePlans } from './presets.js';
import type { Reproduction, BuildSummary } from './reproduce.js';

/** What the stages before have found. */
export interface IssueAnalysis {
  toolchain: BuildSummary | undefined;
  reproduction: Reproduction | undefined;
  localization: Localization;
}

export interface Candidate extends CandidatePlan {
  /** Its trajectory's name. */
  name: string;
  /** A diff, or the text of an edit that did not apply. */
  patch: string;
  summary: string;
}

function entitiesOf({ from, entities }: CodeContext, { shortlist, ranking }: Localization): Entity[] {
  const lists = { shortlist, ranking: ranking.length > 0 ? ranking : shortlist, both: [...shortlist, ...ranking] };
  return lists[from].slice(0, entities);
}

/** A one-shot edit has no second turn in which to be told to use the tool, so one written as plain text counts too. */
async function unappliedEdit(run: RunContext, { name, turns: [turn] }: Trajectory): Promise<string> {
  const sent = z.object({ patch: z.string() }).safeParse(turn?.calls[0]?.input).data?.patch;
  const edit = sent ?? turn?.text;
  return (edit && (await diffOfEdit(run, workspaceName(run, name), edit))) ?? sent ?? '';
}

async function write(
  run: RunContext,
  analysis: IssueAnalysis,
  plan: CandidatePlan,
  index: number,
): Promise<Candidate[]> {
  const { toolchain, reproduction, localization } = analysis;
  const role = loadRole(PRESETS[run.request.preset].role);
  const name = `${role.name}-${index}`;
  if (run.stopped && !run.record.trajectory(name)) return [];
  const model = inTurn(run.models, index);
  const entities = entitiesOf(plan.context, localization);
  const excerpts = await readExcerpts(run, widened(entities, plan.context.margin), roomFor(model));
  const trajectory = await runRole(run, {
    name,
    role,
    model,
    values: { toolchain, reproduction, trace: localization.trace, entities, excerpts, format: notice(plan.format) },
    ...(role.name === 'patch'
      ? {
          tools: [...serverTools(run, role.tools), ...(reproduction ? [runReproduction(run, reproduction)] : [])],
          submit: checkedSubmit(run, reproduction),
        }
      : { tools: serverTools(run, role.tools, { ApplyPatch: { dryRun: false } }), submit: plainSubmit() }),
  });
  if (trajectory.turns.length === 0) return [];
  const patch = trajectory.diff || (role.name === 'one-shot' ? await unappliedEdit(run, trajectory) : '');
  const summary = patchSubmission.optional().parse(trajectory.submitted)?.summary ?? '';
  run.emit({
    type: 'finding',
    message: `Candidate ${index}: ${summary || (patch ? 'an edit with no summary' : 'no change')}`,
  });
  return [{ ...plan, name, patch, summary }];
}

async function twoCandidatesAgree(
  run: RunContext,
  candidates: Candidate[],
  { reproduction }: IssueAnalysis,
): Promise<boolean> {
  if (candidates.length < 2 || !reproduction) return false;
  const trial = { candidates: candidates.map(({ patch }) => patch), reproduction };
  const agreed = async (finalists: number): Promise<CandidateReport[]> => {
    const selection = await judge(run, { ...trial, finalists }, run.supervision);
    return selection.candidates.filter(({ status, votes = 1 }) => status === 'valid' && votes >= 2);
  };
  return (await agreed(0)).length > 0 && (await agreed(1)).some(({ verdict }) => verdict === 'verified');
}

export async function generate(run: RunContext, analysis: IssueAnalysis): Promise<Candidate[]> {
  if (!run.stopped) run.emit({ type: 'stage', stage: 'generate' });
  const { untilAgreed, atOnce } = PRESETS[run.request.preset];
  const plans = candidatePlans(run.request);
  if (!untilAgreed) {
    const limit = pLimit(atOnce);
    const writing = plans.map((plan, index) => limit(() => write(run, analysis, plan, index)));
    // An error is thrown only once nothing is left that could still write to the record.
    await Promise.allSettled(writing);
    return (await Promise.all(writing)).flat();
  }
  const candidates: Candidate[] = [];
  for (const [index, plan] of plans.entries()) {
    if (!run.stopped && (await twoCandidatesAgree(run, candidates, analysis))) {
      run.emit({ type: 'finding', message: 'Two candidates agree on a verified patch' });
      break;
    }
    candidates.push(...(await write(run, analysis, plan, index)));
  }
  return candidates;
}
