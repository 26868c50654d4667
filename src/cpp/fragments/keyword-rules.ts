import { appendAs } from './fragment.js';
import { type Rule, appendRange, appendParenthesized } from './grammar-workarounds.js';

const MAX_BASES_TOKENS = 500;

/** Drops `typename`, which the grammar accepts in few places, except before a template parameter or a requirement. */
const typename: Rule = (code, at) => {
  const isRequirement = /^[{;]$/.test(code.text(at - 1)) && code.text(code.afterWords(at)) === ';';
  const isKept = isRequirement || code.text(at + 1) === '...' || /^[,>=]$/.test(code.text(at + 2));
  return isKept ? undefined : at + 1;
};

/** The grammar accepts only a bare type after `new`, so `new const T`, `new T*[n]` and `new (T*)` are simplified. */
const newExpression: Rule = (code, at, fragment) => {
  fragment.push(at);
  let from = at + 1;
  if (code.text(from) === '(') {
    const placement = { from, to: (from = code.after(from)) };
    if (code.afterWords(from) > from) appendRange(code, placement, fragment);
    else fragment.push('x');
  }
  if (code.text(from) === 'const') from++;
  let to = code.afterWords(from);
  if (code.text(to) !== '*') return from;
  appendRange(code, { from, to }, fragment);
  while (code.text(to) === '*' || code.text(to) === 'const') to++;
  return to;
};

/** `delete [] (p)` is taken for a lambda. */
const deleteExpression: Rule = (code, at, fragment) => {
  fragment.push(at);
  return code.text(at + 1) === '[' ? code.after(at + 1) : at + 1;
};

/** A local class is declared from its tokens, so the fragment needs only its name and its braces. */
const localClass: Rule = (code, at, fragment) => {
  const name = code.at(at + 1).kind === 'word' ? [at + 1] : [];
  const end = at + 1 + name.length + Number(code.text(at + 2) === 'final');
  const open = code.text(end) === ':' ? code.find(end, end + MAX_BASES_TOKENS, '{', ';', ')') : end;
  if (code.text(open) !== '{' || code.text(at - 1) === 'enum') return undefined;
  fragment.push(at, ...name, open, code.partner(open));
  return code.after(open);
};

const ifConsteval: Rule = (code, at, fragment) => {
  if (code.text(at - 1) === '!') fragment.pop();
  else if (code.text(at - 1) !== 'if') return undefined;
  fragment.push('(', '0', ')');
  return at + 1;
};

/** `x.operator bool()` has no name that could be looked up, so a placeholder replaces it. */
const conversionCall: Rule = (code, at, fragment) => {
  appendAs(fragment, at, 'x');
  return code.find(at + 1, code.afterWords(at + 1) + 2, '(', ')', ';', ',');
};

/** `typeid` is taken for a function, which can't be given a type. */
const typeid: Rule = (code, at, fragment) =>
  appendParenthesized(code, { from: at + 1, to: code.after(at + 1) }, fragment, [at, '(', 'sizeof']);

/** The grammar rejects a `decltype` operand that has a comma outside parentheses or begins with an assignment. */
const decltype: Rule = (code, at, fragment) => {
  const { from, to } = code.inside(at + 1);
  if (code.find(from, to, ',') === to) return undefined;
  fragment.push(at, at + 1);
  appendParenthesized(code, { from, to }, fragment, code.find(from, to, '=') < to ? ['(', '0', ','] : ['(']);
  fragment.push(to);
  return to + 1;
};

/** The grammar has `throw` only as a statement, so it is shown as `delete`, another prefix operator of type void. */
const throwExpression: Rule = (code, at, fragment) => {
  const next = code.text(at + 1);
  if (next === ';' || (next === '(' && code.text(at + 2) === ')')) return undefined;
  return appendAs(fragment, at, /^[):,]$/.test(next) ? '0' : 'delete');
};

/** `unsigned(x)`, `long{x}`. */
const sizedCast: Rule = (code, at, fragment) =>
  /^[({]$/.test(code.text(at + 1)) && code.at(at - 1).kind !== 'keyword' ? appendAs(fragment, at, 'int') : undefined;

export const KEYWORD_RULES = new Map(
  Object.entries<Rule>({
    typename,
    new: newExpression,
    delete: deleteExpression,
    class: localClass,
    struct: localClass,
    union: localClass,
    consteval: ifConsteval,
    operator: conversionCall,
    typeid,
    decltype,
    throw: throwExpression,
    // The grammar requires braces around the body of a `switch`, but not around that of a `while`.
    switch: (_, at, fragment) => appendAs(fragment, at, 'while'),
    unsigned: sizedCast,
    signed: sizedCast,
    long: sizedCast,
    short: sizedCast,
  }),
);
