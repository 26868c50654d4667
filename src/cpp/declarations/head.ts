// [dcl.pre] Reads a declaration's head (its specifiers and one declarator) without knowing which names are types. A
// declaration has one type and one name, so any further word must be an external macro: one that is defined outside the
// repository and was therefore not expanded. Spelling decides which word is which.
import type { TokenBuffer, Range } from '../token-buffer.js';

import { isMacroLike, wordSet } from '../tokens.js';
import { CLASS_KEYS, type ClassHead, scanClassHead } from './class-head.js';
import { isPlain, scanName, startsName, type NameTokens } from './names.js';
import { isNestedDeclarator, namesFunction } from './parentheses.js';

const SPECIFIERS = wordSet(`
  static extern inline virtual explicit friend typedef constexpr consteval constinit mutable thread_local register
  typename this`);
export const FUNDAMENTAL = wordSet(`
  void bool char wchar_t char8_t char16_t char32_t short int long signed unsigned float double __int128 auto`);
const POINTERS = wordSet('* & && ^');
const QUALIFIERS = wordSet('const volatile');
const MAX_WORDS = 16;
const DECORATION =
  /API|EXPORT|IMPORT|EXTERN|INLINE|CALL$|DECL|ENTRY$|ATTR|DEPRECATED|UNUSED|NODISCARD|^_\w+_$|^(?:IN|OUT|CONST|FAR)$/;

/** A name that is not yet known to be the type, the declared name or a macro. */
export interface HeadWord extends NameTokens {
  macroLike: boolean;
  /** The index of the `(` after it, if it is a macro with arguments. */
  arguments: number | undefined;
}

export interface DeclarationHead {
  from: number;
  /** The index of the first token after the head. */
  to: number;
  specifiers: string[];
  /** The type's name or keywords. Its `const` and `volatile` are in `qualifiers`. */
  base: Range[];
  qualifiers: Range[];
  /** The class or enum that it defines or declares. */
  defined?: ClassHead;
  /** The declarator on either side of the name, without the parameters of a function that it declares. */
  before: Range[];
  after: Range[];
  name?: NameTokens;
  /** The index of the `(` of the parameter list, if it declares a function. */
  parameters?: number;
  pack?: true;
  /** The concept that constrains its `auto`. */
  concept?: HeadWord;
  /** Names that are not yet known to be the type, the declared name or macros. */
  words: HeadWord[];
}

export interface HeadContext {
  /** A parameter's name may be left out, and a type has none. */
  place: 'declaration' | 'parameter' | 'type';
  /** The class whose members are being read. */
  className?: string;
  /** The head of an earlier declarator of the same declaration. */
  earlier?: DeclarationHead;
}

const one = (at: number): Range => ({ from: at, to: at + 1 });

export function hasType(head: DeclarationHead): boolean {
  return head.base.length > 0 || head.defined !== undefined;
}

/** Whether the head has both a type and a name, not counting macros. */
export function isComplete(head: DeclarationHead): boolean {
  let count = Number(hasType(head));
  for (const { macroLike } of head.words) if (!macroLike) count++;
  return count >= 2;
}

/** Takes the type from the words so far, if there is none yet, and drops the rest. */
function chooseType(code: TokenBuffer, head: DeclarationHead): void {
  const { words } = head;
  const [only] = words;
  if (!only) return;
  head.words = [];
  if (words.length === 1 && !only.macroLike && !hasType(head)) {
    head.base.push(only);
    return;
  }
  const bare = words.filter((word) => word.arguments === undefined);
  const type = hasType(head)
    ? undefined
    : (bare.findLast(({ macroLike }) => !macroLike) ?? bare.findLast(({ from }) => !DECORATION.test(code.text(from))));
  const stray = bare.find((word) => word !== type && !word.macroLike);
  if (stray) code.gap(stray.from, stray.to, `\`${code.text(stray.from)}\` is out of place`);
  if (type) head.base.push(type);
  if (hasType(head)) return;
  // A macro may take the type as its argument: `FOREIGN_API(int) f();`.
  const last = words.at(-1);
  const argument = last?.arguments === undefined ? last : code.inside(last.arguments);
  const { kind } = code.at(argument?.from ?? -1);
  const isType = argument && code.endOfItem(argument.from, argument.to) === argument.to;
  if (isType && (kind === 'word' || kind === 'keyword')) head.base.push(argument);
}

/** Takes the declared name from the words so far. */
function chooseName(code: TokenBuffer, head: DeclarationHead, { place }: HeadContext): void {
  const { words } = head;
  const isBare = (word: HeadWord): boolean => word.arguments === undefined;
  const index = isComplete(head) ? words.findLastIndex((word) => !word.macroLike) : words.findLastIndex(isBare);
  const mayBeType = (word: HeadWord): boolean =>
    place === 'declaration' || !word.macroLike || !DECORATION.test(code.text(word.from));
  if (place !== 'type' && index >= 0 && (hasType(head) || words.slice(0, index).some(mayBeType))) {
    head.name = words.splice(index)[0];
  }
  if (head.name || place !== 'declaration') chooseType(code, head);
}

/** Returns the index after the name, or undefined if it is the declared function's name, which ends the scan. */
function takeName(code: TokenBuffer, head: DeclarationHead, at: number, context: HeadContext): number | undefined {
  const name = scanName(code, at);
  if (name.parts.length === 0) return at + 1;
  if (code.text(name.to - 1) === '::' && code.text(name.to) === '*') {
    chooseType(code, head);
    head.before.push(name);
    return name.to;
  }
  const macroLike = isPlain(name) && isMacroLike(code.text(at));
  const word: HeadWord = { from: at, to: name.to, parts: name.parts, last: name.last, macroLike, arguments: undefined };
  const isCalled = code.text(name.to) === '(' && !isNestedDeclarator(code, name.to, head, word);
  if (isCalled && context.place === 'declaration' && namesFunction(code, head, word, context.className)) {
    head.name = word;
    head.parameters = code.text(code.after(name.to)) === '(' ? code.after(name.to) : name.to;
    return undefined;
  }
  const { kind } = code.at(code.after(name.to));
  const isMacroCall =
    context.place === 'declaration' ||
    (word.macroLike && (kind === 'word' || kind === 'keyword' || hasType(head) || head.words.length > 0));
  // A file may hold thousands of macros in a row, of which only the last few can matter.
  if (head.words.length > MAX_WORDS / 2 && head.words[0]?.macroLike) head.words.shift();
  head.words.push(isCalled && isMacroCall ? { ...word, macroLike: true, arguments: name.to } : word);
  return isCalled && isMacroCall ? code.after(name.to) : name.to;
}

/** Where a `;` is missing, the next line begins another declaration. */
function beginsAnother(code: TokenBuffer, head: DeclarationHead, at: number): boolean {
  const { kind, text } = code.at(at);
  if (head.defined && (FUNDAMENTAL.has(text) || CLASS_KEYS.has(text))) return true;
  if (head.words.length === 0 || !code.startsLine(at) || !isComplete(head)) return false;
  return kind === 'keyword'
    ? text !== 'operator'
    : kind === 'word' && !isMacroLike(text) && code.text(scanName(code, at).to) !== '(';
}

/** Reads up to the declared name. Returns where it stopped, and how many parentheses around the name are open there. */
function scanToName(
  code: TokenBuffer,
  head: DeclarationHead,
  to: number,
  context: HeadContext,
): { at: number; depth: number } {
  let at = head.from;
  let depth = 0;
  while (at < to && head.words.length < MAX_WORDS && !beginsAnother(code, head, at)) {
    const { kind, text } = code.at(at);
    if (startsName(code, at)) {
      const next = takeName(code, head, at, context);
      if (next === undefined) return { at: code.after(head.parameters ?? at), depth };
      at = next;
      continue;
    }
    if (SPECIFIERS.has(text)) {
      if (!head.specifiers.includes(text)) head.specifiers.push(text);
      if ((text === 'explicit' && code.text(at + 1) === '(') || code.at(at + 1).kind === 'string')
        at = code.after(at + 1) - 1;
    } else if (QUALIFIERS.has(text)) (head.before.length > 0 ? head.before : head.qualifiers).push(one(at));
    else if (FUNDAMENTAL.has(text)) {
      if (text === 'auto') head.concept = head.words.splice(0).findLast(({ macroLike }) => !macroLike);
      head.base.push(one(at));
      chooseType(code, head);
    } else if (CLASS_KEYS.has(text) && kind === 'keyword') {
      head.defined = context.place === 'declaration' ? scanClassHead(code, at, to) : undefined;
      if (head.defined) {
        chooseType(code, head);
        at = head.defined.to - 1;
      }
    } else if (text === '...') {
      chooseType(code, head);
      head.pack = true;
    } else if (POINTERS.has(text) || (text === '(' && isNestedDeclarator(code, at, head))) {
      chooseType(code, head);
      head.before.push(one(at));
      if (text === '(') depth++;
    } else break;
    at++;
  }
  return { at, depth };
}

/** Reads what follows the name: bounds, parameters and the parentheses that are still open. */
function scanSuffixes(
  code: TokenBuffer,
  head: DeclarationHead,
  start: number,
  open: number,
  context: HeadContext,
): number {
  let at = start;
  let depth = open;
  const declares = context.place === 'declaration' && head.name !== undefined;
  // In `T (max)(T a, T b)` the parentheses only prevent macro expansion.
  for (; depth > 0 && code.text(at) === ')' && code.text(head.before.at(-1)?.from ?? -1) === '('; at++, depth--)
    head.before.pop();
  if (declares && head.parameters === undefined && code.text(at) === '(') at = code.after((head.parameters = at));
  for (let text = code.text(at); ; text = code.text(at)) {
    const followsParameters = head.parameters !== undefined && depth === 0 && head.after.length === 0;
    if (text === '[' || (text === '(' && !followsParameters) || (text === ')' && depth-- > 0)) {
      head.after.push({ from: at, to: code.after(at) });
    } else if (followsParameters || code.text(at - 1) === ']' || !(head.after.length > 0 || head.parameters)) return at;
    else if (text === 'noexcept' || text === 'throw') at += Number(code.text(at + 1) === '(');
    else if (!QUALIFIERS.has(text) && text !== '&' && text !== '&&') return at;
    at = code.after(at);
  }
}

export function scanHead(code: TokenBuffer, { from, to }: Range, context: HeadContext): DeclarationHead {
  const { earlier } = context;
  // Every field is set here, so that V8 gives all heads one hidden class.
  const head: DeclarationHead = {
    from,
    to,
    specifiers: earlier?.specifiers ?? [],
    base: earlier?.base ?? [],
    qualifiers: earlier?.qualifiers ?? [],
    defined: earlier?.defined,
    before: [],
    after: [],
    name: undefined,
    parameters: undefined,
    pack: undefined,
    concept: undefined,
    words: [],
  };
  const { at, depth } = scanToName(code, head, to, context);
  if (head.name) chooseType(code, head);
  else chooseName(code, head, context);
  head.to = at < to ? scanSuffixes(code, head, at, depth, context) : at;
  return head;
}
