import type { TokenBuffer, Range } from '../token-buffer.js';
import { wordSet } from '../tokens.js';
import { PLAIN_OPERATOR, appendAs } from './fragment.js';
import { type Rule, appendRange, appendParenthesized } from './grammar-workarounds.js';

const MAX_LOOK_BACK = 500;
const AFTER_A_TYPE = wordSet(') , > ...');
const BEFORE_AN_OPERAND = wordSet('( ? : , = && || return');

const plainOperator: Rule = (_, at, fragment) => appendAs(fragment, at, PLAIN_OPERATOR);

/** `a < b && c > d` could be a template's arguments, and the parser would try both readings to the statement's end. */
function isLessThan(code: TokenBuffer, at: number): boolean {
  const close = code.afterAngles(at);
  if (close < 0) return true;
  const hasOperand = code.at(close).kind !== 'punctuation' || code.text(close) === '(' || code.text(close) === '-';
  const joins = code.find(at, close, '&&', '||', '?') < close - 2 && code.find(at, close, ',') === close;
  return code.isSpacedOut(at) && hasOperand && joins;
}

const lessThan: Rule = (code, at, fragment) => {
  if (code.at(at - 1).kind !== 'word') return undefined;
  const compares = fragment[0] === 'extern' ? code.afterAnglesOfType(at) < 0 : isLessThan(code, at);
  return compares ? plainOperator(code, at, fragment) : undefined;
};

/** Two adjacent `>` are a shift operator, unless a `<` of the fragment is still open. */
const shift: Rule = (code, at, fragment) => {
  if (code.text(at + 1) !== '>' || code.at(at + 1).spaced) return undefined;
  for (let part = fragment.length - 1; part >= 0 && part > fragment.length - MAX_LOOK_BACK; part--) {
    const index = fragment[part];
    if (typeof index === 'number' && code.text(index) === '<' && code.afterAngles(index) > at) return undefined;
  }
  return appendAs(fragment, at, '>>') + 1;
};

/** The grammar has `Class::*` only before a name. Without one, the class is dropped. */
const unnamedMemberPointer: Rule = (code, at, fragment) => {
  if (code.text(at + 1) !== '*' || !AFTER_A_TYPE.has(code.text(at + 2))) return undefined;
  let depth = 0;
  for (let last = fragment.at(-1); typeof last === 'number'; last = fragment.at(-1)) {
    const { kind, text } = code.at(last);
    depth += Number(text === '>') - Number(text === '<');
    fragment.pop();
    if (depth <= 0 && kind === 'word' && code.text(last - 1) !== '::') break;
  }
  return at + 1;
};

/** In a destructor call, the grammar accepts neither a scope nor template arguments, so they are dropped. */
const destructorCall: Rule = (code, at, fragment) => {
  const isAccess = (index: number): boolean => code.text(index) === '.' || code.text(index) === '->';
  const isQualified = code.text(at - 1) === '::' && isAccess(at - 3) && fragment.at(-2) === at - 2;
  if (isQualified) fragment.length -= 2;
  else if (!isAccess(at - 1)) return undefined;
  fragment.push(at, at + 1);
  return Math.max(at + 2, code.afterWords(at + 1));
};

/** The grammar takes `(a = b, c)` for the start of a fold. */
const leadingAssignment: Rule = (code, at, fragment) => {
  if (!BEFORE_AN_OPERAND.has(code.text(at - 1))) return undefined;
  const { from, to } = code.inside(at);
  const comma = code.find(from, to, ',');
  if (comma === to || code.find(from, comma, '=') === comma) return undefined;
  fragment.push(at, '0', ',');
  return at + 1;
};

/** The grammar has an init-capture only with `=`, and not as `[name{value}]` or `[name(value)]`. */
const bracedCapture: Rule = (code, at, fragment) => {
  const followsOperand = code.at(at - 1).kind === 'word' || /^[)\]>]$/.test(code.text(at - 1));
  const items = followsOperand || code.partner(at) < 0 ? [] : code.items(code.inside(at));
  const valueOf = ({ from, to }: Range): number =>
    code.at(from + Number(code.text(from) === '&')).kind === 'word' &&
    code.partner(to - 1) === from + 1 + Number(code.text(from) === '&')
      ? code.partner(to - 1)
      : -1;
  if (items.every((item) => valueOf(item) < 0) || !/^(?:[({]|mutable|->)$/.test(code.text(code.after(at))))
    return undefined;
  for (const item of items) {
    const open = valueOf(item);
    fragment.push(item.from - 1);
    appendRange(code, { from: item.from, to: open < 0 ? item.to : open }, fragment);
    if (open >= 0) appendParenthesized(code, code.inside(open), fragment, ['=', '(']);
  }
  return code.partner(at);
};

/** The `^` of a C++/CX handle or of a clang block is read as a pointer. */
const handle: Rule = (code, at, fragment) =>
  fragment[0] === 'extern' && code.at(at + 1).kind !== 'number' ? appendAs(fragment, at, '*') : undefined;

export const OPERATOR_RULES = new Map(
  Object.entries<Rule>({
    '<': lessThan,
    '>': shift,
    '::': unnamedMemberPointer,
    '~': destructorCall,
    '(': leadingAssignment,
    '[': bracedCapture,
    '^': handle,
    '->*': plainOperator,
    '.*': plainOperator,
    // Among template arguments its `>` would be taken for their end.
    '>=': plainOperator,
  }),
);
