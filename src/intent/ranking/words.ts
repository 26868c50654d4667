// The query's words, in the code's text, in its names and paths, and in the descriptions of its features.
import { sortedIncludes } from '../../support/collections.js';
import type { CorpusFile } from '../corpus/corpus.js';
import type { Passage, Shortlist } from '../corpus/shortlist.js';
import { memberKey } from '../features/descriptions.js';
import type { Query } from '../query/query.js';
import type { Tally } from '../tally.js';
import { bm25, type Collection, collectionOf, highest, inverseFrequency, rarityIn } from '../words/postings.js';
import { searchTexts } from '../words/term-counts.js';
import { inName, termsOf } from '../words/terms.js';
import { isWanted, type Measure, CodeScores, type IntentSearch, type Signal } from './signal.js';

const SHOWN_WORDS = 3;

interface SearchField<Item> {
  items: readonly Item[];
  collection: Collection;
  /** How a reason starts. */
  lead: string;
}

/** BM25, scaled so that the best of the wanted code has 1. */
function scored<Item extends Passage | CorpusFile>(
  query: Query,
  terms: Tally<string>,
  { items, collection, lead }: SearchField<Item>,
): Measure<Item> {
  const scores = bm25(terms, collection);
  const best = highest(items, scores, 1, (item) => isWanted(item, query))[0]?.[1] ?? Number.MIN_VALUE;
  const places = new Map(items.map((item, at) => [item, at]));
  const worthOf = ([term, weight]: [string, number]): number => weight * rarityIn(collection, term);
  let mostTellingFirst: string[] | undefined;
  return {
    value: (item) => Math.min(1, (scores[places.get(item) ?? -1] ?? 0) / best),
    reason(item) {
      const shown = new Set<string>();
      for (const term of (mostTellingFirst ??= [...terms].sort((a, b) => worthOf(b) - worthOf(a)).map(([it]) => it))) {
        const isHeld = sortedIncludes(collection.postings(term).items, places.get(item) ?? -1);
        if (isHeld && shown.add(query.spellings.get(term) ?? term).size === SHOWN_WORDS) break;
      }
      return shown.size > 0 ? `${lead}: ${[...shown].join(', ')}` : undefined;
    },
  };
}

export function fileWords({ query, corpus, matches }: IntentSearch): Record<string, Measure<CorpusFile>> {
  const { files: items } = corpus;
  const names: Collection = { ...matches.files, postings: (term) => matches.files.postings(inName(term)) };
  return {
    words: scored(query, matches.terms, { items, collection: matches.files, lead: 'has the words' }),
    path: scored(query, query.terms, { items, collection: corpus.paths, lead: 'its path has' }),
    ...(query.isLookup && {
      labels: scored(query, query.terms, { items, collection: names, lead: 'declares names with' }),
    }),
  };
}

/** A word's rarity is measured over the whole tree, because the shortlist's files were chosen for having that word. */
export function passageWords({ query, matches }: IntentSearch, { passages }: Shortlist): Measure<Passage> {
  const { terms } = matches;
  const collection: Collection = {
    ...searchTexts(
      passages.map(({ words }) => words),
      terms.keys(),
    ),
    rarity: (term) =>
      inverseFrequency(matches.passageCounts.of(term), Math.max(matches.passageTotal, matches.passageCounts.of(term))),
  };
  return scored(query, terms, { items: passages, collection, lead: 'has the words' });
}

export function describedCode({ query, corpus, descriptions }: IntentSearch, shortlist?: Shortlist): Signal {
  const scores = bm25(
    query.terms,
    collectionOf(descriptions.map(({ name, summary }) => termsOf(`${name} ${summary}`))),
  );
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const codeScores = new CodeScores();
  descriptions.forEach(({ name, paths, members }, at) => {
    const score = scores[at];
    if (!score) return;
    const reason = `is part of "${name}"`;
    for (const file of paths.flatMap((path) => corpus.byPath.get(path) ?? [])) {
      codeScores.files.note(file, score / best, reason);
      for (const passage of shortlist?.passagesOf(file) ?? [])
        if (members.has(memberKey(passage))) codeScores.passages.note(passage, score / best, reason);
    }
  });
  return codeScores.signal();
}
