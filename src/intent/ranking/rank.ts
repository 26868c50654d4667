// Ranks the shortlist's files, then the passages of the best of them. A score is a log of the odds that the fix is there.
import { sum } from '../../support/collections.js';
import type { CorpusFile } from '../corpus/corpus.js';
import type { Passage } from '../corpus/shortlist.js';
import { Tally } from '../tally.js';
import type { RankingSignals } from './evidence.js';
import type { Measure, ShortlistSearch } from './signal.js';
import { fileWeightsFor, PASSAGE_WEIGHTS } from './weights.js';

export interface Hit<T> {
  item: T;
  score: number;
  /** Worked out only for the hits that are shown. */
  reason: () => string;
}

export interface Ranking {
  files: Hit<CorpusFile>[];
  passages: Hit<Passage>[];
}

const MOST_FILES = 50;
export const SEARCHED_FILES = 25;
const MOST_PASSAGES = 200;
const SHOWN_REASONS = 2;

type Weighted<T> = [measure: Measure<T>, weight: number][];

type Measures<T> = Record<string, Measure<T> | undefined>;

function weighted<T>(measures: Measures<T>, weights: Record<string, number>): Weighted<T> {
  return Object.entries(weights).flatMap(([name, weight]): Weighted<T> => {
    const measure = measures[name];
    return measure ? [[measure, weight]] : [];
  });
}

export function scoresOf<T>(items: T[], measures: Measures<T>, weights: Record<string, number>): Tally<T> {
  const terms = weighted(measures, weights);
  return new Tally(items.map((item) => [item, sum(terms.map(([{ value }, weight]) => weight * value(item)))]));
}

/** The reasons of the signals that add most to the score. */
function reasonFor<T>(item: T, measures: Weighted<T>): string {
  const reasons = new Set<string>();
  for (const [{ reason }, worth] of new Tally(measures.map(([it, weight]) => [it, weight * it.value(item)])).top()) {
    const given = worth > 0 && reasons.size < SHOWN_REASONS && reason?.(item);
    if (given) reasons.add(given);
  }
  return [...reasons].join('; ');
}

function best<T>(
  items: T[],
  all: Measures<T>,
  weights: Record<string, number>,
  count: number,
  unexplained?: string,
): Hit<T>[] {
  const measures = weighted(all, weights);
  const isExplained = (item: T): boolean => measures.some(([{ value, reason }]) => value(item) > 0 && reason?.(item));
  const hits: Hit<T>[] = [];
  for (const [item, score] of scoresOf(items, all, weights).top()) {
    if (hits.length === count) break;
    if (!unexplained && !isExplained(item)) continue;
    hits.push({ item, score, reason: () => reasonFor(item, measures) || (unexplained ?? '') });
  }
  return hits;
}

export function rank({ query, shortlist }: ShortlistSearch, evidence: RankingSignals): Ranking {
  const code = shortlist.files.filter(({ role }) => role !== 'doc');
  const files = best(code, evidence.files, fileWeightsFor(query), MOST_FILES);
  const searched = new Tally(files.slice(0, SEARCHED_FILES).map(({ item, score }) => [item, score]));
  const measures: Measures<Passage> = { ...evidence.passages, file: { value: ({ file }) => searched.of(file) } };
  const candidates = [...searched.keys()].flatMap((file) => shortlist.passagesOf(file));
  const unexplained = query.isLookup ? undefined : 'in a likely file';
  return { files, passages: best(candidates, measures, PASSAGE_WEIGHTS, MOST_PASSAGES, unexplained) };
}
