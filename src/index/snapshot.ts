// What is known about a tree's files. It is plain data, and any snapshot, however old, is a sound start for an update.
import type { IncludedPath } from '../cpp/preprocessor/directives.js';
import type { Scan } from '../cpp/scan/scan.js';
import type { Origin } from '../sema/model.js';
import type { CompilationDatabase } from './tree/compile-commands.js';

/** What a file's text says by itself. */
export interface TextSummary {
  /** The hash of its preprocessor directives. */
  directives: string;
  includes: IncludedPath[];
  modules?: Scan['modules'];
  /** The copyright notice, by which copies of other projects are told. */
  notice: string;
  length: number;
  /** The length of what is parsed for its declarations. */
  outlineLength: number;
}

export interface ScannedSource extends TextSummary {
  hash: string;
  origin?: Origin;
}

/** The stored declarations of one text under one meaning of its macros. */
export interface FactsRecord {
  key: string;
  hasGaps?: true;
  /** The declared words that the file's own scan does not show, because macros made them. */
  expanded?: string[];
  /** Why there are no facts after all. */
  skipped?: string;
}

/** A file that may be source. With neither `source` nor `skipped`, it turned out not to be. */
export interface FileEntry {
  stamp?: string | undefined;
  /** It is code that is only searched for names, and so is read when a question needs it. */
  unparsed?: true;
  skipped?: string;
  source?: ScannedSource;
  /** The file that each of `source.includes` names; empty for one outside the tree. */
  included?: string[];
  /** In the light of the whole tree. */
  origin?: Origin | undefined;
}

export interface Snapshot {
  allFiles: readonly string[];
  /** Sorted by path. */
  entries: ReadonlyMap<string, FileEntry>;
  commands?: CompilationDatabase | undefined;
  /** The hash of all that decides where an `#include` leads. */
  includeKey: string;
  /** The hash of all that decides what a macro means in any file. */
  macroKey: string;
  /** The files that have been parsed so far. This alone changes, and it only grows. */
  parsed: Map<string, FactsRecord>;
}

export const noSnapshot = (): Snapshot => ({
  allFiles: [],
  entries: new Map(),
  includeKey: '',
  macroKey: '',
  parsed: new Map(),
});
