// Parentheses after a name may hold parameters, a macro's arguments, an initializer or a declarator.
import type { TokenBuffer, Range } from '../token-buffer.js';
import { isMacroLike, wordSet } from '../tokens.js';
import { hasType, type DeclarationHead, isComplete, type HeadWord } from './head.js';
import { isPlain, scanName, startsName } from './names.js';

const AFTER_PARAMETERS = wordSet('{ ; , : = ) & && -> const volatile noexcept throw try requires asm override final');
const ONLY_IN_EXPRESSIONS = wordSet(`
  true false nullptr NULL new sizeof alignof static_cast const_cast reinterpret_cast dynamic_cast . -> + - / % | ! ? << == {`);
const MAX_OLD_STYLE_TOKENS = 300;

function hasRealType(head: DeclarationHead): boolean {
  return hasType(head) || head.words.some(({ macroLike }) => !macroLike);
}

/** `(*pointer)(int)`, `(&array)[3]`, `(Class::*member)()`, `(max)(a, b)`. `word` is the name before it, if any. */
export function isNestedDeclarator(code: TokenBuffer, open: number, head: DeclarationHead, word?: HeadWord): boolean {
  const next = code.text(code.after(open));
  const { from, to } = code.inside(open);
  const hasPointer = code.find(from, to, '*', '&', '&&', '^') < to;
  if (next !== '(' && next !== '[')
    return !word && hasType(head) && head.words.length === 0 && /^[*&]/.test(code.text(from));
  // A macro may make the name: `void GLUE(read, 32)(int port)`.
  return hasPointer || !word?.macroLike || !(hasRealType(head) || code.find(from, to, ',') < to);
}

/** The index of the body's `{` in a K&R definition: `f(a, b) int a; char *b; { ... }`. */
export function findOldStyleBody(code: TokenBuffer, open: number): number | undefined {
  const { from, to } = code.inside(open);
  const first = code.at(to + 1);
  if (from === to || (first.kind !== 'keyword' && first.kind !== 'word')) return undefined;
  const names = new Set<string>();
  for (let at = from; at < to; at += 2) {
    if (code.at(at).kind !== 'word' || (at + 1 < to && code.text(at + 1) !== ',')) return undefined;
    names.add(code.text(at));
  }
  const body = code.find(to + 1, Math.min(to + MAX_OLD_STYLE_TOKENS, code.tokens.length), '{', '}');
  const declaresOne = code.tokens.slice(to + 1, code.find(to + 1, body, ';')).some(({ text }) => names.has(text));
  return code.text(body) === '{' && code.text(body - 1) === ';' && declaresOne ? body : undefined;
}

/** Whether the word, which parentheses follow, is the declared name and not a macro. */
export function namesFunction(
  code: TokenBuffer,
  head: DeclarationHead,
  word: HeadWord,
  className: string | undefined,
): boolean {
  const text = code.text(word.from);
  if (code.text(word.last) === 'decltype') return false;
  if (!isPlain(word) || text === className || /^operator\b/.test(text)) return true;
  const after = code.after(word.to);
  const next = code.at(after);
  const isTyped = hasRealType(head);
  if (word.macroLike && isComplete(head)) return false;
  if (next.text === '{' || findOldStyleBody(code, word.to) !== undefined) return true;
  // `FOREIGN_METHOD(Fixture, Name)(State& state) { ... }`
  if (word.macroLike && next.text === '(' && /^(?:\{|const)$/.test(code.text(code.after(after)))) return true;
  const mayEnd = AFTER_PARAMETERS.has(next.text) || isMacroLike(next.text);
  if (!word.macroLike) return isTyped || (head.words.length > 0 && mayEnd);
  if (isTyped) return mayEnd || next.text === '(';
  // `BOOL READ(HANDLE h);`, but not `FOREIGN_OBJECT` and then `FOREIGN_PROPERTY(...)`.
  const previous = head.words.at(-1);
  const followsType = previous && previous.arguments === undefined && !code.startsLine(word.from);
  return !!followsType && (AFTER_PARAMETERS.has(next.text) || next.text === '(');
}

function isExpression(code: TokenBuffer, { from, to }: Range): boolean {
  if (!startsName(code, from) && code.at(from).kind !== 'keyword') return code.text(from) !== '...';
  for (let at = from; at < to && code.text(at) !== '=';) {
    const { kind, text } = code.at(at);
    if (kind === 'number' || kind === 'string' || kind === 'character' || ONLY_IN_EXPRESSIONS.has(text)) return true;
    const isCall =
      text === '(' && code.after(at) === to && code.at(at - 1).kind === 'word' && scanName(code, from).to === at;
    if (isCall) return true;
    at = startsName(code, at) ? Math.max(at + 1, scanName(code, at).to) : code.after(at);
  }
  return false;
}

/**
 * Whether the parentheses hold arguments, as in `Size size(3, 4);`, and not parameters. A bare name is taken for a type
 * unless it is spelled like a constant or a global (`kMax`, `g_size`).
 */
export function holdsArguments(code: TokenBuffer, open: number): boolean {
  const isConstant = (item: Range): boolean => isPlain(item) && /^(?:k[A-Z]|[gs]_)/.test(code.text(item.from));
  return code.items(code.inside(open)).some((item) => isExpression(code, item) || isConstant(item));
}
