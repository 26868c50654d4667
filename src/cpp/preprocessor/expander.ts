// [cpp.replace]
import { lexLine } from '../lexer.js';
import { END, isWord, newToken, numberRepeats, PASTED, type Token, tokenAt } from '../tokens.js';
import { joinTokens, type Macro, type MacroLookup } from './macro.js';

/** How many tokens one use of a macro may produce, counting those that are expanded further. */
export const MAX_EXPANSION_TOKENS = 200_000;
/** How deep macros may lie in one another's arguments. */
const MAX_ARGUMENT_DEPTH = 200;

class RunawayExpansion extends Error {}
class UnclosedArguments extends Error {}

/** Returns the tokens after a macro's name, which may hold its arguments, and then `END`. */
export interface TokenSource {
  peek(): Token;
  take(): Token;
}

/** Is told of the tokens that an expansion consumes, which do not appear in its result. */
export interface ExpansionObserver {
  onMacro(name: Token): void;
  onPaste(operand: Token): void;
}

interface ExpansionState {
  observer: ExpansionObserver | undefined;
  lookup: MacroLookup;
  /** The macros that are being replaced. */
  open: Set<string>;
  budget: number;
  depth: number;
}

const bodies = new WeakMap<Macro, Token[]>();

function bodyOf(macro: Macro): Token[] {
  const body = bodies.get(macro) ?? numberRepeats(lexLine(macro.body));
  bodies.set(macro, body);
  return body;
}

/** Tokens still to be scanned, the next one last. A string marks the end of the replacement of the macro of that name. */
class PendingTokens implements TokenSource {
  readonly stack: (Token | string)[];

  constructor(
    tokens: readonly Token[],
    private readonly open: Set<string>,
    private readonly rest?: TokenSource,
  ) {
    this.stack = tokens.toReversed();
  }

  /** Whether nothing is left but the `rest`. */
  isDrained(): boolean {
    for (let top = this.stack.at(-1); typeof top === 'string'; top = this.stack.at(-1)) {
      this.open.delete(top);
      this.stack.pop();
    }
    return this.stack.length === 0;
  }

  peek(): Token {
    return this.isDrained() ? (this.rest?.peek() ?? END) : (this.stack.at(-1) as Token);
  }

  take(): Token {
    if (this.isDrained()) return this.rest?.take() ?? END;
    const token = this.stack.pop() as Token;
    if (token.painted || !isWord(token) || !this.open.has(token.text)) return token;
    const painted = tokenAt(token, token.kind, token.text);
    painted.painted = true;
    return painted;
  }
}

function takeArguments(
  source: TokenSource,
  { parameters = [], variadic }: Macro,
  expansion: ExpansionState,
): Token[][] {
  let argument: Token[] = [];
  const all = [argument];
  source.take();
  for (let depth = 0; ;) {
    const token = source.take();
    if (token === END) throw new UnclosedArguments();
    if (--expansion.budget < 0) throw new RunawayExpansion();
    if (token.text === '(') depth++;
    else if (token.text === ')' && depth-- === 0) return all;
    const separates = token.text === ',' && depth === 0 && !(variadic && all.length === parameters.length);
    if (separates) all.push((argument = []));
    else argument.push(token);
  }
}

/** Copies a token of a macro's body to the location where the macro is used. */
function bodyTokenAt(use: Token, { kind, text, spaced, nth }: Token, macro = use.text): Token {
  const token = newToken(kind, text, use.line, -1, spaced);
  token.nth = nth;
  token.macro = macro;
  token.branch = use.branch;
  return token;
}

function respaced(token: Token, spaced: boolean, indent: number): Token {
  const copy = tokenAt(token, token.kind, token.text);
  copy.painted = token.painted;
  copy.spaced = spaced;
  copy.indent = indent;
  return copy;
}

export function closingParenthesis(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    const text = tokens[at]?.text;
    if (text === '(') depth++;
    else if (text === ')' && --depth === 0) return at;
  }
  return tokens.length;
}

/** [cpp.subst] */
function substitute(use: Token, macro: Macro, args: Token[][], expansion: ExpansionState): Token[] {
  const { parameters = [] } = macro;
  const rest = macro.variadic ? parameters.length - 1 : -2;
  const expandedArguments: Token[][] = [];
  const expanded = (index: number): Token[] =>
    (expandedArguments[index] ??= scan(new PendingTokens(args[index] ?? [], expansion.open), expansion));

  const replace = (body: readonly Token[]): Token[] => {
    const result: Token[] = [];
    // An empty argument is a placemarker, to which nothing is pasted.
    let leftIsEmpty = true;
    for (let at = 0; at < body.length; at++) {
      const pasted = body[at]?.text === '##';
      if (pasted) at++;
      const quoted = body[at]?.text === '#' && parameters.includes(body[at + 1]?.text ?? '');
      if (quoted) at++;
      const token = body[at] ?? END;
      const index = parameters.indexOf(token.text);
      let piece = index < 0 ? [bodyTokenAt(use, token)] : (args[index] ?? []);
      if (token === END) break;
      if (quoted) piece = [bodyTokenAt(use, tokenAt(token, 'string', JSON.stringify(joinTokens(piece))))];
      else if (token.text === '__VA_OPT__' && macro.variadic) {
        const close = closingParenthesis(body, at + 1);
        const optional = body.slice(at + 2, close).filter(({ text }) => text !== token.text);
        piece = expanded(rest).length > 0 ? replace(optional) : [];
        at = close;
      } else if (index >= 0 && !pasted && body[at + 1]?.text !== '##') piece = expanded(index);

      const left = pasted && !leftIsEmpty ? result.at(-1) : undefined;
      const [right] = piece;
      let from = 0;
      if (left?.text === ',' && index === rest) {
        // GNU C: `, ## __VA_ARGS__` drops the comma when there are no arguments.
        if (!right) result.pop();
      } else if (left && right) {
        const joined = lexLine(left.text + right.text);
        expansion.budget -= (left.text.length + right.text.length) >> 4;
        result.splice(-1, 1, ...joined.map((part) => bodyTokenAt(use, tokenAt(left, part.kind, part.text), PASTED)));
        for (const operand of [left, right]) expansion.observer?.onPaste(operand);
        from = 1;
      } else if (right && index >= 0 && right.spaced !== token.spaced) {
        result.push(respaced(right, token.spaced, right.indent));
        from = 1;
      }
      for (; from < piece.length; from++) result.push(piece[from] ?? END);
      leftIsEmpty = !right && (leftIsEmpty || !pasted);
      expansion.budget -= 1 + piece.length + (quoted ? (right?.text.length ?? 0) >> 4 : 0);
      if (expansion.budget < 0) throw new RunawayExpansion();
    }
    return result;
  };

  const result = replace(bodyOf(macro));
  if (result[0]) result[0] = respaced(result[0], use.spaced, use.indent);
  return result;
}

/** [cpp.rescan] */
function scan(pending: PendingTokens, expansion: ExpansionState): Token[] {
  if (++expansion.depth > MAX_ARGUMENT_DEPTH) throw new RunawayExpansion();
  const result: Token[] = [];
  while (!pending.isDrained()) {
    const token = pending.take();
    const macro = isWord(token) && !token.painted ? expansion.lookup(token.text) : undefined;
    if (!macro || (macro.parameters && pending.peek().text !== '(')) {
      result.push(token);
      continue;
    }
    expansion.observer?.onMacro(token);
    const args = macro.parameters ? takeArguments(pending, macro, expansion) : [];
    const replacement = substitute(token, macro, args, expansion);
    expansion.open.add(token.text);
    pending.stack.push(token.text);
    for (let at = replacement.length - 1; at >= 0; at--) pending.stack.push(replacement[at] ?? END);
  }
  expansion.depth--;
  return result;
}

/**
 * Replaces the macros in `tokens`, taking from `rest` the arguments of one at their end. `result` is absent if that
 * passes a limit or the arguments are never closed.
 */
export function expand(
  tokens: readonly Token[],
  lookup: MacroLookup,
  rest?: TokenSource,
  observer?: ExpansionObserver,
): { result?: Token[]; runaway?: boolean; cost: number } {
  const expansion: ExpansionState = { observer, lookup, open: new Set(), budget: MAX_EXPANSION_TOKENS, depth: 0 };
  try {
    const result = scan(new PendingTokens(tokens, expansion.open, rest), expansion);
    return { result, cost: MAX_EXPANSION_TOKENS - expansion.budget };
  } catch (error) {
    const runaway = error instanceof RunawayExpansion;
    if (!runaway && !(error instanceof UnclosedArguments)) throw error;
    return { runaway, cost: MAX_EXPANSION_TOKENS - expansion.budget };
  }
}
