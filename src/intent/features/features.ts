// Groups components into features by greedy modularity: two groups merge if they are linked more strongly than chance
// would predict.
import { sum } from '../../support/collections.js';
import type { CorpusFile } from '../corpus/corpus.js';
import type { Passage } from '../corpus/shortlist.js';
import { Tally } from '../tally.js';
import { wordsOf } from '../words/terms.js';
import type { Component } from './components.js';
import type { AffinityGraph } from './affinity.js';

export interface Feature {
  name: string;
  summary?: string;
  passages: Passage[];
}

interface ComponentGroup {
  members: Component[];
  files: Set<CorpusFile>;
  degree: number;
}

/** A larger group is a subsystem rather than a feature, and is too much to read. */
const MOST_FILES = 12;
const MOST_COMPONENTS = 24;
/** A link is ignored if it is less than this fraction of all the links of its two components. */
const WEAKEST_LINK = 0.04;

function affinityTo(affinity: AffinityGraph, component: Component, others: Component[]): number {
  return sum(others.map((other) => affinity.get(component)?.of(other) ?? 0));
}

function groupsOf(affinity: AffinityGraph): ComponentGroup[] {
  const degrees = new Tally([...affinity].map(([component, others]) => [component, sum([...others.values()])]));
  const total = sum([...degrees.values()]);
  const groups = new Map<Component, ComponentGroup>();
  const edges: { a: Component; b: Component; share: number }[] = [];
  for (const [a, others] of affinity) {
    groups.set(a, { members: [a], files: new Set(a.passages.map(({ file }) => file)), degree: degrees.of(a) });
    others.forEach((link, b) => {
      const share = link / Math.sqrt(degrees.of(a) * degrees.of(b));
      if (share >= WEAKEST_LINK && groups.has(b)) edges.push({ a, b, share });
    });
  }
  for (const { a, b } of edges.sort((x, y) => y.share - x.share)) {
    const [left, right] = [groups.get(a), groups.get(b)];
    if (!left || !right || left === right || left.members.length + right.members.length > MOST_COMPONENTS) continue;
    const files = new Set([...left.files, ...right.files]);
    if (files.size > Math.max(MOST_FILES, left.files.size, right.files.size)) continue;
    const between = sum(left.members.map((member) => affinityTo(affinity, member, right.members)));
    if (between * total < left.degree * right.degree) continue;
    const joined = { members: [...left.members, ...right.members], files, degree: left.degree + right.degree };
    for (const member of joined.members) groups.set(member, joined);
  }
  return [...new Set(groups.values())];
}

/**
 * Names a feature after its most central component. The second is added if it is nearly as central and has different
 * words.
 */
function nameOf(centralities: Tally<string>): string {
  const [[first, most] = ['', 0], [second, next] = ['', 0]] = centralities.top(2);
  const [own, other] = [wordsOf(first), wordsOf(second)];
  const adds = next > most / 2 && other.length > 0 && !other.some((word) => own.includes(word));
  return [own.join(' ') || first, ...(adds ? [other.join(' ')] : [])].join(' and ');
}

export function featuresOf(affinity: AffinityGraph): Feature[] {
  return groupsOf(affinity).map(({ members }) => {
    const centralities = new Tally<string>();
    for (const member of members)
      centralities.add(member.name, (1 + affinityTo(affinity, member, members)) * Math.log(1 + member.passages.length));
    return { name: nameOf(centralities), passages: members.flatMap(({ passages }) => passages) };
  });
}
