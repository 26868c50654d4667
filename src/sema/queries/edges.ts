import { append } from '../../config/collections.js';
import type { CodeSymbol } from '../model.js';
import { type CallEdge, CERTAINTIES, type Reference, type Use } from '../answers.js';
import { distinct } from '../entities/memoize.js';

const doubt = ({ certainty }: Pick<Use, 'certainty'>): number => CERTAINTIES.indexOf(certainty);

export const surestFirst = (a: Pick<Use, 'certainty'>, b: Pick<Use, 'certainty'>): number => doubt(a) - doubt(b);

/** One edge for each symbol at the given end of the calls. */
export function edgesOf(
  uses: readonly Use[],
  end: 'from' | 'target',
  symbolOf: (id: string) => CodeSymbol[],
): CallEdge[] {
  const grouped = new Map<string, Use[]>();
  for (const use of uses) if (use.role === 'call') append(grouped, use[end] ?? '', use);
  return [...grouped].flatMap(([id, calls]) =>
    symbolOf(id).map((symbol) => ({
      symbol,
      lines: distinct(calls.map(({ line }) => line)).sort((a, b) => a - b),
      certainty: calls.toSorted(surestFirst)[0]?.certainty ?? 'guess',
      candidates: distinct(calls.flatMap(({ candidates = [] }) => candidates)).flatMap(symbolOf),
      virtual: calls.some(({ virtual }) => virtual),
    })),
  );
}

const ROLES: Reference['role'][] = ['call', 'base', 'use', 'declaration'];

/** One for each line, the surest and most telling. */
export function referencesOf(uses: readonly Reference[]): Reference[] {
  const rank = ({ role, certainty, access }: Reference): number =>
    100 * (role === 'declaration' ? 1.5 : Number(certainty === 'guess') * 2) +
    10 * Number(access !== 'write') +
    3 * doubt({ certainty }) +
    ROLES.indexOf(role);
  const best = new Map<string, Reference>();
  for (const { file, line, role, certainty, access, through } of uses) {
    const reference = { file, line, role, certainty, ...(access && { access }), ...(through && { through }) };
    const known = best.get(`${line}:${file}`);
    if (!known || rank(reference) < rank(known)) best.set(`${line}:${file}`, reference);
  }
  return [...best.values()];
}
