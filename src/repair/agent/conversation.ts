// The one agent loop, which serves every role.
import { ask } from '../../config/models/ask.js';
import { contextTokensOf, costOf } from '../../config/models/catalogue.js';
import { ModelFailure } from '../../config/models/failure.js';
import type { Model } from '../../config/models/providers.js';
import { abridge, fill, type Role } from '../../config/roles.js';
import type { Ending, Trajectory } from '../record/trajectory.js';
import { removeWorkspace, restoreWorkspace, workspaceName } from '../server/workspace.js';
import type { Sitting } from '../sitting.js';
import { budgetIsSpent, spentBudget, unlessTimeIsUp } from './budget.js';
import { answerCalls, repeats } from './calls.js';
import { maskIfLong, maskMore, questionOf } from './history.js';
import type { Offer, RoleTool } from './toolbox.js';

export interface Assignment {
  /** Names the trajectory. A conversation of this name that has ended is not held again. */
  name: string;
  role: Role;
  model: Model;
  /** What the role's templates are filled with, besides the issue. */
  values: object;
  tools: RoleTool[];
  submit: RoleTool;
  /** How much of the run's budgets may be gone before this role has to make way for the next. */
  share?: number;
  /** The run does as well without it: it is not urged on, and its failures stop nothing else. */
  optional?: boolean;
}

const MOST_REPEATS = 5;
const MOST_SILENT_TURNS = 3;
const ISSUE_CHARACTERS = 60_000;

/** How many characters one of the few long parts of a task may have, so that the conversation has room to go on. */
export const roomFor = (model: Model): number => Math.min(ISSUE_CHARACTERS, Math.floor(contextTokensOf(model) / 2));

function begin({ request }: Sitting, { name, role, model, values }: Assignment): Trajectory {
  const all = { ...request.parts, turns: role.turns, issue: abridge(request.issue, roomFor(model)), ...values };
  return {
    name,
    role: role.name,
    started: new Date().toISOString(),
    system: fill(role.instructions, all),
    task: fill(role.task, all),
    turns: [],
    masked: { before: 0, at: 0 },
    diff: '',
  };
}

function endingOf(sitting: Sitting, { role, share, optional }: Assignment, trajectory: Trajectory): Ending | undefined {
  const { turns } = trajectory;
  const silentTurns = turns.length - 1 - turns.findLastIndex(({ calls }) => calls.length > 0);
  if (silentTurns >= (optional ? 1 : MOST_SILENT_TURNS)) return 'silent';
  if (repeats(trajectory) >= MOST_REPEATS) return 'repeating';
  if (turns.length >= role.turns) return 'turns';
  return share !== undefined && spentBudget(sitting, share) && !spentBudget(sitting) ? 'share' : undefined;
}

async function takeTurn(sitting: Sitting, assignment: Assignment, offer: Offer, trajectory: Trajectory): Promise<void> {
  const { model, optional, name } = assignment;
  maskIfLong(trajectory, model);
  sitting.emit({ type: 'activity', message: `${name}, turn ${trajectory.turns.length + 1}: asking ${model.id}` });
  sitting.asking++;
  const reply = await ask(model, questionOf(trajectory, model, offer), {
    signal: sitting.timed.signal,
    ...(optional && { retries: 2 }),
    onRetry: ({ reason }, waitMs) =>
      sitting.emit({ type: 'warning', message: `${reason} Trying again in ${Math.ceil(waitMs / 1000)} s.` }),
  }).finally(() => sitting.asking--);
  trajectory.turns.push({ model: model.id, ...reply, cost: costOf(model, reply.tokens) });
  sitting.record.save(trajectory);
  sitting.emit({ type: 'activity', message: `${name}, turn ${trajectory.turns.length}` });
}

function onFailure(sitting: Sitting, { optional }: Assignment, trajectory: Trajectory, failure: ModelFailure): void {
  if (failure.kind === 'context-full' && maskMore(trajectory)) return;
  // A model that has never answered is set up wrongly, and no verdict should hide that.
  const onlyThisRole = sitting.record.turns.length > 0 && ['context-full', 'rejected'].includes(failure.kind);
  if (optional || onlyThisRole) {
    trajectory.ending = failure.kind === 'context-full' ? 'context-full' : 'failed';
    trajectory.error = failure.reason;
    sitting.emit({ type: 'warning', message: failure.reason });
  } else {
    sitting.stopped = failure.message;
    sitting.failure = failure;
  }
}

async function proceed(
  sitting: Sitting,
  assignment: Assignment,
  trajectory: Trajectory,
  workspace: string | undefined,
): Promise<void> {
  const { tools, submit, role } = assignment;
  const offer = { tools: [...tools, submit], submit: submit.name, turns: role.turns };
  if (workspace) await restoreWorkspace(sitting, workspace, trajectory.diff);
  while (true) {
    await answerCalls(sitting, offer, { trajectory, workspace });
    trajectory.ending ??= endingOf(sitting, assignment, trajectory);
    if (trajectory.ending) break;
    const spent = spentBudget(sitting);
    if (spent) sitting.stopped ??= budgetIsSpent(spent);
    if (sitting.stopped) return;
    try {
      await takeTurn(sitting, assignment, offer, trajectory);
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      onFailure(sitting, assignment, trajectory, error);
    }
  }
  sitting.record.save(trajectory);
}

/** Holds a role's conversation, or what is left of it. Its trajectory has no `ending` where the run stopped first. */
export async function converse(sitting: Sitting, assignment: Assignment): Promise<Trajectory> {
  const { record } = sitting;
  const trajectory = record.trajectory(assignment.name) ?? begin(sitting, assignment);
  if (trajectory.ending || sitting.stopped) return trajectory;
  const edits = assignment.tools.some((tool) => tool.edits);
  const workspace = edits ? workspaceName(sitting, assignment.name) : undefined;
  await unlessTimeIsUp(sitting, proceed(sitting, assignment, trajectory, workspace));
  if (workspace) await removeWorkspace(sitting, workspace);
  return trajectory;
}
