// Rewrites constructs that have several spellings to one, and drops tokens that do not affect names or types.
import { closingParenthesis } from './preprocessor/expander.js';
import { ALTERNATIVE_TOKENS, operatorName } from './ast/names.js';
import { END, isMacroLike, isWord, type Token, tokenAt, type TokenKind, wordSet } from './tokens.js';

const DIGRAPHS = new Map(Object.entries({ '<%': '{', '%>': '}', '<:': '[', ':>': ']' }));

/** Ordinary names in C, and some of them in C++ before 2020. */
const CPP_KEYWORDS = wordSet(`
  catch class concept delete explicit export friend mutable namespace new operator private protected public requires
  template this throw try typeid typename using virtual`);
const AFTER_A_NAME = wordSet('; , ) = [ . ->');
const TYPE_ENDS = wordSet('* int char long short unsigned float double bool');
const NUMBER_SUFFIX = /_|(?<=\d)(?:[mun]?s|min|h)$/;
const MAX_LOOKAHEAD = 500;

interface Normalization {
  tokens: readonly Token[];
  result: Token[];
  isC: boolean;
}

/** Makes a token that follows `place` with no space, and has its location. */
function tokenAfter(place: Token, kind: TokenKind, text: string): Token {
  const token = tokenAt(place, kind, text);
  token.indent = -1;
  token.spaced = false;
  return token;
}

/** A header may be C, so the neighbouring tokens must show whether a C++ keyword is used as a name. */
function isUsedAsName(text: string, previous: Token, next: Token, afterNext: Token | undefined): boolean {
  if (next.text === '[' && afterNext?.text === '[') return false;
  if (previous.text === '.' || previous.text === '->') return !/^(?:template|operator|typename)$/.test(text);
  if (text === 'operator') return next.text === ';' || next.text === ')' || next.text === '.';
  if (text === 'this' || text === 'throw' || text === 'delete' || text === 'mutable') return false;
  if (text === 'class' || text === 'typename') {
    return AFTER_A_NAME.has(next.text) && (previous.kind === 'word' || TYPE_ENDS.has(previous.text));
  }
  return AFTER_A_NAME.has(next.text);
}

/** Joins an operator function's name into one word token. A conversion function's name is left as it is. */
function normalizeOperator({ tokens, result }: Normalization, at: number): number {
  const [keyword = END, first = END, second = END, third = END] = tokens.slice(at, at + 4);
  let length = 0;
  if (first.text === 'new' || first.text === 'delete') length = second.text === '[' && third.text === ']' ? 3 : 1;
  else if (first.text === '(' || first.text === '[' || first.text === '""') length = 2;
  else if (first.text === 'co_await' || ALTERNATIVE_TOKENS.has(first.text)) length = 1;
  else if (!isWord(first) && first.text !== '::') length = 1;
  const written = tokens.slice(at + 1, at + 1 + length).map(({ text }) => ALTERNATIVE_TOKENS.get(text) ?? text);
  result.push(length > 0 ? tokenAt(keyword, 'word', operatorName(written.join(''))) : keyword);
  return at + 1 + length;
}

/** [lex.ext] Rewrites a user-defined literal as a call of its operator, which for a string also takes the length. */
function pushLiteral(token: Token, result: Token[]): void {
  const { kind, text } = token;
  const split = kind === 'number' ? text.search(NUMBER_SUFFIX) : text.lastIndexOf(kind === 'string' ? '"' : "'") + 1;
  if (split <= 0 || split === text.length) {
    result.push(token);
    return;
  }
  const mark = (spelling: string): Token => tokenAfter(token, 'punctuation', spelling);
  result.push(tokenAt(token, 'word', `operator""${token.text.slice(split)}`), mark('('));
  result.push(tokenAfter(token, token.kind, token.text.slice(0, split)));
  if (token.kind === 'string') result.push(mark(','), tokenAfter(token, 'number', '0'));
  result.push(mark(')'));
}

function isStringMacro({ kind, text }: Token): boolean {
  return kind === 'word' && (isMacroLike(text) || /(?:^|_)(?:PRI|SCN)[a-zX]/.test(text));
}

/** Merges adjacent string literals, and the external macros among them (`PRIu64`), into one token. */
function normalizeString({ tokens, result }: Normalization, start: number): number {
  let [at, kept] = [start + 1, tokens[start] ?? END];
  if (result.at(-1)?.text !== 'extern') {
    if (isStringMacro(result.at(-1) ?? END)) result.pop();
    for (let next = tokens[at] ?? END; next.kind === 'string' || isStringMacro(next); next = tokens[++at] ?? END) {
      if (next.kind === 'string' && !next.text.endsWith('"')) kept = next;
      else if (next.kind === 'word' && tokens[at + 1]?.text === '(') at = closingParenthesis(tokens, at + 1);
    }
  }
  pushLiteral(kept, result);
  return at;
}

/** The index after the first `first` that is followed by `second`, within the statement. */
function afterPair(tokens: readonly Token[], from: number, first: string, second: string): number | undefined {
  for (let at = from; at < from + MAX_LOOKAHEAD && at < tokens.length && tokens[at]?.text !== ';'; at++) {
    if (tokens[at]?.text === first && tokens[at + 1]?.text === second) return at + 2;
  }
  return undefined;
}

/** Windows' headers define `interface` as `struct`. */
function headsInterface(tokens: readonly Token[], at: number): boolean {
  const next = tokens[at + 1] ?? END;
  const name = isMacroLike(next.text) && tokens[at + 2]?.text === '(' ? closingParenthesis(tokens, at + 2) + 1 : at + 1;
  return tokens[name]?.kind === 'word' && /^[:{]$/.test(tokens[name + 1]?.text ?? '') && tokens[at - 1]?.text !== '@';
}

/** Normalizes what begins at `at`, and returns the index after it. */
function normalizeOne(normalization: Normalization, at: number): number {
  const { tokens, result, isC } = normalization;
  const token = tokens[at] ?? END;
  const next = tokens[at + 1] ?? END;
  const { text } = token;
  switch (token.kind) {
    case 'string':
      return normalizeString(normalization, at);
    case 'number':
    case 'character':
      pushLiteral(token, result);
      return at + 1;
    case 'keyword': {
      if (!CPP_KEYWORDS.has(text)) break;
      const previous = result.at(-1) ?? END;
      if (isC || isUsedAsName(text, previous, next, tokens[at + 2])) result.push(tokenAt(token, 'word', text));
      else if (text === 'operator') return normalizeOperator(normalization, at);
      else if (text !== 'template' || !['.', '->', '::'].includes(previous.text)) break;
      return at + 1;
    }
    case 'word': {
      if (text === 'emit' && (next.kind === 'word' || next.text === 'this' || next.text.endsWith('_cast')))
        return at + 1;
      if (text === 'interface' && headsInterface(tokens, at)) {
        result.push(tokenAt(token, 'keyword', 'struct'));
        return at + 1;
      }
      if (text === 'restrict' && result.at(-1)?.text === '*') return at + 1;
      const primary = isC || text.length > 6 ? undefined : ALTERNATIVE_TOKENS.get(text);
      if (primary) result.push(tokenAt(token, 'punctuation', primary));
      else if (text === 'typeof' && next.text === '(') result.push(tokenAt(token, 'keyword', 'decltype'));
      else break;
      return at + 1;
    }
    default: {
      // An attribute, and the configuration of a CUDA kernel's launch.
      const isAttribute = text === '[' && next.text === '[';
      const isLaunch = text === '<<' && next.text === '<';
      const after = isAttribute
        ? afterPair(tokens, at, ']', ']')
        : isLaunch
          ? afterPair(tokens, at, '>>', '>')
          : undefined;
      if (after !== undefined) return after;
      const bracket = text === '<' || next.text === '>' ? DIGRAPHS.get(text + next.text) : undefined;
      if (bracket && !next.spaced) {
        result.push(tokenAt(token, 'punctuation', bracket));
        return at + 2;
      }
      if (text !== '>>') break;
      // [temp.names] It may close two lists of arguments.
      result.push(tokenAt(token, 'punctuation', '>'), tokenAfter(token, 'punctuation', '>'));
      return at + 1;
    }
  }
  result.push(token);
  return at + 1;
}

export function normalizeTokens(tokens: readonly Token[], isC: boolean): Token[] {
  const normalization: Normalization = { tokens, result: [], isC };
  for (let at = 0; at < tokens.length;) at = normalizeOne(normalization, at);
  return normalization.result;
}
