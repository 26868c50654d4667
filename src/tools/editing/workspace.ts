import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import type { SandboxPlace } from '../../sandbox/use-sandbox.js';
import type { Copy } from '../../workspace/copy.js';
import { readInside } from '../../workspace/files.js';
import { resolveInside } from '../../workspace/paths.js';
import { pageOfDiff } from './diff-pages.js';
import { defineTool } from '../tool.js';

const summary = z.object({
  name: z.string(),
  changedFiles: z.int().optional().describe('The files in its diff; absent if its record is damaged'),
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
async function addFile(context: SandboxPlace, given: string | undefined): Promise<string> {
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

async function format(context: SandboxPlace, only: string | undefined): Promise<string> {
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

async function discard(context: SandboxPlace, action: 'reset' | 'remove'): Promise<string> {
  const { removeCopy, useCopy } = await import('../../workspace/workspaces.js');
  await removeCopy(context);
  if (action === 'reset') await useCopy(context, () => undefined);
  const subject = context.workspace === undefined ? 'The copy for commands' : `Workspace ${context.workspace}`;
  return `${subject} was ${action === 'reset' ? 'reset' : 'removed'}.`;
}

export default defineTool({
  name: 'Workspace',
  title: 'Manage workspaces',
  description:
    "List the workspaces, get one's diff, add a file that a command made to that diff, clang-format its changed lines, reset it, or remove it.",
  details:
    "`reset` and `remove` discard a workspace's edits and builds. Without `workspace` they act on the copy in which commands run. `format` follows the project's `.clang-format`, and leaves alone the files that none covers. For a diff, `limit` counts pieces of up to 1,000 characters, and the pages joined are the whole diff.",
  effect: 'edits',
  pageSize: 100,
  input: {
    action: z.enum(['list', 'diff', 'reset', 'remove', 'add', 'format']),
    file: z.string().optional().describe('For add or format'),
  },
  output: z.object({
    workspaces: z.array(summary).optional().describe('For every action but `diff`: those that exist now'),
    diff: z.string().optional().describe("The changes to ROOT's files and the files that ApplyPatch or `add` added"),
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
