// Applies a request and reports what changed, for the tools that edit files.
import { z } from 'zod';
import { count } from '../../support/text.js';
import { FIXED_LAYOUT } from '../../sandbox/layout.js';
import type { Change } from '../../workspace/change.js';
import type { PatchRequest } from '../../workspace/patch/plan.js';
import { RESULT_CHARACTERS } from '../paging.js';
import type { ToolContext } from '../tool.js';

const NOTICE_CHARACTERS = 500;
const SHOWN_FILES = 50;
const SHOWN_WARNINGS = 12;

const file = z.object({
  file: z.string(),
  action: z.enum(['changed', 'created', 'deleted', 'renamed']),
  from: z.string().optional().describe('The old path of a renamed file'),
  added: z.int(),
  removed: z.int(),
});

function actionOf({ from, before, after }: Change): z.output<typeof file>['action'] {
  if (from !== undefined) return 'renamed';
  if (!before) return 'created';
  return after ? 'changed' : 'deleted';
}

/** As many whole lines as fit in `characters` of JSON. */
function firstLines(text: string, characters: number): string {
  let room = characters;
  const lines = text.slice(0, RESULT_CHARACTERS).match(/[^\n]*\n/gy) ?? [];
  return lines.filter((line) => (room -= JSON.stringify(line).length - 2) >= 0).join('');
}

export const patchOutput = z.object({
  files: z.array(file),
  diff: z.string().describe('The changes, as a diff that `git apply` accepts'),
  warnings: z
    .array(z.string())
    .describe('Warnings about edits that matched only approximately, new syntax errors, and edits to generated files'),
  omitted: z.string().optional().describe('Says what was left out of a result that was too long'),
  dryRun: z.boolean().optional(),
});

export type PatchResult = z.output<typeof patchOutput>;

/**
 * `notes` are added to the warnings, and `reserved` characters of the result are kept free for the caller's own fields.
 */
export async function applyAndReport(
  context: Omit<ToolContext<never>, 'page'>,
  request: PatchRequest,
  dryRun: boolean,
  { notes = [], reserved = 0 }: { notes?: string[]; reserved?: number } = {},
): Promise<PatchResult> {
  const { applyPatch } = await import('../../workspace/apply.js');
  const { countLines, diffOf } = await import('../../workspace/patch/diff.js');
  const { reviewChanges } = await import('./edit-warnings.js');
  const plan = await applyPatch(context, request, dryRun, [FIXED_LAYOUT.source]);
  const warnings = [...notes, ...(await reviewChanges(context, plan.changes)), ...plan.warnings];
  const files = plan.changes
    .slice(0, SHOWN_FILES)
    .map((change) => ({ file: change.path, action: actionOf(change), from: change.from, ...countLines(change) }));
  const result = { files, warnings: warnings.slice(0, SHOWN_WARNINGS), ...(dryRun && { dryRun }) };
  const whole = diffOf(plan.changes);
  const diff = firstLines(whole, RESULT_CHARACTERS - NOTICE_CHARACTERS - reserved - JSON.stringify(result).length);
  const omitted = [
    plan.changes.length > SHOWN_FILES && count(plan.changes.length - SHOWN_FILES, 'file'),
    warnings.length > SHOWN_WARNINGS && count(warnings.length - SHOWN_WARNINGS, 'warning'),
    diff !== whole && `the last ${whole.length - diff.length} characters of the diff`,
  ].filter(Boolean);
  const notice = `Not shown: ${omitted.join(', ')}. In a workspace, Workspace gives the whole diff.`;
  return { ...result, diff, ...(omitted.length > 0 && { omitted: notice }) };
}

export function patchText({ files, diff, warnings, omitted, dryRun }: PatchResult): string {
  const told = files.map(({ file, action, added, removed }) => `${file} ${action} (+${added} -${removed})`);
  const outcome = dryRun ? 'Dry run, nothing was written' : 'Applied';
  return [
    files.length > 0 ? `${outcome}: ${told.join(', ')}.` : 'Nothing changed: the files already have that content.',
    ...warnings.map((warning) => `Warning: ${warning}`),
    diff + (omitted ?? ''),
  ].join('\n');
}
