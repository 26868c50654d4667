import type { TokenBuffer, Range } from '../token-buffer.js';
import type { SyntaxNode } from '../syntax.js';
import { isMacroLike, isWord, wordSet } from '../tokens.js';
import { firstOfType, parseFragment, type Fragment } from './fragment.js';
import { holdsStatements, appendRange } from './grammar-workarounds.js';

/** A longer chain of `else if` is cut into statements, which keeps its tree shallow. */
const MAX_CHAIN = 4;
/** Statements without braces can nest without end: `if (a) if (b) ...`. */
const MAX_UNBRACED = 40;
/** A long list, such as a table of data, keeps no literals after this many items: they add no names or types. */
const KEPT_LITERALS = 32;
/** Blocks and long lists do not count, because they are parsed separately. */
const MAX_FRAGMENT_PARTS = 20_000;
/** What error recovery costs for each token, charged to the step budget of the `TokenBuffer`. */
const RECOVERY_STEPS = 150;
const CONDITIONAL = wordSet('if for while switch');

/** The `initializer_list` items in the braces at `open`. */
function parseItems(code: TokenBuffer, open: number): SyntaxNode[] {
  const items: SyntaxNode[] = [];
  for (const item of code.items(code.inside(open))) {
    if (items.length >= KEPT_LITERALS && isLiteral(code, item)) continue;
    const tree = parseWithBlocks(code, [...appendRange(code, item, ['return', '{']), '}', ';']);
    items.push(...(firstOfType(tree, 'initializer_list') ?? tree).children.slice(1, 2));
  }
  return items;
}

function isLiteral(code: TokenBuffer, { from, to }: Range): boolean {
  for (let at = from; at < to; at++) if (isWord(code.at(at))) return false;
  return true;
}

/** Parses a fragment whose blocks and long lists were left empty, and then those. An error is noted as a gap. */
export function parseWithBlocks(code: TokenBuffer, fragment: Fragment): SyntaxNode {
  const isTooLong = fragment.length > MAX_FRAGMENT_PARTS;
  const { tree, errorAt, emptied } = parseFragment(code, isTooLong ? fragment.slice(0, 2) : fragment);
  if (isTooLong) {
    const indexes = fragment.filter((part) => typeof part === 'number');
    code.gap(indexes[0] ?? 0, (indexes.at(-1) ?? 0) + 1, `a statement is longer than ${MAX_FRAGMENT_PARTS} tokens`);
  } else if (errorAt !== undefined) {
    code.spend(RECOVERY_STEPS * fragment.length);
    code.gap(errorAt, errorAt, `syntax error near \`${code.text(errorAt)}\``);
  }
  for (const node of emptied) {
    const { type, start } = node;
    if (code.text(start) !== '{' || (type !== 'compound_statement' && type !== 'initializer_list')) continue;
    const isValue = type === 'initializer_list' || code.text(start - 1) === '(' || code.text(start - 1) === ',';
    const isList = isValue && !holdsStatements(code, start);
    node.type = isList ? 'initializer_list' : 'compound_statement';
    node.children = isList ? parseItems(code, start) : parseBlock(code, start).children;
  }
  return tree;
}

/** Drops a label, keeping only the expression of a `case`. */
function appendLabel(code: TokenBuffer, at: number, to: number, fragment: Fragment): number | undefined {
  const { kind, text } = code.at(at);
  if (text !== 'case') return (kind === 'word' || text === 'default') && code.text(at + 1) === ':' ? at + 2 : undefined;
  const colon = code.find(at, to, ':', ';');
  appendRange(code, { from: at + 1, to: code.find(at, colon, '...') }, fragment).push(';');
  return colon + 1;
}

/** An external macro that stands where a statement does, with no `;`: `Q_UNUSED(x)`, `SECTION("a") { ... }`. */
function appendBareMacro(code: TokenBuffer, at: number, fragment: Fragment): number | undefined {
  const { kind, text } = code.at(at);
  if (kind !== 'word') return undefined;
  const hasArguments = code.text(at + 1) === '(';
  const end = hasArguments ? code.after(at + 1) : at + 1;
  const next = code.at(end);
  const startsStatement = next.kind === 'word' || next.kind === 'keyword' || next.text === '}';
  if (!hasArguments) {
    const standsAlone = (startsStatement && (code.startsLine(end) || next.kind === 'keyword')) || next.text === '}';
    const headsBlock = next.text === '{' && holdsStatements(code, end);
    return (isMacroLike(text) && standsAlone && next.text !== 'const') || headsBlock ? end : undefined;
  }
  if (next.text !== '{' && !(startsStatement && (isMacroLike(text) || /each/i.test(text)))) return undefined;
  appendRange(code, { from: at, to: end }, fragment).push(';');
  return end;
}

/** Qt's `foreach (const Item& item, items)`. */
function appendForeach(code: TokenBuffer, at: number, fragment: Fragment): number | undefined {
  if (code.text(at) !== 'foreach' || code.text(at + 1) !== '(' || code.text(code.after(at + 1)) === ';')
    return undefined;
  const [item, range] = code.items(code.inside(at + 1));
  if (!item || !range || item.to - item.from < 2) return undefined;
  fragment.push('for', '(');
  appendRange(code, item, fragment).push(':');
  appendRange(code, range, fragment).push(')');
  return code.after(at + 1);
}

/** The grammar takes `const T& name(a.b())` for a function. Returns where such parentheses open. */
function findReferenceInitializer(code: TokenBuffer, from: number): number | undefined {
  const at = code.afterWords(from);
  const declares = /^(?:&&?|\*)$/.test(code.text(at)) && code.at(at + 1).kind === 'word' && code.text(at + 2) === '(';
  const isWhole = declares && at > from && code.text(code.after(at + 2)) === ';' && code.text(at + 3) !== ')';
  const isExpression = code.text(at) === '&&' || /^(?:return|co_|throw|delete)/.test(code.text(from));
  return isWhole && !isExpression ? at + 2 : undefined;
}

/** Adds the statement at `at` to the fragment, and returns the index after it. */
function appendStatement(code: TokenBuffer, { from: at, to }: Range, fragment: Fragment, depth: number): number {
  const text = code.text(at);
  const append = (from: number, end: number): number => {
    appendRange(code, { from, to: end }, fragment);
    return end;
  };
  const inner = (from: number): number => {
    if (from < to && depth < MAX_UNBRACED) return appendStatement(code, { from, to }, fragment, depth + 1);
    if (from >= to) code.gap(at, to, 'a statement is missing');
    fragment.push(';');
    return from;
  };

  if (text === '{') {
    fragment.push(at, code.partner(at));
    return code.after(at);
  }
  if (CONDITIONAL.has(text)) {
    const open = code.find(at, to, '(', '{', ';');
    const end = inner(append(at, code.text(open) === '(' ? code.after(open) : open));
    return text === 'if' && code.text(end) === 'else' && depth < MAX_CHAIN ? inner(append(end, end + 1)) : end;
  }
  // Only names matter here, so the bodies of these can be read as consecutive statements.
  if (text === 'else' || text === 'do' || text === 'try') return inner(at + 1);
  if (text === 'catch') {
    fragment.push('try', '{', '}');
    return inner(append(at, code.after(at + 1)));
  }
  if (text === 'asm' || text === 'goto') {
    fragment.push(';');
    return code.text(at + 1) === '{' ? code.after(at + 1) : code.find(at, to, ';') + 1;
  }
  const afterForeach = appendForeach(code, at, fragment);
  if (afterForeach !== undefined) return inner(afterForeach);
  const initializer = findReferenceInitializer(code, at);
  if (initializer !== undefined) {
    append(at, initializer);
    fragment.push('=');
    return append(initializer, code.after(initializer) + 1);
  }
  const length = fragment.length;
  const afterPrefix = appendLabel(code, at, to, fragment) ?? appendBareMacro(code, at, fragment);
  if (afterPrefix === undefined) return append(at, Math.min(code.find(at, to, ';') + 1, to));
  if (fragment.length === length) fragment.push(';');
  return afterPrefix;
}

function isBroken(code: TokenBuffer, fragment: Fragment): boolean {
  code.spend(fragment.length);
  return fragment.length > MAX_FRAGMENT_PARTS || parseFragment(code, fragment).errorAt !== undefined;
}

function parseStatements(code: TokenBuffer, { from, to }: Range, statements: SyntaxNode[]): void {
  for (let at = from; at < to;) {
    const start = at;
    const fragment: Fragment = ['{'];
    at = appendStatement(code, { from: at, to }, fragment, 0);
    if (fragment.length === 2 && fragment[1] === ';') continue;
    // The last statement in a macro's argument has no `;`.
    if (at >= to && code.text(to) !== '}' && code.text(to - 1) !== ';') fragment.push(';');
    fragment.push('}');
    if (isMacroLike(code.text(start)) && code.text(start + 1) === '(' && isBroken(code, fragment)) {
      // An external macro's arguments may be types or statements: `EXPECT_NO_THROW(Parser parser(text))`.
      code.withoutGaps(() => {
        for (const argument of code.items(code.inside(start + 1))) parseStatements(code, argument, statements);
      });
      continue;
    }
    const tree = parseWithBlocks(code, fragment);
    const wrapper = tree.children.length === 1 ? firstOfType(tree, 'compound_statement') : undefined;
    for (const child of (wrapper ?? tree).children) statements.push(child);
  }
}

/** The `compound_statement` of the braces at `open`. */
export function parseBlock(code: TokenBuffer, open: number): SyntaxNode {
  const children: SyntaxNode[] = [];
  parseStatements(code, code.inside(open), children);
  return { type: 'compound_statement', field: null, start: open, end: code.after(open), children };
}
