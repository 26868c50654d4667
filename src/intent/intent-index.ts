import type { Database } from 'better-sqlite3';
import { describeError } from '../config/errors.js';
import type { Progress, Supervision } from '../config/progress.js';
import type { TreeView } from '../index/model.js';
import { waitFor } from '../index/waiting.js';
import { Corpora } from './corpus/corpora.js';
import type { Corpus, Passage } from './corpus/corpus.js';
import { PASSAGE_TABLES, PassageStore } from './corpus/passage-store.js';
import { openCache } from './database.js';
import { type Catalogue, Catalogues } from './features/catalogue.js';
import { type Describer, describeFeatures, DESCRIPTION_TABLES } from './features/descriptions.js';
import { Histories } from './history/histories.js';
import { History } from './history/history.js';
import { COMMIT_TABLES } from './history/log.js';
import type { Embedder } from './embeddings/embedder.js';
import { EmbeddingIndex } from './embeddings/embedding-index.js';
import { readQuery } from './query/query.js';
import { templateLines } from './query/sections.js';
import type { Search } from './ranking/signal.js';

const UNFINISHED = 'Words and history are still being indexed: ask again for a better answer.';
const EMBEDDINGS_OFF = 'Embeddings are off: this answer comes from words, names and history alone.';

export interface IntentSummary {
  passages: number;
  commits: number;
  embedded: number;
  features: number;
  described: number;
  notes: string[];
}

export interface Caller extends Supervision {
  /** When to answer from what is indexed so far, in the milliseconds of `performance.now()`. */
  deadline: number;
}

/** Functions before declarations, and files by how often they change. */
const likelihoodIn =
  (history: History) =>
  ({ file, kind }: Passage): number =>
    (1 + history.ofFile(file).length) * (kind === 'function' ? 2 : 1);

/** What is known about the purpose of a root's code, and of its workspaces'. */
export class IntentIndex {
  readonly #database: Database;
  readonly #corpora: Corpora;
  readonly #histories: Histories;
  readonly #catalogues: Catalogues;
  readonly #meaning: EmbeddingIndex | undefined;
  readonly #closing = new AbortController();
  #progress: Progress = { message: 'Indexing words' };
  /** Indexing belongs to no one caller, and goes on when they leave. */
  readonly #background: Required<Supervision> = {
    signal: this.#closing.signal,
    onProgress: (progress) => (this.#progress = progress),
  };

  constructor(root: string, file: string, embedder: Embedder | undefined) {
    this.#database = openCache(file, [PASSAGE_TABLES, COMMIT_TABLES, DESCRIPTION_TABLES].join(';'));
    this.#corpora = new Corpora(new PassageStore(this.#database), this.#background);
    this.#histories = new Histories(root, this.#database, this.#background);
    this.#catalogues = new Catalogues(this.#database);
    this.#meaning = embedder && new EmbeddingIndex(embedder, this.#background);
  }

  /** All that ranking `text` takes. Indexing that outlasts the caller's deadline goes on in the background. */
  async search(text: string, view: TreeView, caller: Caller): Promise<Search & { notes: string[] }> {
    const whole = await this.#wait(this.#corpora.complete(view), caller, caller.deadline);
    const corpus = whole ?? this.#corpora.partial(view);
    const read = await this.#wait(this.#histories.of(corpus), caller, caller.deadline);
    const history = read ?? new History([], corpus);
    const query = readQuery(text, templateLines(view));
    const meaning = whole && (await this.#meaning?.compare(query, corpus, likelihoodIn(history), caller));
    const { similarities, note } = meaning ?? { note: whole && EMBEDDINGS_OFF };
    const catalogue = this.#catalogue(corpus, history, similarities !== undefined);
    const notes = [whole && read ? undefined : UNFINISHED, note].filter((given) => given !== undefined);
    return { query, corpus, history, similarities, catalogue, notes };
  }

  /** Indexes everything, embeddings included. A model that can't be used costs only those, and a note says so. */
  async complete(view: TreeView, watch: Supervision, describe?: Describer): Promise<IntentSummary> {
    const finished = async <T>(work: Promise<T>): Promise<T> => (await this.#wait(work, watch)) ?? work;
    const corpus = await finished(this.#corpora.complete(view));
    const history = await finished(this.#histories.of(corpus));
    const embedding = this.#meaning?.complete(corpus, likelihoodIn(history));
    const { embedded, failure } = embedding ? await finished(embedding) : { embedded: 0, failure: undefined };
    const catalogue = (): Catalogue => this.#catalogue(corpus, history, embedded > 0 && !failure);
    if (describe) {
      await describeFeatures(catalogue().features, corpus, this.#database, describe, watch);
      this.#catalogues.forget();
    }
    const { features, descriptions } = catalogue();
    return {
      passages: corpus.passages.length,
      commits: history.changes.length,
      embedded,
      features: features.length,
      described: descriptions.size,
      notes: failure ? [`${describeError(failure.error)} Queries work without embeddings.`] : [],
    };
  }

  close(): void {
    this.#closing.abort();
    this.#meaning?.close();
    this.#database.close();
  }

  #wait<T>(work: Promise<T>, watch: Supervision, deadline?: number): Promise<T | undefined> {
    return waitFor(work, () => this.#progress, watch, deadline);
  }

  #catalogue(corpus: Corpus, history: History, embedded: boolean): Catalogue {
    return this.#catalogues.of(corpus, history, embedded ? this.#meaning?.vectors : undefined);
  }
}
