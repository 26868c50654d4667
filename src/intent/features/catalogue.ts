import type { Database } from 'better-sqlite3';
import { getOrAdd } from '../../config/collections.js';
import type { Corpus, CorpusFile, Passage } from '../corpus/corpus.js';
import type { History } from '../history/history.js';
import type { Vectors } from '../embeddings/vectors.js';
import type { Hit } from '../ranking/rank.js';
import { Tally } from '../tally.js';
import { componentsOf } from './components.js';
import { type Description, storedDescriptions } from './descriptions.js';
import { type Feature, featuresOf, groupComponents, type Grouping } from './features.js';
import { affinityAmong } from './affinity.js';

/** One tree's features. */
export interface Catalogue {
  features: Feature[];
  featureOf: Map<Passage, Feature>;
  descriptions: Map<Feature, Description>;
}

export interface FeatureHit {
  name: string;
  summary?: string;
  /** Those that match the query first, in both. */
  files: CorpusFile[];
  passages: Passage[];
}

/** Grouping takes a second on a large tree, and an edit hardly changes it. */
const REGROUP_AFTER_FILES = 10;
const MOST_FEATURES = 3;
/** Of the best feature's odds. */
const FAINTEST_FEATURE = 0.1;

export class Catalogues {
  readonly #database: Database;
  #byCorpus = new WeakMap<Corpus, Catalogue>();
  #latest?: { files: Set<CorpusFile>; grouping: Grouping; inputs: string };

  constructor(database: Database) {
    this.#database = database;
  }

  /** `vectors` is given once they are all there. */
  of(corpus: Corpus, history: History, vectors?: Vectors): Catalogue {
    const inputs = JSON.stringify([history.changes.length > 0, vectors !== undefined]);
    if (this.#latest?.inputs !== inputs) this.forget();
    return getOrAdd(this.#byCorpus, corpus, () => {
      const components = componentsOf(corpus);
      const changed = corpus.files.filter((file) => !this.#latest?.files.has(file)).length;
      if (!this.#latest || changed > Math.min(REGROUP_AFTER_FILES, corpus.files.length / 100)) {
        const closeness = vectors && ((a: Passage, b: Passage) => vectors.between(a.digest, b.digest));
        const grouping = groupComponents(affinityAmong(components, corpus, history, closeness));
        this.#latest = { files: new Set(corpus.files), grouping, inputs };
      }
      const features = featuresOf(components, this.#latest.grouping);
      const featureOf = new Map(features.flatMap((feature) => feature.passages.map((passage) => [passage, feature])));
      return { features, featureOf, descriptions: storedDescriptions(features, this.#database) };
    });
  }

  forget(): void {
    this.#byCorpus = new WeakMap();
    this.#latest = undefined;
  }
}

/** A feature has the odds of all its passages together. */
export function rankFeatures(hits: Hit<Passage>[], { featureOf, descriptions }: Catalogue): FeatureHit[] {
  const odds = new Tally<Feature>();
  for (const { item, score } of hits) {
    const feature = featureOf.get(item);
    if (feature) odds.add(feature, Math.exp(score));
  }
  const best = odds.top(MOST_FEATURES);
  return best
    .filter(([, own]) => own >= FAINTEST_FEATURE * (best[0]?.[1] ?? 0))
    .map(([feature]) => {
      const matching = hits.map(({ item }) => item).filter((item) => featureOf.get(item) === feature);
      const passages = [...new Set([...matching, ...feature.passages])];
      const files = [...new Set(passages.map(({ file }) => file))];
      return { name: feature.name, ...descriptions.get(feature), files, passages };
    });
}
