// What is known about a tree's files. It is plain data, and any snapshot, however old, is a sound start for an update.
import type { IncludedPath } from '../cpp/preprocessor/directives.js';
import type { Origin } from '../sema/model.js';
import type { CompileCommands } from './tree/compile-commands.js';

/** What a file's path and text say by themselves. */
export interface Source {
  hash: string;
  /** The hash of its preprocessor directives. */
  directives: string;
  includes: IncludedPath[];
  /** The copyright notice, by which copies of other projects are told. */
  notice: string;
  origin?: Origin;
}

/** The stored facts of one text under one meaning of its macros. */
export interface FactsRecord {
  id: number;
  key: string;
  /** Changes when anything does that name resolution in other files could see. */
  interface: string;
  hasGaps?: true;
  module?: string;
  imports?: string[];
  /** Why there are no facts after all. */
  skipped?: string;
}

/** A file that may be source. With neither `source` nor `skipped`, it turned out not to be. */
export interface Entry {
  stamp?: string | undefined;
  skipped?: string;
  source?: Source;
  /** The file that each of `source.includes` names; empty for one outside the tree. */
  included?: string[];
  /** In the light of the whole tree. */
  origin?: Origin | undefined;
  facts?: FactsRecord;
}

export interface Snapshot {
  allFiles: readonly string[];
  /** Sorted by path. */
  entries: ReadonlyMap<string, Entry>;
  commands?: CompileCommands | undefined;
  /** The hash of all that decides where an `#include` leads. */
  includeKey: string;
  /** The hash of all that decides what a macro means in any file. */
  macroKey: string;
}

export const NO_SNAPSHOT: Snapshot = { allFiles: [], entries: new Map(), includeKey: '', macroKey: '' };
