import { diffArrays } from 'diff';
import { append } from '../../support/collections.js';
import { UserError } from '../../support/errors.js';
import type { HunkLine } from './edit.js';
import type { TextBuffer } from './text-buffer.js';
import {
  asLegacyBytes,
  BOM,
  contentOf,
  hasRawBytes,
  isBlank,
  lineEnd,
  displayLine,
  type TextFile,
} from './text-file.js';

/**
 * The largest edit distance that is computed, since the time is quadratic in it. Beyond it, all old lines count as
 * replaced.
 */
export const MOST_EDITS_COMPARED = 3000;

/** Lines of a hunk, and the index in the file of the first old one. */
export interface PlacedHunk {
  lines: HunkLine[];
  start: number;
}

/** The hunk from some lines to others, in which those with equal keys are context. */
export function hunkBetween(olds: string[], news: string[], key = displayLine): HunkLine[] {
  const parts = diffArrays(olds.map(key), news.map(key), { maxEditLength: MOST_EDITS_COMPARED }) ?? [
    { count: olds.length, removed: true, added: false },
    { count: news.length, removed: false, added: true },
  ];
  const taken = { olds: 0, news: 0 };
  return parts.flatMap(({ count, added, removed }) => {
    const texts = added ? news.slice(taken.news, taken.news + count) : olds.slice(taken.olds, taken.olds + count);
    if (!added) taken.olds += count;
    if (!removed) taken.news += count;
    return texts.map((text): HunkLine => ({ sign: added ? '+' : removed ? '-' : ' ', text }));
  });
}

const indentOf = (line: string): string => /^[ \t]*/.exec(contentOf(line))?.[0] ?? '';

/** Indents a new line as the file indents the quoted ones. `indents` maps the patch's indentation to the file's. */
export function reindent(line: string, indents: Map<string, string>): string {
  if (isBlank(line) || [...indents].every(([quoted, real]) => quoted === real)) return line;
  const own = indentOf(line);
  const gap = (quoted: string): number => Math.abs(quoted.length - own.length);
  const [quoted, real] = [...indents].reduce((best, next) => (gap(next[0]) < gap(best[0]) ? next : best));
  const [outer, inner] = [...indents].sort(([a], [b]) => a.length - b.length);
  const [from, to] =
    inner && outer
      ? [inner[0].length - outer[0].length, inner[1].length - outer[1].length]
      : [quoted.length, real.length];
  // With one level known, only a change between tabs and spaces shows a scale; otherwise the quote is just shifted.
  const scale = from > 0 && to > 0 && (inner || quoted[0] !== real[0]) ? to / from : 1;
  const width = Math.max(0, real.length + Math.round((own.length - quoted.length) * scale));
  const filler = [...indents.values(), own].find(Boolean)?.[0] ?? ' ';
  return real.slice(0, width).padEnd(width, filler) + line.slice(own.length);
}

/** Notes how the file indents a quoted line. */
export function noteIndent(indents: Map<string, string>, quoted: string, real: string): void {
  if (!isBlank(quoted) && !indents.has(indentOf(quoted))) indents.set(indentOf(quoted), indentOf(real));
}

interface LineMarks {
  removed: number[];
  inserted: { before: number; text: string }[];
  /** Each quoted line, with the file's. */
  quoted: [string, string][];
}

/** Walks a hunk along the file. Blank lines that only one of them has are stepped over. */
function marksOf(file: string[], { lines, start }: PlacedHunk): LineMarks {
  const marks: LineMarks = { removed: [], inserted: [], quoted: [] };
  const isBlankAt = (index: number): boolean => isBlank(file[index] ?? 'outside');
  let at = start;
  if (!isBlankAt(at)) {
    const leading = lines.filter(({ sign }) => sign !== '+').findIndex(({ text }) => !isBlank(text));
    while (start - at < leading && isBlankAt(at - 1)) at--;
  }
  for (const [index, { sign, text }] of lines.entries()) {
    if (sign === '+') marks.inserted.push({ before: at, text });
    if (sign === '+' || (isBlank(text) && !isBlankAt(at))) continue;
    for (; !isBlank(text) && isBlankAt(at); at++)
      if (sign === '-' && lines[index - 1]?.sign === '-') marks.removed.push(at);
    marks.quoted.push([text, file[at] ?? '']);
    if (sign === '-') marks.removed.push(at);
    at++;
  }
  return marks;
}

/** Writes new text in the file's code page, and puts back the bytes that a reader of the old lines saw as U+FFFD. */
function inEncoding(text: string, { encoding }: TextFile, lost: string[]): string {
  const restored = text.replace(/\uFFFD+/g, (run) => lost.shift() ?? run);
  if (encoding !== 'legacy') return restored;
  const foreign = /[\u0100-\ud7ff\ue000-\u{10ffff}]/u.exec(restored)?.[0];
  if (foreign === undefined) return asLegacyBytes(restored);
  throw new UserError(
    `The file is not in UTF-8, and Latin-1 has no "${foreign}".`,
    'Write it in ASCII, or as an escape.',
  );
}

function usualEnd(lines: string[]): string {
  return lines.filter((line) => line.endsWith('\r\n')).length * 2 > lines.filter(lineEnd).length ? '\r\n' : '\n';
}

/**
 * Makes the changes of hunks that all refer to one state of a file.
 * New lines take the file's line ends, encoding and indentation, unless the patch is a diff that quotes it byte for byte.
 */
export function splice(file: TextBuffer, hunks: PlacedHunk[], fromDiff = false): void {
  const all = hunks.map((hunk) => marksOf(file.lines, hunk));
  const quoted = all.flatMap((marks) => marks.quoted);
  const literal =
    fromDiff && quoted.every(([text, real]) => text === real) && (quoted.length > 0 || file.lines.length === 0);
  // A diff that holds bytes outside UTF-8 was made from the file itself, so its new lines are encoded already.
  const isEncoded = literal && hunks.some(({ lines }) => lines.some(({ text }) => hasRawBytes(text)));
  const endNear = (index: number): string => lineEnd(file.lines[Math.max(0, index)] ?? '') || usualEnd(file.lines);

  const removed = new Set<number>();
  const inserted = new Map<number, string[]>();
  for (const marks of all) {
    const twice = marks.removed.find((index) => removed.has(index));
    if (twice !== undefined) throw new UserError(`Two hunks change line ${twice + 1}.`, 'Join them into one.');
    for (const index of marks.removed) removed.add(index);
    const indents = new Map<string, string>();
    for (const [text, real] of marks.quoted) noteIndent(indents, text, real);
    const lost = marks.removed.flatMap((index) => file.lines[index]?.match(/[\udc80-\udcff]+/gu) ?? []);
    let end: string | undefined;
    for (const [at, { before, text }] of marks.inserted.entries()) {
      if (before !== marks.inserted[at - 1]?.before) end = undefined;
      const line = literal
        ? text
        : reindent(contentOf(text), indents) + (lineEnd(text) && (end ??= endNear(before - 1)));
      append(inserted, before, isEncoded ? line : inEncoding(line, file, lost));
    }
  }
  const touched = [...removed, ...inserted.keys()];
  if (touched.length === 0) return;

  // The lines on both sides are rewritten too: the one above may need a line end, and the one below the byte order mark.
  const first = Math.max(0, touched.reduce((a, b) => Math.min(a, b)) - 1);
  const last = Math.min(file.lines.length, touched.reduce((a, b) => Math.max(a, b)) + 2);
  const hasBom = !literal && first === 0 && file.lines[0]?.startsWith(BOM) === true;
  const kept = file.lines.slice(first, last).map((line, index) => (index === 0 && hasBom ? line.slice(1) : line));
  const lines = [...kept, undefined].flatMap((line, offset) => [
    ...(inserted.get(first + offset) ?? []),
    ...(line === undefined || removed.has(first + offset) ? [] : [line]),
  ]);
  const lacksLastEnd = lineEnd(file.lines.at(-1) ?? '\n') === '' && quoted.every(([text]) => lineEnd(text));
  const staysOpen = lacksLastEnd && inserted.has(file.lines.length);
  const ended = lines.map((line, index) => {
    if (index < lines.length - 1 || last < file.lines.length) return lineEnd(line) ? line : line + usualEnd(file.lines);
    return staysOpen ? contentOf(line) : line;
  });
  file.replace(first, last, (hasBom ? [BOM + (ended[0] ?? ''), ...ended.slice(1)] : ended).filter(Boolean));
}
