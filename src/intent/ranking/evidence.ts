// Every signal for one query. docs/internals/intent.md shows what each is worth.
import { sum } from '../../support/collections.js';
import { isHeader } from '../../workspace/file-kinds.js';
import type { CorpusFile } from '../corpus/corpus.js';
import type { Passage } from '../corpus/shortlist.js';
import { filesOfSimilarCommits, passagesOfSimilarCommits, churnOf } from './commits.js';
import { codeUsedBy } from './graph.js';
import { namedCode } from './names.js';
import { placedCode, quotedFiles, quotedPassages } from './places.js';
import { byBestPassage, type Measure, type IntentSearch, type ShortlistSearch, type Signal } from './signal.js';
import { describedCode, fileWords, passageWords } from './words.js';

export type FileMeasures = Record<string, Measure<CorpusFile> | undefined>;

export interface RankingSignals {
  files: FileMeasures;
  passages: Record<string, Measure<Passage> | undefined>;
}

/** Models differ in the range of their cosines, so the scale runs from the mean to the nearest. */
export function meaningOf({ similarities, shortlist }: ShortlistSearch): Signal {
  if (!similarities) return {};
  const mean = sum(similarities.values()) / similarities.size;
  const nearest = Math.max(...similarities.values());
  const value = (passage: Passage): number =>
    similarities.has(passage) ? Math.max(0, similarities.of(passage) - mean) / (nearest - mean || 1) : 0;
  const passage: Measure<Passage> = { value, reason: (item) => (value(item) > 0.5 ? 'close in meaning' : undefined) };
  return { passage, file: byBestPassage(passage, shortlist) };
}

/**
 * 0 for the kind of code that the query asks for, and 1 for any other. Product code gets 0.5 in a lookup that asks for
 * another kind.
 */
function nonProductPenalty({ role }: CorpusFile, { query: { roles, isLookup } }: IntentSearch): number {
  if (!roles.includes(role)) return 1;
  return role === 'product' && roles.length > 1 && isLookup ? 0.5 : 0;
}

/** The signals that can be computed for every file of the tree without parsing. */
export function fileEvidence(search: IntentSearch): FileMeasures {
  const { query, history } = search;
  return {
    ...fileWords(search),
    places: placedCode(search).files.measure(),
    quotes: quotedFiles(search),
    commits: filesOfSimilarCommits(search),
    described: describedCode(search).file,
    header: { value: ({ path }) => Number(isHeader(path)) },
    nonProduct: { value: (file) => nonProductPenalty(file, search) },
    // Size and churn predict where fixes go, which a question such as "Where is ...?" does not ask.
    ...(!query.isLookup && {
      size: { value: ({ words }) => Math.log1p(words.length) },
      churn: { value: (file) => churnOf(history, file) },
    }),
  };
}

export function shortlistEvidence(search: ShortlistSearch, ofFiles: FileMeasures): RankingSignals {
  const { shortlist, query } = search;
  const words = passageWords(search, shortlist);
  const named = namedCode(search, shortlist);
  const [names, places] = [named.signal(), placedCode(search, shortlist).signal()];
  const graph = codeUsedBy(named.passages, words, shortlist).signal();
  const meaning = meaningOf(search);
  return {
    files: {
      ...ofFiles,
      names: names.file,
      places: places.file,
      graph: graph.file,
      meaning: meaning.file,
    },
    passages: {
      words,
      names: names.passage,
      places: places.passage,
      quotes: quotedPassages(search),
      graph: graph.passage,
      commits: passagesOfSimilarCommits(search),
      meaning: meaning.passage,
      described: describedCode(search, shortlist).passage,
      body: { value: ({ kind }) => Number(kind === 'function') },
      ...(!query.isLookup && {
        size: { value: ({ uses }) => Math.log1p(uses.split(' ').length) },
        passageCount: { value: ({ file }) => Math.log(shortlist.passagesOf(file).length) },
        includes: { value: ({ kind }) => Number(kind === 'includes') },
      }),
    },
  };
}
