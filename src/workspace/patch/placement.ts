// Checks on the place where a hunk's old lines were found. A model that is unsure whether a call went through sends it
// again, and the old lines may then still be there, or fit a function with the same body.
import { UserError } from '../../support/errors.js';
import type { Hunk } from './edit.js';
import { type LineFinder, withoutSpaces } from './matching.js';
import { braceChange } from './sketch/code.js';
import { displayLine } from './text-file.js';

/** How far a line number may be off and still point at a place. */
const NEARBY_LINES = 3;
const STATEMENT = /^\W*(if|else|for|while|do|switch|try|catch|namespace|extern)\b|^\w+:$/;

export const oldLines = ({ lines }: Hunk): string[] => lines.filter(({ sign }) => sign !== '+').map(({ text }) => text);
export const newLines = ({ lines }: Hunk): string[] => lines.filter(({ sign }) => sign !== '-').map(({ text }) => text);

export const appliedError = (what: string, start: number): UserError =>
  new UserError(`${what} seems applied already at line ${start + 1}.`, 'Read the file again before you edit it.');

/** A second brace or blank line can be meant, so only text with a word in it counts as a repeat. */
export const hasWord = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

const holdsAt = (lines: string[], wanted: string[], start: number, form = withoutSpaces): boolean =>
  start >= 0 &&
  start + wanted.length <= lines.length &&
  wanted.every((line, at) => form(line) === form(lines[start + at] ?? ''));

/** The lines that hold the hunk's innermost heading, below its outer ones. */
export function headingLines({ file }: LineFinder, { headings }: Hunk): number[] {
  let found = [-1];
  for (const heading of headings.map(withoutSpaces)) {
    const [outer = file.lines.length] = found;
    found = [];
    file.view(withoutSpaces).forEach((line, index) => index > outer && line.includes(heading) && found.push(index));
    if (headings.length > 1 && outer >= 0) found = found.slice(0, 1);
  }
  return found.filter((index) => index >= 0);
}

/** The last line of the function or class that starts at a line. Undefined for a declaration, a statement or a label. */
function definitionEnd(keys: string[], first: number): number | undefined {
  if (STATEMENT.test(keys[first] ?? '')) return undefined;
  let depth = 0;
  for (let at = first; at < keys.length; at++) {
    const key = keys[at] ?? '';
    const wasOpen = depth > 0 || /\{.*\};?$/.test(key);
    depth += braceChange(key);
    if (depth <= 0 && wasOpen) return at;
    if (depth <= 0 && /[;}]$|^#/.test(key)) return undefined;
  }
  return undefined;
}

/**
 * Whether another definition starts between the heading's definition and line `start`. Git uses the last unindented
 * line above the hunk as its heading, whatever that declares. So the result is undefined if a more distant heading is
 * not a definition.
 */
function isPastDefinition({ file }: LineFinder, heading: number, start: number): boolean | undefined {
  const end = definitionEnd(file.view(withoutSpaces), heading);
  const indent = displayLine(file.lines[heading] ?? '').search(/\S/);
  const startsAnother = (line = ''): boolean => (/^\s*(?=[A-Za-z_$])/.exec(line)?.[0].length ?? Infinity) <= indent;
  for (let at = (end ?? heading) + 1; at < start; at++) {
    if (startsAnother(file.lines[at])) return end === undefined ? undefined : true;
  }
  return false;
}

/** The definition that the hunk's heading names, if the place is clearly in another. */
function missedHeading(finder: LineFinder, hunk: Hunk, start: number): number | undefined {
  const end = start + oldLines(hunk).length;
  let missed: number | undefined;
  for (const heading of headingLines(finder, hunk).reverse()) {
    const isPast = isPastDefinition(finder, heading, start);
    if (isPast === undefined) continue;
    if (heading < end && !isPast) return undefined;
    missed = heading;
  }
  return missed;
}

/**
 * Where the hunk is already applied, if the file has its added lines around the old ones. An edge of the hunk that is
 * context can have no added lines beyond it.
 */
function repeatAround(lines: string[], hunk: Hunk, start: number): number | undefined {
  const [olds, news] = [oldLines(hunk), newLines(hunk)];
  const added = news.length - olds.length;
  const [isOpenAbove, isOpenBelow] = [hunk.lines[0]?.sign !== ' ', hunk.lines.at(-1)?.sign !== ' '];
  const leading = hunk.lines.findIndex(({ sign }) => sign !== '+');
  const offset = [0, leading, added].find(
    (above) =>
      (above === 0 || isOpenAbove) &&
      (above === added || isOpenBelow) &&
      holdsAt(news, olds, above) &&
      hasWord(news.toSpliced(above, olds.length).join('')) &&
      holdsAt(lines, news, start - above),
  );
  return offset === undefined ? undefined : start - offset;
}

/** Refuses an insertion without context if the file already has the same lines at that place. */
export function checkInsertion(what: string, { file }: LineFinder, hunk: Hunk, start: number): void {
  const news = newLines(hunk);
  const first = hunk.atEnd ? start - news.length : start;
  if (hasWord(news.join('')) && holdsAt(file.lines, news, first)) throw appliedError(what, first);
}

/** Refuses a place at which the hunk is applied already, or that its line number or heading contradicts. */
export function checkPlacement(what: string, finder: LineFinder, hunk: Hunk, start: number, ignored?: string): void {
  const { lines } = finder.file;
  const [olds, news] = [oldLines(hunk), newLines(hunk)];
  const repeat = repeatAround(lines, hunk, start);
  if (repeat !== undefined) throw appliedError(what, repeat);
  if (ignored && news.length > olds.length && holdsAt(lines, news, start, displayLine)) throw appliedError(what, start);
  // Added lines may end as the context above them does, or begin as the context below, so that the old lines still fit.
  const addsText = news.length > olds.length && hunk.lines.some(({ sign, text }) => sign === '+' && hasWord(text));
  if (addsText && holdsAt(lines, news, hunk.start ?? -1)) throw appliedError(what, hunk.start ?? start);
  if (start === hunk.start) return;

  const results = finder.find(news).next().value?.starts ?? [];
  const around = results.find((own) => own <= start && own + news.length >= start + olds.length);
  if (addsText && around !== undefined) throw appliedError(what, around);
  const elsewhere = results.filter((own) => own + news.length <= start || own >= start + olds.length);
  const distance = (line: number): number => Math.abs(line - (hunk.start ?? Infinity));
  const claimed = elsewhere.find((own) => distance(own) <= NEARBY_LINES && distance(own) < distance(start));
  if (claimed !== undefined) throw appliedError(what, claimed);

  const heading = missedHeading(finder, hunk, start);
  if (heading === undefined) return;
  const applied = elsewhere.find((own) => own >= heading && !isPastDefinition(finder, heading, own));
  if (applied !== undefined) throw appliedError(what, applied);
  throw new UserError(
    `${what} fits only at line ${start + 1}, outside the definition at line ${heading + 1} that its @@ heading names.`,
    'Read the file again, then correct the heading or the quoted lines.',
  );
}
