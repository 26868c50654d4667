import type { RepairOptions } from '../repair/options.js';
import { NO_SPEND, type TotalSpend } from './outcome.js';

const MEASURES = ['tokens', 'cost'] as const;

type BudgetMeasure = (typeof MEASURES)[number];

export type TotalBudget = Partial<Record<BudgetMeasure, number>>;

/** What one attempt may spend. */
export interface BudgetShare {
  budget: RepairOptions['budget'];
  /** Returns the unspent part of the share to the pool. */
  settle(spent: TotalSpend): void;
}

/**
 * Shares out a batch's budget. A share is set aside before its issue starts, so that attempts on many machines stay
 * within the total without asking each other.
 */
export class BudgetPool {
  readonly #left: TotalBudget = {};

  constructor(total: TotalBudget, spent: TotalSpend) {
    for (const measure of MEASURES) {
      const amount = total[measure];
      if (amount !== undefined) this.#left[measure] = amount - (spent[measure] ?? 0);
    }
  }

  /**
   * Grants one of `ways` equal shares of the remaining budget, on top of what the issue spent `before`. Returns
   * undefined once the budget is spent.
   */
  grant(own: RepairOptions['budget'], ways: number, before: TotalSpend = NO_SPEND): BudgetShare | undefined {
    const shares = MEASURES.flatMap((measure) => {
      const left = this.#left[measure];
      if (left === undefined) return [];
      const start = before[measure] ?? 0;
      return [{ measure, left, start, end: Math.min(start + left / ways, own[measure] ?? Infinity) }];
    });
    if (shares.some(({ left }) => left <= 0)) return undefined;
    for (const { measure, start, end } of shares) this.#add(measure, start - end);
    return {
      budget: { ...own, ...Object.fromEntries(shares.map(({ measure, end }) => [measure, end])) },
      settle: (spent) => {
        for (const { measure, end } of shares) this.#add(measure, end - (spent[measure] ?? 0));
      },
    };
  }

  #add(measure: BudgetMeasure, amount: number): void {
    this.#left[measure] = (this.#left[measure] ?? 0) + amount;
  }
}
