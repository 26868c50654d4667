// Answers the tool calls of a turn. Every call gets a result, because providers reject a history in which one has none.
import { digest } from '../../support/digest.js';
import { promptNotice } from '../../roles/roles.js';
import { type RecordedCall, secondsSince, type Trajectory, type Turn } from '../record/trajectory.js';
import { workspaceDiff } from '../server/workspace.js';
import type { RunContext } from '../run-context.js';
import { isArguments } from './history.js';
import type { RoleCaller, RoleToolset, ToolResult, RoleTool } from './tools.js';

const REPEATS_BEFORE_WARNING = 3;
const WARNED_TURNS_LEFT = [5, 1];

/**
 * How many times the model has made the last turn's calls while its files were as they are now. The repeats need not be
 * consecutive.
 */
export function repeats({ turns }: Trajectory): number {
  const signature = ({ calls }: Turn): string =>
    JSON.stringify([calls.map(({ name, input }) => [name, input]), calls.at(-1)?.result?.edits]);
  const signatures = turns.filter(({ calls }) => calls.length > 0).map(signature);
  return signatures.filter((one) => one === signatures.at(-1)).length;
}

/**
 * Warnings are appended to the last tool result, because some chat templates allow no user message after a tool result.
 */
function warnings(trajectory: Trajectory, { submit, turns }: RoleToolset): string[] {
  const left = turns - trajectory.turns.length;
  return [
    ...(repeats(trajectory) >= REPEATS_BEFORE_WARNING ? [promptNotice('repeating', { submit })] : []),
    ...(WARNED_TURNS_LEFT.includes(left)
      ? [promptNotice(left === 1 ? 'last-turn' : 'few-turns', { left, submit })]
      : []),
  ];
}

async function resultOfCall(
  run: RunContext,
  call: RecordedCall,
  turn: Turn,
  tools: RoleTool[],
  caller: RoleCaller,
): Promise<ToolResult> {
  const { trajectory, workspace } = caller;
  const refusal = (name: string): ToolResult => ({
    text: promptNotice(name, { name: call.name, tools: tools.map((tool) => tool.name).join(', ') }),
    isError: true,
  });
  const tool = tools.find(({ name }) => name === call.name);
  if (trajectory.ending) return refusal('after-submit');
  if (!tool) return refusal('unknown-tool');
  if (!isArguments(call.input)) return refusal(turn.cutOff ? 'cut-off' : 'not-json');
  const outcome = await tool.run(call.input, caller);
  if (tool.edits && workspace) trajectory.diff = await workspaceDiff(run, workspace);
  return outcome;
}

export async function answerCalls(run: RunContext, toolset: RoleToolset, caller: RoleCaller): Promise<void> {
  const { trajectory } = caller;
  const turn = trajectory.turns.at(-1);
  if (!turn) return;
  for (const call of turn.calls.filter(({ result }) => !result)) {
    run.emit({ type: 'activity', message: `${trajectory.name}, turn ${trajectory.turns.length}: ${call.name}` });
    const began = performance.now();
    const { text, isError = false, submitted, gaveUp } = await resultOfCall(run, call, turn, toolset.tools, caller);
    call.result = { text, isError, edits: digest(trajectory.diff) };
    call.seconds = secondsSince(began);
    if (gaveUp !== undefined) Object.assign(trajectory, { error: gaveUp, ending: 'gave-up' });
    if (submitted !== undefined) Object.assign(trajectory, { submitted, ending: 'submitted' });
    if (call === turn.calls.at(-1) && !trajectory.ending)
      call.result.text = [text, ...warnings(trajectory, toolset)].join('\n\n');
    run.record.save(trajectory);
  }
}
