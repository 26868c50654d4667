// A text as the hashes of its terms, each with how often it occurs. The texts of a whole tree are searched in one pass
// over these, which takes milliseconds and needs no inverted index.
import { append } from '../../support/collections.js';
import { hashOfText } from '../../cpp/scan/token-table.js';
import { type Collection, postingsOf, relativeLengths } from './postings.js';

export interface TermCounts {
  hashes: Int32Array;
  counts: Uint16Array;
  /** How many words the text has. */
  length: number;
}

const MAX_COUNT = 0xffff;
/** The query's terms are marked in a table of this many entries, which rules out nearly all others at once. */
const FILTER_SIZE = 1 << 16;

export const countsOf = (amounts: Iterable<number>): Uint16Array =>
  Uint16Array.from(amounts, (amount) => Math.min(amount, MAX_COUNT));

export function termCounts(counts: ReadonlyMap<string, number>, length: number): TermCounts {
  return {
    hashes: Int32Array.from(counts.keys(), (term) => hashOfText(term)),
    counts: countsOf(counts.values()),
    length,
  };
}

/** Calls `visit` for each of the wanted terms that each text has, with its place among the text's terms. */
export function findTerms(
  texts: readonly TermCounts[],
  wanted: Iterable<string>,
  visit: (term: string, text: number, at: number) => void,
): void {
  const byHash = new Map(Array.from(wanted, (term) => [hashOfText(term), term]));
  const filter = new Uint8Array(FILTER_SIZE);
  for (const hash of byHash.keys()) filter[hash & (FILTER_SIZE - 1)] = 1;
  texts.forEach(({ hashes }, text) => {
    for (let at = 0; at < hashes.length; at++) {
      const hash = hashes[at] ?? 0;
      const term = filter[hash & (FILTER_SIZE - 1)] ? byHash.get(hash) : undefined;
      if (term !== undefined) visit(term, text, at);
    }
  });
}

/** A collection that knows the wanted terms, and no others. */
export function searchTexts(texts: readonly TermCounts[], wanted: Iterable<string>): Collection {
  const [items, counts] = [new Map<string, number[]>(), new Map<string, number[]>()];
  findTerms(texts, wanted, (term, text, at) => {
    append(items, term, text);
    append(counts, term, texts[text]?.counts[at] ?? 0);
  });
  const postings = new Map([...items].map(([term, own]) => [term, postingsOf(own, counts.get(term))]));
  const none = postingsOf([]);
  return {
    lengths: relativeLengths(texts.map(({ length }) => length)),
    postings: (term) => postings.get(term) ?? none,
  };
}
