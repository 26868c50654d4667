import { getOrAdd, sum } from '../../support/collections.js';
import { describeError, UserError } from '../../support/errors.js';
import { logFailure } from '../../support/log.js';
import type { Progress, CallContext } from '../../support/progress.js';
import type { QueryContext } from '../../index/model.js';
import { waitFor } from '../../index/waiting.js';
import type { Corpus, CorpusFile } from '../corpus/corpus.js';
import type { Passage } from '../corpus/shortlist.js';
import type { Query } from '../query/query.js';
import { Tally } from '../tally.js';
import type { Embedder } from './embedder.js';
import { passageText, queryTexts } from './texts.js';
import { cosine, quantized, Vectors } from './vectors.js';

/** The work of embedding some texts. It continues even if its caller stops waiting. */
interface EmbeddingJob {
  vectors: Map<string, Int8Array | undefined>;
  progress: Progress;
  /** When the model last showed that it is at work. */
  heardAt: number;
}

export interface Similarities {
  /** The cosine of each passage with the query. Absent where the model fails or is too slow. */
  similarities?: Tally<Passage>;
  note?: string;
}

/** A query is answered without embeddings once the model has been silent for this long. */
const SILENCE_MS = 10_000;
/** A model that has failed is not started again for each query. */
const RETRY_AFTER_MS = 60_000;
const WITHOUT = 'This answer comes from words, names and history alone.';

function mean(vectors: Float32Array[]): Float32Array {
  const lengths = vectors.map((vector) => Math.hypot(...vector) || 1);
  return Float32Array.from(vectors[0] ?? [], (_, at) =>
    sum(vectors.map((vector, which) => (vector[at] ?? 0) / (lengths[which] ?? 1))),
  );
}

const newJob = (): EmbeddingJob => ({
  vectors: new Map(),
  progress: { message: 'Embedding' },
  heardAt: performance.now(),
});

const readyIn = ({ vectors }: EmbeddingJob, texts: string[]): number =>
  texts.filter((text) => vectors.get(text)).length;

/** Embeds the passages that a query leads to, and compares the query with them. */
export class EmbeddingIndex {
  readonly #vectors: Vectors;
  #failure: { error: unknown; at: number } | undefined;
  #isClosed = false;

  constructor(private readonly embedder: Embedder) {
    this.#vectors = new Vectors(embedder.identity);
  }

  /** Embeds passages ahead of any query. */
  async prepare(
    passages: Passage[],
    corpus: Corpus,
    callContext: CallContext,
  ): Promise<{ embedded: number; note?: string }> {
    const [job, texts] = [newJob(), this.#textsOf(passages, corpus)];
    try {
      await waitFor(this.#fill(job, texts), () => job.progress, callContext);
      return { embedded: texts.length };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { embedded: readyIn(job, texts), note: `${describeError(error)} Queries work without embeddings.` };
    }
  }

  async compare(query: Query, passages: Passage[], corpus: Corpus, queryContext: QueryContext): Promise<Similarities> {
    if (passages.length === 0) return {};
    const [job, texts] = [newJob(), this.#textsOf(passages, corpus)];
    const work = this.#similarities(query, texts, job);
    try {
      let cosines: number[] | undefined;
      const deadline = (): number => Math.min(queryContext.deadline, job.heardAt + SILENCE_MS);
      do cosines = await waitFor(work, () => job.progress, queryContext, deadline());
      while (!cosines && performance.now() < deadline());
      if (cosines) return { similarities: new Tally(passages.map((passage, at) => [passage, cosines[at] ?? 0])) };
      const state = `Embeddings are ready for ${readyIn(job, texts)} of ${texts.length} passages`;
      return { note: `${state}, and the model is slow to answer. ${WITHOUT}` };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { note: `${error.message} ${WITHOUT}` };
    }
  }

  close(): void {
    this.#isClosed = true;
    this.embedder.close();
    this.#vectors.close();
  }

  #textsOf(passages: Passage[], corpus: Corpus): string[] {
    const lines = new Map<CorpusFile, string[]>();
    const linesOf = (file: CorpusFile): string[] => getOrAdd(lines, file, () => corpus.lines(file));
    return passages.map((passage) => passageText(passage, linesOf(passage.file), this.embedder.reads));
  }

  async #similarities(query: Query, texts: string[], job: EmbeddingJob): Promise<number[]> {
    const vector = mean(await this.#embed(queryTexts(query, this.embedder.reads), 'query', job));
    await this.#fill(job, texts, vector.length);
    return texts.map((text) => cosine(vector, job.vectors.get(text) ?? new Int8Array()));
  }

  /**
   * Each batch is stored as it arrives, so a killed process loses at most one. A service may put another model behind
   * the same name, so a stored vector whose length is not `width` is computed again.
   */
  async #fill(job: EmbeddingJob, texts: string[], width?: number): Promise<void> {
    job.vectors = await this.#vectors.find(texts);
    const isMissing = (vector: Int8Array | undefined): boolean => !vector || vector.length !== (width ?? vector.length);
    const missing = [...job.vectors].flatMap(([text, vector]) => (isMissing(vector) ? text : []));
    // A batch takes as long as its longest text.
    missing.sort((a, b) => a.length - b.length);
    for (let done = 0; done < missing.length && !this.#isClosed; done += this.embedder.batchSize) {
      job.progress = { message: 'Embedding', done, total: missing.length };
      const batch = missing.slice(done, done + this.embedder.batchSize);
      const vectors = await this.#embed(batch, 'passage', job);
      const added = vectors.map((vector, at): [string, Int8Array] => [batch[at] ?? '', quantized(vector)]);
      await this.#vectors.add(added);
      for (const [text, vector] of added) job.vectors.set(text, vector);
    }
  }

  async #embed(texts: string[], type: 'query' | 'passage', job: EmbeddingJob): Promise<Float32Array[]> {
    if (this.#failure && performance.now() - this.#failure.at < RETRY_AFTER_MS) throw this.#failure.error;
    try {
      return await this.embedder.embed(texts, type, (progress) => {
        Object.assign(job, { progress, heardAt: performance.now() });
      });
    } catch (error) {
      this.#failure = { error, at: performance.now() };
      if (!this.#isClosed) logFailure('Embedding', error);
      throw error;
    } finally {
      job.heardAt = performance.now();
    }
  }
}
