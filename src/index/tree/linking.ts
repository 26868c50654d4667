import type { Progress } from '../../config/progress.js';
import type { Snapshot } from '../snapshot.js';
import type { View } from '../view.js';
import type { Pool } from '../workers/pool.js';
import { share } from '../workers/shared.js';

/** In the pool's measure: a batch is some forty files. */
const FILE_COST = 5000;
/** Linking this many is worth threads of its own, so that its memory and that of parsing never add up. */
const MANY_FILES = 200;

/** Resolves the uses in a view's files ahead of any question, in the pool's threads. */
export class Linking {
  readonly progress: Required<Omit<Progress, 'notice'>> = { message: 'Resolving the calls', done: 0, total: 0 };
  #done: Promise<void> | undefined;
  #abandoned = false;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly view: View,
    private readonly pool: Pool,
  ) {}

  run(): Promise<void> {
    return (this.#done ??= this.#link());
  }

  /** The view is out of date, and nobody waits. */
  abandon(): void {
    this.#abandoned = true;
  }

  async #link(): Promise<void> {
    const { view, pool, progress } = this;
    const unlinked = view.files().filter((file) => !view.isLinked(file));
    if (unlinked.length === 0) return;
    const state = view.declarationState();
    const entries = share([...this.snapshot.entries]);
    progress.total = unlinked.length;
    const isLarge = unlinked.length > MANY_FILES;
    if (isLarge) await pool.retire();
    await pool.spread(unlinked, {
      cost: () => FILE_COST,
      work: async (batch) => {
        const files = batch.map((path) => ({ path, facts: view.factsKey(path) ?? '' }));
        if (!this.#abandoned) await pool.run('link', { state, entries, files });
        progress.done += batch.length;
      },
      // It stays unlinked, and is resolved if a question leads to it.
      onFatal: () => progress.done++,
    });
    if (this.#abandoned) return;
    await pool.run('link', { state, entries, files: [] });
    view.reloadLinks();
    if (isLarge) await pool.retire();
  }
}
