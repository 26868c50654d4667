// Turns the selected patch into a pull request: a regression test and a commit message. Nothing here changes the fix.
import { parsePatch } from 'diff';
import { z } from 'zod';
import { digest } from '../../support/digest.js';
import { abridgeForPrompt, promptNotice } from '../../roles/roles.js';
import type { RegressionCheck } from '../../schemas/selection.js';
import { maxPartCharacters, runRole } from '../agent/conversation.js';
import { accepted, localTool, type RoleCaller, type RoleTool, serverTools, workspaceTool } from '../agent/tools.js';
import { withoutTest } from '../export/mailbox.js';
import { roleFor } from '../presets.js';
import { type PullRequest, pullRequestSchema } from '../record/findings.js';
import type { RunResult } from '../record/result.js';
import { ENDINGS, type Trajectory } from '../record/trajectory.js';
import { inTurn, type RunContext } from '../run-context.js';
import { unlessToolFails } from '../server/connection.js';
import { judge } from '../server/judge.js';
import { formatWorkspace } from '../server/workspace.js';
import type { IssueAnalysis } from './generate.js';

const SUBMIT = 'SubmitPullRequest';

const messageSchema = z.object({ subject: z.string().trim().min(1), body: z.string() });
const submission = messageSchema.extend({ noTest: z.string().optional() });

/** The files of a diff, each with its changes. */
const filesOf = (diff: string): Map<string, string> =>
  new Map(
    parsePatch(diff).map(({ newFileName = '', hunks }) => [newFileName.replace(/^b\//, ''), JSON.stringify(hunks)]),
  );

/**
 * Formats the test's files. Files that only the fix changed are left alone, because the verdict is about their exact
 * content.
 */
async function formatTest(run: RunContext, fix: string, { trajectory, workspace = '' }: RoleCaller): Promise<void> {
  const settled = filesOf(fix);
  for (const [file, changes] of filesOf(trajectory.diff))
    if (file !== '/dev/null' && settled.get(file) !== changes)
      trajectory.diff = await formatWorkspace(run, workspace, file);
}

async function checkTest(
  run: RunContext,
  { patch, reproduction }: RunResult,
  withTest: string,
): Promise<RegressionCheck> {
  let reason = 'The time ran out before it was checked.';
  const trial = judge(run, { candidates: [patch], reproduction: reproduction ?? undefined, withTest }, run.untimed);
  const selection = await unlessToolFails(trial, (message) => (reason = message));
  if (selection?.selected === null && !selection.timedOut) reason = 'The patch itself does not pass its checks.';
  return selection?.regressionTest ?? { holds: false, reason, tests: [] };
}

function submitTool(run: RunContext, result: RunResult): RoleTool {
  return localTool(SUBMIT, submission, async ({ noTest, ...message }, caller) => {
    if (noTest) return accepted(withoutTest(result, noTest, message));
    await formatTest(run, result.patch, caller);
    const { holds, reason, tests } = await checkTest(run, result, caller.trajectory.diff);
    if (!holds) return { text: promptNotice('no-regression-test', { reason }), isError: true };
    return accepted({ ...message, patch: caller.trajectory.diff, regressionTest: { included: true, reason, tests } });
  });
}

/** A role that never got its test accepted may still have written the message. */
function withLastMessage(run: RunContext, result: RunResult, { turns, ending, error }: Trajectory): PullRequest {
  const last = turns.flatMap(({ calls }) => calls).findLast(({ name }) => name === SUBMIT);
  const reason = ending ? `Its author ${ENDINGS[ending]}. ${error ?? ''}`.trim() : (run.stopped ?? '');
  return withoutTest(result, reason, messageSchema.safeParse(last?.input).data);
}

/** Why no test can be asked for, if that is so. */
function obstacleOf({ request }: RunContext, { candidates, selected, tests }: RunResult): string | undefined {
  if (request.regressionTest === false) return 'None was asked for.';
  if (tests.ran === 0) return 'No test of the project ran, so a new one could not be checked.';
  const { status = 'no-op' } = candidates[selected ?? -1] ?? {};
  return ['valid', 'changes-expectation'].includes(status) ? undefined : 'The patch itself does not pass its checks.';
}

export async function writePullRequest(
  run: RunContext,
  { toolchain, reproduction }: IssueAnalysis,
  result: RunResult,
): Promise<PullRequest> {
  const obstacle = obstacleOf(run, result);
  if (obstacle) return withoutTest(result, obstacle);
  const role = roleFor(run.request, 'pull-request');
  const model = inTurn(run.models, 0);
  const { summary } = inTurn(result.candidates, result.selected ?? 0);
  const trajectory = await runRole(run, {
    // A resumed run may select another patch, which needs a test and a message of its own.
    name: `pull-request-${digest(result.patch).slice(0, 6)}`,
    role,
    model,
    values: {
      toolchain,
      reproduction,
      fix: { summary, diff: abridgeForPrompt(result.patch.trimEnd(), maxPartCharacters(model)) },
    },
    diff: result.patch,
    tools: [...serverTools(run, role.tools), workspaceTool(run)],
    submit: submitTool(run, result),
    optional: true,
  });
  const written = pullRequestSchema.optional().parse(trajectory.submitted);
  const pullRequest = written ? await checkedAgain(run, result, written) : withLastMessage(run, result, trajectory);
  run.emit({ type: 'finding', message: pullRequest.subject });
  return pullRequest;
}

/**
 * Checks the regression test on the present checkout, and drops it from the pull request if it no longer holds. An
 * earlier check is not repeated.
 */
export async function checkedAgain(run: RunContext, result: RunResult, pullRequest: PullRequest): Promise<PullRequest> {
  const { regressionTest, patch } = pullRequest;
  if (!regressionTest.included) return withoutTest(result, regressionTest.reason, pullRequest);
  const { holds, reason } = await checkTest(run, result, patch);
  return holds ? pullRequest : withoutTest(result, reason, pullRequest);
}
