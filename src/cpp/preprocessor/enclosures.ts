// Some files are included inside a namespace or a class, so their declarations are members of it. An enclosure is the
// text that opens those scopes, such as `namespace a { struct B {`.
import type { Directive, LexedFile } from '../lexer.js';
import { type Token, wordSet } from '../tokens.js';
import { joinTokens } from './macro.js';

/** A pseudo-macro whose body lists a file's enclosures, one line for each place where the file is included. */
export const ENCLOSURES = '#enclosures';
export const MAX_ENCLOSURES = 4;
const MAX_HEAD_TOKENS = 100;
const MAX_DEPTH = 16;
const SCOPE_KEYS = wordSet('namespace class struct union enum');

interface OpenBrace {
  outer: OpenBrace | undefined;
  depth: number;
  at: number;
  closed: boolean;
}

/** The head of the scope that opens at `brace`. Null for a function's body or an initializer. */
function headOf(tokens: readonly Token[], brace: number): string | null {
  const before = tokens.slice(Math.max(0, brace - MAX_HEAD_TOKENS), brace);
  if (before.at(-2)?.text === 'extern') return '';
  const head = before.slice(before.findLastIndex(({ text }) => text === ';' || text === '{' || text === '}') + 1);
  const start = head.findIndex(({ text }) => text === 'template' || text === 'inline' || SCOPE_KEYS.has(text));
  const key = head.findLastIndex(({ text }) => SCOPE_KEYS.has(text));
  const colon = head.findIndex(({ text }, index) => index > key && text === ':');
  const kept = head.slice(start, colon < 0 ? undefined : colon);
  const isScope = key >= 0 && !head.slice(key, start + kept.length).some(({ text }) => text === '(' || text === '=');
  return isScope ? `${joinTokens(kept)} { ` : null;
}

/** For each `#include` inside braces, the heads of the scopes around it, or null in a function or an initializer. */
export function findEnclosures({ tokens, directives }: LexedFile): Map<number, string | null> {
  const sites: [index: number, innermost: OpenBrace][] = [];
  const atGroups: (OpenBrace | undefined)[] = [];
  let innermost: OpenBrace | undefined;
  let at = 0;
  const follow = ({ name }: Directive, index: number): void => {
    if (name === 'include' && innermost && innermost.depth <= MAX_DEPTH) sites.push([index, innermost]);
    else if (name.startsWith('if')) atGroups.push(innermost);
    else if (name.startsWith('el')) innermost = atGroups.at(-1);
    else if (name === 'endif') atGroups.pop();
  };
  const advance = (to: number): void => {
    for (; at < to; at++) {
      const text = tokens[at]?.text;
      if (text === '{') innermost = { outer: innermost, depth: (innermost?.depth ?? 0) + 1, at, closed: false };
      else if (text === '}' && innermost) [innermost.closed, innermost] = [true, innermost.outer];
    }
  };
  directives.forEach((directive, index) => {
    advance(directive.position);
    follow(directive, index);
  });
  advance(tokens.length);

  return new Map(
    sites.map(([index, site]) => {
      const heads: (string | null)[] = [];
      // A brace that is never closed was closed by a macro, and most likely before the `#include`.
      for (let open: OpenBrace | undefined = site; open; open = open.outer)
        if (open.closed) heads.unshift(headOf(tokens, open.at));
      return [index, heads.includes(null) ? null : heads.join('')];
    }),
  );
}
