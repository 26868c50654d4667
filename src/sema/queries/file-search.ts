import { type FactSource, NOT_READY } from '../model.js';

/** How many files may wait for the parser at once. Their parse results stay in memory until they are retried. */
const MAX_BLOCKED = 128;

/** A search over many files that keeps its progress when `NOT_READY` restarts the computation around it. */
export class FileSearch<Item> {
  /** The next one is last. */
  readonly #waiting: string[];
  readonly #found: Item[] = [];

  constructor(
    private readonly source: FactSource,
    files: readonly string[],
    private readonly search: (file: string) => readonly Item[],
  ) {
    this.#waiting = files.toReversed();
  }

  get isFinished(): boolean {
    return this.#waiting.length === 0;
  }

  /** Returns all the items, in no particular order of files, or those so far if the caller can wait no longer. */
  resume(): readonly Item[] {
    const waiting = this.#waiting;
    const blocked: string[] = [];
    try {
      for (let file; blocked.length < MAX_BLOCKED && (file = waiting.at(-1)) !== undefined; waiting.pop()) {
        if (!this.source.mayContinue(waiting.length + blocked.length)) return this.#found;
        if (!this.#attempt(file)) blocked.push(file);
      }
    } finally {
      waiting.push(...blocked.toReversed());
    }
    if (blocked.length > 0) throw NOT_READY;
    return this.#found;
  }

  #attempt(file: string): boolean {
    try {
      for (const item of this.search(file)) this.#found.push(item);
      return true;
    } catch (error) {
      if (error !== NOT_READY) throw error;
      return false;
    }
  }
}
