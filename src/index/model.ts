import type { Gap } from '../cpp/facts.js';
import type { FactSource } from '../sema/model.js';

/** ROOT or a workspace at one moment. It never changes: while no file does, the index gives the same object again. */
export interface TreeView extends FactSource {
  /** The real path of the tree's top folder. */
  readonly folder: string;
  /** Every file that is not ignored, source or not, sorted. */
  readonly allFiles: readonly string[];
  /** The source files that were left out, each with the reason. */
  readonly skipped: ReadonlyMap<string, string>;
  /** How many source files are not indexed yet. Above 0 only when a caller could not wait. */
  readonly pending: number;
  /** The lines of a file that were not understood. */
  gaps(file: string): readonly Gap[];
  /** The content hash of one of `files()`. */
  hash(file: string): string | undefined;
  /** Changes whenever the facts of one of `files()` do: with its content, or with a macro that it uses. */
  factsKey(file: string): string | undefined;
  /** The text that a source file's facts were taken from, or any other file's as it is now. None for a binary. */
  text(file: string): string | undefined;
}
