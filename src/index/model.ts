import type { CallContext } from '../support/progress.js';
import type { Gap } from '../cpp/facts.js';
import type { FactSource } from '../sema/model.js';
import type { Store } from './store/store.js';
import type { Pool } from './workers/pool.js';

export interface QueryContext extends CallContext {
  /** When to answer from what is known so far, in the milliseconds of `performance.now()`. */
  deadline: number;
}

/** ROOT or a workspace at one moment. While no file changes, the index gives the same object again. */
export interface TreeView extends FactSource {
  /** The real path of the tree's top folder. */
  readonly folder: string;
  /** Every file that is not ignored, source or not, sorted. */
  readonly allFiles: readonly string[];
  /** The source files that are known to be left out, each with the reason. */
  readonly skipped: ReadonlyMap<string, string>;
  /** The root's store and thread pool, for other work on the same texts. */
  readonly store: Store;
  readonly pool: Pool;
  /** Runs `work`, and again each time that it throws NOT_READY, once what it asked for is parsed. */
  compute<T>(work: () => T | Promise<T>, queryContext: QueryContext): Promise<T>;
  /** The words that may be declared somewhere. They come from the scan, so some are not really declared names. */
  names(): readonly string[];
  /** The lines of a file that were not understood, in its declarations and in the bodies that were parsed so far. */
  gaps(file: string): readonly Gap[];
  /** How many source files have the word in their own text. */
  filesSpelling(word: string): number;
  /** The length of a source file's text, or 0 for any other file. */
  length(file: string): number;
  /** The content hash of one of `files()`. */
  hash(file: string): string | undefined;
  /** Changes whenever the facts of one of `files()` do: with its content, or with a macro. It can throw NOT_READY. */
  factsKey(file: string): string | undefined;
}
