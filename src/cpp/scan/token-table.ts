// A file's tokens as columns of numbers. It is several times as quick to fill as a list of objects.
import { CLASSES, DIGIT, LETTER, Lexer, SINGLE, SPACE } from '../lexer.js';

export const WORD = 1;
export const PUNCTUATION = 2;
export const STRING = 3;
export const OTHER_LITERAL = 4;
/** A whole directive is one row. */
export const DIRECTIVE = 5;

const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

/** Mixes the bits, so that any subset of them is a good hash. Returns 31 bits, since V8 may box a larger integer. */
function mixed(hash: number): number {
  const spread = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return (spread ^ (spread >>> 13)) >> 1;
}

/** FNV-1a. */
export function hashOfText(text: string, start = 0, end = text.length): number {
  let hash = FNV_OFFSET;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
  return mixed(hash);
}

let scratch = Buffer.alloc(0);

/** The text's code units, followed by a 0. The array is valid only until the next call. */
function codesOf(text: string): Uint16Array {
  const size = 2 * (text.length + 1);
  if (scratch.length < size) scratch = Buffer.allocUnsafeSlow(size);
  scratch.writeUInt16LE(0, scratch.write(text, 'utf16le'));
  return new Uint16Array(scratch.buffer, 0, text.length + 1);
}

export const hashesOf = (texts: string): ReadonlySet<number> =>
  new Set(texts.split(/\s+/).map((text) => hashOfText(text)));

export const OPEN_BRACE = hashOfText('{');
export const CLOSE_BRACE = hashOfText('}');
export const OPEN_PARENTHESIS = hashOfText('(');
export const CLOSE_PARENTHESIS = hashOfText(')');
export const SEMICOLON = hashOfText(';');
export const COMMA = hashOfText(',');
export const LESS = hashOfText('<');
export const TEMPLATE = hashOfText('template');
export const OPERATOR = hashOfText('operator');
export const SCOPE_KEYS = hashesOf('class struct union enum namespace');

const FIRST_CAPACITY = 1 << 10;
/** Code has about one token in this many characters. */
const CHARACTERS_PER_TOKEN = 8;
/** Rows that stay empty, so that looking a little ahead never reads past a column's end, which is slow. */
const SPARE_ROWS = 4;

function grown<Column extends Int32Array | Uint8Array>(column: Column, larger: Column): Column {
  larger.set(column);
  return larger;
}

/** Row 0 is empty, and so are some rows from `length` on. */
export class TokenTable {
  length = 1;
  kinds: Uint8Array;
  /** The hash of each word or punctuation token. */
  hashes: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
  /** For a `(` or `{`, the bracket that closes it. For any other token, itself. */
  closers: Int32Array;

  constructor(readonly text: string) {
    const capacity =
      Math.min(FIRST_CAPACITY, text.length + 2 * SPARE_ROWS) + Math.floor(text.length / CHARACTERS_PER_TOKEN);
    const column = (): Int32Array => new Int32Array(capacity);
    this.kinds = new Uint8Array(capacity);
    [this.hashes, this.starts, this.ends, this.closers] = [column(), column(), column(), column()];
    this.fill(new Lexer(text));
  }

  spelling(at: number): string {
    return this.text.slice(this.starts[at], this.ends[at]);
  }

  /** The row after a token, or after the group that it opens. */
  after(at: number): number {
    return Math.max(at, this.closers[at] ?? 0) + 1;
  }

  /** Reads the commonest tokens itself, which doubles the speed, and leaves all others to the lexer. */
  private fill(lexer: Lexer): void {
    const codes = codesOf(this.text);
    const open: number[] = [];
    let first = true;
    for (let at = 0; at < codes.length - 1;) {
      const code = codes[at] ?? 0;
      const start = at;
      const kind = code < 128 ? CLASSES[code] : 0;
      if (kind === SPACE) {
        first ||= code === 10;
        at++;
        continue;
      }
      let hash = Math.imul(FNV_OFFSET ^ code, FNV_PRIME);
      let next = codes[++at] ?? 0;
      if (kind === LETTER || kind === DIGIT) {
        for (; next < 128 && (CLASSES[next] === LETTER || CLASSES[next] === DIGIT); next = codes[++at] ?? 0)
          hash = Math.imul(hash ^ next, FNV_PRIME);
      }
      // A quotation mark, a point, a sign or a letter beyond ASCII may go on with the token.
      const isWhole = next < 128 && next !== 34 && next !== 39 && (kind !== DIGIT || CLASSES[next] !== 0);
      if (kind === SINGLE) this.addPunctuation(start, at, mixed(hash), open);
      else if (kind === LETTER && isWhole) this.add(WORD, start, at, mixed(hash));
      else if (kind === DIGIT && isWhole) this.add(OTHER_LITERAL, start, at, 0);
      else {
        at = this.addByLexer(lexer, start, first, open);
        if (at < 0) return;
      }
      first = false;
    }
  }

  /** Adds the next token from `from` on, or the whole directive that it begins. Returns its end, or -1 at the end. */
  private addByLexer(lexer: Lexer, from: number, first: boolean, open: number[]): number {
    lexer.resumeAt(from, first);
    if (!lexer.next()) return -1;
    const { kind, start } = lexer;
    let { end } = lexer;
    if (lexer.inDirective === 1) {
      while (lexer.nextInDirective()) end = lexer.end;
      this.add(DIRECTIVE, start, end, 0);
    } else if (kind === 'punctuation') this.addPunctuation(start, end, hashOfText(this.text, start, end), open);
    else if (kind === 'word') this.add(WORD, start, end, hashOfText(this.text, start, end));
    else this.add(kind === 'string' ? STRING : OTHER_LITERAL, start, end, 0);
    return end;
  }

  private addPunctuation(start: number, end: number, hash: number, open: number[]): void {
    const at = this.length;
    this.add(PUNCTUATION, start, end, hash);
    if (hash === OPEN_BRACE || hash === OPEN_PARENTHESIS) open.push(at);
    else if (hash === CLOSE_BRACE || hash === CLOSE_PARENTHESIS) this.close(at, open);
  }

  private add(kind: number, start: number, end: number, hash: number): void {
    const at = this.length++;
    if (at + SPARE_ROWS === this.kinds.length) this.grow();
    this.kinds[at] = kind;
    this.hashes[at] = hash;
    this.starts[at] = start;
    this.ends[at] = end;
    this.closers[at] = at;
  }

  /** A brace closes the parentheses that were left open inside it. */
  private close(at: number, open: number[]): void {
    const { hashes } = this;
    const isBrace = hashes[at] === CLOSE_BRACE;
    while (open.length > 0) {
      const opening = open[open.length - 1] ?? 0;
      const isMatch = isBrace === (hashes[opening] === OPEN_BRACE);
      if (isMatch || isBrace) open.pop();
      if (isMatch) this.closers[opening] = at;
      if (isMatch || !isBrace) return;
    }
  }

  private grow(): void {
    const capacity = 2 * this.kinds.length;
    this.kinds = grown(this.kinds, new Uint8Array(capacity));
    for (const column of ['hashes', 'starts', 'ends', 'closers'] as const)
      this[column] = grown(this[column], new Int32Array(capacity));
  }
}
