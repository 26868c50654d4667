// Where the query's terms and quotes occur in a whole tree.
import { sum } from '../../support/collections.js';
import type { Corpus } from '../corpus/corpus.js';
import type { History } from '../history/history.js';
import type { Query } from '../query/query.js';
import { Tally } from '../tally.js';
import { type Collection, inverseFrequency } from '../words/postings.js';
import { findTerms, searchTexts } from '../words/term-counts.js';
import { inName } from '../words/terms.js';

/** Keeps a short history from deciding which words are common. */
const UNSEEN_COMMITS = 10;

export interface TermMatches {
  /** The query's terms, each with its weight. */
  terms: Tally<string>;
  files: Collection;
  /** About how many of the tree's passages have each term or quote, and how many passages there are. */
  passageCounts: Tally<string>;
  passageTotal: number;
}

/**
 * Weights each term by how rare it is in commit messages. Words such as "fix" and "crash" are rare in code, but they
 * are common in commit messages and say little.
 */
function weightedByCommitRarity(query: Query, { messages, changes }: History): Tally<string> {
  const rarity = (term: string): number =>
    inverseFrequency(messages.postings(term).items.length, changes.length + UNSEEN_COMMITS);
  return new Tally([...query.terms].map(([term, weight]) => [term, weight * rarity(term)]));
}

export function findMatches(query: Query, corpus: Corpus, history: History): TermMatches {
  const texts = corpus.files.map(({ words }) => words);
  const wanted = [...query.terms.keys(), ...query.quotes.keys()];
  const passageCounts = new Tally<string>();
  findTerms(texts, wanted, (term, text, at) => passageCounts.add(term, texts[text]?.spread[at] ?? 0));
  return {
    terms: weightedByCommitRarity(query, history),
    files: searchTexts(texts, [...wanted, ...[...query.terms.keys()].map(inName)]),
    passageCounts,
    passageTotal: sum(texts.map(({ blocks }) => blocks)),
  };
}
