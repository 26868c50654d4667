// [cpp.cond]
import { lexLine } from '../lexer.js';
import { END, isWord, type Token, tokenAt } from '../tokens.js';
import { expand } from './expander.js';
import type { MacroLookup } from './macro.js';

const MAX_CONDITION_TOKENS = 2000;

type BinaryOperation = (left: number, right: number) => number | boolean;

/** The binary operators, from the lowest precedence to the highest. */
const LEVELS: Record<string, BinaryOperation>[] = [
  { '||': (a, b) => (a || b ? 1 : 0), or: (a, b) => (a || b ? 1 : 0) },
  { '&&': (a, b) => (a && b ? 1 : 0), and: (a, b) => (a && b ? 1 : 0) },
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '>': (a, b) => a > b, '<=': (a, b) => a <= b, '>=': (a, b) => a >= b },
  { '<<': (a, b) => a * 2 ** b, '>>': (a, b) => Math.floor(a / 2 ** b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => b && Math.trunc(a / b), '%': (a, b) => b && a % b },
];
const OPERATORS = new Map(
  LEVELS.flatMap((operations, level) => Object.entries(operations).map(([text, apply]) => [text, { level, apply }])),
);

function numberValue(text: string): number {
  const digits = text.replace(/'|[ul]{1,3}$/gi, '');
  return (/^0\d/.test(digits) ? parseInt(digits, 8) : Number(digits)) || 0;
}

function evaluate(tokens: readonly Token[]): number {
  let at = 0;
  const peek = (): string => tokens[at]?.text ?? '';

  const operand = (): number => {
    const token = tokens[at++] ?? END;
    if (token.kind === 'number') return numberValue(token.text);
    if (token.kind === 'character') return token.text.charCodeAt(token.text.length - 2);
    if (token.text === '!' || token.text === 'not') return Number(!operand());
    if (token.text === '-') return -operand();
    if (token.text === '+') return operand();
    if (token.text === '~') return ~operand();
    if (token.text === '(') {
      const value = conditional();
      at++;
      return value;
    }
    // A name that remains after expansion evaluates to 0, and so does a call of an unknown macro.
    for (let depth = 0; at < tokens.length && (depth > 0 || peek() === '('); at++) {
      depth += Number(peek() === '(') - Number(peek() === ')');
    }
    return Number(token.text === 'true');
  };
  const binary = (lowest: number): number => {
    let value = operand();
    for (let next = OPERATORS.get(peek()); next && next.level >= lowest; next = OPERATORS.get(peek())) {
      at++;
      value = Number(next.apply(value, binary(next.level + 1)));
    }
    return value;
  };
  const conditional = (): number => {
    const test = binary(0);
    if (peek() !== '?') return test;
    at++;
    const ifTrue = conditional();
    at++;
    const ifFalse = conditional();
    return test ? ifTrue : ifFalse;
  };
  return conditional();
}

function replaceDefined(tokens: readonly Token[], lookup: MacroLookup): Token[] {
  const result: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? END;
    if (token.text !== 'defined') {
      result.push(token);
      continue;
    }
    const parenthesized = tokens[at + 1]?.text === '(';
    const name = tokens[at + (parenthesized ? 2 : 1)] ?? END;
    result.push(tokenAt(token, 'number', isWord(name) && lookup(name.text) ? '1' : '0'));
    at += parenthesized ? 3 : 1;
  }
  return result;
}

/** Whether an `#if` takes its branch. */
export function evaluateCondition(condition: string, macros: MacroLookup): boolean {
  const certain: MacroLookup = (name) => {
    const macro = macros(name);
    return macro?.assumed ? undefined : macro;
  };
  // Compilers also accept a `defined` that comes out of a macro, whose operand must then stay as it is.
  let sinceDefined = Infinity;
  const sparingOperands: MacroLookup = (name) => {
    sinceDefined = name === 'defined' ? 0 : sinceDefined + 1;
    return sinceDefined <= 1 ? undefined : certain(name);
  };
  const { result } = expand(replaceDefined(lexLine(condition), certain), sparingOperands);
  return !!result && result.length <= MAX_CONDITION_TOKENS && evaluate(replaceDefined(result, certain)) !== 0;
}

function isOperand(condition: string): boolean {
  return /^!?\w+(?:\([^()]*\))?$/.test(condition);
}

export function negate(condition: string): string {
  if (!isOperand(condition)) return `!(${condition})`;
  return condition.startsWith('!') ? condition.slice(1) : `!${condition}`;
}

const MAX_CONDITION_LENGTH = 400;

/** In parentheses, if it has an operator that binds more loosely than `&&`. */
function asConjunct(condition: string): string {
  let depth = 0;
  for (const [mark] of condition.matchAll(/[()?]|\|\|/g)) {
    if (mark === '(' || mark === ')') depth += mark === '(' ? 1 : -1;
    else if (depth === 0) return `(${condition})`;
  }
  return condition;
}

/** Joins two conditions with `&&`. A long result is cut at the front, since its end tells `#elif` branches apart. */
export function conjoin(left: string, right: string): string {
  const both =
    left && right ? `${left.startsWith('…') ? left : asConjunct(left)} && ${asConjunct(right)}` : left || right;
  return both.length > MAX_CONDITION_LENGTH ? `…${both.slice(-MAX_CONDITION_LENGTH)}` : both;
}
