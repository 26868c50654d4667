import { UserError } from '../../../support/errors.js';
import type { ParsedEdits, PatchText } from '../edit.js';
import { isFence, nameAbove, nameOn, nameWithin } from './names.js';

const HEADER = /^[\s#*`<]{0,12}edit_file\b/;
const OPENS_CODE = /^(```|~~~)|("""|'''|<code_edit>|<content>)\s*$/;
const CLOSES_CODE = /^(```|~~~)|^\s*("""|'''|<\/(code_edit|content|edit_file)>)/;
const LINES_OF_ARGUMENTS = 5;

const COMMENT = /^(?:\/\/+|\/\*+|#(?![a-z])|<!--)(.{0,160})$/;
const DOTS = /\.\.\.|…/;
const KEPT = /\b(existing|unchanged|rest of|remaining|remains?|other|previous|same|omitted|as before)\b/i;
const KEPT_IN_WORDS =
  /^\W*(keep )?((the )?rest of (the )?(code|file|function|class|method)|(existing|unchanged|remaining) code)( (here|unchanged|(remains|stays) (the same|unchanged)))?\W*$/i;

/** A comment that stands for unchanged code, such as `// ... existing code ...`. */
export function isElision(line: string): boolean {
  const words = COMMENT.exec(line.trim())?.[1];
  if (words === undefined) return false;
  if (!DOTS.test(words)) return KEPT_IN_WORDS.test(words);
  return KEPT.test(words) || !/\w/.test(words) || /^\s*(\.\.\.|…).*(\.\.\.|…)\W*$/.test(words);
}

function readCode(patch: PatchText, first: number, path: string | undefined): ParsedEdits | undefined {
  const { lines } = patch;
  let end = first;
  while (end < lines.length && !CLOSES_CODE.test(lines[end] ?? '') && !HEADER.test(lines[end] ?? '')) end++;
  const label = nameOn(lines[first] ?? '', patch);
  const labelled = label !== undefined && (path === undefined ? patch.exists(label) : label === path);
  const file = labelled ? label : path;
  if (file === undefined) return undefined;
  const body = { form: 'sketch', lines: lines.slice(labelled ? first + 1 : first, end) } as const;
  return { edits: [{ path: file, action: 'change', body }], next: HEADER.test(lines[end] ?? '') ? end : end + 1 };
}

/** `edit_file: PATH` and its code, also when written as a call or as XML. */
export function readEditFile(patch: PatchText, at: number): ParsedEdits | undefined {
  if (!HEADER.test(patch.lines[at] ?? '')) return undefined;
  const head = patch.lines.slice(at, at + LINES_OF_ARGUMENTS);
  const opening = head.findIndex((line, index) => OPENS_CODE.test(line) && (index > 0 || !isFence(line)));
  const closesAtOnce = isFence(patch.lines[at - 1]) || head.slice(0, opening).some(isElision);
  const naming = head.slice(0, opening < 0 || closesAtOnce ? 1 : opening + 1);
  const path = naming.map((line) => nameOn(line, patch) ?? nameWithin(line, patch)).find(Boolean);
  const found = readCode(patch, at + naming.length, path);
  if (found) return found;
  throw new UserError(`The edit_file at line ${at + 1} names no file.`, 'Write `edit_file: PATH`, then the code.');
}

/** Code that has elision comments and is headed only by a file's name, in a fence or not. */
export function readBareSketch(patch: PatchText, at: number, floor: number): ParsedEdits | undefined {
  const line = patch.lines[at] ?? '';
  const fenced = isFence(line);
  if (!fenced && at > 0) return undefined;
  const found = readCode(patch, at + 1, nameOn(line, patch) ?? (fenced ? nameAbove(patch, at, floor) : undefined));
  return found && patch.lines.slice(at, found.next).some(isElision) ? found : undefined;
}
