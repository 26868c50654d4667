import { spawn } from 'node:child_process';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UserError } from '../support/errors.js';
import { lutimes } from '../support/file-system.js';
import { type Change, contentAt, isSameContent, withoutRenames } from './change.js';
import type { Copy } from './copy.js';
import { atEntry } from './files.js';
import { type Plan, planPatch, type PatchRequest } from './patch/plan.js';
import { recordPatched } from './patched-contents.js';
import { entryAt } from './paths.js';
import { removeInside } from './removal.js';
import { commit } from './transaction.js';
import { walk } from './walk.js';
import {
  copyAt,
  type EditableTree,
  editableCopy,
  editableRoot,
  editing,
  type WorkspaceContext,
  useCopy,
} from './workspaces.js';

function commitToCopy(copy: Copy, changes: Change[]): void {
  const manifest = copy.readManifest();
  const added = changes.filter(({ path, after }) => after && !manifest.files.has(path) && !manifest.added.has(path));
  for (const { path } of added) manifest.added.add(path);
  // The manifest can be written first, since a listed path that has no file does not appear in the diff.
  if (added.length > 0) copy.writeManifest(manifest);
  commit(copy.source, copy.journal, changes);
}

/**
 * The user can look at ROOT at any time, so a watchdog shell undoes a half-written patch at once if this process dies.
 */
function commitToRoot({ folder, journal }: EditableTree, changes: Change[]): void {
  const saved = withoutRenames(changes).find(({ path, before }) => !isSameContent(before, contentAt(folder, path)));
  if (saved)
    throw new UserError(
      `No file was changed, because ${saved.path} was modified while the patch was being applied.`,
      'Send the patch again.',
    );
  recordPatched(folder, changes);
  const recovery = [process.execPath, fileURLToPath(new URL('recover-root.js', import.meta.url)), folder];
  const standby = spawn('sh', ['-c', 'read -r _ || exec "$@"', 'sh', ...recovery], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ...process.env, NODE_OPTIONS: '' },
  });
  // If the watchdog fails to start, the next call still recovers.
  for (const source of [standby, standby.stdin]) source.on('error', () => undefined);
  try {
    commit(folder, journal, changes);
  } finally {
    standby.stdin.end('\n');
  }
}

/** Applies a request to ROOT or to the context's workspace: all of it, or none. `aliases` are as for `planPatch`. */
export async function applyPatch(
  context: WorkspaceContext,
  request: PatchRequest,
  dryRun: boolean,
  aliases: string[] = [],
): Promise<Plan> {
  const planIn = (folder: string): Promise<Plan> =>
    planPatch(folder, request, [context.project.root, ...aliases], context.signal);
  const inRoot = context.workspace === undefined;
  if (inRoot || !copyAt(context).exists) {
    // A new workspace would be a copy of ROOT, so a dry run or a patch that fails need not make it.
    const root = editableRoot(context.project.root);
    const plan = await editing(root, context, async () => {
      const planned = await planIn(root.folder);
      if (inRoot && !dryRun) commitToRoot(root, planned.changes);
      return planned;
    });
    if (inRoot || dryRun) return plan;
  }
  return useCopy(context, (copy) =>
    editing(editableCopy(copy), context, async () => {
      const plan = await planIn(copy.source);
      if (!dryRun) commitToCopy(copy, plan.changes);
      return plan;
    }),
  );
}

/** Makes a scratch copy hold its original files with just these changes. */
function resetFilesTo(copy: Copy, changes: Change[]): void {
  const manifest = copy.readManifest();
  const wanted = new Map(
    copy.changedFiles(manifest).map((path) => {
      const original = manifest.files.get(path);
      return [path, original && copy.original(original)];
    }),
  );
  for (const { path, after } of withoutRenames(changes)) wanted.set(path, after);
  const needed = [...wanted].flatMap(([path, after]) => {
    // A command may have put a folder or a pipe in a file's place.
    if (!copy.versionAt(path)) removeInside(copy.source, path);
    const before = contentAt(copy.source, path);
    return isSameContent(before, after) ? [] : { path, before, after };
  });
  if (needed.length > 0) commitToCopy(copy, needed);
}

/** Makes a scratch copy what a new copy of `root` would be with just these changes. Nothing that was built in it stays. */
export function restoreCopy(copy: Copy, root: string, changes: Change[]): void {
  const { files } = copy.readManifest();
  const folders = new Set([...files.keys()].map((path) => posix.dirname(path)));
  for (const folder of folders) folders.add(posix.dirname(folder));
  removeInside(copy.state, 'build');
  for (const { path, isFolder } of walk(copy.source)) {
    if (!(isFolder ? folders : files).has(path)) removeInside(copy.source, path);
  }
  copy.writeManifest({ files, added: new Set() });
  resetFilesTo(copy, []);
  // Make decides by these times what to generate again.
  for (const path of files.keys()) {
    const wanted = Math.min(entryAt(join(root, path))?.mtimeMs ?? Infinity, Date.now());
    if (Math.abs((entryAt(join(copy.source, path))?.mtimeMs ?? wanted) - wanted) < 1) continue;
    atEntry(copy.source, path, (entry) => lutimes(entry, wanted / 1000, wanted / 1000));
  }
  resetFilesTo(copy, changes);
}
