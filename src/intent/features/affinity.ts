// How strongly two components belong together.
import { getOrAdd } from '../../support/collections.js';
import type { Corpus, CorpusFile } from '../corpus/corpus.js';
import type { History } from '../history/history.js';
import { Tally } from '../tally.js';
import { termsOf } from '../words/terms.js';
import type { Component } from './components.js';

export type AffinityGraph = Map<Component, Tally<Component>>;

const STRENGTH = { call: 1, base: 4, unit: 2, word: 1, change: 1 };
/** A name that more components declare, or a word or a commit that more share, ties none of them. */
const MOST_DECLARERS = 3;
const MOST_SHARERS = 6;

function tie(affinity: AffinityGraph, a: Component, b: Component, strength: number): void {
  if (a === b) return;
  affinity.get(a)?.add(b, strength);
  affinity.get(b)?.add(a, strength);
}

function tieAll(affinity: AffinityGraph, components: Set<Component>, strength: number): void {
  if (components.size > MOST_SHARERS) return;
  const list = [...components];
  list.forEach((a, at) => list.slice(0, at).forEach((b) => tie(affinity, a, b, strength / (list.length - 1))));
}

function tieByCallsAndBases(affinity: AffinityGraph, corpus: Corpus): void {
  const declarers = new Map<string | undefined, Set<Component>>();
  for (const component of affinity.keys()) {
    for (const { kind, bases, declares } of component.passages) {
      if (kind === 'function' || bases) getOrAdd(declarers, declares[0]?.[0], () => new Set()).add(component);
    }
  }
  for (const user of affinity.keys()) {
    for (const { uses, bases } of user.passages) {
      for (const name of uses.split(' ')) {
        const targets = declarers.get(name);
        if (!targets || targets.size > MOST_DECLARERS || targets.has(user)) continue;
        const strength = bases?.includes(name) ? STRENGTH.base : STRENGTH.call * corpus.rarity(name);
        for (const target of targets) tie(affinity, user, target, strength / targets.size);
      }
    }
  }
}

/** A file, and so a commit, stands for its largest component. */
function tieByFiles(affinity: AffinityGraph, corpus: Corpus, history: History): void {
  const residents = new Map<CorpusFile, Tally<Component>>();
  for (const component of affinity.keys()) {
    for (const { file } of component.passages) getOrAdd(residents, file, () => new Tally()).add(component);
  }
  const largest = new Map([...residents].map(([file, sizes]) => [file, sizes.top(1).map(([component]) => component)]));
  const largestOf = (files: CorpusFile[]): Component[] => files.flatMap((file) => largest.get(file) ?? []);
  for (const [file, own] of residents) {
    for (const main of largestOf([file])) {
      for (const other of [...own.keys(), ...largestOf(corpus.partners(file))]) {
        tie(affinity, main, other, STRENGTH.unit / Math.sqrt(own.size));
      }
    }
  }
  for (const { files } of history.changes) tieAll(affinity, new Set(largestOf([...files.keys()])), STRENGTH.change);
}

/** A rare word in two names ties them. */
function tieByWords(affinity: AffinityGraph): void {
  const sharers = new Map<string, Set<Component>>();
  for (const component of affinity.keys()) {
    for (const term of termsOf(component.name)) getOrAdd(sharers, term, () => new Set()).add(component);
  }
  for (const components of sharers.values()) tieAll(affinity, components, STRENGTH.word);
}

export function affinityAmong(components: Component[], corpus: Corpus, history: History): AffinityGraph {
  const affinity: AffinityGraph = new Map(components.map((component) => [component, new Tally()]));
  tieByCallsAndBases(affinity, corpus);
  tieByFiles(affinity, corpus, history);
  tieByWords(affinity);
  return affinity;
}
