import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import type { SandboxContext } from '../../sandbox/use-sandbox.js';
import type { Copy } from '../../workspace/copy.js';
import { readInside } from '../../workspace/files.js';
import { resolveInside } from '../../workspace/paths.js';
import { pageOfDiff } from './diff-pages.js';
import { defineTool } from '../tool.js';

const summary = z.object({
  name: z.string(),
  changedFiles: z
    .int()
    .optional()
    .describe("How many files its diff has. It is absent if the workspace's record is damaged"),
});

function summaryOf(copy: Copy): z.output<typeof summary> {
  try {
    return { name: copy.name, changedFiles: copy.changedFiles().length };
  } catch (error) {
    if (error instanceof UserError) return { name: copy.name };
    throw error;
  }
}

/** As `git add` does, for a file that a command made. */
async function addFile(context: SandboxContext, given: string | undefined): Promise<string> {
  if (given === undefined)
    throw new UserError('`add` needs a `file`.', 'Name a file that a command made in the workspace.');
  const { readingCopy } = await import('../../workspace/workspaces.js');
  return readingCopy(context, (copy) => {
    const path = resolveInside(copy.source, given);
    if (!readInside(copy.source, path)) throw new UserError(`The workspace has no file ${path}.`, 'Create it first.');
    const manifest = copy.readManifest();
    if (!manifest.files.has(path)) copy.writeManifest({ ...manifest, added: manifest.added.add(path) });
    return `${path} is part of the diff.`;
  });
}

async function format(context: SandboxContext, only: string | undefined): Promise<string> {
  const { readingCopy } = await import('../../workspace/workspaces.js');
  const { sandboxOf } = await import('../../sandbox/use-sandbox.js');
  const { formatChanges } = await import('../../toolchain/changes/format.js');
  const files = await readingCopy(context, async (copy) => {
    const changes = copy
      .changes()
      .filter(({ path }) => only === undefined || path === resolveInside(copy.source, only));
    return formatChanges(await sandboxOf(context, copy), changes, context.signal);
  });
  return files.length > 0
    ? `The changed lines of ${count(files.length, 'file')} follow .clang-format.`
    : 'No .clang-format covers the changed lines.';
}

async function discard(context: SandboxContext, action: 'reset' | 'remove'): Promise<string> {
  const { removeCopy, useCopy } = await import('../../workspace/workspaces.js');
  await removeCopy(context);
  if (action === 'reset') await useCopy(context, () => undefined);
  const subject = context.workspace === undefined ? 'The copy in which commands run' : `Workspace ${context.workspace}`;
  return `${subject} was ${action === 'reset' ? 'reset' : 'removed'}.`;
}

export default defineTool({
  name: 'Workspace',
  title: 'Manage workspaces',
  description:
    "List the workspaces, or act on one: get its diff, add a command's new file to the diff, clang-format its changes, reset it or remove it.",
  details:
    "`reset` and `remove` discard a workspace's edits and builds. Without `workspace`, those two act on the copy of the root in which commands run. `format` formats the changed lines by the project's `.clang-format`, and skips any file that no `.clang-format` covers. A long diff comes in pages, which together make up the whole diff. For a diff, `limit` counts pieces of up to 1,000 characters.",
  effect: 'edits',
  pageSize: 100,
  input: {
    action: z.enum(['list', 'diff', 'reset', 'remove', 'add', 'format']),
    file: z
      .string()
      .optional()
      .describe('For add or format')
      .meta({ details: 'For `add`, the file to add to the diff. For `format`, the only file to format' }),
  },
  output: z.object({
    workspaces: z
      .array(summary)
      .optional()
      .describe('The workspaces that exist now. Every action but `diff` returns them'),
    diff: z
      .string()
      .optional()
      .describe("The workspace's changes to ROOT's files, and the new files that ApplyPatch or `add` added"),
    done: z.string().optional().describe('What the action did'),
  }),

  async run({ action, file }, context) {
    const { readingCopy, workspacesOf } = await import('../../workspace/workspaces.js');
    if (context.workspace === undefined && ['diff', 'add', 'format'].includes(action))
      throw new UserError('Only a workspace has a diff.', 'Name one in `workspace`.');
    if (action === 'diff') {
      const { diffOf } = await import('../../workspace/patch/diff.js');
      const diff = diffOf(await readingCopy(context, (copy) => copy.changes()));
      return context.page((window) => ({ diff: pageOfDiff(diff, window) }));
    }
    const act = {
      list: undefined,
      add: () => addFile(context, file),
      format: () => format(context, file),
      reset: () => discard(context, 'reset'),
      remove: () => discard(context, 'remove'),
    }[action];
    const done = context.continuing ? undefined : await act?.();
    const copies = workspacesOf(context.project.root);
    return context.page((window) => ({ workspaces: window.take(copies).map(summaryOf), done }));
  },

  text({ workspaces, diff, done }) {
    if (!workspaces) return diff || 'The workspace has no changes.';
    const lines = workspaces.map(({ name, changedFiles }) => {
      return `${name}: ${changedFiles === undefined ? 'damaged' : count(changedFiles, 'changed file')}`;
    });
    return [done ?? [], lines.length > 0 ? lines : 'There are no workspaces.'].flat().join('\n');
  },
});
