// Items are identified by their index in a list, so that scoring a large tree allocates no object for each item.
import { append, sum } from '../../support/collections.js';

/** The items that have a term, ascending, and how often each has it. */
export interface Postings {
  items: Int32Array;
  counts: Float32Array;
}

export interface Collection {
  /** Each item's length, where the mean is 1. */
  lengths: Float32Array;
  postings: (term: string) => Postings;
  /** If the items are a sample of a larger collection, gives a term's inverse frequency in the larger one. */
  rarity?: (term: string) => number;
}

const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

/** Builds postings from ascending items, which may repeat. Each occurrence counts as its amount, or as 1. */
export function postingsOf(ascending: ArrayLike<number>, amounts?: ArrayLike<number>): Postings {
  const items = new Int32Array(ascending.length);
  const counts = new Float32Array(ascending.length);
  let last = -1;
  for (let at = 0; at < ascending.length; at++) {
    const item = ascending[at] ?? 0;
    if (item !== items[last]) items[++last] = item;
    counts[last] = (counts[last] ?? 0) + (amounts?.[at] ?? 1);
  }
  return { items: items.slice(0, last + 1), counts: counts.slice(0, last + 1) };
}

export function relativeLengths(lengths: number[]): Float32Array {
  const mean = sum(lengths) / lengths.length || 1;
  return new Float32Array(lengths).map((length) => length / mean);
}

/** A collection that is small enough to hold whole, from the terms of each item. */
export function collectionOf(texts: string[][]): Collection {
  const holders = new Map<string, number[]>();
  texts.forEach((terms, item) => {
    for (const term of terms) append(holders, term, item);
  });
  return {
    lengths: relativeLengths(texts.map(({ length }) => length)),
    postings: (term) => postingsOf(holders.get(term) ?? []),
  };
}

/** The inverse document frequency of a term that `found` of `total` items have. */
export const inverseFrequency = (found: number, total: number): number =>
  Math.log(1 + (total - found + 0.5) / (found + 0.5));

export const rarityIn = ({ lengths, postings, rarity }: Collection, term: string): number =>
  rarity?.(term) ?? inverseFrequency(postings(term).items.length, lengths.length);

/** Okapi BM25 of each item, for terms that each have a weight. */
export function bm25(terms: Iterable<[term: string, weight: number]>, collection: Collection): Float32Array {
  const { lengths, postings } = collection;
  const scores = new Float32Array(lengths.length);
  for (const [term, weight] of terms) {
    const { items, counts } = postings(term);
    const worth = weight * rarityIn(collection, term) * (SATURATION + 1);
    for (let at = 0; at < items.length; at++) {
      const item = items[at] ?? 0;
      const count = counts[at] ?? 0;
      const length = 1 - LENGTH_PENALTY + LENGTH_PENALTY * (lengths[item] ?? 0);
      scores[item] = (scores[item] ?? 0) + (worth * count) / (count + SATURATION * length);
    }
  }
  return scores;
}

/** The items with the highest scores above 0, best first, each with its score. */
export function highest<T>(
  items: readonly T[],
  scores: Float32Array,
  count: number,
  accepts: (item: T) => boolean = () => true,
): [T, number][] {
  const best: [T, number][] = [];
  let lowest = 0;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at] ?? 0;
    const item = score > lowest ? items[at] : undefined;
    if (item === undefined || !accepts(item)) continue;
    best.splice(best.findLastIndex(([, other]) => other >= score) + 1, 0, [item, score]);
    if (best.length > count) best.pop();
    lowest = best[count - 1]?.[1] ?? 0;
  }
  return best;
}
