import type { TokenBuffer, Range } from '../token-buffer.js';
import { parseExpression, parseTemplateArguments } from '../fragments/parse.js';
import type { Name, NamePart } from '../ast/nodes.js';
import { isMacroLike, spellingOf } from '../tokens.js';

/** A name as it is written, with its scopes and template arguments. */
export interface NameTokens extends Range {
  /** Where each part begins. */
  parts: number[];
  /** Where the last part begins: a word, `~`, `decltype`, or the `operator` of a conversion function. */
  last: number;
}

export function startsName(code: TokenBuffer, at: number): boolean {
  const { kind, text } = code.at(at);
  return kind === 'word' || text === '::' || text === '~' || text === 'decltype' || text === 'operator';
}

function endOfPart(code: TokenBuffer, start: number): number {
  const text = code.text(start);
  if (text === 'decltype') return code.after(start + 1);
  let at = text === '~' ? start + 2 : start + 1;
  if (text !== 'operator') return code.text(at) === '<' ? Math.max(at, code.afterAnglesOfType(at)) : at;
  while (code.at(at).kind !== 'end' && !'();,{}'.includes(code.text(at))) {
    at = code.at(at).kind === 'word' || code.text(at) === 'decltype' ? endOfPart(code, at) : at + 1;
  }
  return at;
}

/** Scans the name that starts at `from`. In a pointer to member, `Class::*`, it ends with the `::`. */
export function scanName(code: TokenBuffer, from: number): NameTokens {
  const parts: number[] = [];
  let at = code.text(from) === '::' ? from + 1 : from;
  while (startsName(code, at) && code.text(at) !== '::') {
    parts.push(at);
    at = endOfPart(code, at);
    if (code.text(at) !== '::') break;
    // In `FOREIGN_API ::ns::Type f();` the macro is not a part of the qualified name.
    const [word, separator] = [code.at(at - 1), code.at(at)];
    if (separator.spaced && !code.at(at + 1).spaced && isMacroLike(word.text) && word.text.includes('_')) break;
    at++;
  }
  return { from, to: at, parts, last: parts.at(-1) ?? from };
}

/** One word, with no scope and no template arguments. */
export function isPlain({ from, to }: Range): boolean {
  return to === from + 1;
}

function readPart(code: TokenBuffer, start: number): NamePart {
  const { text, line } = code.at(start);
  if (text === 'decltype') return { name: text, line, decltype: parseExpression(code, code.inside(start + 1)) };
  const name = text === '~' ? `~${code.text(start + 1)}` : text;
  const open = start + (text === '~' ? 2 : 1);
  const to = text === 'operator' ? open : endOfPart(code, start);
  const part: NamePart = { name, ...spellingOf(code.at(open - 1)) };
  if (to > open) part.args = parseTemplateArguments(code, { from: open, to });
  return part;
}

/** A conversion function's last part is just `operator`. */
export function readDeclaredName(code: TokenBuffer, { from, parts }: NameTokens): Name {
  const name = parts.map((start) => readPart(code, start));
  return code.text(from) === '::' ? [{ name: '', line: code.at(from).line }, ...name] : name;
}
