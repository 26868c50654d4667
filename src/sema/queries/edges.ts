import { append } from '../../support/collections.js';
import type { CodeSymbol } from '../model.js';
import { type CallEdge, CERTAINTIES, type Reference, type Use } from '../answers.js';
import { distinct } from '../entities/memoize.js';

const uncertainty = ({ certainty }: Pick<Use, 'certainty'>): number => CERTAINTIES.indexOf(certainty);

export const surestFirst = (a: Pick<Use, 'certainty'>, b: Pick<Use, 'certainty'>): number =>
  uncertainty(a) - uncertainty(b);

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

/** Sort keys that choose which of the references on one line is reported. */
const ORDER: ((reference: Reference) => number)[] = [
  ({ certainty }) => Number(certainty === 'guess'),
  ({ role }) => Number(role === 'declaration'),
  ({ access }) => Number(access !== 'write'),
  uncertainty,
  ({ role }) => ROLES.indexOf(role),
];

const compare = (a: Reference, b: Reference): number => ORDER.map((rank) => rank(a) - rank(b)).find(Boolean) ?? 0;

/** One reference for each line: the first by `ORDER`. */
export function referencesOf(uses: readonly Reference[]): Reference[] {
  const best = new Map<string, Reference>();
  for (const { file, line, role, certainty, access, through } of uses) {
    const reference = { file, line, role, certainty, ...(access && { access }), ...(through && { through }) };
    const known = best.get(`${line}:${file}`);
    if (!known || compare(reference, known) < 0) best.set(`${line}:${file}`, reference);
  }
  return [...best.values()];
}
