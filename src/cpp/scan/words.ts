// The words of a file, each with the roles that it may have there. A role is given whenever it can't be ruled out.
import { KEYWORDS } from '../lexer.js';
import { isMacroLike } from '../tokens.js';
import { type BodyPlace, endOfAngles } from './layout.js';
import {
  CLOSE_PARENTHESIS,
  COMMA,
  DIRECTIVE,
  hashesOf,
  hashOfText,
  LESS,
  OPEN_PARENTHESIS,
  OPERATOR,
  PUNCTUATION,
  SCOPE_KEYS,
  STRING,
  TEMPLATE,
  type TokenTable,
  WORD,
} from './token-table.js';

export const ROLES = {
  spelled: 0,
  /** It is written outside the deferred bodies of `FileLayout`. */
  outline: 1,
  declared: 2,
  /** A `#define` has this name. */
  macro: 4,
  /** It is a whole argument or an operand of `##`, so it may become part of a longer name. */
  argument: 8,
} as const;

export type WordRole = (typeof ROLES)[keyof typeof ROLES];

/** A term is a word's hash, with the word's roles in these low bits. */
export const ROLE_BITS = 15;

export const termOf = (word: string): number => hashOfText(word) & ~ROLE_BITS;

/** Pseudo-words that record a construct. No identifier can be spelled like them. */
export const INLINE_NAMESPACE = 'inline namespace';
export const USING_DIRECTIVE = 'using namespace';
export const PASTE = '##';
/** A conversion function, or an operator that a macro's parameter names. */
export const WORDED_OPERATOR = 'operator ';

const FIRST_WORD = /[\w$\u0080-\uffff]+/;

/** The word by which the scan knows a declared name: `Foo` for `~Foo`, and `Suite` for the test `Suite.Name`. */
export function wordOf(name: string): string {
  return /^operator\W/.test(name) ? name.slice(0, 'operator'.length + 1) : (FIRST_WORD.exec(name)?.[0] ?? '');
}

const KEYWORD_HASHES = hashesOf([...KEYWORDS].join(' '));
const FOLLOWS_DECLARED_NAME = hashesOf('( ) , ; { } = [ : ## final asm');
const FOLLOWS_SPECIALIZATION = hashesOf('( ; { = : final');
const FOLLOWS_DECLARATOR = hashesOf('( [');
const BEGINS_DECLARATOR = hashesOf('* & ^');
const ENDS_STATEMENT = hashesOf('; { }');
const SELECTS_MEMBER = hashesOf('. ->');
const NAMESPACE = hashOfText('namespace');
const ENUM = hashOfText('enum');
const INLINE = hashOfText('inline');
const USING = hashOfText('using');
const PASTE_HASH = hashOfText(PASTE);

export class Words {
  readonly #roles = new Map<number, number>();
  /** The words that have the role `declared`. */
  readonly declared: string[] = [];

  add(word: string, roles: number): void {
    if (this.#note(hashOfText(word), roles)) this.declared.push(word);
  }

  addToken(tokens: TokenTable, at: number, roles: number): void {
    if (this.#note(tokens.hashes[at] ?? 0, roles)) this.declared.push(tokens.spelling(at));
  }

  has(word: string): boolean {
    return this.#roles.has(termOf(word) >> 4);
  }

  remove(word: string): void {
    this.#roles.delete(termOf(word) >> 4);
  }

  terms(): Int32Array {
    const terms = new Int32Array(this.#roles.size);
    let at = 0;
    for (const [key, roles] of this.#roles) terms[at++] = (key << 4) | roles;
    return terms;
  }

  /** Returns whether the word has just become `declared`. The keys are small integers, which a map need not box. */
  #note(hash: number, roles: number): boolean {
    const known = this.#roles.get(hash >> 4);
    if (known === undefined || roles & ~known) this.#roles.set(hash >> 4, (known ?? 0) | roles);
    return (roles & ~(known ?? 0) & ROLES.declared) !== 0;
  }
}

function argumentRole(tokens: TokenTable, at: number): number {
  const before = tokens.hashes[at - 1] ?? 0;
  const after = tokens.hashes[at + 1] ?? 0;
  const isWhole = (before === OPEN_PARENTHESIS || before === COMMA) && (after === CLOSE_PARENTHESIS || after === COMMA);
  return isWhole || before === PASTE_HASH || after === PASTE_HASH ? ROLES.argument : 0;
}

/** A type's name is followed by a declarator, `::` or `>`, and a declared name never is. */
function mayBeDeclared(tokens: TokenTable, at: number, isInTemplate: boolean): boolean {
  const before = tokens.hashes[at - 1] ?? 0;
  const after = tokens.hashes[at + 1] ?? 0;
  const kindAfter = tokens.kinds[at + 1];
  if (SELECTS_MEMBER.has(before)) return false;
  if (FOLLOWS_DECLARED_NAME.has(after) || SCOPE_KEYS.has(before)) return true;
  if (kindAfter === WORD) return isMacroLike(tokens.spelling(at + 1));
  if (after === LESS)
    return isInTemplate && FOLLOWS_SPECIALIZATION.has(tokens.hashes[endOfAngles(tokens, at + 1) + 1] ?? 0);
  return kindAfter === DIRECTIVE || at + 1 === tokens.length;
}

function addConstruct(tokens: TokenTable, at: number, words: Words): void {
  const before = tokens.hashes[at - 1] ?? 0;
  const hash = tokens.hashes[at] ?? 0;
  const roles = ROLES.outline | ROLES.declared;
  if (hash === NAMESPACE && before === INLINE) words.add(INLINE_NAMESPACE, roles);
  else if ((hash === NAMESPACE || hash === ENUM) && before === USING) words.add(USING_DIRECTIVE, roles);
  else if (hash === OPERATOR) words.add(operatorWord(tokens, at), roles);
}

function operatorWord(tokens: TokenTable, at: number): string {
  return tokens.kinds[at + 1] === WORD ? WORDED_OPERATOR : wordOf(`operator${tokens.spelling(at + 1)}`);
}

function addBody(tokens: TokenTable, { open, isDeferred }: BodyPlace, words: Words): void {
  const role = isDeferred ? ROLES.spelled : ROLES.outline;
  for (let at = open, close = tokens.closers[open] ?? 0; at < close; at++) {
    if (tokens.kinds[at] === WORD) words.addToken(tokens, at, role | argumentRole(tokens, at));
  }
}

/** The end of the parameters or arguments that open at `open`. It is 0 for a macro's, and for `Type (*name)(int)`. */
function endOfParameters(tokens: TokenTable, open: number): number {
  const next = tokens.after(open);
  const isCall = tokens.kinds[open - 1] === WORD && !KEYWORD_HASHES.has(tokens.hashes[open - 1] ?? 0);
  const isDeclarator =
    FOLLOWS_DECLARATOR.has(tokens.hashes[next] ?? 0) || BEGINS_DECLARATOR.has(tokens.hashes[open + 1] ?? 0);
  return isCall && !isDeclarator && !isMacroLike(tokens.spelling(open - 1)) ? next : 0;
}

/** A macro's text may be used inside any template. */
export function addWords(tokens: TokenTable, bodies: readonly BodyPlace[], words: Words, isMacro = false): void {
  let [isInTemplate, isInNamespaceName, nextBody, parametersEnd] = [isMacro, false, 0, 0];
  for (let at = 1; at < tokens.length; at++) {
    const kind = tokens.kinds[at];
    const hash = tokens.hashes[at] ?? 0;
    if (kind === PUNCTUATION) {
      if (hash === PASTE_HASH && tokens.hashes[at - 1] !== COMMA) words.add(PASTE, ROLES.outline);
      if (hash === OPEN_PARENTHESIS && at >= parametersEnd && !isMacro) parametersEnd = endOfParameters(tokens, at);
      if (!ENDS_STATEMENT.has(hash)) continue;
      parametersEnd = 0;
      isInTemplate = isMacro;
      isInNamespaceName = false;
      const body = nextBody < bodies.length ? bodies[nextBody] : undefined;
      if (body?.open !== at) continue;
      addBody(tokens, body, words);
      at = tokens.closers[at] ?? 0;
      nextBody++;
    } else if (kind === STRING && argumentRole(tokens, at)) {
      // It may be a test's title.
      words.add(wordOf(tokens.spelling(at).replace(/^\w*"/, '')), ROLES.outline | ROLES.declared);
    } else if (kind === WORD) {
      // In C a keyword of C++ is a name, so it is noted like any other word.
      if (KEYWORD_HASHES.has(hash)) addConstruct(tokens, at, words);
      isInTemplate ||= hash === TEMPLATE;
      isInNamespaceName ||= hash === NAMESPACE && tokens.hashes[at - 1] !== USING;
      const argument = argumentRole(tokens, at);
      // What looks like a function may be a macro, which can declare its arguments.
      const isParameter = at < parametersEnd && !argument && !SCOPE_KEYS.has(tokens.hashes[at - 1] ?? 0);
      const isDeclared = isInNamespaceName || (!isParameter && mayBeDeclared(tokens, at, isInTemplate));
      words.addToken(tokens, at, ROLES.outline | argument | (isDeclared ? ROLES.declared : 0));
    }
  }
}
