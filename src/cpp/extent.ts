// Where in its file's text a declaration begins and ends, which may be in the middle of a line.
import { Lexer } from './lexer.js';
import { wordSet } from './tokens.js';

export interface DeclarationPlace {
  startLine: number;
  line: number;
  endLine: number;
  /** The name's token, if it is written on `line`. `nth` says which occurrence on that line it is. */
  word?: string | undefined;
  nth?: number | undefined;
  form: 'macro' | 'enumerator' | 'block' | 'statement';
}

export interface Extent {
  start: number;
  end: number;
  /** Where the comments directly above it begin. It is `start` where there are none. */
  commentStart: number;
}

interface PlacedToken {
  text: string;
  start: number;
  end: number;
  line: number;
  /** Where the token before it ends. */
  gapStart: number;
  inDirective: boolean;
}

const LABELS = wordSet('public protected private slots signals Q_SLOTS Q_SIGNALS');

/** The tokens on the declaration's lines, and the first token after them. */
function tokensOfLines(text: string, { startLine, endLine }: DeclarationPlace): PlacedToken[] {
  const tokens: PlacedToken[] = [];
  const lexer = new Lexer(text);
  let [line, lineEnd, gapStart] = [0, -1, 0];
  for (; line <= endLine && lexer.next(); gapStart = lexer.end) {
    const { start, end } = lexer;
    for (; start > lineEnd; line++) lineEnd = text.indexOf('\n', lineEnd + 1) >>> 0;
    if (line >= startLine)
      tokens.push({ text: text.slice(start, end), start, end, line, gapStart, inDirective: lexer.inDirective > 0 });
  }
  return tokens;
}

/** How a token changes the depth of brackets. */
const depthChange = ({ text, inDirective }: PlacedToken): number =>
  inDirective || text.length > 1 ? 0 : Number('([{'.includes(text)) - Number(')]}'.includes(text));

function firstTokenOf(tokens: PlacedToken[], name: number, { form }: DeclarationPlace): number {
  if (form === 'enumerator') return name;
  let depth = 0;
  for (let at = name - 1, token; (token = tokens[at]); at--) {
    const { text } = token;
    // In `typedef struct { ... } Name;` the braces are a part of it.
    const endsAnother =
      text === ';' ||
      text === '{' ||
      (text === '}' &&
        !/^\*?$/.test(
          tokens
            .slice(at + 1, name)
            .map((each) => each.text)
            .join(''),
        ));
    if (depth <= 0 && (endsAnother || (text === ':' && LABELS.has(tokens[at - 1]?.text ?? '')))) return at + 1;
    depth = Math.max(0, depth - depthChange(token));
  }
  return 0;
}

function lastTokenOf(tokens: PlacedToken[], first: number, name: number, { form, endLine }: DeclarationPlace): number {
  const limit = tokens.findLastIndex(({ line }) => line <= endLine);
  let depth = 0;
  for (let at = first, token; at <= limit && (token = tokens[at]); at++) {
    depth += depthChange(token);
    if (at < name || depth > 0 || token.line < endLine) continue;
    if (depth < 0 || (form === 'enumerator' && token.text === ',')) return at - 1;
    const next = tokens[at + 1]?.text ?? '';
    // The braces of a constructor's initializer are followed by another initializer or by the body.
    const endsBody = form === 'block' && token.text === '}' && !/^(?:[,{;]|catch)$/.test(next);
    if (token.text === ';' || endsBody) return at;
  }
  return tokens[limit + 1]?.text === ';' ? limit + 1 : limit;
}

/**
 * Where the comments directly above a token begin: those on lines of their own, with no blank line before the token.
 */
function commentStartOf(text: string, { gapStart, start }: PlacedToken): number {
  const gap = text.slice(gapStart, start).replace(/\/\/.*|\/\*[^]*?\*\//g, (comment) => '#'.repeat(comment.length));
  const lines = gap.split('\n');
  let kept = lines.length - 1;
  while (kept > (gapStart > 0 ? 1 : 0) && lines[kept - 1]?.includes('#')) kept--;
  const offset = gap.indexOf('#', lines.slice(0, kept).join('\n').length);
  return offset < 0 || lines.length === 1 ? start : gapStart + offset;
}

/** Returns undefined if other declarations share its tokens, as in `int a, b;`, or if its brackets do not pair up. */
export function extentOf(text: string, place: DeclarationPlace): Extent | undefined {
  const tokens = tokensOfLines(text, place);
  const onLine = tokens.filter(({ line }) => line === place.line);
  const nameToken = onLine.filter((token) => token.text === place.word)[place.nth ?? 0] ?? onLine[0];
  const name = nameToken ? tokens.indexOf(nameToken) : -1;
  const isMacro = place.form === 'macro';
  const from = isMacro ? 0 : firstTokenOf(tokens, name, place);
  const to = isMacro
    ? tokens.findLastIndex(({ line }) => line <= place.endLine)
    : lastTokenOf(tokens, from, name, place);
  const [first, last] = [tokens[from], tokens[to]];
  if (name < 0 || !first || !last || to < from) return undefined;
  if (tokens.slice(from, to + 1).reduce((depth, token) => depth + depthChange(token), 0) !== 0) return undefined;
  return { start: first.start, end: last.end, commentStart: commentStartOf(text, first) };
}
