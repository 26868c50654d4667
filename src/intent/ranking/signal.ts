import type { Corpus, CorpusFile } from '../corpus/corpus.js';
import type { Passage, Shortlist } from '../corpus/shortlist.js';
import type { Description } from '../features/descriptions.js';
import type { History } from '../history/history.js';
import type { WrittenLines } from '../history/log.js';
import type { Query } from '../query/query.js';
import { Tally } from '../tally.js';
import type { TermMatches } from './matches.js';

/** The inputs for ranking all the files of a tree. */
export interface IntentSearch {
  query: Query;
  corpus: Corpus;
  history: History;
  descriptions: Description[];
  matches: TermMatches;
}

/** The inputs for ranking the shortlist's files and their passages. */
export interface ShortlistSearch extends IntentSearch {
  shortlist: Shortlist;
  /** What the commits that are like the query wrote, by their hashes. */
  written: ReadonlyMap<string, WrittenLines | undefined>;
  /** The cosine with the query of each passage that was embedded. Absent where embeddings are not in use. */
  similarities?: Tally<Passage> | undefined;
}

export interface Measure<T> {
  /** About 1 for the strongest evidence. */
  value: (item: T) => number;
  /** Absent from a measure that does not depend on the query. */
  reason?: (item: T) => string | undefined;
}

/** One kind of evidence, for files, for passages or for both. */
export interface Signal {
  file?: Measure<CorpusFile>;
  passage?: Measure<Passage>;
}

/** Scores that add up, each explained by its largest part. */
export class ExplainedScores<T> extends Tally<T> {
  readonly #largest = new Tally<T>();
  readonly #reasons = new Map<T, string>();

  note(item: T, amount: number, reason: string): void {
    this.add(item, amount);
    if (this.#largest.raise(item, amount)) this.#reasons.set(item, reason);
  }

  /** More of the same evidence counts for less and less. */
  measure(): Measure<T> {
    return { value: (item) => Math.log1p(this.of(item)), reason: (item) => this.#reasons.get(item) };
  }
}

/** The files and passages that some part of the query points at. */
export class CodeScores {
  readonly files = new ExplainedScores<CorpusFile>();
  readonly passages = new ExplainedScores<Passage>();

  signal(): Signal {
    return { file: this.files.measure(), passage: this.passages.measure() };
  }
}

export const isWanted = (item: Passage | CorpusFile, query: Query): boolean =>
  query.roles.includes(('file' in item ? item.file : item).role);

/** Gives each file the value and the reason of its best passage. */
export function byBestPassage({ value, reason }: Measure<Passage>, shortlist: Shortlist): Measure<CorpusFile> {
  const bestOf = (file: CorpusFile): Passage | undefined =>
    shortlist
      .passagesOf(file)
      .reduce<Passage | undefined>((best, next) => (best && value(best) >= value(next) ? best : next), undefined);
  const best = new Map(shortlist.files.map((file) => [file, bestOf(file)]));
  const ofBest =
    <T>(read: ((passage: Passage) => T) | undefined, absent: T) =>
    (file: CorpusFile): T => {
      const passage = best.get(file);
      return passage && read ? read(passage) : absent;
    };
  return { value: ofBest(value, 0), reason: ofBest(reason, undefined) };
}
