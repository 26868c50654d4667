/** An object that stores memoized results about itself, so that they are freed with it. */
export interface Memoizing {
  /** Pairs of a memoized function's id and its result. A subject has only a handful, so a flat list beats a map. */
  readonly memo: unknown[];
}

const PENDING = Symbol('pending');
let nextId = 0;

/** Computes once for each subject. Ill-formed code can make a result depend on itself, and `circular` is used then. */
export function memoize<Subject extends Memoizing, Result>(
  compute: (subject: Subject) => Result,
  circular: (subject: Subject) => NoInfer<Result> = compute,
): (subject: Subject) => Result {
  const id = nextId++;
  function computeAndStore(subject: Subject): Result {
    const { memo } = subject;
    const at = memo.push(id, PENDING) - 1;
    try {
      return (memo[at] = compute(subject));
    } catch (error) {
      memo.fill(undefined, at - 1, at + 1);
      throw error;
    }
  }
  return (subject) => {
    const { memo } = subject;
    for (let at = 0; at < memo.length; at += 2) {
      if (memo[at] !== id) continue;
      const known = memo[at + 1];
      return known === PENDING ? circular(subject) : (known as Result);
    }
    return computeAndStore(subject);
  };
}

/** Whether a memoized result about it is being computed right now. */
export function isPending({ memo }: Memoizing): boolean {
  return memo.includes(PENDING);
}

/** Computes once for each subject and key. */
export function memoizeBy<Subject extends Memoizing, Key, Result>(
  compute: (subject: Subject, key: Key) => Result,
): (subject: Subject, key: Key) => Result {
  const caches = memoize<Subject, Map<Key, Result>>(() => new Map());
  return (subject, key) => {
    const known = caches(subject);
    let result = known.get(key);
    if (result === undefined) known.set(key, (result = compute(subject, key)));
    return result;
  };
}

export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** The items with the lowest score, in their order. */
export function lowest<Item>(items: readonly Item[], score: (item: Item) => number): readonly Item[] {
  if (items.length < 2) return items;
  const scores = items.map(score);
  const best = scores.reduce((a, b) => Math.min(a, b));
  return items.filter((_, index) => scores[index] === best);
}

/** Those that pass the test, or all of them if none does. */
export function preferring<Item>(items: readonly Item[], test: (item: Item) => boolean): readonly Item[] {
  const passing = items.length < 2 ? items : items.filter(test);
  return passing.length > 0 ? passing : items;
}
