/** An object that keeps what has been worked out about it, so that the answers go when it does. */
export interface Memoizing {
  /** Each question that it was asked, and then its answer. Of some sixty, a subject is asked a handful. */
  readonly memo: unknown[];
}

const PENDING = Symbol('pending');
let questions = 0;

/** Computes once for each subject. Ill-formed code can ask a question in terms of itself, and `circular` answers that. */
export function memoize<Subject extends Memoizing, Answer>(
  compute: (subject: Subject) => Answer,
  circular: (subject: Subject) => NoInfer<Answer> = compute,
): (subject: Subject) => Answer {
  const question = questions++;
  function answerFirst(subject: Subject): Answer {
    const { memo } = subject;
    const at = memo.push(question, PENDING) - 1;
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
      if (memo[at] !== question) continue;
      const known = memo[at + 1];
      return known === PENDING ? circular(subject) : (known as Answer);
    }
    return answerFirst(subject);
  };
}

/** Whether some answer about it is being computed right now. */
export function isPending({ memo }: Memoizing): boolean {
  return memo.includes(PENDING);
}

/** Computes once for each subject and key. */
export function memoizeBy<Subject extends Memoizing, Key, Answer>(
  compute: (subject: Subject, key: Key) => Answer,
): (subject: Subject, key: Key) => Answer {
  const answers = memoize<Subject, Map<Key, Answer>>(() => new Map());
  return (subject, key) => {
    const known = answers(subject);
    let answer = known.get(key);
    if (answer === undefined) known.set(key, (answer = compute(subject, key)));
    return answer;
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
