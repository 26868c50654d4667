import { z } from 'zod';
import { digest } from '../../support/digest.js';
import type { RunContext } from '../run-context.js';
import { unlessToolFails, UNPAGED } from './connection.js';

const withDiff = z.object({ diff: z.string() });
const anything = z.object({});

/** Apart from the user's own workspaces, and from those of other runs on the same root. */
export const workspaceName = ({ record }: RunContext, trajectory: string): string =>
  `fix-${digest(record.folder)}-${trajectory}`;

export async function workspaceDiff({ server, supervision }: RunContext, workspace: string): Promise<string> {
  return (await server.result('Workspace', { action: 'diff', workspace, ...UNPAGED }, withDiff, supervision)).diff;
}

export async function removeWorkspace({ server, supervision }: RunContext, workspace: string): Promise<void> {
  await server.call('Workspace', { action: 'remove', workspace }, supervision);
}

/**
 * Makes a workspace hold `diff`, whatever has become of it since that was recorded: it may be gone, or hold an edit
 * whose result a kill kept from the record.
 */
export async function restoreWorkspace(run: RunContext, workspace: string, diff: string): Promise<void> {
  const { server, supervision } = run;
  // A query can't make a workspace, and a command does.
  await server.result('RunInSandbox', { command: 'true', workspace }, anything, supervision);
  if ((await workspaceDiff(run, workspace)) === diff) return;
  await server.result('Workspace', { action: 'reset', workspace }, anything, supervision);
  if (diff) await server.result('ApplyPatch', { patch: diff, workspace }, anything, supervision);
}

/** Has the changed lines of a workspace, or of one of its files, follow the project's .clang-format. Gives the diff. */
export async function formatWorkspace(run: RunContext, workspace: string, file?: string): Promise<string> {
  const formatting = run.server.result('Workspace', { action: 'format', workspace, file }, anything, run.supervision);
  await unlessToolFails(formatting, (message) => run.emit({ type: 'warning', message }));
  return workspaceDiff(run, workspace);
}

/** All that a command prints in the copy of ROOT, or undefined where it fails. */
export async function commandOutput({ server, supervision }: RunContext, command: string): Promise<string | undefined> {
  const fields = z.object({ exitCode: z.int().nullable(), output: z.string(), nextCursor: z.string().optional() });
  const first = await server.result('RunInSandbox', { command }, fields, supervision);
  if (first.exitCode !== 0) return undefined;
  let whole = first.nextCursor === undefined ? first.output : '';
  for (let cursor = first.nextCursor; cursor !== undefined;) {
    const page = await server.result('RunInSandbox', { command, cursor }, fields, supervision);
    whole += page.output;
    cursor = page.nextCursor;
  }
  return whole;
}

/** The diff that an edit in any of ApplyPatch's formats makes, or undefined where it does not apply. */
export async function diffOfEdit(run: RunContext, workspace: string, edit: string): Promise<string | undefined> {
  await removeWorkspace(run, workspace);
  const { isError } = await run.server.call('ApplyPatch', { patch: edit, workspace }, run.supervision);
  const diff = isError ? undefined : await formatWorkspace(run, workspace);
  await removeWorkspace(run, workspace);
  return diff;
}
