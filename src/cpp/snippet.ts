// The tokens around one identifier, read without the parser. This serves for names that a file's facts lack, such as
// those in a `static_assert`, in an argument that a macro drops, or in a statement that was not understood.
import { characterType, readNumber } from './ast/literals.js';
import type { Expression, Name, NamePart, TypeNode } from './ast/nodes.js';
import { fundamentalType } from './ast/types.js';
import { TokenBuffer, type Range } from './token-buffer.js';
import { FUNDAMENTAL } from './declarations/head.js';
import type { Identifier } from './identifiers.js';
import { normalizeTokens } from './normalize.js';
import type { Parse } from './syntax.js';
import { END, isWord, spellingOf, type Token, wordSet } from './tokens.js';

/** The limit on each side of the identifier. Twice as many brackets are still within `MAX_NESTING`. */
const MAX_TOKENS = 120;
const UNKNOWN: Expression = { kind: 'other', type: '', operands: [] };
const ACCESS = wordSet('. ->');
const IGNORED_IN_TYPES = wordSet('typename struct class enum union volatile');
const LAYERS = new Map(Object.entries({ '*': 'pointer', '&': 'lvalue', '&&': 'rvalue' } as const));
const ASSIGNMENT = /^(?:(?:[-+*/%&|^]|<<|>>)?=|\+\+|--)$/;

const noParser: Parse = () => ({ type: 'ERROR', field: null, start: 0, end: 0, children: [] });

/** Returns the slot of the local variable of a name, if one is in scope. */
export type Locals = (name: string) => number | undefined;

/** A call, or the use of a macro, among whose arguments the identifier is. */
export interface EnclosingCall {
  callee: string;
  args: Range[];
  /** The index of the argument that holds the identifier. */
  index: number;
}

function statementAround(tokens: readonly Token[], index: number): Token[] {
  let [from, to] = [index, index];
  while (from > 0 && index - from < MAX_TOKENS && tokens[from - 1]?.text !== ';') from--;
  while (to < tokens.length && to - index < MAX_TOKENS && tokens[to]?.text !== ';') to++;
  return tokens.slice(from, to);
}

export class Snippet {
  readonly code: TokenBuffer;
  /** The identifier's index in `code`. */
  readonly at: number;

  constructor(identifier: Identifier) {
    const { tokens: all, index } = identifier.locate();
    const token = all[index] ?? END;
    const statement = statementAround(all, index);
    const tokens = normalizeTokens(statement, false);
    // Normalizing drops attributes, and macros between strings.
    this.code = new TokenBuffer(tokens.includes(token) ? tokens : statement, noParser, () => undefined);
    this.at = this.code.tokens.indexOf(token);
  }

  get previous(): string {
    return this.code.text(this.at - 1);
  }

  get next(): string {
    return this.code.text(this.at + 1);
  }

  get isMemberAccess(): boolean {
    return ACCESS.has(this.previous) && !this.isDeductionGuideResult;
  }

  /** It is the class after the arrow of a deduction guide, `Box(T) -> Box<T>`. */
  private get isDeductionGuideResult(): boolean {
    const { code, at } = this;
    return this.previous === '->' && this.next === '<' && code.text(code.partner(at - 2) - 1) === code.text(at);
  }

  get isAssigned(): boolean {
    return ASSIGNMENT.test(this.next);
  }

  /** The arguments, if the identifier is the name in a call. */
  get arguments(): Range[] | undefined {
    const open = this.endOfPart(this.at);
    return this.code.text(open) === '(' && this.code.partner(open) > 0
      ? this.code.items(this.code.inside(open))
      : undefined;
  }

  /** Innermost first. */
  get enclosingCalls(): EnclosingCall[] {
    const { code } = this;
    const calls: EnclosingCall[] = [];
    for (let at = this.at - 1; at > 0; at--) {
      if (code.partner(at) >= 0 && code.partner(at) < at) at = code.partner(at);
      else if (code.text(at) === '(') {
        const args = code.items({ from: at + 1, to: code.partner(at) < 0 ? code.tokens.length : code.partner(at) });
        calls.push({ callee: code.text(at - 1), args, index: args.findLastIndex(({ from }) => from <= this.at) });
      }
    }
    return calls;
  }

  /** The type before it, where it looks like the name of a parameter, as `size` does in `void (*)(Buffer *size)`. */
  get parameterType(): TypeNode | undefined {
    if (!/^[,)[=]$/.test(this.next) || this.enclosingCalls.length === 0) return undefined;
    let last = this.at - 1;
    while (LAYERS.has(this.code.text(last)) || this.code.text(last) === 'const') last--;
    if (FUNDAMENTAL.has(this.code.text(last))) return 'int';
    const from = this.code.text(last) === ')' || this.code.text(last) === ']' ? -1 : this.startOfChain(last);
    return from < 0 ? undefined : this.type({ from, to: last + 1 });
  }

  /** The expression that ends with the identifier, or with its call. */
  ownExpression(locals: Locals): Expression {
    const field = this.offsetField();
    if (field) return field;
    const from = this.previous === '~' || this.isDeductionGuideResult ? this.at : this.startOfChain(this.at);
    const end = this.endOfPart(this.at);
    const to = this.arguments ? this.code.after(end) : end;
    if (from >= 0) return this.expression({ from, to }, locals);
    const object = this.isMemberAccess ? UNKNOWN : undefined;
    const part = this.part(this.at);
    return object ? { kind: 'member', object, name: [part] } : [{ ...part, name: 'decltype', decltype: UNKNOWN }, part];
  }

  /** Reads names, literals, casts, calls, member accesses and prefix operators. Anything else has an unknown type. */
  expression({ from, to }: Range, locals: Locals): Expression {
    const { code } = this;
    const { text, line } = code.at(from);
    if (/^[*&!-]$/.test(text))
      return { kind: 'operator', operator: text, operands: [this.expression({ from: from + 1, to }, locals)], line };
    let { value, at } = this.primary(from, locals);
    while (at < to) {
      const mark = code.text(at);
      const inner = (): Expression[] => code.items(code.inside(at)).map((item) => this.expression(item, locals));
      if (ACCESS.has(mark) && code.at(at + 1).kind === 'word') {
        const { name, to: end } = this.name(at + 1, to);
        value = { kind: 'member', object: value, name, ...(mark === '->' && { arrow: true }) };
        at = end;
        continue;
      }
      if (mark === '(' || mark === '{') value = { kind: 'call', callee: value, args: inner(), line };
      else if (mark === '[') value = { kind: 'operator', operator: '[]', operands: [value, ...inner()], line };
      else return UNKNOWN;
      at = code.after(at);
    }
    return value;
  }

  type({ from, to }: Range): TypeNode {
    const { code } = this;
    const words = code.tokens.slice(from, to).flatMap(({ text }) => (FUNDAMENTAL.has(text) ? text : []));
    let type: TypeNode | undefined;
    let isConst = false;
    for (let at = from; at < to; at++) {
      const { kind, text } = code.at(at);
      const layer = LAYERS.get(text);
      if (text === 'const') isConst = true;
      else if (layer && type !== undefined) {
        type = { kind: layer, of: isConst ? { kind: 'const', of: type } : type };
        isConst = false;
      } else if (FUNDAMENTAL.has(text)) type = fundamentalType(words);
      else if (type === undefined && kind === 'number') type = { kind: 'value', of: readNumber(text) };
      else if (type === undefined && (kind === 'word' || text === '::')) {
        const { name, to: end } = this.name(at, to);
        [type, at] = [name, Math.max(at, end - 1)];
      } else if (!IGNORED_IN_TYPES.has(text)) return '';
    }
    return isConst && type ? { kind: 'const', of: type } : (type ?? '');
  }

  part(at: number): NamePart {
    const part: NamePart = { name: this.code.text(at), ...spellingOf(this.code.at(at)) };
    const to = this.endOfPart(at);
    if (to > at + 1) part.args = this.code.items({ from: at + 2, to: to - 1 }).map((item) => this.type(item));
    return part;
  }

  /** In `offsetof(Type, outer.inner)` the names after the comma are members. */
  private offsetField(): Expression | undefined {
    const [call] = this.enclosingCalls;
    const [owner, path] = call?.callee.endsWith('offsetof') && call.index === 1 ? call.args : [];
    if (!owner || !path || (this.at > path.from && !this.isMemberAccess)) return undefined;
    let object: Expression = {
      kind: 'cast',
      type: this.type(owner),
      operand: UNKNOWN,
      line: this.code.at(this.at).line,
    };
    for (let at = path.from; at <= this.at; at += 2) object = { kind: 'member', object, name: [this.part(at)] };
    return object;
  }

  private endOfPart(at: number): number {
    const { code } = this;
    return code.text(at + 1) === '<' && !code.isSpacedOut(at + 1) ? Math.max(at + 1, code.afterAngles(at + 1)) : at + 1;
  }

  private name(from: number, limit: number): { name: Name; to: number } {
    const { code } = this;
    const name: Name = code.text(from) === '::' ? [{ name: '', line: code.at(from).line }] : [];
    for (let at = from + name.length; ; at++) {
      name.push(this.part(at));
      at = this.endOfPart(at);
      if (at >= limit || code.text(at) !== '::' || code.at(at + 1).kind !== 'word') return { name, to: at };
    }
  }

  private primary(from: number, locals: Locals): { value: Expression; at: number } {
    const { code } = this;
    const { kind, text, line } = code.at(from);
    const at = code.after(from);
    if (text === 'this') return { value: { kind: 'this' }, at };
    if (text === '(') return { value: this.expression(code.inside(from), locals), at };
    if (kind === 'number') return { value: readNumber(text), at };
    if (kind === 'string') return { value: { kind: 'string', type: characterType(text) }, at };
    if (text === 'true' || text === 'false') return { value: { kind: 'literal', type: 'bool' }, at };
    if (kind === 'keyword' && text.endsWith('_cast')) {
      const open = this.endOfPart(from);
      const [type = ''] = this.part(from).args ?? [];
      return { value: { kind: 'cast', type, operand: UNKNOWN, line }, at: code.after(open) };
    }
    if (kind !== 'word' && text !== '::') return { value: UNKNOWN, at };
    const { name, to } = this.name(from, from <= this.at ? this.endOfPart(this.at) : Infinity);
    return { value: (to === from + 1 ? locals(text) : undefined) ?? name, at: to };
  }

  /** Where the name, call or parenthesis that ends at `last` begins, or -1. */
  private startOfOperand(last: number): number {
    const { code } = this;
    const { kind, text } = code.at(last);
    if (kind === 'word' || text === 'this' || (isWord(code.at(last)) && text.endsWith('_cast'))) return last;
    if (text === '>') {
      const open = code.tokens.findLastIndex(
        (token, at) => at < last && token.text === '<' && code.afterAngles(at) === last + 1,
      );
      return open > 0 ? this.startOfOperand(open - 1) : -1;
    }
    const open = code.partner(last);
    if (open < 0 || open > last) return -1;
    const callee = this.startOfOperand(open - 1);
    return callee < 0 && text === ')' && code.text(open - 1) !== 'decltype' ? open : callee;
  }

  /** Like `startOfOperand`, including everything that `.`, `->` and `::` join to it on the left. */
  private startOfChain(last: number): number {
    const from = this.startOfOperand(last);
    const joint = this.code.text(from - 1);
    if (from < 0 || (joint !== '::' && !ACCESS.has(joint))) return from;
    const before = this.code.at(from - 2);
    const isGlobal =
      joint === '::' && (this.code.at(from - 1).spaced || !(before.kind === 'word' || /^[>)]$/.test(before.text)));
    return isGlobal ? from - 1 : this.startOfChain(from - 2);
  }
}
