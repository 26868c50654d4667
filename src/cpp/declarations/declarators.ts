// [dcl.pre] A simple declaration or a function's definition: specifiers, and then declarators.
import type { TokenBuffer } from '../token-buffer.js';
import type { VariableDeclaration } from '../facts.js';
import { parseArgumentList, parseExpression } from '../fragments/parse.js';
import { holdsStatements } from '../fragments/grammar-workarounds.js';
import { isSuiteMacro } from '../preprocessor/frameworks.js';

import { isMacroLike } from '../tokens.js';
import { readFunction } from './functions.js';
import { typeOf } from './head-types.js';
import { hasType, type DeclarationHead, scanHead } from './head.js';
import type { NameTokens } from './names.js';
import type { DeclarationStart, Outline } from './outline.js';
import { holdsArguments } from './parentheses.js';
import { readScope, skipBroken } from './scopes.js';
import { declareType } from './types.js';

const FLAGS = ['static', 'extern', 'mutable'] as const;

/** The end of an initializer, or of the first line of one that lacks its `;`. */
function endOfInitializer(code: TokenBuffer, from: number, to: number): number {
  const end = code.endOfItem(from, to);
  const endsValue = (at: number): boolean =>
    code.at(at).kind !== 'keyword' && /^[\w"')}\]]/.test(code.text(at)) && !isMacroLike(code.text(at));
  for (let at = code.after(from); at < end; at = code.after(at)) {
    if (code.at(at).kind === 'keyword' && code.startsLine(at) && endsValue(at - 1) && code.text(at - 1) !== ')')
      return at;
  }
  return end;
}

/** Reads a variable or a typedef, and returns the index after its declarator and initializer. */
function readObject(
  outline: Outline,
  opening: DeclarationStart,
  head: DeclarationHead,
  name: NameTokens,
  to: number,
): number {
  const { code } = outline;
  let at = head.to;
  while (at < to && (code.text(at) === 'asm' || isMacroLike(code.text(at))))
    at = code.text(at + 1) === '(' ? code.after(at + 1) : at + 1;
  if (head.parameters !== undefined && head.specifiers.includes('typedef')) at = code.endOfItem(at, to);
  if (code.text(at) === ':' || code.text(at) === '->') at = code.find(at, code.endOfItem(at, to), '=', '{');
  const mark = code.text(at);
  const end = mark === '=' ? endOfInitializer(code, at + 1, to) : mark === '{' ? code.after(at) : at;
  if (!outline.isFresh({ from: opening.from, to: end })) return end;

  const declared = outline.declaredAs(opening, name, end);
  const { specifiers, parameters } = head;
  if (specifiers.includes('typedef')) {
    const after =
      parameters === undefined ? head.after : [{ from: parameters, to: code.after(parameters) }, ...head.after];
    outline.add({ kind: 'alias', ...declared, type: typeOf(code, { ...head, after }) });
    return end;
  }
  const variable: VariableDeclaration = Object.assign(declared, {
    kind: 'variable',
    type: typeOf(code, head),
  } as const);
  if (end > at) variable.initializer = parseExpression(code, { from: mark === '=' ? at + 1 : at, to: end });
  else if (parameters !== undefined) variable.initializer = parseArgumentList(code, parameters);
  for (const flag of FLAGS) if (specifiers.includes(flag)) variable[flag] = true;
  outline.add(variable);
  return end;
}

/** Skips a declaration without a name: an external macro, a deduction guide, a friend, or a syntax error. */
function skipNameless(outline: Outline, opening: DeclarationStart, head: DeclarationHead, to: number): number {
  const { code } = outline;
  const next = code.at(head.to);
  const isMacros = !hasType(head) && head.words.length > 0 && head.words.every(({ macroLike }) => macroLike);
  if (isMacros && next.text === '{') {
    readScope(outline, code.inside(head.to), opening);
    return code.after(head.to);
  }
  if (isMacros && (next.kind !== 'punctuation' || head.to >= to)) return head.to;
  if (head.defined && next.text !== ';') {
    code.gap(head.to - 1, head.to, '`;` is missing');
    return head.to;
  }
  const isHarmless = isMacros || head.defined || head.specifiers.includes('friend');
  return isHarmless ? code.find(head.to, to, ';') + 1 : skipBroken(code, head.from, head.to, to);
}

/** `TEST_SUITE("name") { ... }`, or an external macro that stands for `namespace name`. */
function headsScope(code: TokenBuffer, head: DeclarationHead, name: NameTokens): boolean {
  if (code.text(head.to) !== '{') return false;
  const text = code.text(name.from);
  return head.parameters === undefined ? isMacroLike(text) && holdsStatements(code, head.to) : isSuiteMacro(text);
}

function isFunction(code: TokenBuffer, opening: DeclarationStart, head: DeclarationHead, parameters: number): boolean {
  if (head.specifiers.includes('typedef')) return false;
  const mayBeVariable = opening.className === undefined && hasType(head) && ';,'.includes(code.text(head.to));
  return !mayBeVariable || !holdsArguments(code, parameters);
}

/** Returns the index after the declaration. */
export function readDeclarators(outline: Outline, opening: DeclarationStart, from: number, to: number): number {
  const { code } = outline;
  const { className } = opening;
  let head = scanHead(code, { from, to }, { place: 'declaration', className });
  if (head.defined) {
    // The declaration begins after the external macros on the lines before it.
    const start = opening.from === from && code.startsLine(head.defined.from) ? head.defined.from : opening.from;
    declareType(outline, { ...opening, from: start }, head.defined, head.specifiers.includes('friend'));
  }
  for (;;) {
    const { name, parameters } = head;
    const isPadding = !name && className !== undefined && code.text(head.to) === ':';
    if (!name && !isPadding) return skipNameless(outline, opening, head, to);
    if (name && headsScope(code, head, name)) {
      readScope(outline, code.inside(head.to), opening);
      return code.after(head.to);
    }
    let end: number;
    if (!name) end = code.endOfItem(head.to, to);
    else if (parameters !== undefined && isFunction(code, opening, head, parameters)) {
      const read = readFunction(outline, opening, head, { name, open: parameters }, to);
      if (read.defined) return read.to;
      end = read.to;
    } else end = readObject(outline, opening, head, name, to);

    if (code.text(end) === ';') return end + 1;
    if (code.text(end) !== ',' || end >= to) {
      if (!code.startsLine(end) && end < to) return skipBroken(code, end, end, to);
      // An external macro may expand to the `;`.
      const last = code.text(end - 1) === ')' ? code.partner(end - 1) - 1 : end - 1;
      if (!isMacroLike(code.text(last))) code.gap(end - 1, end, '`;` is missing');
      return end;
    }
    head = scanHead(code, { from: end + 1, to }, { place: 'declaration', className, earlier: head });
  }
}
