import { z } from 'zod';
import { digest } from '../../support/digest.js';
import type { RunContext } from '../run-context.js';
import { unlessToolFails, UNPAGED } from './connection.js';

const withDiff = z.object({ diff: z.string() });
const anything = z.object({});

/** The name differs from those of the user's own workspaces, and from those of other runs on the same root. */
export const workspaceName = ({ record }: RunContext, trajectory: string): string =>
  `fix-${digest(record.folder)}-${trajectory}`;

export async function workspaceDiff({ server, untimed }: RunContext, workspace: string): Promise<string> {
  return (await server.result('Workspace', { action: 'diff', workspace, ...UNPAGED }, withDiff, untimed)).diff;
}

export async function removeWorkspace({ server, untimed }: RunContext, workspace: string): Promise<void> {
  await server.call('Workspace', { action: 'remove', workspace }, untimed);
}

/**
 * Makes a workspace hold exactly `diff`. Since the diff was recorded, the workspace may have been removed, or the
 * process may have been killed after an edit and before recording it.
 */
export async function restoreWorkspace(run: RunContext, workspace: string, diff: string): Promise<void> {
  const { server, untimed } = run;
  // A query does not create a missing workspace, but a command does.
  await server.result('RunInSandbox', { command: 'true', workspace }, anything, untimed);
  if ((await workspaceDiff(run, workspace)) === diff) return;
  await server.result('Workspace', { action: 'reset', workspace }, anything, untimed);
  if (diff) await server.result('ApplyPatch', { patch: diff, workspace }, anything, untimed);
}

/**
 * Formats the changed lines of a workspace, or of one of its files, by the project's .clang-format. Returns the diff.
 */
export async function formatWorkspace(run: RunContext, workspace: string, file?: string): Promise<string> {
  const formatting = run.server.result('Workspace', { action: 'format', workspace, file }, anything, run.untimed);
  await unlessToolFails(formatting, (message) => run.emit({ type: 'warning', message }));
  return workspaceDiff(run, workspace);
}

/** All that a command prints in the copy of ROOT, or undefined where it fails. */
export async function commandOutput({ server, untimed }: RunContext, command: string): Promise<string | undefined> {
  const fields = z.object({ exitCode: z.int().nullable(), output: z.string(), nextCursor: z.string().optional() });
  const first = await server.result('RunInSandbox', { command }, fields, untimed);
  if (first.exitCode !== 0) return undefined;
  let whole = first.nextCursor === undefined ? first.output : '';
  for (let cursor = first.nextCursor; cursor !== undefined;) {
    const page = await server.result('RunInSandbox', { command, cursor }, fields, untimed);
    whole += page.output;
    cursor = page.nextCursor;
  }
  return whole;
}

/** The diff that an edit in any of ApplyPatch's formats makes, or undefined where it does not apply. */
export async function diffOfEdit(run: RunContext, workspace: string, edit: string): Promise<string | undefined> {
  await removeWorkspace(run, workspace);
  const { isError } = await run.server.call('ApplyPatch', { patch: edit, workspace }, run.untimed);
  const diff = isError ? undefined : await formatWorkspace(run, workspace);
  await removeWorkspace(run, workspace);
  return diff;
}
