// The text of a span, as ranking and embedding read it.
import type { PassageSpan } from './passages.js';

/** Longer lines are cut. They are mostly tables of data, which do not help ranking. */
export const LONGEST_LINE = 400;
const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?/g;

export const linesOf = (text: string): string[] => text.replace(/\r?\n$/, '').split(/\r?\n/);

export function passageSource({ line, endLine }: Pick<PassageSpan, 'line' | 'endLine'>, lines: string[]): string {
  return lines
    .slice(line - 1, endLine)
    .map((text) => text.slice(0, LONGEST_LINE))
    .join('\n');
}

/** Splits a span's text into its code, its comments and its string literals. */
export function splitByTokenKind(text: string): { code: string; comments: string[]; strings: string[] } {
  const comments: string[] = [];
  const strings: string[] = [];
  const code = text.replace(COMMENT_OR_STRING, (found) => {
    if (found.startsWith('"')) strings.push(found.replace(/\\.|%[-\d.]*l*[a-z]/g, ' '));
    else comments.push(found);
    return ' ';
  });
  return { code, comments, strings };
}

/** The names that a passage declares, and the name of the class or namespace that holds them. */
export function passageNames({ scope, declares }: PassageSpan): string {
  return [...scope.slice(-1), ...declares.map(([name]) => name)].join(' ');
}
