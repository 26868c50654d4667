// The tools that the orchestrator adds for the roles that write a patch.
import { z } from 'zod';
import { digest } from '../../support/digest.js';
import { promptNotice } from '../../roles/roles.js';
import { type CandidateReport, rangeText, type Test } from '../../schemas/selection.js';
import { accepted, localTool, type RoleTool } from '../agent/tools.js';
import type { Trajectory } from '../record/trajectory.js';
import { unlessToolFails } from '../server/connection.js';
import { judge, type JudgeRequest, testOf } from '../server/judge.js';
import { formatWorkspace, workspaceDiff } from '../server/workspace.js';
import type { RunContext } from '../run-context.js';

export const patchSubmission = z.object({ summary: z.string() });

const SUBMIT = 'SubmitPatch';
const SHOWN_FAILURES = 10;

/** Runs the reproduction on the agent's edits, and keeps its files out of the diff. */
export function runReproduction({ server, timed }: RunContext, reproduction: Test): RoleTool {
  const fields = z.object({ exitCode: z.int().nullable(), output: z.string() });
  return localTool('RunReproduction', z.object({}), async (_, { workspace }) => {
    const answer = await server.call(
      'TraceReproduction',
      { reproduction: testOf(reproduction), rank: false, workspace },
      timed,
    );
    if (answer.isError) return answer;
    const { exitCode, output } = fields.parse(answer.structured);
    return { text: promptNotice(exitCode === 0 ? 'reproduction-passes' : 'reproduction-fails', { output }) };
  });
}

async function rejectionOf(run: RunContext, diff: string, checks: JudgeRequest): Promise<string | undefined> {
  if (!diff) return promptNotice('no-op');
  const selection = await unlessToolFails(judge(run, checks, run.timed));
  const report = selection?.candidates[0];
  if (!report || selection.timedOut) return undefined;
  if (report.status === 'valid' || report.status === 'changes-expectation') {
    const places = report.changedLines?.filter(({ compiled }) => !compiled).map(rangeText) ?? [];
    return places.length > 0
      ? promptNotice('uncompiled', { places: places.slice(0, SHOWN_FAILURES).join(', ') })
      : undefined;
  }
  return promptNotice(report.status, failureValues(report));
}

/** What a template needs in order to say why a candidate failed. */
export function failureValues({ reason, failures = [] }: CandidateReport): object {
  return {
    reason: reason ?? '',
    failures: failures.slice(0, SHOWN_FAILURES).map((failure) => ({ ...failure, message: failure.message ?? '' })),
    more: Math.max(0, failures.length - SHOWN_FAILURES),
  };
}

const wasRejected = ({ turns, diff }: Trajectory): boolean =>
  turns
    .flatMap(({ calls }) => calls)
    .some(({ name, result }) => name === SUBMIT && result?.isError === false && result.edits === digest(diff));

/**
 * Shows the agent what its patch breaks. The same patch is accepted if it is submitted again, because a generated test
 * can be wrong.
 */
export function checkedSubmit(run: RunContext, checksFor: (diff: string) => JudgeRequest): RoleTool {
  return localTool(SUBMIT, patchSubmission, async (submission, { trajectory, workspace }) => {
    if (wasRejected(trajectory)) return accepted(submission);
    const written = trajectory.diff;
    // Formatting comes first, so that the verdict is about the very bytes that are handed over.
    if (workspace) trajectory.diff = await formatWorkspace(run, workspace);
    const text = await rejectionOf(run, trajectory.diff, checksFor(trajectory.diff));
    if (text === undefined) return accepted(submission);
    return { text: trajectory.diff === written ? text : `${text}\n\n${promptNotice('formatted')}` };
  });
}

/** A one-shot edit gets no feedback. */
export function oneShotSubmit(run: RunContext): RoleTool {
  return localTool(SUBMIT, patchSubmission, async (submission, { trajectory, workspace }) => {
    if (workspace) trajectory.diff = await formatWorkspace(run, workspace);
    return accepted(submission);
  });
}

/** The baseline's patch is taken as it is. A diff leaves out the files that commands made, unless they are named. */
export function shellSubmit(run: RunContext): RoleTool {
  const input = patchSubmission.extend({ newFiles: z.array(z.string()).optional() });
  return localTool(SUBMIT, input, async ({ summary, newFiles = [] }, { trajectory, workspace = '' }) => {
    for (const file of newFiles) {
      const answer = await run.server.call('Workspace', { action: 'add', file, workspace }, run.untimed);
      if (answer.isError) return answer;
    }
    trajectory.diff = await workspaceDiff(run, workspace);
    return accepted({ summary });
  });
}
