// [lex.phases] 1 to 3. Lexing never fails: the quotation mark of a literal that is not closed is just punctuation.
import { newToken, numberRepeats, type Token, type TokenKind, wordSet } from './tokens.js';

export interface Directive {
  /** `define`, `if`. */
  name: string;
  tokens: Token[];
  line: number;
  endLine: number;
  /** How many of the file's tokens come before it. */
  position: number;
}

/** Offsets in a text whose lines end in line feeds. */
export type TextRange = [start: number, end: number];

export interface LexedFile {
  tokens: Token[];
  directives: Directive[];
  /** The last token before each range that was skipped. */
  beforeSkipped: Map<Token, TextRange>;
}

export const KEYWORDS = wordSet(`
  alignof asm auto bool break case catch char char8_t char16_t char32_t class co_await co_return co_yield concept const
  const_cast consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit
  export extern false float for friend goto if inline int long mutable namespace new noexcept nullptr operator private
  protected public register reinterpret_cast requires return short signed sizeof static static_assert static_cast
  struct switch template this thread_local throw true try typedef typeid typename union unsigned using virtual void
  volatile wchar_t while __int128`);

export const SPACE = 1;
export const LETTER = 2;
export const DIGIT = 3;
/** Punctuation that is a token by itself, whatever follows. */
export const SINGLE = 4;
/** The class of each ASCII character. */
export const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (code <= 32) return SPACE;
  return /\d/.test(character)
    ? DIGIT
    : /[\w$]/.test(character)
      ? LETTER
      : '(){}[];,?~'.includes(character)
        ? SINGLE
        : 0;
});

const NUMBER = /\.?\d(?:[eEpP][-+]|'\w|[\w.]){0,400}/y;
const PUNCTUATION = /::|->\*?|\.\.\.|\.\*|<=>|<<=?|>>=?|\+\+|--|&&|\|\||##|[-+*/%^&|<>=!]=|[^]/y;
const HEADER_NAME = /<[^>\n]*>?/y;
const SPLICE = /\\[ \t]*\n/y;
const SUFFIX = /(?:_\w+|(?:sv?|h|min|[mun]s)\b)?/y;
const RAW_OPENING = /"([^\s()\\]{0,16})\(/y;
const ENCODING_PREFIX = /^(?:u8|[uUL])?R?$/;

function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** Beyond ASCII, all but a byte order mark and a no-break space can be part of a name. */
function classOf(code: number): number {
  return code < 128 ? (CLASSES[code] ?? 0) : code === 0xfeff || code === 0xa0 ? SPACE : code > 0 ? LETTER : 0;
}

function endOfWord(text: string, start: number): number {
  let at = start;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const kind = code < 128 ? CLASSES[code] : classOf(code);
    if (kind !== LETTER && kind !== DIGIT) break;
  }
  return at;
}

/** Returns `quote` itself if the literal is not closed. */
function endOfQuoted(text: string, quote: number): number {
  const mark = text.charCodeAt(quote);
  for (let at = quote + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === mark) return matchEnd(SUFFIX, text, at + 1);
    if (code === 10) break;
    if (code === 92) at++;
  }
  return quote;
}

function endOfRaw(text: string, quote: number): number {
  RAW_OPENING.lastIndex = quote;
  const delimiter = RAW_OPENING.exec(text)?.[1];
  if (delimiter === undefined) return quote;
  const close = text.indexOf(`)${delimiter}"`, quote);
  return close < 0 ? text.length : matchEnd(SUFFIX, text, close + delimiter.length + 2);
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf('\n', start);
  return end < 0 ? text.length : end;
}

function endOfComment(text: string, start: number): number {
  if (text[start + 1] === '*') {
    const close = text.indexOf('*/', start + 2);
    return close < 0 ? text.length : close + 2;
  }
  let end = endOfLine(text, start);
  // In Shift JIS a character's second byte can be a backslash. Its first was decoded as U+FFFD.
  while (end < text.length && text[end - 1] === '\\' && text[end - 2] !== '\ufffd') end = endOfLine(text, end + 1);
  return end;
}

/** Normalizes line ends. All offsets refer to the text in this form. */
export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

/** Steps through the tokens of a text with line feeds, and allocates nothing for them. A keyword is a `word` here. */
export class Lexer {
  kind: TokenKind = 'end';
  start = 0;
  end = 0;
  /** The token is the first of its line. */
  first = false;
  spaced = false;
  /** How many tokens of a directive have been read, its `#` and this one included. It is 0 outside directives. */
  inDirective = 0;
  private startsLine = true;
  private isInclude = false;
  /** For `"` and `'`: the end of the last line on which one was not closed. No later one on that line can be either. */
  private readonly unclosedUntil = { 34: -1, 39: -1 };

  constructor(readonly text: string) {}

  /** Returns false at the end of the text. */
  next(): boolean {
    const { text } = this;
    let at = this.end;
    this.first = this.startsLine;
    this.startsLine = false;
    this.spaced = false;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code <= 32 || (code >= 128 && classOf(code) === SPACE)) {
        if (code === 10) this.startLine();
        at++;
      } else if (code === 47 && (text.charCodeAt(at + 1) === 47 || text.charCodeAt(at + 1) === 42))
        at = endOfComment(text, at);
      else if (code === 92 && matchEnd(SPLICE, text, at) > at) {
        at = SPLICE.lastIndex;
        continue;
      } else {
        this.read(at, code);
        return true;
      }
      this.spaced = true;
    }
    return false;
  }

  nextInDirective(): boolean {
    return this.next() && this.inDirective > 1;
  }

  /** Goes on at an offset outside any token, comment or directive. `first` says that no token precedes it on its line. */
  resumeAt(offset: number, first: boolean): void {
    this.inDirective = 0;
    this.isInclude = false;
    this.startsLine = first;
    this.end = offset;
  }

  private startLine(): void {
    this.first = true;
    this.isInclude = false;
    this.inDirective = 0;
  }

  private read(at: number, code: number): void {
    const { text } = this;
    const characterClass = classOf(code);
    const opensDirective = code === 35 && this.first;
    if (opensDirective || this.inDirective > 0) this.inDirective++;
    let kind: TokenKind = 'punctuation';
    let end = characterClass === LETTER ? endOfWord(text, at) : at;
    const quote = end < text.length ? text.charCodeAt(end) : 0;
    if (
      (quote === 34 || quote === 39) &&
      end > this.unclosedUntil[quote] &&
      (end === at || ENCODING_PREFIX.test(text.slice(at, end)))
    ) {
      const close = end > at && text[end - 1] === 'R' ? endOfRaw(text, end) : endOfQuoted(text, end);
      if (close > end) {
        kind = quote === 34 ? 'string' : 'character';
        end = close;
      } else this.unclosedUntil[quote] = endOfLine(text, end);
    }
    if (kind === 'punctuation') {
      if (characterClass === LETTER) kind = 'word';
      else if (characterClass === SINGLE || opensDirective) end++;
      else if (characterClass === DIGIT || (code === 46 && classOf(text.charCodeAt(at + 1)) === DIGIT)) {
        kind = 'number';
        end = matchEnd(NUMBER, text, at);
      } else if (code === 60 && this.isInclude) {
        // [lex.header] `//` and `'` mean nothing in a header's name.
        kind = 'string';
        end = matchEnd(HEADER_NAME, text, at);
      } else end = classOf(text.charCodeAt(at + 1)) ? at + 1 : matchEnd(PUNCTUATION, text, at);
    }
    if (this.inDirective === 2) this.isInclude = end - at === 7 && text.startsWith('include', at);
    this.kind = kind;
    this.start = at;
    this.end = end;
  }
}

/** Leaves out the `skipped` ranges, which are in order and each begin where a token ends. */
export function lex(source: string, skipped: readonly TextRange[] = []): LexedFile {
  const text = withLineFeeds(source);
  const file: LexedFile = { tokens: [], directives: [], beforeSkipped: new Map() };
  const lexer = new Lexer(text);
  /** The tokens, and the skipped words that share a line with a later word. Those count towards its `nth`. */
  const numbered: Token[] = [];
  const passed: TextRange[] = [];
  let directive: Directive | undefined;
  let [line, lineStart, lineEnd, skips] = [1, 0, endOfLine(text, 0), 0];
  for (;;) {
    for (let range; skips < skipped.length && (range = skipped[skips]) && range[0] <= lexer.end; skips++) {
      const last = lexer.inDirective === 0 && range[0] > 0 ? file.tokens.at(-1) : undefined;
      if (last) file.beforeSkipped.set(last, range);
      lexer.resumeAt(range[1], range[1] === 0);
      passed.push(range);
    }
    if (!lexer.next()) break;
    const { start, end, inDirective } = lexer;
    for (; start > lineEnd; line++) {
      lineStart = lineEnd + 1;
      lineEnd = endOfLine(text, lineStart);
    }
    const spelling = text.slice(start, end);
    const isKeyword = lexer.kind === 'word' && text.charCodeAt(start) >= 95 && KEYWORDS.has(spelling);
    const indent = lexer.first ? indentAt(text, lineStart) : -1;
    const token = newToken(isKeyword ? 'keyword' : lexer.kind, spelling, line, indent, lexer.spaced);
    if (inDirective === 0) {
      for (const [from, to] of passed.length > 0 && token.kind === 'word' ? passed.splice(0) : []) {
        if (to > lineStart) addWords(text.slice(Math.max(from, lineStart), to), line, numbered);
      }
      numbered.push(token);
      file.tokens.push(token);
    } else if (inDirective === 1 || !directive) {
      directive = { name: '', tokens: [], line, endLine: line, position: file.tokens.length };
      file.directives.push(directive);
    } else {
      if (inDirective === 2) directive.name = spelling;
      else directive.tokens.push(token);
      directive.endLine = line;
    }
  }
  numberRepeats(numbered);
  return file;
}

function addWords(text: string, line: number, tokens: Token[]): void {
  for (const lexer = new Lexer(text); lexer.next();) {
    if (lexer.kind === 'word') tokens.push(newToken('word', text.slice(lexer.start, lexer.end), line, -1, true));
  }
}

function indentAt(text: string, lineStart: number): number {
  let width = 0;
  for (let at = lineStart; ; at++) {
    const code = text.charCodeAt(at);
    if (code !== 32 && code !== 9) return width;
    width += code === 9 ? 8 : 1;
  }
}

/** The tokens of a macro's body or a condition, in which a leading `#` starts no directive. */
export function lexLine(text: string): Token[] {
  return lex(`#define ${text}`).directives[0]?.tokens ?? [];
}
