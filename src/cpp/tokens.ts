export type TokenKind = 'word' | 'keyword' | 'number' | 'string' | 'character' | 'punctuation' | 'end';

/** One arm of an `#if`, or the whole file. */
export interface Branch {
  /** Absent for the whole file. */
  group?: { parent: Branch; branches: Branch[] };
  /** Its condition, joined with those of the enclosing branches. Empty for the whole file. */
  condition: string;
  /** Its own `#if` chooses it in a default build. */
  chosen: boolean;
  /** It and all the branches around it are chosen. */
  active: boolean;
  /** It lies in an `#if 0`, where anything may be written. */
  disabled: boolean;
}

/** Tells one identifier of the source from the others of the same name. */
export interface Spelling {
  /** A macro's argument has the line where it is written, and a macro's body the line where the macro is used. */
  line: number;
  /** How many identifiers of the same name come before it on its line, or in its macro's body. Absent for none. */
  nth?: number;
  /** The macro whose body spells it, or `PASTED`. */
  macro?: string;
}

/** The value of `Spelling.macro` for a name that `##` put together, which is spelled nowhere in the source. */
export const PASTED = '##';

export interface Token {
  kind: TokenKind;
  text: string;
  line: number;
  /** The width of the white space that begins its line if it is the line's first token, and otherwise -1. */
  indent: number;
  /** White space or a comment comes before it. */
  spaced: boolean;
  /** As in `Spelling`. */
  nth: number;
  macro: string | undefined;
  /** [cpp.rescan] It was met inside the expansion of the macro that it names, and is never expanded. */
  painted: boolean;
  branch: Branch | undefined;
}

/** Every token is made here, so that V8 gives all of them one hidden class, which keeps loops over them fast. */
export function newToken(kind: TokenKind, text: string, line: number, indent: number, spaced: boolean): Token {
  return {
    kind,
    text,
    line,
    indent,
    spaced,
    nth: 0,
    macro: undefined,
    painted: false,
    branch: undefined,
  };
}

/** A token at the place of another. */
export function tokenAt(place: Token, kind: TokenKind, text: string): Token {
  const token = newToken(kind, text, place.line, place.indent, place.spaced);
  token.nth = place.nth;
  token.macro = place.macro;
  token.branch = place.branch;
  return token;
}

export function spellingOf({ line, nth, macro }: Token): Spelling {
  if (macro === undefined) return nth > 0 ? { line, nth } : { line };
  return nth > 0 ? { line, nth, macro } : { line, macro };
}

/** Further back than this on one line, a table of the names so far is quicker than a search. */
const MAX_LOOK_BACK = 48;

/** Returns each identifier its `nth`. */
export function numberRepeats<Tokens extends readonly Token[]>(tokens: Tokens): Tokens {
  let lineStart = 0;
  let counts: Map<string, number> | undefined;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? END;
    if (token.line !== tokens[lineStart]?.line) [lineStart, counts] = [at, undefined];
    if (token.kind !== 'word') continue;
    if (at - lineStart > MAX_LOOK_BACK) {
      counts ??= new Map(tokens.slice(lineStart, at).map(({ text, nth }) => [text, nth + 1]));
      counts.set(token.text, (token.nth = counts.get(token.text) ?? 0) + 1);
      continue;
    }
    token.nth = 0;
    for (let before = lineStart; before < at; before++) if (tokens[before]?.text === token.text) token.nth++;
  }
  return tokens;
}

/** What lies past either end of a list of tokens. */
export const END = newToken('end', '', 0, -1, false);

export function isWord({ kind }: Token): boolean {
  return kind === 'word' || kind === 'keyword';
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Tokens on one line, spaced as they were written. */
export function spell(tokens: readonly Token[]): string {
  let text = '';
  let previous = END;
  for (const token of tokens) {
    const tight = previous.text === '(' || token.text === ')' || token.text === ',';
    if (text && ((token.spaced && !tight) || (isWord(previous) && isWord(token)))) text += ' ';
    text += token.text;
    previous = token;
  }
  return text;
}

export function truncate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** By convention a macro's name is in capitals, perhaps after a prefix such as `wx`, or begins with two underscores. */
export function isMacroLike(name: string): boolean {
  // A fast path: most names end in a lower-case letter.
  if (name.charCodeAt(name.length - 1) > 96 && !name.startsWith('__')) return false;
  return name.length > 1 && /^(?:[a-z]{2,3}(?=[A-Z]{4}))?_*[A-Z][A-Z\d_]*$|^__[a-z]|^_[A-Z]\w*_$/.test(name);
}
