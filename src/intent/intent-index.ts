import { basename } from 'node:path';
import { chosenEmbeddingModel } from '../config/embeddings.js';
import { rootFolder } from '../support/folders.js';
import type { CallContext } from '../support/progress.js';
import type { Settings } from '../config/settings.js';
import type { QueryContext, TreeView } from '../index/model.js';
import { RecoveringStore } from '../index/store/cache.js';
import { waitFor } from '../index/waiting.js';
import type { Corpus } from './corpus/corpus.js';
import { CorpusBuilder } from './corpus/corpus-builder.js';
import { type Passage, Shortlist } from './corpus/shortlist.js';
import type { Embedder } from './embeddings/embedder.js';
import { EmbeddingIndex } from './embeddings/embedding-index.js';
import { EndpointEmbedder } from './embeddings/endpoint.js';
import { LocalEmbedder } from './embeddings/local.js';
import { type FeatureHit, featuresIn, rankFeatures } from './features/catalogue.js';
import { type Describer, describeFeatures, storedDescriptions } from './features/descriptions.js';
import { Histories } from './history/histories.js';
import type { History } from './history/history.js';
import { writtenLines } from './history/log.js';
import { type Query, readQuery } from './query/query.js';
import { templateLines } from './query/sections.js';
import { similarCommits } from './ranking/commits.js';
import { type RankingSignals, fileEvidence, shortlistEvidence } from './ranking/evidence.js';
import { findMatches } from './ranking/matches.js';
import { rank, type Ranking } from './ranking/rank.js';
import { fillShortlist, isEmbedded, passagesToEmbed } from './ranking/selection.js';
import type { IntentSearch, ShortlistSearch } from './ranking/signal.js';
import { Tally } from './tally.js';

const UNFINISHED = 'Words and history are still being indexed: ask again for a better answer.';
const EMBEDDINGS_OFF = 'Embeddings are off: this answer comes from words, names and history alone.';
/**
 * A query embeds the passages that it needs, so `complete` embeds only this many that queries are most likely to need.
 */
const PREPARED_PASSAGES = 128;

export interface IntentSummary {
  passages: number;
  commits: number;
  embedded: number;
  features: number;
  described: number;
  notes: string[];
}

export interface IntentAnswer extends Ranking {
  query: Query;
  features: FeatureHit[];
  notes: string[];
  /** Some files or the history were not read in time. */
  isPartial: boolean;
}

function embedderOf({ embeddings }: Settings): Embedder | undefined {
  const model = chosenEmbeddingModel(embeddings);
  if (model === undefined) return undefined;
  return typeof model === 'string' ? new LocalEmbedder(model) : new EndpointEmbedder(model);
}

/**
 * The passages most worth embedding in advance: functions rather than declarations, in the files that change most
 * often.
 */
function likeliest(passages: Passage[], history: History): Passage[] {
  const likelihood = ({ file, kind }: Passage): number =>
    (1 + history.ofFile(file).length) * (kind === 'function' ? 2 : 1);
  const all = new Tally(passages.filter(isEmbedded).map((passage) => [passage, likelihood(passage)]));
  return all.top(PREPARED_PASSAGES).map(([passage]) => passage);
}

/** Ranks the code of a root, and of its workspaces, for a phrase or an issue. */
export class IntentIndex {
  readonly #closing = new AbortController();
  readonly #histories: Histories;
  readonly #embeddings: EmbeddingIndex | undefined;
  /** Descriptions cost money to make, so they have a store of their own, which outlives the index. */
  readonly #descriptions: RecoveringStore;
  readonly #builders = new WeakMap<TreeView, CorpusBuilder>();
  #latest: CorpusBuilder | undefined;

  constructor(private readonly checkout: { root: string; settings: Settings }) {
    const embedder = embedderOf(checkout.settings);
    this.#histories = new Histories(checkout.root, { signal: this.#closing.signal });
    this.#embeddings = embedder && new EmbeddingIndex(embedder);
    this.#descriptions = new RecoveringStore(`descriptions-${basename(rootFolder(checkout.root))}`, '1');
  }

  async answer(text: string, view: TreeView, queryContext: QueryContext): Promise<IntentAnswer> {
    const { search, evidence, notes, isPartial } = await this.search(text, view, queryContext);
    const ranking = rank(search, evidence);
    const features = rankFeatures(ranking.passages, featuresIn(search.shortlist, search.history, search.descriptions));
    return { ...ranking, query: search.query, features, notes, isPartial };
  }

  /** Ranks every file by its words, and then gathers the closer evidence about the leading ones. */
  async search(
    text: string,
    view: TreeView,
    queryContext: QueryContext,
  ): Promise<{ search: ShortlistSearch; evidence: RankingSignals; notes: string[]; isPartial: boolean }> {
    const { corpus, history, isPartial } = await this.#read(view, queryContext);
    const query = readQuery(text, templateLines(view));
    const descriptions = await storedDescriptions(this.#descriptions);
    const wide: IntentSearch = { query, corpus, history, descriptions, matches: findMatches(query, corpus, history) };
    const ofFiles = fileEvidence(wide);
    const shortlist = new Shortlist(corpus, queryContext);
    const hashes = [...similarCommits(wide).keys()].map(({ commit }) => commit.hash);
    const [written] = await Promise.all([
      writtenLines(this.checkout.root, hashes, view.store, queryContext.signal),
      fillShortlist(shortlist, wide, ofFiles),
    ]);
    const likeness = await this.#embeddings?.compare(query, passagesToEmbed(wide, shortlist), corpus, queryContext);
    const { similarities, note } = likeness ?? { note: EMBEDDINGS_OFF };
    const search = { ...wide, shortlist, written, similarities };
    const notes = [isPartial ? UNFINISHED : undefined, note].filter((given) => given !== undefined);
    return { search, evidence: shortlistEvidence(search, ofFiles), notes, isPartial };
  }

  /**
   * Does in advance all the work that queries would do. If the model can't be used, only the embeddings are skipped,
   * and a note says so.
   */
  async complete(view: TreeView, callContext: CallContext, describe?: Describer): Promise<IntentSummary> {
    const queryContext = { ...callContext, deadline: Infinity };
    const { corpus, history } = await this.#read(view, queryContext);
    const product = new Shortlist(corpus, queryContext);
    await product.add(corpus.files.filter(({ role }) => role === 'product'));
    const prepared = await this.#embeddings?.prepare(likeliest(product.passages, history), corpus, callContext);
    const features = featuresIn(product, history);
    if (describe) await describeFeatures(features, corpus, this.#descriptions, describe, callContext);
    return {
      passages: product.passages.length,
      commits: history.changes.length,
      embedded: prepared?.embedded ?? 0,
      features: features.length,
      described: (await storedDescriptions(this.#descriptions)).length,
      notes: prepared?.note === undefined ? [] : [prepared.note],
    };
  }

  close(): void {
    this.#closing.abort();
    this.#embeddings?.close();
    this.#descriptions.close();
  }

  /** Work that is not finished by the caller's deadline continues in the background. */
  async #read(
    view: TreeView,
    queryContext: QueryContext,
  ): Promise<{ corpus: Corpus; history: History; isPartial: boolean }> {
    const builder = this.#builders.get(view) ?? new CorpusBuilder(view, this.#latest);
    this.#builders.set(view, (this.#latest = builder));
    const counting = builder.finished.catch((error: unknown) => {
      this.#builders.delete(view);
      throw error;
    });
    const [whole, commits] = await Promise.all([
      waitFor(counting, () => builder.progress, queryContext, queryContext.deadline),
      waitFor(this.#histories.commits(view.store), () => builder.progress, queryContext, queryContext.deadline),
    ]);
    const corpus = whole ?? builder.soFar();
    return { corpus, history: this.#histories.of(commits ?? [], corpus), isPartial: !whole || !commits };
  }
}

export const openIntent = (checkout: { root: string; settings: Settings }): IntentIndex => new IntentIndex(checkout);
