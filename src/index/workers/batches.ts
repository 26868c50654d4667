import { sum } from '../../support/collections.js';
import { TaskFailure, THREADS } from './pool.js';

/** A batch's cost is in characters to parse. The largest takes about a twentieth of a second. */
const MAX_BATCH_COST = 150_000;
const MIN_BATCH_COST = 20_000;
const ITEM_COST = 1000;

export interface BatchedWork<Item> {
  cost(item: Item): number;
  work(batch: Item[]): Promise<void>;
  /** Called for an item whose task fails even in a batch of its own. */
  onFailure(item: Item, reason: string): void;
}

function batchesOf<Item>(items: readonly Item[], job: BatchedWork<Item>, concurrency: number): Item[][] {
  const costs = items.map((item) => job.cost(item) + ITEM_COST);
  const limit = Math.max(MIN_BATCH_COST, Math.min(MAX_BATCH_COST, sum(costs) / concurrency / 2));
  const batches: Item[][] = [];
  let filled = Infinity;
  items.forEach((item, index) => {
    const cost = costs[index] ?? 0;
    if ((filled += cost) <= limit) batches.at(-1)?.push(item);
    else [filled] = [cost, batches.push([item])];
  });
  return batches;
}

/** Processes the items in order, `concurrency` batches at a time, so that a small job can overtake a large one. */
export async function inBatches<Item>(
  items: readonly Item[],
  job: BatchedWork<Item>,
  concurrency = THREADS,
): Promise<void> {
  const waiting = batchesOf(items, job, concurrency).reverse();
  async function drain(): Promise<void> {
    for (let batch; (batch = waiting.pop());) {
      try {
        await job.work(batch);
      } catch (error) {
        if (!(error instanceof TaskFailure)) {
          waiting.length = 0;
          throw error;
        }
        if (batch.length > 1) waiting.push(...batch.map((item) => [item]));
        else for (const item of batch) job.onFailure(item, error.message);
      }
    }
  }
  await Promise.all(Array.from({ length: concurrency }, drain));
}
