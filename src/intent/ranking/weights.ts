// bench/localization/tune.js fits the weights for issues, and prints them.
import type { Query } from '../query/query.js';

/**
 * These weights are not fitted. `graph` and `described` find code that has none of the query's words, which issues
 * seldom need, and `body` puts a definition before its prototype.
 */
export const SET_WEIGHTS = { graph: 0.2, described: 2, body: 1 };
const { graph, described, body } = SET_WEIGHTS;

export const FILE_WEIGHTS: Record<string, number> = {
  graph,
  described,
  words: 2.3,
  path: 0.5,
  meaning: 2,
  names: 0.4,
  places: 1.4,
  quotes: 0.5,
  commits: 1.2,
  size: 0.3,
  header: -0.2,
  nonProduct: -3.6,
  churn: -0.7,
};

/** `file` is the weight of the score of the passage's file. */
export const PASSAGE_WEIGHTS: Record<string, number> = {
  graph,
  described,
  body,
  file: 0.6,
  words: 2.4,
  meaning: 1.2,
  names: 0.9,
  places: 2.2,
  quotes: 0.5,
  commits: 1.6,
  size: 0.4,
  passageCount: -0.5,
  includes: 1.8,
};

/** A lookup asks where code is, and not where a fix goes: names count for more, and a source comes before its header. */
const LOOKUP_WEIGHTS = { ...FILE_WEIGHTS, labels: 0.9, names: 0.8, header: -0.8 };

export const fileWeightsFor = ({ isLookup }: Query): Record<string, number> =>
  isLookup ? LOOKUP_WEIGHTS : FILE_WEIGHTS;
