import { balanceBraces, pairBrackets } from './brackets.js';
import type { Gap } from './facts.js';
import { ParseLimitError } from './limits.js';
import type { Parse, ParsedText } from './syntax.js';
import { type Branch, END, isWord, spell, spellingOf, type Token } from './tokens.js';

/** Tokens from `from` up to, but without, `to`. */
export interface Range {
  from: number;
  to: number;
}

/** How far a `>` is looked for, counting a bracketed group as one token. */
const MAX_ANGLE_TOKENS = 1000;
const STEPS_PER_FILE = 5_000_000;
const STEPS_PER_TOKEN = 100;

/** One configuration of a file: its tokens with their brackets paired, and a way to report what is not understood. */
export class TokenBuffer {
  readonly tokens: readonly Token[];
  private readonly partners: Int32Array;
  private gapSuppressions = 0;
  private steps: number;

  constructor(
    tokens: Token[],
    readonly parse: Parse,
    private readonly onGap: (gap: Gap, branch: Branch | undefined) => void,
  ) {
    this.steps = STEPS_PER_FILE + STEPS_PER_TOKEN * tokens.length;
    const report = (token: Token, reason: string): void => this.noteGap(token, token, reason);
    this.tokens = balanceBraces(tokens, report);
    this.partners = pairBrackets(this.tokens, report);
  }

  /** For syntax nodes whose `start` and `end` count these tokens. */
  readonly parsed: ParsedText = {
    textOf: ({ start, end }) => (end === start + 1 ? this.text(start) : this.spell(start, end)),
    lineOf: ({ start }) => this.at(Math.min(start, this.tokens.length - 1)).line,
    spellingOf: ({ start }) => spellingOf(this.at(Math.min(start, this.tokens.length - 1))),
  };

  at(index: number): Token {
    return index < 0 || index >= this.tokens.length ? END : (this.tokens[index] ?? END);
  }

  text(index: number): string {
    return this.at(index).text;
  }

  spell(from: number, to: number): string {
    return spell(this.tokens.slice(from, to));
  }

  /** The bracket that pairs with the one at `index`, or -1. */
  partner(index: number): number {
    return index < 0 || index >= this.partners.length ? -1 : (this.partners[index] ?? -1);
  }

  /** The index after a token, or after the group that it opens. */
  after(index: number): number {
    this.spend(1);
    return Math.max(index, this.partner(index)) + 1;
  }

  /** What lies between a bracket and its partner. */
  inside(open: number): Range {
    return { from: open + 1, to: Math.max(open + 1, this.partner(open)) };
  }

  startsLine(index: number): boolean {
    return this.at(index).line > this.at(index - 1).line;
  }

  /** The first of `texts` outside nested brackets, or `to`. */
  find(from: number, to: number, ...texts: string[]): number {
    let at = from;
    while (at < to && at < this.tokens.length && !texts.includes(this.text(at))) at = this.after(at);
    return Math.min(at, to);
  }

  isSpacedOut(index: number): boolean {
    return this.at(index).spaced && this.at(index + 1).spaced;
  }

  /**
   * The index after the `>` that closes the `<` at `open`, or -1. Only name lookup can tell whether a nested `<` is
   * less-than. It is read as less-than if the brackets do not close otherwise and it looks like one: `Small<N < 3>`.
   */
  afterAngles(open: number): number {
    const close = this.scanAngles(open, false);
    return close >= 0 ? close : this.scanAngles(open, true);
  }

  /** Like `afterAngles` in a type, where the `<` must be closed. As a last resort, one nested `<` is less-than. */
  afterAnglesOfType(open: number): number {
    const close = this.afterAngles(open);
    return close >= 0 ? close : this.scanAngles(open, false, 1);
  }

  private scanAngles(open: number, expectsLessThan: boolean, leftOpen = 0): number {
    let depth = 1;
    for (let at = open + 1, count = 0; count < MAX_ANGLE_TOKENS; at = this.after(at), count++) {
      const { kind, text } = this.at(at);
      if (kind === 'end' || text === ';' || text === ')' || text === ']' || text === '}') break;
      if (text === '>' && --depth <= leftOpen) return at + 1;
      if (text !== '<') continue;
      const previous = this.at(at - 1);
      const compares = expectsLessThan && (this.isSpacedOut(at) || this.at(at + 1).kind === 'number');
      if ((previous.kind === 'word' && !compares) || previous.text === 'template' || previous.text.endsWith('_cast'))
        depth++;
    }
    return -1;
  }

  /** The index after a run of names and keywords, with their scopes and template arguments. */
  afterWords(from: number): number {
    let at = from;
    while (isWord(this.at(at)) || this.text(at) === '::') {
      at = this.text(at + 1) === '<' ? Math.max(at + 1, this.afterAngles(at + 1)) : at + 1;
      this.spend(1);
    }
    return at;
  }

  /** The comma or `;` that ends an item of a list, or `to`. */
  endOfItem(from: number, to: number): number {
    let at = from;
    for (let text = this.text(at); at < to && text !== ',' && text !== ';'; text = this.text(at)) {
      const mayOpen = text === '<' && isWord(this.at(at - 1));
      at = Math.max(mayOpen ? this.afterAngles(at) : 0, this.after(at));
    }
    return Math.min(at, to);
  }

  /** The items of a list with commas. */
  items({ from, to }: Range): Range[] {
    const items: Range[] = [];
    for (let at = from; at < to;) {
      const end = this.endOfItem(at, to);
      items.push({ from: at, to: end });
      at = end + 1;
    }
    return items;
  }

  /** Charges the file's step budget, so that looking ahead for closing brackets in malformed text stays bounded. */
  spend(steps: number): void {
    if ((this.steps -= steps) < 0) throw new ParseLimitError('too tangled to be read as C or C++');
  }

  gap(from: number, to: number, reason: string): void {
    this.noteGap(this.at(from), this.at(Math.max(from, to - 1)), reason);
  }

  /** Runs `read` without reporting gaps, for tokens that need not be valid C++. */
  withoutGaps(read: () => void): void {
    this.gapSuppressions++;
    read();
    this.gapSuppressions--;
  }

  private noteGap(first: Token, last: Token, reason: string): void {
    if (first === END || first.branch?.disabled || this.gapSuppressions > 0) return;
    this.onGap({ line: first.line, endLine: Math.max(first.line, last.line), reason }, first.branch);
  }
}
