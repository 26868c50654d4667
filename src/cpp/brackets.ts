import { MAX_NESTING, ParseLimitError } from './limits.js';
import { END, type Token, tokenAt, wordSet } from './tokens.js';

type GapReporter = (token: Token, reason: string) => void;

const LABELS = wordSet('public protected private case default signals Q_SIGNALS');

interface UnclosedBrace {
  token: Token;
  /** The indentation of the line on which its declaration or statement begins. */
  indent: number;
  /** Whether its contents are indented further. A namespace's members often are not. */
  indents: boolean;
}

/** Inserts missing braces and drops stray ones, using indentation to tell where they are. */
export function balanceBraces(tokens: Token[], report: GapReporter): Token[] {
  let [missing, lowest] = [0, 0];
  for (const { text } of tokens) {
    if (text === '{') missing++;
    else if (text === '}') lowest = Math.min(lowest, --missing);
  }
  if (missing === 0 && lowest === 0) return tokens;

  const result: Token[] = [];
  const open: UnclosedBrace[] = [];
  const close = ({ token }: UnclosedBrace): void => {
    report(token, '`{` is never closed');
    result.push(tokenAt(result.at(-1) ?? token, 'punctuation', '}'));
    missing--;
  };
  let [indent, startsItem, inLabel] = [0, true, false];
  tokens.forEach((token, at) => {
    const { text } = token;
    inLabel ||= startsItem && (LABELS.has(text) || tokens[at + 1]?.text === ':');
    if (startsItem && token.indent >= 0 && !inLabel) {
      indent = token.indent;
      const [innermost, deeper] = [open.at(-1), text === '}' ? indent + 1 : indent];
      if (innermost && indent > innermost.indent) innermost.indents = true;
      for (let top = innermost; missing > 0 && top?.indents && deeper <= top.indent; top = open.at(-1)) {
        close(top);
        open.pop();
      }
    }
    if (text === '}' && (open.length === 0 || (missing < 0 && token.indent > (open.at(-1)?.indent ?? 0)))) {
      report(token, '`}` closes nothing');
      missing++;
      return;
    }
    if (text === '{') open.push({ token, indent, indents: false });
    else if (text === '}') open.pop();
    startsItem = text === ';' || text === '{' || text === '}' || (inLabel && text === ':');
    inLabel &&= !startsItem;
    result.push(token);
  });
  open.reverse().forEach(close);
  return result;
}

/**
 * For each bracket the index of its partner, and -1 for any other token. The braces must be balanced: a `}` also ends
 * any `(` or `[` that is still open inside it.
 */
export function pairBrackets(tokens: readonly Token[], report: GapReporter): Int32Array {
  const partners = new Int32Array(tokens.length).fill(-1);
  const open: number[] = [];
  const abandonTo = (depth: number): void => {
    for (const at of open.splice(depth)) report(tokens[at] ?? END, `\`${tokens[at]?.text ?? ''}\` is never closed`);
  };
  tokens.forEach((token, at) => {
    const { text } = token;
    if (token.kind !== 'punctuation') return;
    if (text === '(' || text === '[' || text === '{') {
      if (open.push(at) > MAX_NESTING) throw new ParseLimitError(`brackets nest more than ${MAX_NESTING} deep`);
      return;
    }
    const opening = text === ')' ? '(' : text === ']' ? '[' : text === '}' ? '{' : undefined;
    if (!opening) return;
    const depth = open.findLastIndex((index) => tokens[index]?.text === opening || tokens[index]?.text === '{');
    const partner = open[depth] ?? -1;
    if (tokens[partner]?.text !== opening) return report(token, `\`${text}\` closes nothing`);
    if (open.length > depth + 1) abandonTo(depth + 1);
    open.pop();
    partners[partner] = at;
    partners[at] = partner;
  });
  abandonTo(0);
  return partners;
}
