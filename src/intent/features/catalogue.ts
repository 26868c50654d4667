import { groupBy } from '../../support/collections.js';
import type { CorpusFile } from '../corpus/corpus.js';
import type { Passage, Shortlist } from '../corpus/shortlist.js';
import type { History } from '../history/history.js';
import type { Hit } from '../ranking/rank.js';
import { Tally } from '../tally.js';
import { affinityAmong } from './affinity.js';
import { componentsOf } from './components.js';
import { type Description, memberKey } from './descriptions.js';
import { type Feature, featuresOf } from './features.js';

export interface FeatureHit {
  name: string;
  summary?: string;
  /** In `files` and in `passages`, those that match the query come first. */
  files: CorpusFile[];
  passages: Passage[];
}

const MOST_FEATURES = 3;
/** A feature is left out if its odds are below this fraction of the best feature's. */
const LEAST_RELATIVE_ODDS = 0.1;

/**
 * The features of the shortlist's code. A feature with a stored description keeps its members, and the remaining code
 * is grouped now.
 */
export function featuresIn(shortlist: Shortlist, history: History, descriptions: Description[] = []): Feature[] {
  const describing = new Map(descriptions.flatMap((each) => [...each.members].map((member) => [member, each])));
  const groups = groupBy(shortlist.passages, (passage) => describing.get(memberKey(passage)));
  const components = componentsOf(shortlist, groups.get(undefined) ?? []);
  return [
    ...[...groups].flatMap(([each, passages]) => (each ? { name: each.name, summary: each.summary, passages } : [])),
    ...featuresOf(affinityAmong(components, shortlist.corpus, history)),
  ];
}

/** A feature's odds are the sum of its passages' odds. */
export function rankFeatures(hits: Hit<Passage>[], features: Feature[]): FeatureHit[] {
  const featureOf = new Map(features.flatMap((feature) => feature.passages.map((passage) => [passage, feature])));
  const odds = new Tally<Feature>();
  for (const { item, score } of hits) {
    const feature = featureOf.get(item);
    if (feature) odds.add(feature, Math.exp(score));
  }
  const best = odds.top(MOST_FEATURES);
  return best
    .filter(([, own]) => own >= LEAST_RELATIVE_ODDS * (best[0]?.[1] ?? 0))
    .map(([feature]) => {
      const matching = hits.map(({ item }) => item).filter((item) => featureOf.get(item) === feature);
      const passages = [...new Set([...matching, ...feature.passages])];
      const files = [...new Set(passages.map(({ file }) => file))];
      return { ...feature, files, passages };
    });
}
