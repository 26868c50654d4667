import type { Directive } from '../lexer.js';
import { MAX_NESTING } from '../limits.js';
import { spell } from '../tokens.js';
import { type Macro, readDefinition } from './macro.js';

export interface IncludedPath {
  path: string;
  angled: boolean;
}

/** An `#else` is an `elif` whose condition is empty. */
export type DirectiveStep =
  | { kind: 'if' | 'elif'; condition: string }
  | { kind: 'endif' }
  | { kind: 'define'; name: string; macro: Macro }
  | { kind: 'undef'; name: string }
  /** `within` has the heads of the scopes around it, and is null inside a function or an initializer. */
  | { kind: 'include'; included: IncludedPath; within?: string | null };

/**
 * The directives that affect the macros of a file's includers. Plain JSON with no line numbers, so that an edit
 * elsewhere in the file does not change it.
 */
export interface Directives {
  includes: IncludedPath[];
  steps: DirectiveStep[];
}

export function readStep({ name, tokens }: Directive): DirectiveStep | undefined {
  const operand = tokens[0]?.text ?? '';
  const kind = name.startsWith('el') ? 'elif' : 'if';
  switch (name) {
    case 'if':
    case 'elif':
      return { kind, condition: spell(tokens) || '0' };
    case 'ifdef':
    case 'elifdef':
      return { kind, condition: `defined(${operand})` };
    case 'ifndef':
    case 'elifndef':
      return { kind, condition: `!defined(${operand})` };
    case 'else':
      return { kind, condition: '' };
    case 'endif':
      return { kind: 'endif' };
    case 'define': {
      const definition = readDefinition(tokens);
      return definition && { kind: 'define', ...definition };
    }
    case 'undef':
      return { kind: 'undef', name: operand };
    case 'include':
    case 'include_next':
    case 'import': {
      const [, opening, path] = /^([<"])(.+)[>"]$/.exec(operand === '<' ? spell(tokens) : operand) ?? [];
      return path
        ? { kind: 'include', included: { path: path.replace(/\\+/g, '/'), angled: opening === '<' } }
        : undefined;
    }
    default:
      return undefined;
  }
}

const GUARD_TEST = /^! ?defined[ (]+(\w+)\)?$/;
const GUARD_NAME = /(?:_H|_?HH|_?HPP|_?HXX|_INCLUDED?|_GUARD|_INL|_IPP)_*\d*$|^_*INCLUDED?_/i;

/**
 * The indexes of the `#ifndef`, `#define` and `#endif` of each include guard. A guard either surrounds the whole file
 * or is named like a guard, as are those that an amalgamated header keeps from its sources.
 */
export function findGuards(steps: readonly (DirectiveStep | undefined)[]): Set<number> {
  const guards = new Set<number>();
  const open: { index: number; name: string | undefined }[] = [];
  const first = steps.findIndex((step) => step && step.kind !== 'include');
  const last = steps.findLastIndex((step) => step && step.kind !== 'include');
  steps.forEach((step, index) => {
    if (step?.kind === 'if') open.push({ index, name: GUARD_TEST.exec(step.condition)?.[1] });
    if (step?.kind === 'elif' && open.pop()) open.push({ index, name: undefined });
    const opening = step?.kind === 'endif' ? open.pop() : undefined;
    const define = opening && steps[opening.index + 1];
    if (!opening || define?.kind !== 'define' || define.name !== opening.name) return;
    if (define.macro.parameters || !/^1?$/.test(define.macro.body)) return;
    if ((opening.index === first && index === last) || GUARD_NAME.test(define.name.slice(-40))) {
      for (const part of [opening.index, opening.index + 1, index]) guards.add(part);
    }
  });
  return guards;
}

export function nestsTooDeep(directives: readonly Directive[]): boolean {
  let depth = 0;
  return directives.some(({ name }) => {
    depth = Math.max(0, depth + Number(name.startsWith('if')) - Number(name === 'endif'));
    return depth > MAX_NESTING;
  });
}

/** `enclosures` has what `findEnclosures` gives for the file. */
export function summarizeDirectives(directives: Directive[], enclosures: Map<number, string | null>): Directives {
  const all = nestsTooDeep(directives) ? [] : directives.map(readStep);
  for (const [index, within] of enclosures) {
    const step = all[index];
    if (step?.kind === 'include' && within !== '') step.within = within;
  }
  const guards = findGuards(all);
  const steps: DirectiveStep[] = [];
  all.forEach((step, index) => {
    if (!step || guards.has(index)) return;
    const opening = step.kind === 'endif' ? steps.findLastIndex(({ kind }) => kind !== 'elif') : -1;
    // A group that holds only code does nothing to macros.
    if (steps[opening]?.kind === 'if') steps.length = opening;
    else steps.push(step);
  });
  return { includes: steps.flatMap((step) => (step.kind === 'include' ? [step.included] : [])), steps };
}
