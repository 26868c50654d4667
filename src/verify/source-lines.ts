// What the lines of a changed file are: which changed, which hold code, and which branch of an `#if` each lies in.
import { type Directive, lex } from '../cpp/lexer.js';
import type { Change, Content } from '../workspace/change.js';
import { hunkBetween } from '../workspace/patch/splice.js';
import { decodeFile, displayLine } from '../workspace/patch/text-file.js';

/** The lines after `start` and before `end`, which are those of its two directives. */
export interface ConditionalGroup {
  start: number;
  end: number;
}

/** [cpp.cond] Outer groups come before those inside them. */
export function conditionalGroups(directives: Directive[]): ConditionalGroup[] {
  const groups: ConditionalGroup[] = [];
  const open: ConditionalGroup[] = [];
  for (const { name, line, endLine } of directives) {
    const closed = /^(el|endif)/.test(name) ? open.pop() : undefined;
    if (closed) closed.end = line;
    if (!/^(if|el)/.test(name)) continue;
    const group = { start: endLine, end: Infinity };
    groups.push(group);
    open.push(group);
  }
  return groups;
}

export const groupAt = (groups: ConditionalGroup[], line: number): ConditionalGroup | undefined =>
  groups.findLast(({ start, end }) => start < line && line < end);

export const contentLines = (content: Content | undefined): string[] =>
  content ? decodeFile(content.bytes).lines.map(displayLine) : [];

/** Each line's tokens, with `#` before those of a directive. A comment or a blank line has none. */
function codeOf(lines: string[]): string[] {
  const { tokens, directives } = lex(lines.join('\n'));
  const code = lines.map(() => '');
  for (const { name, line, endLine } of directives) code.fill(`#${name} `, line - 1, endLine);
  for (const { text, line } of [...tokens, ...directives.flatMap((directive) => directive.tokens)]) {
    for (const [offset, part] of text.split('\n').entries())
      code[line - 1 + offset] = `${code[line - 1 + offset] ?? ''}${part} `;
  }
  return code;
}

export interface LineChanges {
  /** Lines of the new file. */
  added: number[];
  /** Where lines were removed and none put in their place: 7.5 is between lines 7 and 8 of the new file. */
  removals: number[];
  /** The directives that were added or removed, as their tokens. */
  directives: string[];
  /** For each old line that stays, its number in the new file. */
  moved: Map<number, number>;
}

/** With `codeOnly`, changes to comments and spaces are ignored. */
export function lineChanges({ before, after }: Change, codeOnly: boolean): LineChanges {
  const [olds = [], news = []] = [before, after].map((content) =>
    codeOnly ? codeOf(contentLines(content)) : contentLines(content),
  );
  const changes: LineChanges = { added: [], removals: [], directives: [], moved: new Map() };
  let [old, line] = [0, 0];
  for (const { sign, text } of hunkBetween(olds, news, String)) {
    if (sign !== '+') old++;
    if (sign !== '-') line++;
    if (sign === ' ') changes.moved.set(old, line);
    if (sign === ' ' || (codeOnly && text === '')) continue;
    if (sign === '+') changes.added.push(line);
    else changes.removals.push(line + 0.5);
    if (text.startsWith('#')) changes.directives.push(text);
  }
  const added = new Set(changes.added);
  return { ...changes, removals: [...new Set(changes.removals)].filter((place) => !added.has(place + 0.5)) };
}
