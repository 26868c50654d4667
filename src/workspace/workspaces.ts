import { join } from 'node:path';
import { UserError } from '../support/errors.js';
import { withLock } from '../support/locks.js';
import { rootFolder } from '../support/folders.js';
import type { CallContext } from '../support/progress.js';
import { copiesIn, Copy } from './copy.js';
import { makeRoom, markUsed, sweepOriginals } from './disk.js';
import { listCheckout, type TreeFile } from './listing.js';
import { MIRROR, type CopiedProject, sync } from './sync.js';
import { isTransactionPending, recoverTransaction } from './transaction.js';

const WAIT_FOR_USERS_MS = 5000;

/** Says which project and workspace a call works in. A tool's context can be passed as this type. */
export interface WorkspaceContext extends CallContext {
  project: CopiedProject;
  workspace?: string | undefined;
}

/** ROOT, or a workspace's files. */
export interface Tree {
  /** A real path, to give to `readInside`. */
  folder: string;
  workspace: string | undefined;
  list(): Promise<TreeFile[]>;
}

/** A tree that patches change, with the lock and the journal that make each patch one step. */
export interface EditableTree {
  folder: string;
  lock: string;
  journal: string;
}

export function editableRoot(root: string): EditableTree {
  return { folder: root, lock: join(rootFolder(root), 'locks', 'root'), journal: join(rootFolder(root), 'journal') };
}

export function editableCopy(copy: Copy): EditableTree {
  return { folder: copy.source, lock: copy.lock('edit'), journal: copy.journal };
}

/** Runs `work` as the tree's only writer, after undoing any patch that was cut off. */
export function editing<T>(tree: EditableTree, { signal }: CallContext, work: () => T | Promise<T>): Promise<T> {
  return withLock(tree.lock, 'exclusive', { signal }, () => {
    recoverTransaction(tree.folder, tree.journal);
    return work();
  });
}

/** Waits for a patch that is being written, or undoes one that was cut off. */
export async function awaitConsistentTree(tree: EditableTree, callContext: CallContext): Promise<void> {
  if (isTransactionPending(tree.journal)) await editing(tree, callContext, () => undefined);
}

export function workspacesOf(root: string): Copy[] {
  return copiesIn(rootFolder(root)).filter((copy) => copy.isWorkspace && copy.exists);
}

/** The copy of the context's workspace, or ROOT's mirror if it names none. It may not exist yet. */
export function copyAt({ project, workspace = MIRROR }: WorkspaceContext): Copy {
  return new Copy(rootFolder(project.root), workspace);
}

function existingCopy(context: WorkspaceContext): Copy {
  const copy = copyAt(context);
  if (copy.exists || !copy.isWorkspace) return copy;
  const names = workspacesOf(context.project.root).map(({ name }) => name);
  const known = names.length > 0 ? `These exist: ${names.slice(0, 20).join(', ')}.` : 'None exists yet.';
  throw new UserError(
    `There is no workspace "${copy.name}". ${known}`,
    'Editing or running in a workspace creates it; leave `workspace` out to read ROOT.',
  );
}

/** The tree that a query reads: ROOT, or a workspace that exists. */
export async function treeToRead(context: WorkspaceContext): Promise<Tree> {
  const { project, workspace } = context;
  const copy = workspace === undefined ? undefined : existingCopy(context);
  await awaitConsistentTree(copy ? editableCopy(copy) : editableRoot(project.root), context);
  if (!copy) return { folder: project.root, workspace, list: () => listCheckout(project.root) };
  return { folder: copy.source, workspace, list: () => Promise.resolve(copy.list()) };
}

/** Runs `work` on a workspace that exists, while no patch changes it. */
export function readingCopy<T>(context: WorkspaceContext, work: (copy: Copy) => T | Promise<T>): Promise<T> {
  const copy = existingCopy(context);
  return withLock(copy.lock('use'), 'shared', context, () =>
    editing(editableCopy(copy), context, () => work(existingCopy(context))),
  );
}

async function copyRoot(context: WorkspaceContext, copy: Copy, syncMode: 'follow' | 'restore'): Promise<void> {
  const { root, settings } = context.project;
  const tree = editableRoot(root);
  await awaitConsistentTree(tree, context);
  await withLock(tree.lock, 'shared', context, async () => {
    await sync(root, await listCheckout(root, settings.workspaces.include), copy, syncMode, context);
  });
}

function withCopy<T>(
  context: WorkspaceContext,
  copy: Copy,
  update: () => Promise<unknown>,
  work: (copy: Copy) => T | Promise<T>,
): Promise<T> {
  return withLock(copy.lock('use'), 'shared', context, async () => {
    await makeRoom(context.project.settings.workspaces, copy);
    await editing(editableCopy(copy), context, update);
    try {
      return await work(copy);
    } finally {
      markUsed(copy);
    }
  });
}

function withBuildLock<T>(context: WorkspaceContext, copy: Copy, work: () => Promise<T>): Promise<T> {
  const onWait = (): void => context.onProgress?.({ message: 'Waiting for another build in this copy' });
  return withLock(copy.lock('build'), 'exclusive', { signal: context.signal, onWait }, work);
}

/**
 * Runs `work` in the named workspace, made if need be, or else in the copy that is kept in step with ROOT.
 * Meanwhile the copy is not reset, removed or evicted. Others may use it too.
 */
export async function useCopy<T>(context: WorkspaceContext, work: (copy: Copy) => T | Promise<T>): Promise<T> {
  const copy = copyAt(context);
  const update = async (): Promise<void> => {
    if (!copy.isWorkspace || !copy.exists) await copyRoot(context, copy, 'follow');
  };
  return withCopy(context, copy, update, work);
}

/** As `useCopy`, for work that needs the copy's build folder to itself. It waits for its turn. */
export async function useCopyAlone<T>(context: WorkspaceContext, work: (copy: Copy) => Promise<T>): Promise<T> {
  return withBuildLock(context, copyAt(context), () => useCopy(context, work));
}

/**
 * Runs `work` with exclusive use of the scratch copy `name`, which is first reset to the files of ROOT or of the
 * context's workspace. Its build output is kept.
 */
export async function useScratchCopy<T>(
  context: WorkspaceContext,
  name: `.${string}`,
  work: (copy: Copy) => Promise<T>,
): Promise<T> {
  const copy = copyAt({ ...context, workspace: name });
  const update = (): Promise<void> =>
    context.workspace === undefined
      ? copyRoot(context, copy, 'restore')
      : readingCopy(context, (model) => sync(model.source, model.list(), copy, 'restore', context));
  return withBuildLock(context, copy, () => withCopy(context, copy, update, work));
}

/** Removes a workspace, or without a name the copy in which commands run. */
export async function removeCopy(context: WorkspaceContext): Promise<void> {
  const copy = existingCopy(context);
  const deadline = AbortSignal.timeout(WAIT_FOR_USERS_MS);
  try {
    await withLock(copy.lock('use'), 'exclusive', { signal: deadline }, () => copy.discard());
  } catch (error) {
    if (!(error instanceof Error && error.cause === deadline.reason && deadline.aborted)) throw error;
    throw new UserError('A command is still running in that copy.', 'Wait for its job, or cancel it.');
  }
  sweepOriginals(copy.cacheDir);
}
