import { UserError } from '../../support/errors.js';
import type { Hunk } from './edit.js';
import { ambiguityError, LineFinder, missError, MOST_PLACES } from './matching.js';
import { appliedError, checkInsertion, checkPlacement, headingLines, newLines, oldLines } from './placement.js';
import { type PlacedHunk, splice } from './splice.js';
import type { TextBuffer } from './text-buffer.js';

export const looseMatchNote = (what: string, start: number, ignored: string): string =>
  `${what} matched at line ${start + 1} only by ignoring ${ignored}.`;

/**
 * Narrows down several matches by the patch's other hints: an end-of-file marker, a heading, and the order of the
 * hunks.
 */
function narrow(starts: number[], finder: LineFinder, hunk: Hunk, earliest: number): number[] {
  const keep = (kept: number[], all: number[]): number[] => (kept.length > 0 ? kept : all);
  if (starts.length === 1 || starts.length === MOST_PLACES) return starts;
  const last = finder.file.lines.length - oldLines(hunk).length;
  if (hunk.atEnd && starts.includes(last)) return [last];
  const headed = headingLines(finder, hunk).flatMap((heading) => starts.find((start) => start >= heading) ?? []);
  const likely = keep([...new Set(headed)], starts);
  return keep(
    likely.filter((start) => start >= earliest),
    likely,
  );
}

function placeInsertion(what: string, finder: LineFinder, hunk: Hunk): number {
  const { lines } = finder.file;
  if (lines.length === 0 || hunk.atEnd) return lines.length;
  if (hunk.start !== undefined && hunk.start <= lines.length) return hunk.start;
  const [heading, ...others] = headingLines(finder, hunk);
  if (heading === undefined) throw new UserError(`${what} does not say where it goes.`, 'Add a line of context.');
  if (others.length > 0) throw ambiguityError(what, lines, [heading, ...others]);
  return heading + 1;
}

function notFound(what: string, finder: LineFinder, hunk: Hunk): UserError {
  const applied = hunk.lines.some(({ sign }) => sign === '+') && finder.find(newLines(hunk)).next().value;
  const [start] = applied ? applied.starts : [];
  return start === undefined ? missError(what, finder.file.lines, oldLines(hunk)) : appliedError(what, start);
}

/** Edits the file, and gives a note on each difference that had to be overlooked. */
export function applyHunks(file: TextBuffer, hunks: Hunk[]): string[] {
  let finder = new LineFinder(file);
  let placed: PlacedHunk[] = [];
  let isShifted = false;
  const notes: string[] = [];
  for (const [index, given] of hunks.entries()) {
    const what = `Hunk ${index + 1}`;
    const quote = oldLines(given);
    const isAtItsLine = !isShifted && quote.every((line, offset) => line === file.lines[(given.start ?? NaN) + offset]);
    if (quote.length > 0 && !isAtItsLine && placed.length > 0 && !finder.find(quote).next().value) {
      // A model may quote what its earlier hunks wrote. Once those are applied, the line numbers no longer hold.
      splice(file, placed, true);
      [finder, placed, isShifted] = [new LineFinder(file), [], true];
    }
    const hunk = isShifted ? { ...given, start: undefined } : given;
    if (quote.length === 0) {
      const start = placeInsertion(what, finder, hunk);
      checkInsertion(what, finder, hunk, start);
      placed.push({ lines: hunk.lines, start });
      continue;
    }
    const claimed = hunk.start ?? -1;
    if (isAtItsLine) {
      checkPlacement(what, finder, hunk, claimed);
      placed.push({ lines: hunk.lines, start: claimed });
      continue;
    }
    const tolerances = finder.find(quote);
    const matches = tolerances.next().value;
    if (!matches) throw notFound(what, finder, hunk);
    const earliest = (placed.at(-1)?.start ?? -1) + 1;
    const starts = matches.starts.includes(claimed) ? [claimed] : narrow(matches.starts, finder, hunk, earliest);
    // The line number points at one place and the exact whitespace at another, so the hunk is ambiguous.
    if (
      claimed >= 0 &&
      !starts.includes(claimed) &&
      [...tolerances].some((loose) => loose.ignored === 'whitespace' && loose.starts.includes(claimed))
    ) {
      starts.push(claimed);
    }
    const [start, ...others] = starts;
    if (start === undefined || others.length > 0) throw ambiguityError(what, file.lines, starts);
    checkPlacement(what, finder, hunk, start, matches.ignored);
    if (matches.ignored) notes.push(looseMatchNote(what, start, matches.ignored));
    placed.push({ lines: hunk.lines, start });
  }
  splice(file, placed, true);
  return notes;
}
