import { distance } from 'fastest-levenshtein';
import { append } from '../../support/collections.js';
import { UserError } from '../../support/errors.js';
import type { LineView, TextBuffer } from './text-buffer.js';
import { displayLine } from './text-file.js';

/** A search stops after this many matches, and the quoted text then counts as ambiguous. */
export const MOST_PLACES = 1000;
const SEARCHES_WITHOUT_INDEX = 4;
const LINES_WITHOUT_INDEX = 50;
const SHOWN_PLACES = 8;
const SHOWN_LINES = 14;
const SHOWN_COLUMNS = 200;

/** A line without the spaces that C++ does not need. */
export function withoutSpaces(line: string): string {
  return displayLine(line)
    .replace(/\s+/g, ' ')
    .replace(/(?<!\w) | (?!\w)/g, '');
}

/** A reader sees a byte of a legacy encoding as U+FFFD, and quotes it so. */
const withoutAccents = (line: string): string => withoutSpaces(line).replace(/[^ -~]+/g, '\uFFFD');

interface Tolerance {
  /** What this tolerance ignores, for the warning. */
  ignored?: string;
  key: LineView;
  skipsBlanks?: true;
}

const TOLERANCES: Tolerance[] = [
  { key: displayLine },
  { ignored: 'trailing whitespace', key: (line) => displayLine(line).trimEnd() },
  { ignored: 'whitespace', key: withoutSpaces },
  { ignored: 'whitespace and blank lines', key: withoutSpaces, skipsBlanks: true },
];

const UNREADABLE: Tolerance = { ignored: 'whitespace and bytes outside UTF-8', key: withoutAccents };

export function positionsOf(keys: string[]): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  for (const [index, key] of keys.entries()) append(positions, key, index);
  return positions;
}

export interface LineMatches {
  /** The indexes of the first lines. */
  starts: number[];
  ignored?: string;
}

/** Finds quoted lines in a file. It is valid only until the file is next edited. */
export class LineFinder {
  readonly #indexes = new Map<LineView, Map<string, number[]>>();
  #searches = 0;

  constructor(readonly file: TextBuffer) {}

  /** The places at each tolerance that finds any, strictest first. */
  *find(quote: string[]): Generator<LineMatches, undefined> {
    this.#searches++;
    const unreadable = quote.some((line) => line.includes('\uFFFD'));
    for (const tolerance of unreadable ? [...TOLERANCES, UNREADABLE] : TOLERANCES) {
      const starts = this.#starts(quote, tolerance);
      if (starts.length > 0) yield { starts, ignored: tolerance.ignored };
    }
  }

  #starts(quote: string[], { key: form, skipsBlanks }: Tolerance): number[] {
    const keys = this.file.view(form);
    const wanted = quote.map(form).filter((key) => key || !skipsBlanks);
    const step = (from: number, direction: 1 | -1): number => {
      let at = from + direction;
      while (skipsBlanks && keys[at] === '') at += direction;
      return at;
    };
    const { offset, positions } = this.#anchor(wanted, form);
    const starts = [];
    for (const position of positions) {
      let [first, last] = [position, position];
      let fits = true;
      for (let own = offset - 1; fits && own >= 0; own--) fits = keys[(first = step(first, -1))] === wanted[own];
      for (let own = offset + 1; fits && own < wanted.length; own++)
        fits = keys[(last = step(last, 1))] === wanted[own];
      if (fits && starts.push(first) === MOST_PLACES) break;
    }
    return starts;
  }

  /**
   * Picks one quoted line to search for, and finds its positions. The first few searches scan for the longest line.
   * Later ones build an index and use the rarest.
   */
  #anchor(wanted: string[], form: LineView): { offset: number; positions: number[] } {
    const keys = this.file.view(form);
    const best = (score: (key: string) => number): number =>
      wanted.reduce((chosen, key, at) => (score(key) > score(wanted[chosen] ?? '') ? at : chosen), 0);
    if (wanted.length === 0) return { offset: 0, positions: [] };
    if (this.#searches <= SEARCHES_WITHOUT_INDEX && wanted.length <= LINES_WITHOUT_INDEX) {
      const offset = best((key) => key.length);
      const positions = [];
      for (let at = -1; (at = keys.indexOf(wanted[offset] ?? '', at + 1)) >= 0;) positions.push(at);
      return { offset, positions };
    }
    const index = this.#indexes.get(form) ?? positionsOf(keys);
    this.#indexes.set(form, index);
    const offset = best((key) => -(index.get(key)?.length ?? 0));
    return { offset, positions: index.get(wanted[offset] ?? '') ?? [] };
  }
}

const clipped = (line = ''): string => displayLine(line.slice(0, SHOWN_COLUMNS));

/** From 0, for lines with nothing in common, to 1. */
export function lineSimilarity(a: string, b: string): number {
  const [first, second] = [withoutSpaces(clipped(a)), withoutSpaces(clipped(b))];
  return 1 - distance(first, second) / Math.max(first.length, second.length, 1);
}

/** The start at which most of the quote's rare lines agree, or else that of the line most like its longest. */
function nearestStart(lines: string[], quote: string[]): number {
  const positions = positionsOf(lines.map(withoutSpaces));
  const votes = new Map<number, number>();
  const vote = (start: number, weight: number): void => void votes.set(start, (votes.get(start) ?? 0) + weight);
  for (const [offset, line] of quote.entries()) {
    const places = /\w/.test(line) ? (positions.get(withoutSpaces(line)) ?? []) : [];
    for (const place of places.slice(0, 100)) vote(place - offset, 1 / places.length);
  }
  const longest = quote.reduce((a, b) => (b.trim().length > a.trim().length ? b : a), '');
  const offset = quote.indexOf(longest);
  const part = longest.trim();
  for (const [index, line] of lines.entries())
    vote(index - offset, line.includes(part) ? 1 : lineSimilarity(line, longest));
  return [...votes].reduce((best, next) => (next[1] > best[1] ? next : best), [0, 0])[0];
}

/** The error for quoted text that is not in the file. It shows the closest text that is. */
export function missError(what: string, lines: string[], quote: string[]): UserError {
  const start = nearestStart(lines, quote);
  const wrong = Math.max(
    0,
    quote.findIndex((line, offset) => withoutSpaces(line) !== withoutSpaces(lines[start + offset] ?? '')),
  );
  const first = Math.max(0, start - 1, start + wrong - SHOWN_LINES / 2);
  const nearest = lines
    .slice(first, Math.min(first + SHOWN_LINES, start + quote.length + 1))
    .map((line, offset) => `${first + offset + 1}\t${clipped(line)}\n`);
  return new UserError(
    `${what} was not found: the file differs at ${JSON.stringify(clipped(quote[wrong]).trim())}. The nearest text is:\n${nearest.join('')}`,
    'Quote the lines as they are.',
  );
}

/** The error for a quote that fits several places. Each is shown with the unindented line above it: its function. */
export function ambiguityError(what: string, lines: string[], starts: number[]): UserError {
  const places = starts.slice(0, SHOWN_PLACES).map((start) => {
    const heading = lines.slice(0, start).findLast((line) => /^\w/.test(line));
    return `line ${start + 1}: ${clipped(lines[start]).trim()}${heading ? `  (after: ${clipped(heading)})` : ''}\n`;
  });
  const more = starts.length > SHOWN_PLACES ? `and ${starts.length - SHOWN_PLACES} more\n` : '';
  return new UserError(
    `${what} is ambiguous: it matches ${starts.length} places${starts.length < MOST_PLACES ? '' : ' or more'}.\n${places.join('')}${more}`,
    'Quote more of the lines around the one that you mean.',
  );
}
