import pLimit from 'p-limit';
import type { CallContext } from '../support/progress.js';
import type { RepairOptions } from '../repair/options.js';
import { BudgetPool, type TotalBudget } from './budget-pool.js';
import type { IssueRunner, IssueTask } from './attempt.js';
import { type BadLine, batchIssue, type ListedIssue } from './issues.js';
import type { BatchRecord } from './record.js';
import { addSpend, isFinal, NO_SPEND, type IssueOutcome, type TotalSpend } from './outcome.js';
import { predictionOf } from './predictions.js';
import { describeSpend, summarize, type BatchSummary } from './summary.js';

export interface Batch {
  issues: ListedIssue[];
  badLines: BadLine[];
  record: BatchRecord;
  options: RepairOptions;
  /** Whether an issue that names a container image runs in it. */
  images: boolean;
  /** How many issues are worked on at once. */
  jobs: number;
  total: TotalBudget;
  attempt: IssueRunner;
  onOutcome: (id: string, outcome: IssueOutcome) => void;
}

export function taskOf(
  listed: ListedIssue,
  { options, images }: Pick<Batch, 'options' | 'images'>,
  budget = options.budget,
): IssueTask {
  const { image, ...issue } = batchIssue.parse(listed);
  return { issue: images ? { ...issue, image } : issue, options: { ...options, budget } };
}

function settledOutcome(
  attempted: IssueOutcome,
  before: IssueOutcome | undefined,
  own: RepairOptions['budget'],
): IssueOutcome {
  // An attempt that fails early knows nothing of what earlier ones spent, or of the best patch that they found.
  if (attempted.error && before && before.turns > attempted.turns) return { ...before, error: attempted.error };
  const measures = ['turns', 'tokens', 'cost', 'minutes'] as const;
  const ownIsSpent = measures.some((measure) => (attempted[measure] ?? 0) >= (own[measure] ?? Infinity));
  return ownIsSpent ? { ...attempted, cutShort: false } : attempted;
}

/** Attempts every issue that has no final outcome yet, then writes the predictions and the summary of all. */
export async function runBatch(batch: Batch, { signal, onProgress }: Required<CallContext>): Promise<BatchSummary> {
  const { issues, record, jobs } = batch;
  const outcomes = new Map<string, IssueOutcome>();
  for (const { id } of issues) {
    const known = record.outcome(id);
    if (known) outcomes.set(id, known);
  }
  const open = issues.filter(({ id }) => !isFinal(outcomes.get(id)));
  const spentSoFar = (): TotalSpend => [...outcomes.values()].reduce(addSpend, NO_SPEND);
  const pool = new BudgetPool(batch.total, spentSoFar());
  let waiting = open.length;
  let running = 0;
  const report = (): void =>
    onProgress({ message: describeSpend(spentSoFar()), done: issues.length - waiting - running, total: issues.length });

  async function work(issue: ListedIssue): Promise<void> {
    const before = outcomes.get(issue.id);
    const grant = pool.grant(batch.options.budget, Math.min(jobs - running, waiting--), before);
    if (!grant || signal.aborted) return;
    running++;
    const attempted = await batch.attempt(taskOf(issue, batch, grant.budget), record.runFolder(issue.id), signal);
    const outcome = settledOutcome(attempted, before, batch.options.budget);
    grant.settle(outcome);
    record.saveOutcome(issue.id, outcome);
    outcomes.set(issue.id, outcome);
    running--;
    batch.onOutcome(issue.id, outcome);
    report();
  }

  report();
  const limit = pLimit(jobs);
  const ends = await Promise.allSettled(open.map((issue) => limit(work, issue)));
  const predictions = issues.flatMap(({ id }) =>
    outcomes.has(id) ? predictionOf(id, outcomes.get(id)?.patch ?? '') : [],
  );
  record.write('predictions.jsonl', predictions.join(''));
  const summary = summarize(issues, outcomes, batch.badLines);
  record.write('summary.json', `${JSON.stringify(summary, null, 2)}\n`);
  const broken = ends.find((end) => end.status === 'rejected');
  if (broken && !signal.aborted) throw broken.reason;
  return summary;
}
