import { UserError } from '../../../support/errors.js';
import type { FileEdit, ParsedEdits, PatchText } from '../edit.js';
import { readBlock } from './blocks.js';
import { readContextDiff } from './context.js';
import { readBareSketch, readEditFile } from './edit-file.js';
import { readEnvelope } from './envelope.js';
import { readUnified } from './unified.js';

/** `floor` is the first line after the last edit, and `previous` that edit's file. */
type Format = (patch: PatchText, at: number, floor: number, previous?: string) => ParsedEdits | undefined;

const FIRST_MARK = /^([ \t]{0,16})(diff --git |--- \S|\*\*\* \S|<{5,9} SEARCH|edit_file|```)/m;

const COLOUR = String.raw`\x1b\[[\d;]*[mK]`;
const COLOURED_HEADER = new RegExp(String.raw`^\s{0,16}(${COLOUR}){1,4}(diff |--- |\*\*\* |@@)`, 'm');

/** Undoes what a terminal, an editor or a Markdown list did to the whole text: colours, a BOM, CRLF or CR, indentation. */
function linesOf(text: string): string[] {
  const colourless = COLOURED_HEADER.test(text) ? text.replace(new RegExp(COLOUR, 'g'), '') : text;
  const unmarked = colourless.replace(/^\uFEFF/, '');
  const plain = unmarked.includes('\n') ? unmarked : unmarked.replaceAll('\r', '\n');
  const lines = plain.split(/(?<!\r)\n/.test(plain) ? '\n' : '\r\n');
  if (lines.at(-1) === '') lines.pop();
  const indent = FIRST_MARK.exec(plain)?.[1];
  return indent ? lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)) : lines;
}

function scan(patch: PatchText, formats: Format[]): FileEdit[] {
  const edits: FileEdit[] = [];
  for (let at = 0, floor = 0; at < patch.lines.length;) {
    let found: ParsedEdits | undefined;
    for (const format of formats) found ??= format(patch, at, floor, edits.at(-1)?.path);
    edits.push(...(found?.edits ?? []));
    if (found) floor = found.next;
    at = Math.max(at + 1, floor);
  }
  return edits;
}

/** The edits in a text, which may mix formats and have prose and fences around them. */
export function readPatch(text: string, exists: PatchText['exists']): FileEdit[] {
  const patch = { lines: linesOf(text), exists };
  const marked = scan(patch, [readEnvelope, readBlock, readContextDiff, readUnified, readEditFile]);
  // Beside a real patch, a fence with `// ...` in it only illustrates the prose.
  const edits = marked.length > 0 ? marked : scan(patch, [readBareSketch]);
  if (edits.length > 0) return edits;
  throw new UserError(
    text.trim() ? 'The patch is in no known format, or names no file.' : 'The patch is empty.',
    'Give a unified diff, a `*** Begin Patch` envelope, SEARCH/REPLACE blocks under a path, or `edit_file: PATH` and code.',
  );
}
