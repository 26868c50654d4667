import pLimit from 'p-limit';
import { z } from 'zod';
import { promptNotice, type Role } from '../../roles/roles.js';
import type { CandidateReport } from '../../schemas/selection.js';
import { type RoleTask, maxPartCharacters, runRole } from '../agent/conversation.js';
import { giveUpTool, serverTools, workspaceTool } from '../agent/tools.js';
import { type CandidatePlan, candidatePlans, type CodeContext, PRESETS, roleFor } from '../presets.js';
import type { BuildSummary, LocatedEntity, Reproduction } from '../record/findings.js';
import type { Trajectory } from '../record/trajectory.js';
import { inTurn, type RunContext } from '../run-context.js';
import { judge } from '../server/judge.js';
import { diffOfEdit, workspaceName } from '../server/workspace.js';
import { readExcerpts, widened } from './excerpts.js';
import { checksFor, learnFrom, type Lessons, NO_LESSONS } from './lessons.js';
import { type Localization, rankByTraceTool } from './localize.js';
import { checkedSubmit, oneShotSubmit, patchSubmission, runReproduction, shellSubmit } from './patch-tools.js';

/** What the earlier stages have found. */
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
  gaveUp: boolean;
}

/** After this many agents have given up, another is unlikely to do better. */
const MOST_GIVING_UP = 2;

function entitiesOf({ from, entities }: CodeContext, { shortlist, ranking }: Localization): LocatedEntity[] {
  const lists = { shortlist, ranking: ranking.length > 0 ? ranking : shortlist, both: [...shortlist, ...ranking] };
  const overlap = (a: LocatedEntity, b: LocatedEntity): boolean =>
    a.file === b.file && a.line <= b.endLine && b.line <= a.endLine;
  const distinct = lists[from].filter(
    (entity) => shortlist.includes(entity) || from !== 'both' || !shortlist.some((named) => overlap(named, entity)),
  );
  return distinct.slice(0, entities);
}

/** A one-shot edit has no second turn in which to be told to use the tool, so one written as plain text counts too. */
async function unappliedEdit(run: RunContext, { name, turns: [turn] }: Trajectory): Promise<string> {
  const sent = z.object({ patch: z.string() }).safeParse(turn?.calls[0]?.input).data?.patch;
  const edit = sent ?? turn?.text;
  return (edit && (await diffOfEdit(run, workspaceName(run, name), edit))) ?? sent ?? '';
}

function toolsFor(
  run: RunContext,
  role: Role,
  reproduction: Reproduction | undefined,
  lessons: Lessons,
): Pick<RoleTask, 'tools' | 'submit'> {
  if (role.name === 'shell') return { tools: serverTools(run, role.tools), submit: shellSubmit(run) };
  if (role.name === 'one-shot')
    return { tools: serverTools(run, role.tools, { ApplyPatch: { dryRun: false } }), submit: oneShotSubmit(run) };
  const forReproduction = reproduction ? [runReproduction(run, reproduction), rankByTraceTool(run, reproduction)] : [];
  return {
    tools: [...serverTools(run, role.tools), workspaceTool(run), ...forReproduction, giveUpTool()],
    submit: checkedSubmit(run, (patch) => checksFor(patch, reproduction, lessons)),
  };
}

async function write(
  run: RunContext,
  analysis: IssueAnalysis,
  plan: CandidatePlan,
  index: number,
  lessons = NO_LESSONS,
): Promise<Candidate[]> {
  const { toolchain, reproduction, localization } = analysis;
  const role = roleFor(run.request, PRESETS[run.request.preset].role);
  const name = `${role.name}-${index}`;
  if (run.stopped && !run.record.trajectory(name)) return [];
  const model = inTurn(run.models, index);
  const entities = entitiesOf(plan.context, localization);
  const excerpts = await readExcerpts(run, widened(entities, plan.context.margin), maxPartCharacters(model));
  const format = plan.format === 'shell' ? '' : promptNotice(plan.format);
  const trajectory = await runRole(run, {
    name,
    role,
    model,
    values: { toolchain, reproduction, entities, excerpts, attempts: lessons.attempts, format },
    formatsEdits: role.name !== 'shell',
    ...toolsFor(run, role, reproduction, lessons),
  });
  if (trajectory.turns.length === 0) return [];
  const patch = trajectory.diff || (role.name === 'one-shot' ? await unappliedEdit(run, trajectory) : '');
  const gaveUp = trajectory.ending === 'gave-up';
  const summary = gaveUp
    ? `Gave up: ${trajectory.error ?? ''}`
    : (patchSubmission.optional().parse(trajectory.submitted)?.summary ?? '');
  run.emit({
    type: 'finding',
    message: `Candidate ${index}: ${summary || (patch ? 'an edit with no summary' : 'no change')}`,
  });
  return [{ ...plan, name, patch, summary, gaveUp }];
}

async function twoCandidatesAgree(
  run: RunContext,
  candidates: Candidate[],
  { reproduction }: IssueAnalysis,
): Promise<boolean> {
  if (candidates.length < 2) return false;
  const trial = { candidates: candidates.map(({ patch }) => patch), reproduction };
  const agreed = async (finalists: number): Promise<CandidateReport[]> => {
    const selection = await judge(run, { ...trial, finalists }, run.untimed);
    return selection.candidates.filter(({ status, votes = 1 }) => status === 'valid' && votes >= 2);
  };
  // Without a reproduction no patch can be verified, so further candidates could not do better.
  return (
    (await agreed(0)).length > 0 && (await agreed(1)).some(({ verdict }) => verdict === 'verified' || !reproduction)
  );
}

export async function generate(run: RunContext, analysis: IssueAnalysis): Promise<Candidate[]> {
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
  let lessons = NO_LESSONS;
  for (const [index, plan] of plans.entries()) {
    if (!run.stopped && (await twoCandidatesAgree(run, candidates, analysis))) {
      run.emit({
        type: 'finding',
        message: `Two candidates agree on ${analysis.reproduction ? 'a verified patch' : 'a patch'}`,
      });
      break;
    }
    if (candidates.filter(({ gaveUp }) => gaveUp).length >= MOST_GIVING_UP) break;
    const [candidate] = await write(run, analysis, plan, index, lessons);
    if (!candidate) continue;
    candidates.push(candidate);
    if (!run.stopped && index + 1 < plans.length)
      lessons = await learnFrom(run, candidate, analysis.reproduction, lessons);
  }
  return candidates;
}
