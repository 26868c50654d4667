// Parses some of the bodies that `extractFacts` deferred. It reads them and the file's directives, and nothing else.
import { TokenBuffer } from './token-buffer.js';
import { mergeGaps } from './extract.js';
import type { BodyFacts, Gap } from './facts.js';
import { parseBody } from './fragments/parse.js';
import { lex, Lexer, type TextRange, withLineFeeds } from './lexer.js';
import { ParseLimitError } from './limits.js';
import { normalizeTokens } from './normalize.js';
import type { MacroLookup } from './preprocessor/macro.js';
import { preprocess } from './preprocessor/preprocess.js';
import { type FileLayout, mergeRanges, rangesOutside } from './scan/layout.js';
import type { Parse } from './syntax.js';
import { type Token, tokenAt } from './tokens.js';

export interface BodyRequest {
  /** In the order of the text. */
  bodies: { range: TextRange; parameters: (string | undefined)[] }[];
  /** The file has test cases, whose assertions are not expanded. */
  hasTests: boolean;
}

function linesToNextToken(text: string, from: number): number {
  const lexer = new Lexer(text);
  lexer.resumeAt(from, false);
  return lexer.next() ? text.slice(from, lexer.start).split('\n').length - 1 : 0;
}

/** Parses the tokens of one body. `last` is a token at the position of its closing brace. */
function readTokens(
  parse: Parse,
  tokens: Token[],
  last: Token,
  names: (string | undefined)[],
): Pick<BodyFacts, 'body' | 'gaps'> {
  const gaps: Gap[] = [];
  const [first = last] = tokens;
  const braced = [tokenAt(first, 'punctuation', '{'), ...tokens, tokenAt(last, 'punctuation', '}')];
  try {
    const code = new TokenBuffer(braced, parse, (gap) => gaps.push(gap));
    const parameters = names.map((name) => ({ name, type: '' }));
    return { body: parseBody(code, { initializers: [], open: 0, handlers: [] }, parameters).body, gaps };
  } catch (error) {
    if (!(error instanceof ParseLimitError)) throw error;
    return { body: {}, gaps: [{ line: first.line, endLine: last.line, reason: error.message }] };
  }
}

export function extractBodies(
  parse: Parse,
  source: string,
  macros: MacroLookup,
  { directives, tables }: FileLayout,
  { bodies, hasTests }: BodyRequest,
): BodyFacts[] {
  const text = withLineFeeds(source);
  const outside = rangesOutside([...directives, ...bodies.map(({ range }) => range)], text.length);
  const lexed = lex(text, mergeRanges([...outside, ...tables]));
  const lastTokens = new Map([...lexed.beforeSkipped].map(([token, [start]]) => [token, start]));
  // A sentinel `;` after each body shows where it ends after macro expansion, and stops a macro from reading past it.
  const ends = new Set(bodies.map(({ range }) => range[1]));
  const marks = new Map<Token, { line: number; endLine: number }>();
  const tokens: Token[] = [];
  const shifted: number[] = [];
  let line: number | undefined;
  for (const token of lexed.tokens) {
    shifted.push(tokens.length);
    tokens.push(token);
    line ??= token.line;
    if (!ends.has(lastTokens.get(token) ?? -1)) continue;
    const mark = tokenAt(token, 'punctuation', ';');
    mark.line += linesToNextToken(text, lastTokens.get(token) ?? 0);
    marks.set(mark, { line, endLine: token.line });
    tokens.push(mark);
    line = undefined;
  }
  for (const directive of lexed.directives) directive.position = shifted[directive.position] ?? tokens.length;
  const file = preprocess({ ...lexed, tokens }, macros, hasTests);

  const isC = !macros('__cplusplus');
  let from = 0;
  return [...marks].map(([mark, { line, endLine }], index): BodyFacts => {
    const to = Math.max(from, file.tokens.indexOf(mark, from));
    const own = normalizeTokens(file.tokens.slice(from, to), isC);
    from = to + 1;
    const { body, gaps } = readTokens(parse, own, mark, bodies[index]?.parameters ?? []);
    const isInside = (at: number): boolean => line <= at && at <= endLine;
    const inside = (table: Map<string, number[]>): BodyFacts['macroUses'] =>
      [...table].flatMap(([name, lines]) => (lines.some(isInside) ? [[name, lines.filter(isInside)]] : []));
    const allGaps = mergeGaps([...gaps, ...file.gaps.filter((gap) => isInside(gap.line))]);
    return { body, macroUses: inside(file.macroUses), pastes: inside(file.pastes), gaps: allGaps };
  });
}
