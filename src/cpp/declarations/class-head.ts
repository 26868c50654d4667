import type { TokenBuffer, Range } from '../token-buffer.js';
import { holdsStatements } from '../fragments/grammar-workarounds.js';
import { isMacroLike, wordSet } from '../tokens.js';
import { isPlain, scanName, startsName, type NameTokens } from './names.js';

export const CLASS_KEYS = wordSet('class struct union enum');
const CLASS_SUFFIXES = wordSet('final sealed abstract __final');

/** A class or an enum, from its keyword to its body or, if it is only declared, to its `;`. */
export interface ClassHead extends Range {
  name?: NameTokens;
  scoped: boolean;
  /** Its bases, or an enum's underlying type. */
  bases?: Range;
  /** Where its body opens. */
  open?: number;
}

function findBody(code: TokenBuffer, colon: number, to: number): number {
  let at = colon;
  while (at < to && !'{;=)'.includes(code.text(at))) {
    at = code.text(at) === '<' ? Math.max(at + 1, code.afterAngles(at)) : code.after(at);
  }
  return at;
}

/** Returns undefined for an elaborated type specifier, as in `struct stat info;`. */
export function scanClassHead(code: TokenBuffer, from: number, to: number): ClassHead | undefined {
  const isEnum = code.text(from) === 'enum';
  const scoped = isEnum && CLASS_KEYS.has(code.text(from + 1));
  const isMacro = (name: NameTokens): boolean => isPlain(name) && isMacroLike(code.text(name.from));
  const names: NameTokens[] = [];
  let at = from + (scoped ? 2 : 1);
  let endsWithCall = false;
  while (at < to && startsName(code, at)) {
    const name = scanName(code, at);
    at = Math.max(at + 1, name.to);
    endsWithCall = code.text(at) === '(';
    if (endsWithCall) {
      if (!isMacro(name) && names.length > 0) return undefined;
      at = code.after(at);
    } else if (names.length === 0 || !CLASS_SUFFIXES.has(code.text(name.from))) names.push(name);
  }
  const plain = names.filter((name) => !isMacro(name));
  const isSuffix = (name: NameTokens): boolean => /FINAL|SEALED|ABSTRACT/.test(code.text(name.from));
  const name = plain.at(-1) ?? names.findLast((each) => !isSuffix(each)) ?? names[0];

  const colon = code.text(at) === ':' ? at : undefined;
  const end = colon === undefined ? at : findBody(code, colon, to);
  const bases = colon === undefined ? undefined : { from: colon + 1, to: end };
  if (code.text(end) === '{' && end < to) {
    const isFunction = endsWithCall && plain.length > 0 && !bases;
    const isVariable = plain.length > 1 && !bases && !holdsStatements(code, end);
    return isFunction || isVariable ? undefined : { from, to: code.after(end), name, scoped, bases, open: end };
  }
  // `struct STAT info;` declares a variable, and `class FOREIGN_API Shape;` a class.
  const macros = names.slice(0, -1);
  const isDeclared = macros.every(
    (each) => isMacro(each) && (code.text(from) === 'class' || /_(?:API|EXPORT|DECL)/.test(code.text(each.from))),
  );
  const isBitField = bases && code.at(bases.from).kind === 'number';
  return name && code.text(end) === ';' && isDeclared && !isBitField && !endsWithCall
    ? { from, to: end, name, scoped }
    : undefined;
}
