// The one agent loop, which serves every role.
import { ask } from '../../models/ask.js';
import { contextTokensOf, costOf } from '../../models/catalogue.js';
import { ModelFailure } from '../../models/failure.js';
import type { Model } from '../../models/providers.js';
import { abridgeForPrompt, fill, type Role } from '../../roles/roles.js';
import { PRESETS } from '../presets.js';
import { type Ending, secondsSince, type Trajectory } from '../record/trajectory.js';
import { formatWorkspace, removeWorkspace, restoreWorkspace, workspaceName } from '../server/workspace.js';
import type { RunContext } from '../run-context.js';
import { budgetIsSpent, spentBudget, withinTimeBudget } from './budget.js';
import { answerCalls, repeats } from './calls.js';
import { maskIfLong, maskMore, modelRequestOf } from './history.js';
import { forModel, type RoleTool, type RoleToolset } from './tools.js';

export interface RoleTask {
  /** The name of the trajectory. If a conversation with this name has already ended, it is not run again. */
  name: string;
  role: Role;
  model: Model;
  /** What the role's templates are filled with, besides the issue. */
  values: object;
  tools: RoleTool[];
  submit: RoleTool;
  /** The diff that its workspace starts with. */
  diff?: string;
  /**
   * The role's edits become a candidate even if it never submits them. In that case they are formatted when it ends.
   */
  formatsEdits?: boolean;
  /** The role ends once this fraction of any of the run's budgets is spent, which leaves the rest for later roles. */
  share?: number;
  /**
   * The run can do without this role. It ends at its first reply with no tool call, and its failures do not stop the
   * run.
   */
  optional?: boolean;
}

const MOST_REPEATS = 5;
const MOST_SILENT_TURNS = 3;
const ISSUE_CHARACTERS = 60_000;
const PROGRESS_CHARACTERS = 200;

/** The most characters that each long part of a task may have, so that the context has room for the conversation. */
export const maxPartCharacters = (model: Model): number =>
  Math.min(ISSUE_CHARACTERS, Math.floor(contextTokensOf(model) / 2));

function begin({ request, server }: RunContext, { name, role, model, values, tools, diff = '' }: RoleTask): Trajectory {
  // A template leaves out what it says of a tool with {{^lacks.Tool}}.
  const lacks = Object.fromEntries(
    server.tools.map((tool) => [tool.name, !tools.some(({ name }) => name === tool.name)]),
  );
  const all = {
    ...request.parts,
    lacks,
    turns: role.turns,
    issue: abridgeForPrompt(request.issue, maxPartCharacters(model)),
    ...values,
  };
  return {
    name,
    role: role.name,
    started: new Date().toISOString(),
    system: fill(role.instructions, all),
    task: fill(role.task, all),
    turns: [],
    masked: { before: 0, at: 0 },
    diff,
  };
}

function endingOf(run: RunContext, { role, share, optional }: RoleTask, trajectory: Trajectory): Ending | undefined {
  const { turns } = trajectory;
  const silentTurns = turns.length - 1 - turns.findLastIndex(({ calls }) => calls.length > 0);
  if (silentTurns >= (optional ? 1 : MOST_SILENT_TURNS)) return 'silent';
  if (repeats(trajectory) >= MOST_REPEATS) return 'repeating';
  if (turns.length >= role.turns) return 'turns';
  return share !== undefined && spentBudget(run, share) && !spentBudget(run) ? 'share' : undefined;
}

async function takeTurn(run: RunContext, task: RoleTask, toolset: RoleToolset, trajectory: Trajectory): Promise<void> {
  const { model, optional, name } = task;
  maskIfLong(trajectory, model);
  const turn = `${name}, turn ${trajectory.turns.length + 1}`;
  run.emit({ type: 'activity', message: `${turn}: asking ${model.id}` });
  run.pendingModelCalls++;
  const began = performance.now();
  const request = { ...modelRequestOf(trajectory, model, toolset), reasoning: PRESETS[run.request.preset].reasoning };
  let shown = 0;
  const reply = await ask(model, request, {
    signal: run.timed.signal,
    onReceive(characters) {
      if (characters - shown < PROGRESS_CHARACTERS) return;
      shown = characters;
      run.emit({ type: 'activity', message: `${turn}: ${characters} characters received` });
    },
    ...(optional && { retries: 2 }),
    onRetry: ({ reason }, waitMs) =>
      run.emit({ type: 'warning', message: `${reason} Trying again in ${Math.ceil(waitMs / 1000)} s.` }),
  }).finally(() => run.pendingModelCalls--);
  if (reply.warning && !run.record.turns.some((earlier) => earlier.warning && earlier.model === model.id))
    run.emit({ type: 'warning', message: reply.warning });
  trajectory.turns.push({ model: model.id, ...reply, cost: costOf(model, reply.tokens), seconds: secondsSince(began) });
  run.record.save(trajectory);
  run.emit({ type: 'activity', message: turn });
}

function onFailure(run: RunContext, { optional }: RoleTask, trajectory: Trajectory, failure: ModelFailure): void {
  if (failure.kind === 'context-full' && maskMore(trajectory)) return;
  // A model that has never answered is set up wrongly, and no verdict should hide that.
  const onlyThisRole = run.record.turns.length > 0 && ['context-full', 'rejected', 'declined'].includes(failure.kind);
  if (optional || onlyThisRole) {
    trajectory.ending = failure.kind === 'context-full' ? 'context-full' : 'failed';
    trajectory.error = failure.reason;
    run.emit({ type: 'warning', message: failure.reason });
  } else {
    run.stopped = failure.message;
    run.failure = failure;
  }
}

async function proceed(
  run: RunContext,
  task: RoleTask,
  trajectory: Trajectory,
  workspace: string | undefined,
): Promise<void> {
  const { tools, submit, role } = task;
  const toolset = { tools: [...tools, submit].map(forModel), submit: submit.name, turns: role.turns };
  if (workspace) await restoreWorkspace(run, workspace, trajectory.diff);
  while (true) {
    await answerCalls(run, toolset, { trajectory, workspace });
    trajectory.ending ??= endingOf(run, task, trajectory);
    if (trajectory.ending) break;
    const spent = spentBudget(run);
    if (spent) run.stopped ??= budgetIsSpent(spent);
    if (run.stopped) return;
    try {
      await takeTurn(run, task, toolset, trajectory);
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      onFailure(run, task, trajectory, error);
    }
  }
  if (workspace && task.formatsEdits && trajectory.ending !== 'submitted')
    trajectory.diff = await formatWorkspace(run, workspace);
  run.record.save(trajectory);
}

/**
 * Runs a role's conversation, or resumes it. The trajectory has no `ending` if the run stopped before the role ended.
 */
export async function runRole(run: RunContext, task: RoleTask): Promise<Trajectory> {
  const { record } = run;
  const trajectory = record.trajectory(task.name) ?? begin(run, task);
  if (trajectory.ending || run.stopped) return trajectory;
  const edits = task.tools.some((tool) => tool.edits);
  const workspace = edits ? workspaceName(run, task.name) : undefined;
  await withinTimeBudget(run, proceed(run, task, trajectory, workspace));
  if (workspace) await removeWorkspace(run, workspace);
  return trajectory;
}
