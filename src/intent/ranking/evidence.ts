// Every signal for one query. docs/intent.md shows what each is worth.
import { sum } from '../../config/collections.js';
import { isHeader } from '../../workspace/file-kinds.js';
import type { CorpusFile } from '../corpus/corpus.js';
import { codeBehind } from './graph.js';
import { namedCode } from './names.js';
import { churnOf, similarCommits } from './past.js';
import { placedCode, quotedCode } from './places.js';
import { byBestPassage, type Search, type Signal, valueIn } from './signal.js';
import { describedCode, wordEvidence } from './words.js';

export type Evidence = Record<string, Signal>;

/** Models differ in the range of their cosines, so the scale runs from the mean to the nearest. */
export function meaningOf({ similarities, corpus }: Search): Signal {
  if (!similarities) return {};
  const known = similarities.filter((cosine) => cosine !== 0);
  const mean = sum(known) / known.length;
  const nearest = known.reduce((best, cosine) => Math.max(best, cosine), 0);
  const scores = similarities.map((cosine) => (cosine && Math.max(0, cosine - mean)) / (nearest - mean || 1));
  const value = valueIn(scores, corpus);
  return byBestPassage(scores, corpus, (passage) => (value(passage) > 0.5 ? 'close in meaning' : undefined));
}

/** 0 for the kind of code that is asked for, and 1 for what is not wanted. The product is always a little wanted. */
function asideness({ role }: CorpusFile, { query: { roles, isLookup } }: Search): number {
  if (!roles.includes(role)) return 1;
  return role === 'product' && roles.length > 1 && isLookup ? 0.5 : 0;
}

/** Where fixes tend to go, whatever the issue. */
function priorsOf({ history }: Search): Evidence {
  return {
    churn: { passage: { value: (passage) => churnOf(history, passage) } },
    size: {
      file: { value: ({ termCount }) => Math.log1p(termCount) },
      passage: { value: ({ uses }) => Math.log1p(uses.split(' ').length) },
    },
    crowd: { passage: { value: ({ file }) => Math.log(file.passages.length) } },
    includes: { passage: { value: ({ kind }) => Number(kind === 'includes') } },
  };
}

export function gatherEvidence(search: Search): Evidence {
  const { words, labels } = wordEvidence(search);
  const named = namedCode(search);
  return {
    words,
    labels,
    names: named.signal(),
    places: placedCode(search).signal(),
    quotes: quotedCode(search).signal(),
    graph: codeBehind(named.passages, words.passage.scores, search).signal(),
    commits: similarCommits(search),
    meaning: meaningOf(search),
    described: describedCode(search),
    header: { file: { value: ({ path }) => Number(isHeader(path)) } },
    body: { passage: { value: ({ kind }) => Number(kind === 'function') } },
    aside: { file: { value: (file) => asideness(file, search) } },
    // "Where is ...?" does not ask where fixes go.
    ...(!search.query.isLookup && priorsOf(search)),
  };
}
