import { z } from 'zod';
import { count } from '../../support/text.js';
import type { TreeView } from '../../index/model.js';
import type { Place } from '../../sema/model.js';
import { shortened, spanOf } from './symbol.js';

const NAMED_IN_A_NOTE = 5;
const NAME_CHARACTERS = 300;

export const notesField = z
  .array(z.string())
  .optional()
  .describe('What may be missing from the answer, such as files not yet read or lines that were not understood');

export const partialField = z
  .literal(true)
  .optional()
  .describe('True if the answer is incomplete. Ask again to get the rest');

export const totalField = z.int().describe('How many there are, counting all pages');

/** `a, b, c and 4 more`. */
export function firstOf(names: readonly string[]): string {
  const shown = names.slice(0, NAMED_IN_A_NOTE).map((name) => shortened(name, NAME_CHARACTERS));
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}

function pendingNote(view: TreeView): string | undefined {
  if (view.pending === 0) return undefined;
  return `The code is still being read, and this answer leaves out ${count(view.pending, 'file')}. Ask again for the rest.`;
}

function gapNote(view: TreeView, spans: readonly (Place & { endLine?: number })[]): string | undefined {
  const touched = spans.flatMap(({ file, line, endLine = line }) =>
    view
      .gaps(file)
      .filter((gap) => gap.line <= endLine && line <= gap.endLine)
      .map((gap) => `${file}:${spanOf(gap)} (${gap.reason})`),
  );
  if (touched.length === 0) return undefined;
  return `Not understood, so symbols or calls there may be missing: ${firstOf([...new Set(touched)])}. ReadCode shows the lines.`;
}

export function skippedNote({ skipped }: TreeView): string | undefined {
  if (skipped.size === 0) return undefined;
  const names = [...skipped].map(([file, reason]) => `${file} (${reason})`);
  return `Not indexed, ${count(skipped.size, 'file')}: ${firstOf(names)}.`;
}

/** The `notes` and `partial` fields of a result that shows these spans, left out when there is nothing to say. */
export function indexNotes(
  view: TreeView,
  spans: readonly (Place & { endLine?: number })[],
  ...others: (string | undefined)[]
): { notes?: string[]; partial?: true } {
  const notes = [...others, pendingNote(view), gapNote(view, spans)].filter((note) => note !== undefined);
  return notes.length > 0 ? { notes, ...(view.pending > 0 && { partial: true }) } : {};
}

/** A result's text: its lines, without those that don't apply, and then its notes. */
export function resultText(lines: (string | false | undefined)[], notes: string[] = []): string {
  return [...lines, ...notes.map((note) => `Note: ${note}`)].filter((line) => typeof line === 'string').join('\n');
}

/** `20 of 57 matches:`, or nothing where the page holds them all. */
export function pageCountLine(shown: number, total: number, plural: string): string | false {
  return shown < total && `${shown} of ${total} ${plural}:`;
}
