// How strongly two components belong together.
import { getOrAdd } from '../../support/collections.js';
import type { Corpus, CorpusFile } from '../corpus/corpus.js';
import type { History } from '../history/history.js';
import { Tally } from '../tally.js';
import { termsOf } from '../words/terms.js';
import type { Component } from './components.js';

export type AffinityGraph = Map<Component, Tally<Component>>;

const STRENGTH = { call: 1, base: 4, unit: 2, word: 1, change: 1 };
/**
 * A name with more declaring components, or a word or a commit that more components share, is too common to link them.
 */
const MOST_DECLARERS = 3;
const MOST_SHARERS = 6;

function link(affinity: AffinityGraph, a: Component, b: Component, strength: number): void {
  if (a === b) return;
  affinity.get(a)?.add(b, strength);
  affinity.get(b)?.add(a, strength);
}

function linkAll(affinity: AffinityGraph, components: Set<Component>, strength: number): void {
  if (components.size > MOST_SHARERS) return;
  const list = [...components];
  list.forEach((a, at) => list.slice(0, at).forEach((b) => link(affinity, a, b, strength / (list.length - 1))));
}

function linkByCallsAndBases(affinity: AffinityGraph, corpus: Corpus): void {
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
        for (const target of targets) link(affinity, user, target, strength / targets.size);
      }
    }
  }
}

/** Links components by their files and commits. A file is represented by its largest component. */
function linkByFiles(affinity: AffinityGraph, corpus: Corpus, history: History): void {
  const componentSizes = new Map<CorpusFile, Tally<Component>>();
  for (const component of affinity.keys()) {
    for (const { file } of component.passages) getOrAdd(componentSizes, file, () => new Tally()).add(component);
  }
  const largest = new Map(
    [...componentSizes].map(([file, sizes]) => [file, sizes.top(1).map(([component]) => component)]),
  );
  const largestOf = (files: CorpusFile[]): Component[] => files.flatMap((file) => largest.get(file) ?? []);
  for (const [file, own] of componentSizes) {
    for (const main of largestOf([file])) {
      for (const other of [...own.keys(), ...largestOf(corpus.partners(file))]) {
        link(affinity, main, other, STRENGTH.unit / Math.sqrt(own.size));
      }
    }
  }
  for (const { files } of history.changes) linkAll(affinity, new Set(largestOf([...files.keys()])), STRENGTH.change);
}

/** Links components whose names share a rare word. */
function linkByWords(affinity: AffinityGraph): void {
  const sharers = new Map<string, Set<Component>>();
  for (const component of affinity.keys()) {
    for (const term of termsOf(component.name)) getOrAdd(sharers, term, () => new Set()).add(component);
  }
  for (const components of sharers.values()) linkAll(affinity, components, STRENGTH.word);
}

export function affinityAmong(components: Component[], corpus: Corpus, history: History): AffinityGraph {
  const affinity: AffinityGraph = new Map(components.map((component) => [component, new Tally()]));
  linkByCallsAndBases(affinity, corpus);
  linkByFiles(affinity, corpus, history);
  linkByWords(affinity);
  return affinity;
}
