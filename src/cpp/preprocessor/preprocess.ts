import type { Gap, Include, MacroDeclaration } from '../facts.js';
import type { Directive, LexedFile } from '../lexer.js';
import { MAX_NESTING, ParseLimitError } from '../limits.js';
import { truncate, type Branch, END, isMacroLike, isWord, type Token } from '../tokens.js';
import { findGuards, nestsTooDeep, readStep, type DirectiveStep } from './directives.js';
import {
  closingParenthesis,
  expand,
  type ExpansionObserver,
  MAX_EXPANSION_TOKENS,
  type TokenSource,
} from './expander.js';
import { EXTERNAL_MACROS, isSuiteMacro, isTestStatement, testMacro } from './frameworks.js';
import { MacroState } from './macro-state.js';
import type { Macro, MacroLookup } from './macro.js';

/**
 * A file's macro expansions may produce `FILE_BUDGET` tokens in all, plus `BUDGET_PER_TOKEN` for each of its tokens.
 */
const FILE_BUDGET = 5 * MAX_EXPANSION_TOKENS;
const BUDGET_PER_TOKEN = 30;
const MAX_SIGNATURE_LENGTH = 200;

export interface Preprocessed {
  /** The tokens of every `#if` branch, one branch after the other, with macros expanded. */
  tokens: Token[];
  /** Where each branch lies among the tokens, nested ones included, in the order of their directives. */
  spans: Map<Branch, { from: number; to: number }>;
  macros: MacroDeclaration[];
  includes: Include[];
  macroUses: Map<string, number[]>;
  pastes: Map<string, number[]>;
  gaps: Gap[];
}

export function conditionOf(branch: Branch | undefined): { condition?: string; inactive?: true } {
  if (!branch?.condition) return {};
  return branch.active ? { condition: branch.condition } : { condition: branch.condition, inactive: true };
}

function declareMacro(name: string, macro: Macro, { line, endLine }: Directive, branch: Branch): MacroDeclaration {
  const parameters = macro.parameters?.join(', ').replace(/__VA_ARGS__$/, '');
  const head = parameters === undefined ? name : `${name}(${parameters}${macro.variadic ? '...' : ''})`;
  const signature = truncate(`#define ${head} ${macro.body}`.trimEnd(), MAX_SIGNATURE_LENGTH);
  return { kind: 'macro', name, signature, line, startLine: line, endLine, ...conditionOf(branch) };
}

function noteLine(table: Map<string, number[]>, { text, line }: Token): void {
  const lines = table.get(text);
  if (!lines) table.set(text, [line]);
  else if ((lines.at(-1) ?? 0) < line) lines.push(line);
  else if (lines.lastIndexOf(line) < 0) lines.splice(lines.findLastIndex((other) => other < line) + 1, 0, line);
}

const holdsTests = ({ tokens }: LexedFile): boolean =>
  tokens.some(({ text, indent }) => indent >= 0 && /TEST|SCENARIO/.test(text) && testMacro(text));

export function preprocess(lexed: LexedFile, outside: MacroLookup, hasTests = holdsTests(lexed)): Preprocessed {
  const { tokens, directives } = lexed;
  const file: Preprocessed = {
    tokens: [],
    spans: new Map(),
    macros: [],
    includes: [],
    macroUses: new Map(),
    pastes: new Map(),
    gaps: [],
  };
  const state = new MacroState(outside);
  const runaways = new Set<string>();
  let budget = FILE_BUDGET + BUDGET_PER_TOKEN * tokens.length;
  let [at, limit, useAt] = [0, 0, 0];

  const noteUse = (token: Token): void => noteLine(file.macroUses, token);
  const observer: ExpansionObserver = {
    onMacro(name) {
      // An X-macro's argument gets its parentheses only from the body that it is put into.
      if (name.macro === undefined && state.lookup(name.text)?.parameters) noteUse(name);
    },
    onPaste(operand) {
      if (operand.macro === undefined && operand.kind === 'word') noteLine(file.pastes, operand);
    },
  };

  /** A macro whose arguments hold a directive is left as it is, so that each branch is still read. */
  const source: TokenSource = {
    peek: () => (at < limit ? (tokens[at] ?? END) : END),
    take() {
      const token = source.peek();
      if (token === END) return END;
      at++;
      token.branch = state.branch;
      const macro = isWord(token) ? state.lookup(token.text) : undefined;
      if (macro && (!macro.parameters || source.peek().text === '(')) noteUse(token);
      return token;
    },
  };

  function useHeadsBlock(): boolean {
    return tokens[useAt + 1]?.text === '(' && tokens[closingParenthesis(tokens, useAt + 1) + 1]?.text === '{';
  }

  const expandable: MacroLookup = (name) => {
    const macro = state.lookup(name);
    if (!macro) return EXTERNAL_MACROS.get(name);
    const headsTest = (testMacro(name) !== undefined || isSuiteMacro(name)) && useHeadsBlock();
    const isAssertion = hasTests && isTestStatement(name) && !state.defined.has(name);
    return headsTest || isAssertion || runaways.has(name) ? EXTERNAL_MACROS.get(name) : macro;
  };

  function expandUse(use: Token): void {
    const { result, runaway, cost } = expand([use], expandable, source, observer);
    budget -= cost;
    if (result) {
      // What follows a macro that vanishes takes its place at the start of the line.
      if (result.length === 0 && at < limit && source.peek().indent < 0) source.peek().indent = use.indent;
      for (const token of result) file.tokens.push(token);
    } else {
      file.tokens.push(use);
      at = useAt + 1;
    }
    if (runaway) {
      runaways.add(use.text);
      const reason = `macro ${use.text} is not expanded: it grows past ${MAX_EXPANSION_TOKENS} tokens or nests too deep`;
      file.gaps.push({ line: use.line, endLine: use.line, reason });
    }
    if (budget < 0) {
      const reason = `macros from ${use.text} on are not expanded: together they grow too large`;
      file.gaps.push({ line: use.line, endLine: tokens.at(-1)?.line ?? use.line, reason });
    }
  }

  function copyTokens(to: number): void {
    for (limit = to; at < limit;) {
      useAt = at;
      const token = source.take();
      const macro = isWord(token) && budget >= 0 ? expandable(token.text) : undefined;
      if (macro && (!macro.parameters || source.peek().text === '(')) expandUse(token);
      else file.tokens.push(token);
    }
  }

  function follow(step: DirectiveStep, directive: Directive): void {
    const { line, endLine, name } = directive;
    const own = step.kind === 'define' ? [step.name, ...(step.macro.parameters ?? [])] : [];
    for (const token of directive.tokens) {
      const named = token.kind === 'word' && token.text !== 'defined' && !own.includes(token.text);
      if (named && (step.kind !== 'define' || isMacroLike(token.text) || state.lookup(token.text))) noteUse(token);
    }
    if (step.kind === 'include') file.includes.push({ ...step.included, line });
    if (step.kind === 'define') file.macros.push(declareMacro(step.name, step.macro, directive, state.branch));
    const ending = step.kind === 'elif' || step.kind === 'endif' ? file.spans.get(state.branch) : undefined;
    if (ending) ending.to = file.tokens.length;
    if (!state.follow(step)) file.gaps.push({ line, endLine, reason: `#${name} has no #if` });
    else if ('condition' in step) file.spans.set(state.branch, { from: file.tokens.length, to: Infinity });
  }

  if (nestsTooDeep(directives)) throw new ParseLimitError(`#if nests more than ${MAX_NESTING} deep`);
  const steps = directives.map(readStep);
  const guards = findGuards(steps);
  directives.forEach((directive, index) => {
    copyTokens(directive.position);
    const step = steps[index];
    if (step && !guards.has(index)) follow(step, directive);
  });
  copyTokens(tokens.length);
  if (state.branch.group) {
    const line = Math.max(tokens.at(-1)?.line ?? 1, directives.at(-1)?.line ?? 1);
    file.gaps.push({ line, endLine: line, reason: '#if has no #endif' });
    for (const span of file.spans.values()) span.to = Math.min(span.to, file.tokens.length);
  }
  return file;
}
