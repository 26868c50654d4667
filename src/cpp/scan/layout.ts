// Finds the parts of a file that declare nothing and can be skipped, from its tokens alone and with no macro expanded.
// A doubtful part is not skipped, so a mistake costs time but never loses a declaration.
import { KEYWORDS, type TextRange } from '../lexer.js';
import { isSuiteMacro } from '../preprocessor/frameworks.js';
import { isMacroLike } from '../tokens.js';
import {
  CLOSE_BRACE,
  CLOSE_PARENTHESIS,
  COMMA,
  DIRECTIVE,
  hashOfText,
  LESS,
  OPEN_BRACE,
  OPEN_PARENTHESIS,
  OPERATOR,
  SCOPE_KEYS,
  SEMICOLON,
  STRING,
  TEMPLATE,
  type TokenTable,
  WORD,
} from './token-table.js';

/** Each list is in the order of the text. */
export interface FileLayout {
  /** What lies between the braces of each function's body, unless that holds a directive or a local class. */
  bodies: TextRange[];
  /** The items of a long list of literals, after the first `KEPT_ITEMS`. */
  tables: TextRange[];
  /** Each range starts at the end of the token before the directive. */
  directives: TextRange[];
}

const GREATER = hashOfText('>');
const SHIFT = hashOfText('>>');
const EQUALS = hashOfText('=');
const COLON = hashOfText(':');
const MAX_ANGLE_TOKENS = 1000;
const KEPT_ITEMS = 32;
const MAX_CLASS_HEAD_TOKENS = 8;

const endsStatement = (hash: number): boolean => hash === SEMICOLON || hash === OPEN_BRACE || hash === CLOSE_BRACE;

/** The last token of the `<...>` that opens at `open`. */
export function endOfAngles(tokens: TokenTable, open: number): number {
  let depth = 0;
  for (let at = open; at < open + MAX_ANGLE_TOKENS; at = tokens.after(at)) {
    const hash = tokens.hashes[at] ?? 0;
    if (at >= tokens.length || endsStatement(hash) || tokens.kinds[at] === DIRECTIVE) return at - 1;
    depth += hash === LESS ? 1 : hash === GREATER ? -1 : hash === SHIFT ? -2 : 0;
    if (depth <= 0) return at;
  }
  return open;
}

/** Whether the token can end a function's name. Only test macros count: others may open a namespace or a class. */
function namesFunction(tokens: TokenTable, at: number): boolean {
  if (tokens.kinds[at] !== WORD) return tokens.hashes[at] === GREATER || tokens.hashes[at] === SHIFT;
  const name = tokens.spelling(at);
  if (isMacroLike(name)) return /(?:^|_)(?:TEST|SCENARIO)(?:_|$)/.test(name) && !isSuiteMacro(name);
  return !KEYWORDS.has(name) && name !== 'alignas';
}

/** Whether the `class` or `enum` at `key` begins a definition, and not a mention such as `struct stat info;`. */
function definesType(tokens: TokenTable, key: number): boolean {
  for (let at = key + 1, count = 0; count < MAX_CLASS_HEAD_TOKENS; at = tokens.after(at), count++) {
    const hash = tokens.hashes[at] ?? 0;
    if (hash === OPEN_BRACE || hash === COLON) return true;
    if (tokens.kinds[at] !== WORD && hash !== OPEN_PARENTHESIS) return false;
  }
  return true;
}

/** A body with directives is parsed with its file. Its end is certain only if each branch closes what it opens. */
function kindOfBody(tokens: TokenTable, open: number, close: number): 'plain' | 'conditional' | 'declaring' {
  const depths: number[] = [];
  let hasDirective = false;
  for (let at = open + 1, depth = 0; at < close; at++) {
    const kind = tokens.kinds[at];
    const hash = tokens.hashes[at] ?? 0;
    if (hash === OPEN_BRACE) depth++;
    else if (hash === CLOSE_BRACE) depth--;
    else if (kind === WORD && SCOPE_KEYS.has(hash) && definesType(tokens, at)) return 'declaring';
    else if (kind === DIRECTIVE) {
      hasDirective = true;
      const [, name] = /^#\s*(if|el|endif)/.exec(tokens.spelling(at)) ?? [];
      if (name === 'if') depths.push(depth);
      else if (name && (name === 'el' ? depths.at(-1) : depths.pop()) !== depth) return 'declaring';
    }
  }
  return depths.length > 0 ? 'declaring' : hasDirective ? 'conditional' : 'plain';
}

/** What the tokens of a declaration have shown so far. */
class HeadState {
  hasKey = false;
  hasOperator = false;
  hasParameters = false;
  /** A `:` has begun a constructor's initializers or a class's bases. */
  hasColon = false;
  hasInitializer = false;

  /** Notes the token at `at`, and returns the index of the last token that it consumed. */
  take(tokens: TokenTable, at: number): number {
    const hash = tokens.hashes[at] ?? 0;
    if (hash === TEMPLATE && tokens.hashes[at + 1] === LESS) return endOfAngles(tokens, at + 1);
    if (hash === OPERATOR && !endsStatement(tokens.hashes[at + 1] ?? 0)) {
      this.hasOperator = true;
      return tokens.after(at + 1) - 1;
    }
    if (hash === OPEN_PARENTHESIS) this.hasParameters ||= this.hasOperator || namesFunction(tokens, at - 1);
    else if (hash === COLON) this.hasColon ||= this.hasParameters || this.hasKey;
    else if (hash === EQUALS) this.hasInitializer = true;
    else if (SCOPE_KEYS.has(hash)) [this.hasKey, this.hasParameters] = [true, false];
    return tokens.closers[at] ?? 0;
  }

  opens(tokens: TokenTable, brace: number): 'body' | 'value' | 'scope' {
    const kind = tokens.kinds[brace - 1];
    const hash = tokens.hashes[brace - 1] ?? 0;
    if (this.hasInitializer) return 'value';
    if (!this.hasParameters || kind === STRING) return 'scope';
    if (this.hasKey) return hash === CLOSE_PARENTHESIS && !this.hasColon ? 'body' : 'scope';
    return this.hasColon && hash !== CLOSE_PARENTHESIS && hash !== CLOSE_BRACE ? 'value' : 'body';
  }
}

/** A function's body that declares nothing. */
export interface BodyPlace {
  /** The row of its opening brace. */
  open: number;
  isDeferred: boolean;
}

export function findBodies(tokens: TokenTable): BodyPlace[] {
  const bodies: BodyPlace[] = [];
  let head = new HeadState();
  for (let at = 1; at < tokens.length; at++) {
    const hash = tokens.hashes[at] ?? 0;
    const opened = hash === OPEN_BRACE ? head.opens(tokens, at) : undefined;
    if (opened === 'body') {
      const close = tokens.closers[at] ?? 0;
      const kind = close > at + 1 ? kindOfBody(tokens, at, close) : 'declaring';
      if (kind !== 'declaring') bodies.push({ open: at, isDeferred: kind === 'plain' });
      at = close;
      head = new HeadState();
    } else if (opened === 'value') at = tokens.closers[at] ?? 0;
    else if (endsStatement(hash) || tokens.kinds[at] === DIRECTIVE) head = new HeadState();
    else at = head.take(tokens, at);
  }
  return bodies;
}

/** Adds what can be left out of the list at `open`, which holds only literals and other such lists. */
function addTable(tokens: TokenTable, open: number, tables: TextRange[]): void {
  const close = tokens.closers[open] ?? 0;
  for (let at = open + 1, items = 0; at < close - 1; at = tokens.after(at)) {
    if (tokens.hashes[at] === COMMA && ++items === KEPT_ITEMS)
      return void tables.push([tokens.ends[at] ?? 0, tokens.ends[close - 1] ?? 0]);
  }
}

function findTables(tokens: TokenTable): TextRange[] {
  const tables: TextRange[] = [];
  let nextWord = 0;
  for (let at = 1; at < tokens.length; at++) {
    if (tokens.hashes[at] !== OPEN_BRACE || (tokens.closers[at] ?? 0) - at < 2 * KEPT_ITEMS) continue;
    nextWord = Math.max(nextWord, at);
    while (nextWord < tokens.length && tokens.kinds[nextWord] !== WORD && tokens.kinds[nextWord] !== DIRECTIVE)
      nextWord++;
    if (nextWord < (tokens.closers[at] ?? 0)) continue;
    const before = tables.length;
    addTable(tokens, at, tables);
    if (tables.length > before) at = tokens.closers[at] ?? 0;
  }
  return tables;
}

export function layoutOf(tokens: TokenTable, bodies: readonly BodyPlace[]): FileLayout {
  const directives: TextRange[] = [];
  for (let at = 1; at < tokens.length; at++)
    if (tokens.kinds[at] === DIRECTIVE) directives.push([tokens.ends[at - 1] ?? 0, tokens.ends[at] ?? 0]);
  return {
    bodies: bodies
      .filter(({ isDeferred }) => isDeferred)
      .map(({ open }) => [tokens.ends[open] ?? 0, tokens.ends[(tokens.closers[open] ?? 0) - 1] ?? 0]),
    tables: findTables(tokens),
    directives,
  };
}

/** The ranges in order, without those that lie inside another. */
export function mergeRanges(ranges: readonly TextRange[]): TextRange[] {
  let reached = 0;
  return ranges.toSorted((a, b) => a[0] - b[0]).filter(([start, end]) => start >= reached && (reached = end) >= 0);
}

/** What lies between, before and after these ranges. */
export function rangesOutside(ranges: readonly TextRange[], length: number): TextRange[] {
  const sorted = mergeRanges(ranges);
  return [...sorted, [length, length]].map(([start = length], index) => [sorted[index - 1]?.[1] ?? 0, start]);
}
