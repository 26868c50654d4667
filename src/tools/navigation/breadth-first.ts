import { getOrAdd } from '../../support/collections.js';

export interface VisitedNode<Step, Node> {
  step: Step;
  depth: number;
  /** The node that the step was taken from. */
  from: Node;
}

export interface SearchGraph<Step, Node> {
  stepsFrom(node: Node): readonly Step[];
  /** Undefined where a step leads out of the tree. */
  nodeAt(step: Step): Node | undefined;
  keyOf(step: Step): string;
}

/** Breadth first, so that each node is met once, at its least depth. Cycles end. */
export function breadthFirst<Step, Node>(
  graph: SearchGraph<Step, Node>,
  start: Node,
  { depth: deepest = Infinity, limit = Infinity } = {},
): { reached: VisitedNode<Step, Node>[]; cut: boolean } {
  const reached = new Map<string, VisitedNode<Step, Node>>();
  const queue = [{ from: start, depth: 1 }];
  for (const { from, depth } of queue) {
    if (reached.size >= limit) return { reached: [...reached.values()], cut: true };
    for (const step of graph.stepsFrom(from)) {
      if (reached.has(graph.keyOf(step))) continue;
      reached.set(graph.keyOf(step), { step, depth, from });
      const next = depth < deepest ? graph.nodeAt(step) : undefined;
      if (next !== undefined) queue.push({ from: next, depth: depth + 1 });
    }
  }
  return { reached: [...reached.values()], cut: false };
}

/** A page may be built several times over, and its lists are worked out once. */
export function memoizeGraph<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => getOrAdd(known, key, () => work(key));
}
