// Replaces parts of a file that were found by their offsets, in a text that may have been decoded in another way.
import { UserError } from '../../support/errors.js';
import type { SpanEdit } from './edit.js';
import { hunkBetween, splice } from './splice.js';
import type { TextBuffer } from './text-buffer.js';
import { contentOf, lineEnd, displayLine, splitLines } from './text-file.js';

/**
 * Splits text into ASCII and non-ASCII runs. Decoders may disagree on the content and length of a non-ASCII run, but
 * not on where it is.
 */
const PIECES = /[\0-\x7f]+|[^\0-\x7f]+/g;

const skeletonOf = (text: string): string => text.replace(/[^\0-\x7f]+/g, '\uFFFD').replaceAll('\r', '\n');

/** The offsets in `text` of ascending offsets in `seen`, which has the same skeleton. */
function translate(offsets: number[], seen: string, text: string): number[] {
  const [from, to] = [seen, text].map((each) =>
    [...each.matchAll(PIECES)].map(({ index }) => index).concat(each.length),
  );
  let piece = 0;
  return offsets.map((offset) => {
    while ((from?.[piece + 1] ?? Infinity) <= offset) piece++;
    return (to?.[piece] ?? 0) + offset - (from?.[piece] ?? 0);
  });
}

export function applySpans(file: TextBuffer, { seen, spans }: Omit<SpanEdit, 'file'>): string[] {
  const lines = file.lines.map((line) => contentOf(line) + (lineEnd(line) && '\n'));
  const text = lines.join('');
  if (skeletonOf(text) !== skeletonOf(seen))
    throw new UserError('The file changed while the edit was prepared.', 'Try again.');
  const sorted = spans.toSorted((a, b) => a.from - b.from || a.to - b.to);
  if (sorted.some(({ from }, index) => from < (sorted[index - 1]?.to ?? 0)))
    throw new UserError(
      'Two edits change the same text, as those of a class and of its member do.',
      'Combine them into one edit.',
    );
  const offsets = translate(
    sorted.flatMap(({ from, to }) => [from, to]),
    seen,
    text,
  );

  // Spans that share a line make one hunk.
  const hunks: { start: number; end: number; from: number; text: string }[] = [];
  let [line, lineStart] = [0, 0];
  const advanceTo = (offset: number): void => {
    while (line < lines.length - 1 && lineStart + (lines[line]?.length ?? 0) <= offset)
      lineStart += lines[line++]?.length ?? 0;
  };
  sorted.forEach((span, index) => {
    const [from = 0, to = 0] = offsets.slice(2 * index, 2 * index + 2);
    advanceTo(from);
    const last = hunks.at(-1);
    const hunk = last?.end === line ? last : { start: line, end: line, from: lineStart, text: '' };
    if (hunk !== last) hunks.push(hunk);
    advanceTo(to);
    Object.assign(hunk, { end: line, from: to, text: hunk.text + text.slice(hunk.from, from) + span.text });
  });
  const placed = hunks.map(({ start, end, from, text: head }) => {
    const tail = text.slice(from, text.indexOf('\n', from) + 1 || text.length);
    return {
      start,
      lines: hunkBetween(
        lines.slice(start, end + 1),
        splitLines(head + tail),
        (each) => displayLine(each) + lineEnd(each),
      ),
    };
  });
  splice(file, placed);
  return [];
}
