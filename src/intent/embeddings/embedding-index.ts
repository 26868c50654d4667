import { getOrAdd, sum } from '../../config/collections.js';
import { describeError, UserError } from '../../config/errors.js';
import type { Supervision } from '../../config/progress.js';
import { isDamage } from '../../index/store/damage.js';
import { waitFor } from '../../index/waiting.js';
import type { Corpus, Passage } from '../corpus/corpus.js';
import type { Query } from '../query/query.js';
import { Tally } from '../tally.js';
import type { Embedder } from './embedder.js';
import { passageText, queryTexts } from './texts.js';
import { vectorFile, Vectors } from './vectors.js';

/** The passages of one tree that have no vector yet, and the work on them. */
interface Backlog {
  passages: Passage[];
  left: number;
  startedAt: number;
  finished: Promise<void>;
  failure?: { error: unknown; at: number };
}

type Priority = (passage: Passage) => number;

export interface Likeness {
  /** The cosine of each passage with the query. Absent while too few have a vector, or where the model fails. */
  similarities?: Float32Array;
  note?: string;
}

/** Texts are sorted by length among this many batches, since a batch takes as long as its longest text. */
const BATCHES_AT_ONCE = 16;
/** A query waits a moment for a backlog as small as that of an edit. */
const SMALL_BACKLOG = 200;
const SMALL_BACKLOG_MS = 3000;
const QUERY_VECTOR_MS = 15_000;
const RETRY_AFTER_MS = 60_000;
/** With fewer, having a vector at all would count for more than what it says. */
const USABLE_SHARE = 0.9;
const WITHOUT = 'This answer comes from words, names and history alone.';

/** The other kinds of code rank low, and are found by their words. */
export const isEmbedded = ({ file, kind }: Passage): boolean => file.role === 'product' && kind !== 'includes';

function mean(vectors: Float32Array[]): Float32Array {
  const lengths = vectors.map((vector) => Math.hypot(...vector) || 1);
  return Float32Array.from(vectors[0] ?? [], (_, at) =>
    sum(vectors.map((vector, which) => (vector[at] ?? 0) / (lengths[which] ?? 1))),
  );
}

/** Embeds passages in the background, and compares queries with them. */
export class EmbeddingIndex {
  readonly vectors: Vectors;
  readonly #background: Required<Supervision>;
  readonly #embedder: Embedder;
  readonly #backlogs = new WeakMap<Corpus, Backlog>();
  #lastWork = Promise.resolve();

  constructor(embedder: Embedder, background: Required<Supervision>) {
    this.#embedder = embedder;
    this.#background = background;
    this.vectors = new Vectors(embedder.identity);
  }

  /** Embeds all that is missing, the passages of highest `priority` first. */
  async complete(corpus: Corpus, priority: Priority): Promise<{ embedded: number; failure?: { error: unknown } }> {
    const backlog = this.#backlog(corpus, priority);
    await backlog.finished;
    if (isDamage(backlog.failure?.error)) throw backlog.failure?.error;
    return { embedded: backlog.passages.length - backlog.left, failure: backlog.failure };
  }

  async compare(query: Query, corpus: Corpus, priority: Priority, watch: Supervision): Promise<Likeness> {
    const backlog = this.#backlog(corpus, priority);
    const until = <T>(deadline: number, work: Promise<T>): Promise<T | undefined> =>
      waitFor(work, () => ({ message: 'Embedding' }), watch, deadline);
    if (backlog.left <= SMALL_BACKLOG) await until(backlog.startedAt + SMALL_BACKLOG_MS, backlog.finished);
    if (isDamage(backlog.failure?.error)) throw backlog.failure?.error;
    const { passages, left, failure } = backlog;
    const done = passages.length - left;
    const state = failure
      ? describeError(failure.error)
      : `Embeddings are ready for ${done} of ${passages.length} passages; \`cppmend index\` waits for the rest.`;
    if (passages.length === 0) return {};
    if (done < USABLE_SHARE * passages.length) return { note: `${state} ${WITHOUT}` };
    try {
      const texts = queryTexts(query, this.#embedder.reads);
      const vectors = await until(performance.now() + QUERY_VECTOR_MS, this.#embed(texts, 'query'));
      if (!vectors) return { note: `The embedding model is slow to answer. ${WITHOUT}` };
      return { similarities: this.#similarities(mean(vectors), passages, corpus), ...(left > 0 && { note: state }) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { note: `${error.message} ${WITHOUT}` };
    }
  }

  close(): void {
    this.#embedder.close();
    this.vectors.close();
  }

  #similarities(vector: Float32Array, passages: Passage[], corpus: Corpus): Float32Array {
    const digests = passages.map(({ digest }) => digest);
    const cosines = this.vectors.similarities(vector, digests);
    const found = new Float32Array(corpus.passages.length);
    passages.forEach((passage, at) => (found[corpus.indexOf(passage)] = cosines[at] ?? 0));
    return found;
  }

  #backlog(corpus: Corpus, priority: Priority): Backlog {
    const failedAt = this.#backlogs.get(corpus)?.failure?.at ?? Infinity;
    if (performance.now() - failedAt > RETRY_AFTER_MS) this.#backlogs.delete(corpus);
    return getOrAdd(this.#backlogs, corpus, () => {
      const passages = corpus.passages.filter(isEmbedded);
      const missing = this.#lacking(passages);
      const backlog: Backlog = {
        passages: passages.sort((a, b) => a.digest - b.digest),
        left: missing.length,
        startedAt: performance.now(),
        finished: Promise.resolve(),
      };
      if (missing.length === 0) return backlog;
      const queue = new Tally(missing.map((passage) => [passage, priority(passage)])).top().map(([passage]) => passage);
      backlog.finished = this.#lastWork = this.#lastWork
        .then(() => this.#workOff(queue, corpus, backlog))
        .catch((error: unknown) => void (backlog.failure = { error, at: performance.now() }));
      return backlog;
    });
  }

  #lacking(passages: Passage[]): Passage[] {
    const absent = this.vectors.absent(passages.map(({ digest }) => digest));
    return passages.filter(({ digest }) => absent.has(digest));
  }

  /** Each batch is stored as it comes, so a kill loses no more than that. */
  async #workOff(queue: Passage[], corpus: Corpus, backlog: Backlog): Promise<void> {
    const { batchSize, reads } = this.#embedder;
    const total = backlog.passages.length;
    while (queue.length > 0 && !this.#background.signal.aborted) {
      const lines = new Map<unknown, string[]>();
      // Another tree's backlog, or another process, may have embedded some since.
      const items = this.#lacking(queue.splice(0, batchSize * BATCHES_AT_ONCE))
        .map((passage) => {
          const ofFile = getOrAdd(lines, passage.file, () => corpus.lines(passage.file));
          return { digest: passage.digest, text: passageText(passage, ofFile, reads) };
        })
        .sort((a, b) => a.text.length - b.text.length);
      backlog.left = queue.length + items.length;
      while (items.length > 0) {
        const batch = items.splice(0, batchSize);
        const texts = batch.map(({ text }) => text);
        const vectors = await this.#embed(texts, 'passage', this.#background.onProgress);
        this.vectors.add(
          batch.map(({ digest }) => digest),
          vectors,
        );
        backlog.left -= batch.length;
        this.#background.onProgress({ message: 'Embedding', done: total - backlog.left, total });
      }
    }
  }

  /** A service can put another model behind the same name, which shows where the vectors' length changes. */
  async #embed(...request: Parameters<Embedder['embed']>): Promise<Float32Array[]> {
    const vectors = await this.#embedder.embed(...request);
    const width = this.vectors.width() ?? vectors[0]?.length;
    if (vectors.every(({ length }) => length === width)) return vectors;
    throw new UserError(
      'The embedding model gives vectors of another length than it did before.',
      `Delete ${vectorFile(this.#embedder.identity)} to embed the code again.`,
    );
  }
}
