import { isAscii, isUtf8 } from 'node:buffer';
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import type { Change, Content } from '../change.js';
import { LINK_MODE } from '../versions.js';
import { binaryHunk, blobId } from './binary.js';
import { quoteName } from './formats/git-names.js';
import { MOST_EDITS_COMPARED } from './splice.js';
import { decodeFile, displayLine, splitLines } from './text-file.js';

const EMPTY = Buffer.alloc(0);
const CONTEXTS = [3, 2, 1];

function hunksOf(before: string, after: string, context: number): StructuredPatchHunk[] {
  if (before === after) return [];
  const options = { context, maxEditLength: MOST_EDITS_COMPARED };
  const compared = before && after ? structuredPatch('', '', before, after, '', '', options) : undefined;
  if (compared) return compared.hunks;
  const [olds, news] = [splitLines(before), splitLines(after)];
  const signed = (sign: string, lines: string[]): string[] =>
    lines.flatMap((line) =>
      line.endsWith('\n') ? sign + line.slice(0, -1) : [sign + line, '\\ No newline at end of file'],
    );
  const lines = [...signed('-', olds), ...signed('+', news)];
  return [{ oldStart: 1, oldLines: olds.length, newStart: 1, newLines: news.length, lines }];
}

function hunkText({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string {
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`;
}

/** Hunks of the lines as a person reads them, whatever the encoding and line ends. There are none for a binary file. */
export function readableHunks({ before, after }: Change, context: number): StructuredPatchHunk[] {
  const [old = '', fresh = ''] = [before, after].map((content) =>
    decodeFile(content?.bytes ?? EMPTY)
      .lines.map((line) => `${displayLine(line)}\n`)
      .join(''),
  );
  return old.includes('\0') || fresh.includes('\0') ? [] : hunksOf(old, fresh, context);
}

/** Undefined where the hunks would hold bytes that a JSON string can't carry, or that could be read in two ways. */
function textHunks(before: Buffer, after: Buffer): string | undefined {
  if (before.includes(0) || after.includes(0)) return undefined;
  const canCarry = isUtf8(before) && isUtf8(after) ? isUtf8 : isAscii;
  for (const context of CONTEXTS) {
    const hunks = hunksOf(before.toString('latin1'), after.toString('latin1'), context);
    const bytes = Buffer.from(hunks.map(hunkText).join(''), 'latin1');
    if (canCarry(bytes)) return bytes.toString();
  }
  return undefined;
}

function fileDiff(change: Change): string {
  const { path, from = path, before, after } = change;
  if (before && after && (before.mode === LINK_MODE) !== (after.mode === LINK_MODE)) {
    return fileDiff({ path: from, before }) + fileDiff({ path, after });
  }
  const [old, fresh] = [quoteName(`a/${from}`), quoteName(`b/${path}`)];
  const mode = (content: Content): string => content.mode.toString(8);
  let header = `diff --git ${old} ${fresh}\n`;
  if (!before && after) header += `new file mode ${mode(after)}\n`;
  if (before && !after) header += `deleted file mode ${mode(before)}\n`;
  if (before && after && before.mode !== after.mode) header += `old mode ${mode(before)}\nnew mode ${mode(after)}\n`;
  if (from !== path) header += `rename from ${quoteName(from)}\nrename to ${quoteName(path)}\n`;

  const [oldBytes, newBytes] = [before?.bytes ?? EMPTY, after?.bytes ?? EMPTY];
  if (oldBytes.equals(newBytes)) return header;
  const hunks = textHunks(oldBytes, newBytes);
  const index = `index ${blobId(before?.bytes)}..${blobId(after?.bytes)}`;
  if (hunks === undefined) {
    // Git ignores text between two files' diffs, so a readable version of the change is added there as comments.
    const told = readableHunks(change, 1).map(hunkText).join('');
    return `${header}${index}\n${binaryHunk(newBytes)}${splitLines(told)
      .map((line) => `# ${line}`)
      .join('')}`;
  }
  if (before?.mode === LINK_MODE && after) header += `${index} ${mode(after)}\n`;
  const name = (content: Content | undefined, own: string): string =>
    content ? own + (own.includes(' ') ? '\t' : '') : '/dev/null';
  return `${header}--- ${name(before, old)}\n+++ ${name(after, fresh)}\n${hunks}`;
}

/** A diff that `git apply` and ApplyPatch turn back into the exact bytes. */
export function diffOf(changes: Change[]): string {
  return changes.map(fileDiff).join('');
}

export function countLines(change: Change): { added: number; removed: number } {
  const lines = readableHunks(change, 0).flatMap((hunk) => hunk.lines);
  const counted = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return { added: counted('+'), removed: counted('-') };
}
