import { UserError } from '../../../support/errors.js';
import type { ParsedEdits, PatchText } from '../edit.js';
import { nameAbove, nameOn } from './names.js';

const OPENING = /^(?:<{5,9}|-{5,9}) ?SEARCH\b>?(.*)/;
const DIVIDER = /^={5,9}\s*$/;
const CLOSING = /^(>{5,9}|\+{5,9}) ?REPLACE\b/;

const SHAPE = 'Write the path, then `<<<<<<< SEARCH`, the old lines, `=======`, the new lines and `>>>>>>> REPLACE`.';

/** A search/replace block. One with no path above it continues the previous file. */
export function readBlock(patch: PatchText, at: number, floor: number, previous?: string): ParsedEdits | undefined {
  const { lines } = patch;
  const opening = OPENING.exec(lines[at] ?? '');
  if (!opening) return undefined;
  let end = at + 1;
  while (end < lines.length && !CLOSING.test(lines[end] ?? '') && !OPENING.test(lines[end] ?? '')) end++;
  const inside = lines.slice(at + 1, end);
  const path = nameOn(opening[1] ?? '', patch) ?? nameAbove(patch, at, floor) ?? previous;
  const refusal = (fault: string): UserError => new UserError(`The block at line ${at + 1} ${fault}.`, SHAPE);
  if (path === undefined) throw refusal('names no file');
  if (!CLOSING.test(lines[end] ?? '')) throw refusal('is not closed');
  const divider = inside.findIndex((line) => DIVIDER.test(line));
  if (divider < 0) throw refusal('has no `=======`');
  if (divider !== inside.findLastIndex((line) => DIVIDER.test(line))) {
    throw new UserError(`The block at line ${at + 1} has several \`=======\` lines.`, 'Use `edits` or a diff for it.');
  }
  const text = (part: string[]): string => part.map((line) => `${line}\n`).join('');
  const [search, replace] = [text(inside.slice(0, divider)), text(inside.slice(divider + 1))];
  return {
    edits: [{ path, action: 'change', body: { form: 'replacement', search, replace, wholeLines: true } }],
    next: end + 1,
  };
}
