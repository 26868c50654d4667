import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import type { CodeSymbol, SymbolKind } from '../../sema/model.js';
import type { IndexedTree } from '../index-access/indexed.js';
import { firstOf, indexNotes, resultText, skippedNote } from './notes.js';
import { shortened } from './symbol.js';

const OFFERED = 8;
/** Spellings that are looked up; most turn out to be of another kind. */
const TRIED = 60;
const NAME_CHARACTERS = 200;

export const nameArgument = z.string().trim().min(1).max(2000);

/** Some models send an empty string for an argument that they leave out. */
export const scopeArgument = z.string().trim().max(2000).optional();

export const nearestField = z
  .array(z.string())
  .optional()
  .describe('The most similar names, given when nothing matches');

const folded = (name: string): string => name.toLowerCase().replaceAll('_', '');

/** Those of `names` that could be meant by `wanted`, likeliest first: by case, by typing slips, or as a part. */
export function similarTo(wanted: string, names: Iterable<string>): string[] {
  const target = folded(wanted);
  const slips = Math.max(2, Math.floor(target.length / 3));
  const scored: { name: string; score: number }[] = [];
  for (const name of names) {
    const other = folded(name);
    const extra = Math.abs(other.length - target.length);
    const edits = extra <= slips ? distance(target, other) : Infinity;
    const isPart = other.includes(target) || (other.length * 2 > target.length && target.includes(other));
    const score = Math.min(edits <= slips ? edits : Infinity, isPart ? 2 + extra / 100 : Infinity);
    if (score < Infinity) scored.push({ name, score: name === wanted ? -1 : score });
  }
  return scored.sort((a, b) => a.score - b.score || (a.name < b.name ? -1 : 1)).map(({ name }) => name);
}

/** `append` of `fmt::buffer<T>::append(int)`. */
function lastPart(name: string): string {
  const head = /\boperator\b/.test(name) ? name : name.replace(/\(.*/s, '');
  const outside = head.replace(/<.*>/s, '');
  return outside.split('::').at(-1) ?? '';
}

function nearestNames(
  { view, semantics }: IndexedTree,
  name: string,
  accepts: (symbol: CodeSymbol) => boolean,
): string[] {
  const nearest = new Set<string>();
  for (const spelling of similarTo(lastPart(name), view.names()).slice(0, TRIED)) {
    const found = new Set(semantics.find(spelling).flatMap((symbol) => (accepts(symbol) ? symbol.qualifiedName : [])));
    const closestFirst = [...found].sort((a, b) => distance(name, a) - distance(name, b));
    for (const qualified of closestFirst.slice(0, OFFERED / 2)) nearest.add(shortened(qualified, NAME_CHARACTERS));
    if (nearest.size >= OFFERED) break;
  }
  return [...nearest].slice(0, OFFERED);
}

export interface EmptyResult {
  matches: never[];
  total: 0;
  nearest: string[];
  notes?: string[];
}

export const CLASS_KINDS: readonly SymbolKind[] = ['class', 'struct', 'union'];
export const FUNCTION_KINDS: readonly SymbolKind[] = ['function', 'method', 'test'];

const isOnlyDeclared = ({ kind, hasBody }: CodeSymbol): boolean => !hasBody && CLASS_KINDS.includes(kind);

/** The answer to a name that matches no symbol of these kinds: what else has that name, and the nearest names. */
export function nothingNamed(
  code: IndexedTree,
  name: string,
  kinds?: readonly SymbolKind[],
  within?: string,
): EmptyResult {
  const accepts = (symbol: CodeSymbol): boolean => !isOnlyDeclared(symbol) && (kinds?.includes(symbol.kind) ?? true);
  const others = code.semantics
    .find(name)
    .filter((symbol) => !accepts(symbol))
    .map((symbol) => {
      const kind = isOnlyDeclared(symbol) ? `${symbol.kind}, only declared` : symbol.kind;
      return `${symbol.qualifiedName} (${kind}, ${symbol.file}:${symbol.line})`;
    });
  const notes = indexNotes(
    code.view,
    [],
    others.length > 0 ? `Other symbols have that name: ${firstOf(others)}.` : undefined,
    code.view.files().length + code.view.pending === 0 ? 'No C or C++ file is indexed under this root.' : undefined,
    skippedNote(code.view),
  );
  const nearest = nearestNames(code, within ? `${within}::${lastPart(name)}` : name, accepts);
  return { matches: [], total: 0, nearest, ...notes };
}

export function nothingText(noun: string, { nearest = [], notes }: { nearest?: string[]; notes?: string[] }): string {
  return resultText([`No such ${noun}.${nearest.length > 0 ? ` Nearest: ${nearest.join(', ')}` : ''}`], notes);
}

export const nothingHint = ({ nearest }: { nearest?: string[] }): string | false =>
  nearest?.length === 0 && 'Try SearchText or QueryCodeIntent.';
