import { spendOf } from '../record/trajectory.js';
import type { RunContext } from '../run-context.js';

/** Names the budget of which at least `share` is spent, if there is one. */
export function spentBudget({ request, record, pendingModelCalls }: RunContext, share = 1): string | undefined {
  const { turns, tokens } = spendOf(record.turns);
  const priced = record.turns.reduce((total, { cost }) => total + (cost ?? 0), 0);
  const budgets = [
    ['turns', request.budget.turns, turns + pendingModelCalls],
    ['tokens', request.budget.tokens, tokens.input + tokens.output],
    ['money', request.budget.cost, priced],
    ['time', request.budget.minutes, record.seconds / 60],
  ] as const;
  return budgets.find(([, limit, used]) => limit !== undefined && used >= limit * share)?.[0];
}

export const budgetIsSpent = (budget: string): string => `The budget of ${budget} is spent.`;

/** Infinity where the run has no budget of time. */
export const secondsLeft = ({ request, record }: Pick<RunContext, 'request' | 'record'>): number =>
  Math.max(0, (request.budget.minutes ?? Infinity) * 60 - record.seconds);

/** Gives undefined, and stops the run, if the time for `work` runs out. */
export async function withinTimeBudget<T>(run: RunContext, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (run.untimed.signal?.aborted || !run.timed.signal?.aborted) throw error;
    run.stopped = budgetIsSpent('time');
    return undefined;
  }
}
