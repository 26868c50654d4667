// The format of `diff -c`, which gives a hunk's old lines and then its new ones. It is read as the unified diff that it equals.
import { UserError } from '../../../support/errors.js';
import type { ParsedEdits, PatchText } from '../edit.js';
import { readUnified } from './unified.js';

const HUNK = /^\*{15}(.*)/;
const OLD_RANGE = /^\*\*\* (\d+)(?:,\d+)? \*{4}\s*$/;
const NEW_RANGE = /^--- (\d+)(?:,\d+)? -{4}\s*$/;
const NO_NEWLINE = '\n\\';

/** The lines of one side, and the index after them. A missing last newline stays with its line. */
function readSide(lines: string[], from: number, marks: string): { side: string[]; next: number } {
  const side: string[] = [];
  // An editor may have trimmed a blank line of context.
  const isOwn = (line = 'end'): boolean =>
    line === '' || line.startsWith('\\ ') || new RegExp(`^[${marks}]( |$)`).test(line);
  const [, first = 0, last = first] = (/(\d+)(?:,(\d+))?/.exec(lines[from - 1] ?? '') ?? []).map(
    (own) => Number(own) || undefined,
  );
  const length = first === 0 ? 0 : last - first + 1;
  let next = from;
  for (; isOwn(lines[next]); next++) {
    const line = lines[next] ?? '';
    if (line.startsWith('\\')) side.push(`${side.pop() ?? ''}${NO_NEWLINE}`);
    else if (side.length < length) side.push(line || ' ');
    else break;
  }
  return { side: side.every((line) => line === ' ') ? [] : side, next };
}

/**
 * Merges the two sides into unified lines. `diff -c` omits a side that has no change, since the other has all the
 * context.
 */
function interleave(olds: string[], news: string[]): string[] {
  const lines: string[] = [];
  let [old, fresh] = [0, 0];
  const isChanged = (line = ' '): boolean => !line.startsWith(' ');
  while (old < olds.length || fresh < news.length) {
    if (isChanged(olds[old])) lines.push(`-${olds[old++]?.slice(2) ?? ''}`);
    else if (isChanged(news[fresh])) lines.push(`+${news[fresh++]?.slice(2) ?? ''}`);
    else lines.push(` ${[olds[old++], news[fresh++]].find(Boolean)?.slice(2) ?? ''}`);
  }
  return lines;
}

/** One file of a context diff. */
export function readContextDiff(patch: PatchText, at: number): ParsedEdits | undefined {
  const { lines } = patch;
  const [old = '', fresh = '', first = ''] = lines.slice(at, at + 3);
  if (!old.startsWith('*** ') || !fresh.startsWith('--- ') || !HUNK.test(first)) return undefined;
  const unified = [`--- ${old.slice(4)}`, `+++ ${fresh.slice(4)}`];
  let next = at + 2;
  for (let heading; (heading = HUNK.exec(lines[next] ?? '')?.[1]) !== undefined;) {
    const oldStart = OLD_RANGE.exec(lines[next + 1] ?? '')?.[1];
    const olds = readSide(lines, next + 2, '-! ');
    const newStart = NEW_RANGE.exec(lines[olds.next] ?? '')?.[1];
    if (oldStart === undefined || newStart === undefined) {
      throw new UserError(`The hunk at line ${next + 1} does not fit its ranges.`, 'Give a unified diff instead.');
    }
    const news = readSide(lines, olds.next + 1, '+! ');
    const body = interleave(olds.side, news.side);
    const count = (without: string): number => body.filter((line) => !line.startsWith(without)).length;
    unified.push(`@@ -${oldStart},${count('+')} +${newStart},${count('-')} @@${heading}`);
    for (const line of body) unified.push(...line.split('\n'));
    next = news.next;
    if (/^[+!] /.test(lines[next] ?? '')) {
      throw new UserError(`Line ${next + 1} is past the range of its hunk.`, 'Give a unified diff instead.');
    }
  }
  const found = readUnified({ ...patch, lines: unified }, 0, 0);
  return found && { edits: found.edits, next };
}
