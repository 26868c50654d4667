// Edits at places that the index found.
import { UserError } from '../../support/errors.js';
import type { TextEdit, SpanEdit } from '../../workspace/patch/edit.js';
import type { IndexCaller, IndexedTree } from '../index-access/indexed.js';

/** The first edit in a workspace creates it as a copy of ROOT, so until then ROOT is read. */
export async function treeBeforeEdit(caller: IndexCaller): Promise<IndexCaller> {
  const { copyAt } = await import('../../workspace/workspaces.js');
  const exists = caller.workspace !== undefined && copyAt(caller).exists;
  return { ...caller, workspace: exists ? caller.workspace : undefined };
}

/** A query may answer from a partial index, but an edit that relied on one could miss files. */
export function requireComplete({ view }: IndexedTree): void {
  if (view.pending > 0)
    throw new UserError('The code is still being read, so nothing was changed.', 'Call the tool again.');
}

/** The spans count the characters of `view.text(file)`. */
export function spanEdit(code: IndexedTree, file: string, spans: TextEdit[]): SpanEdit {
  requireComplete(code);
  return { file, seen: (code.view.text(file) ?? '').replace(/\r\n?/g, '\n'), spans };
}
