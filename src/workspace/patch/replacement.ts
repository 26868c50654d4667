import { UserError } from '../../support/errors.js';
import type { Replacement } from './edit.js';
import { looseMatchNote } from './hunks.js';
import { ambiguityError, LineFinder, missError, MOST_PLACES } from './matching.js';
import { appliedError, checkPlacement, hasWord } from './placement.js';
import { hunkBetween, splice } from './splice.js';
import type { TextBuffer } from './text-buffer.js';
import { contentOf, isBlank, lineEnd, displayLine, splitLines } from './text-file.js';

const WHAT = 'The search text';

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');
const wholeLinesOf = (text: string): string[] => splitLines(text).map((line) => `${contentOf(line)}\n`);
const shownWithLf = (line: string): string => displayLine(line) + (lineEnd(line) && '\n');

function occurrences(text: string, part: string): number[] {
  const found = [];
  for (let at = text.indexOf(part); at >= 0 && found.length < MOST_PLACES; at = text.indexOf(part, at + 1)) {
    found.push(at);
  }
  return found;
}

/** A place in a file, counted in the characters of one of its views. */
interface TextPosition {
  line: number;
  column: number;
}

/** The positions of offsets in the joined lines. The offsets ascend, and one at a line's end is in the next line. */
function positionsAt(lines: string[], offsets: number[]): TextPosition[] {
  let [line, lineStart] = [0, 0];
  return offsets.map((offset) => {
    while (line < lines.length - 1 && lineStart + (lines[line]?.length ?? 0) <= offset)
      lineStart += lines[line++]?.length ?? 0;
    return { line, column: offset - lineStart };
  });
}

/** The offset of the only occurrence of `part` in the joined lines, if there is any. */
function onlyOffset(file: TextBuffer, lines: string[], text: string, part: string): number | undefined {
  const found = occurrences(text, part);
  if (found.length < 2) return found[0];
  throw ambiguityError(
    WHAT,
    file.lines,
    positionsAt(lines, found).map(({ line }) => line),
  );
}

function replaceSpan(file: TextBuffer, from: TextPosition, to: TextPosition, replace: string): void {
  const olds = file.lines.slice(from.line, to.line + 1).map((line) => contentOf(line) + (lineEnd(line) && '\n'));
  const news = splitLines(`${olds[0]?.slice(0, from.column) ?? ''}${replace}${olds.at(-1)?.slice(to.column) ?? ''}`);
  splice(file, [{ lines: hunkBetween(olds, news, shownWithLf), start: from.line }]);
}

/** Each way to find the search text edits the file and gives its notes, or gives undefined if it finds nothing. */
type MatchStrategy = (file: TextBuffer, search: string, replace: string) => string[] | undefined;

const asText: MatchStrategy = (file, search, replace) => {
  const lines = file.view(shownWithLf);
  const text = file.text(shownWithLf);
  const offset = onlyOffset(file, lines, text, search);
  const [from, to] = offset === undefined ? [] : positionsAt(lines, [offset, offset + search.length]);
  if (offset === undefined || !from || !to) return undefined;
  const isRepeat = (kept: number): boolean =>
    kept <= offset &&
    text.startsWith(replace, offset - kept) &&
    hasWord(replace.slice(0, kept) + replace.slice(kept + search.length));
  if (occurrences(replace, search).some(isRepeat)) throw appliedError('The edit', from.line);
  replaceSpan(file, from, to, replace);
  return [];
};

const asLines: MatchStrategy = (file, search, replace) => {
  const quote = wholeLinesOf(search);
  const finder = new LineFinder(file);
  const { starts = [], ignored } = finder.find(quote).next().value ?? {};
  const [start] = starts;
  if (start === undefined) return undefined;
  if (starts.length > 1) throw ambiguityError(WHAT, file.lines, starts);
  const lines = hunkBetween(quote, wholeLinesOf(replace));
  checkPlacement('The edit', finder, { lines, headings: [] }, start, ignored);
  splice(file, [{ lines, start }]);
  return ignored ? [looseMatchNote(WHAT, start, ignored)] : [];
};

const TOKEN = /\w+|[!-~]|[^\s!-~]+/g;

/** Each token between two spaces, so that only whole tokens match. */
const tokens = (text: string): string => (displayLine(text).match(TOKEN) ?? []).map((token) => ` ${token} `).join('');
const tokensWithoutAccents = (text: string): string => tokens(text).replace(/[^ -~]+/g, '\uFFFD');

/** For a part of a line, or a statement that the file wraps in another way. */
const asTokens: MatchStrategy = (file, search, replace) => {
  const form = search.includes('\uFFFD') ? tokensWithoutAccents : tokens;
  const lines = file.view(form);
  const [text, wanted] = [file.text(form), form(search)];
  const offset = onlyOffset(file, lines, text, wanted);
  if (offset === undefined) return undefined;
  const [first, last] = positionsAt(lines, [offset + 1, offset + wanted.length - 2]).map(({ line, column }) => {
    const index = (lines[line] ?? '').slice(0, column).split('  ').length - 1;
    return { line, token: [...displayLine(file.lines[line] ?? '').matchAll(TOKEN)][index] };
  });
  if (!first?.token || !last?.token) return undefined;
  const whole = form(replace);
  const isRepeat = (kept: number): boolean => kept <= offset && text.startsWith(whole, offset - kept);
  if (whole !== wanted && occurrences(whole, wanted).some(isRepeat)) throw appliedError('The edit', first.line);
  const to = { line: last.line, column: last.token.index + last.token[0].length };
  replaceSpan(file, { line: first.line, column: first.token.index }, to, replace.trim());
  return [looseMatchNote(WHAT, first.line, 'whitespace and line breaks')];
};

/** Edits the file, and gives a note on any difference that had to be overlooked. */
export function applyReplacement(file: TextBuffer, replacement: Replacement): string[] {
  if (isBlank(replacement.search) && file.lines.every(isBlank)) {
    file.replace(0, file.lines.length, splitLines(replacement.replace));
    return [];
  }
  const [search, replace] = [withLf(replacement.search), withLf(replacement.replace)];
  if (search === '') {
    throw new UserError(
      'The search text is empty, which creates a file, but this one exists.',
      'Quote what to replace.',
    );
  }
  const ways = replacement.wholeLines
    ? [asLines, () => asText(file, search.replace(/\n$/, ''), replace.replace(/\n$/, '')), asTokens]
    : [asText, asLines, asTokens];
  for (const way of isBlank(search) ? ways.slice(0, 1) : ways) {
    const notes = way(file, search, replace);
    if (notes) return notes;
  }
  throw missError(WHAT, file.lines, splitLines(search));
}
