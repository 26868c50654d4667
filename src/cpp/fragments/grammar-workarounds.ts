// Rewrites tokens so that tree-sitter-cpp parses them correctly. Each rule handles valid C++ that its grammar lacks or
// misreads.
import type { TokenBuffer, Range } from '../token-buffer.js';
import { isMacroLike, wordSet } from '../tokens.js';
import { KEYWORD_RULES } from './keyword-rules.js';
import { OPERATOR_RULES } from './operator-rules.js';
import type { Fragment } from './fragment.js';

/**
 * Adds the construct at `at` to the fragment and returns the index after it, or undefined if the rule does not apply.
 */
export type Rule = (code: TokenBuffer, at: number, fragment: Fragment) => number | undefined;

/** In a braced list with more tokens than this, each item is parsed as a fragment of its own. */
const MAX_LIST_TOKENS = 100;
const BLOCK_STARTS = wordSet('if for while do switch try case');
const TYPE_KEYWORDS = wordSet('const struct void bool char wchar_t short int long unsigned signed float double');

/** Whether the braces at `open` hold statements or members, as against an initializer's values. */
export function holdsStatements(code: TokenBuffer, open: number): boolean {
  const { from, to } = code.inside(open);
  const startsWithMacroBlock = code.text(code.after(from + 1)) === '{' && isMacroLike(code.text(from));
  return BLOCK_STARTS.has(code.text(from)) || startsWithMacroBlock || code.find(from, to, ';') < to;
}

/**
 * Leaves out the contents of a block or a long list, which are parsed separately. A requires-expression stays whole.
 */
const emptyBraces: Rule = (code, at, fragment) => {
  const before = code.text(at - 1) === ')' ? code.partner(at - 1) - 1 : at - 1;
  if (code.text(before) === 'requires') return undefined;
  if (code.partner(at) - at <= MAX_LIST_TOKENS && !holdsStatements(code, at)) return undefined;
  fragment.push(at, code.partner(at));
  return code.after(at);
};

function isTypeOnly(code: TokenBuffer, { from, to }: Range): boolean {
  const endsAsType = code.text(to - 1) === '*' || code.text(to - 1) === '&' || TYPE_KEYWORDS.has(code.text(to - 1));
  return (endsAsType || TYPE_KEYWORDS.has(code.text(from))) && code.find(from, to, '(', '{', '=', '[') === to;
}

/** An external macro may stand before a type, and its arguments may be empty or types: `Q_ARG(int, 3)`. */
const externalMacro: Rule = (code, at, fragment) => {
  const next = code.at(at + 1);
  if ((next.text !== '(' && next.kind !== 'keyword') || !isMacroLike(code.text(at))) return undefined;
  if (next.kind === 'keyword') return next.text !== 'const' && TYPE_KEYWORDS.has(next.text) ? at + 1 : undefined;
  if (code.partner(at + 1) < 0 || code.at(at - 1).kind === 'word' || fragment[0] === 'extern') return undefined;
  fragment.push(at, at + 1);
  for (const item of code.items(code.inside(at + 1))) {
    if (item.from > at + 2) fragment.push(item.from - 1);
    if (item.from === item.to) fragment.push('0');
    else if (isTypeOnly(code, item)) appendParenthesized(code, item, fragment, ['sizeof', '(']);
    else appendRange(code, item, fragment);
  }
  fragment.push(code.partner(at + 1));
  return code.after(at + 1);
};

/** Adds the tokens to a fragment, applying the rules that match them. */
export function appendRange(code: TokenBuffer, { from, to }: Range, fragment: Fragment): Fragment {
  for (let at = from; at < to;) {
    const { kind, text } = code.at(at);
    let rule: Rule | undefined;
    if (kind === 'word') rule = externalMacro;
    else if (kind === 'keyword') rule = KEYWORD_RULES.get(text);
    else if (kind === 'punctuation') rule = text === '{' ? emptyBraces : OPERATOR_RULES.get(text);
    const next = rule?.(code, at, fragment);
    if (next === undefined) fragment.push(at);
    at = next ?? at + 1;
  }
  return fragment;
}

/** Adds `opening`, which ends with `(`, then the tokens and a `)`. Returns the index after the tokens. */
export function appendParenthesized(code: TokenBuffer, range: Range, fragment: Fragment, opening: Fragment): number {
  fragment.push(...opening);
  appendRange(code, range, fragment).push(')');
  return range.to;
}
