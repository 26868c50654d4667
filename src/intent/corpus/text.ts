// The text of a span, as ranking and embedding read it.
import type { PassageSpan } from './passages.js';

/** Tables of data have lines of any length, and nothing to say. */
export const LONGEST_LINE = 400;
const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?/g;

export const linesOf = (text: string): string[] => text.replace(/\r?\n$/, '').split(/\r?\n/);

export function passageSource({ line, endLine }: Pick<PassageSpan, 'line' | 'endLine'>, lines: string[]): string {
  return lines
    .slice(line - 1, endLine)
    .map((text) => text.slice(0, LONGEST_LINE))
    .join('\n');
}

/** A span's text, sorted into what the compiler, the maintainer and the user read. */
export function sortText(text: string): { code: string; comments: string[]; strings: string[] } {
  const comments: string[] = [];
  const strings: string[] = [];
  const code = text.replace(COMMENT_OR_STRING, (found) => {
    if (found.startsWith('"')) strings.push(found.replace(/\\.|%[-\d.]*l*[a-z]/g, ' '));
    else comments.push(found);
    return ' ';
  });
  return { code, comments, strings };
}

/** Its own names, and that of the class or namespace that holds them. */
export function passageNames({ scope, declares }: PassageSpan): string {
  return [...scope.slice(-1), ...declares.map(([name]) => name)].join(' ');
}
