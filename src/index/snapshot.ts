// What is known about a tree's files, as plain data. An update can start from any snapshot, however old.
import type { IncludedPath } from '../cpp/preprocessor/directives.js';
import type { Scan } from '../cpp/scan/scan.js';
import type { Origin } from '../sema/model.js';
import type { CompilationDatabase } from './tree/compile-commands.js';

/** What the scan finds in one file's text, independent of other files. */
export interface TextSummary {
  /** The hash of its preprocessor directives. */
  directives: string;
  includes: IncludedPath[];
  modules?: Scan['modules'];
  /** The copyright holder and licence, by which vendored code is recognized. */
  notice: string;
  length: number;
  /** The length of the text without deferred bodies and tables, which is what is parsed for its declarations. */
  outlineLength: number;
}

export interface ScannedSource extends TextSummary {
  hash: string;
  origin?: Origin;
}

/** Refers to the stored facts of one text under one set of macro definitions. */
export interface FactsRecord {
  key: string;
  hasGaps?: true;
  /** The declared words that the file's own scan does not show, because macros made them. */
  expanded?: string[];
  /** Why the file could not be parsed. */
  skipped?: string;
}

/** A file that may be source. With neither `source` nor `skipped`, it turned out not to be. */
export interface FileEntry {
  stamp?: string | undefined;
  /** It is code that is never parsed, such as Objective-C++. A query that searches it for a name reads it then. */
  unparsed?: true;
  skipped?: string;
  source?: ScannedSource;
  /** The file that each of `source.includes` names; empty for one outside the tree. */
  included?: string[];
  /** Unlike `source.origin`, it also reflects what `findVendored` concludes from the whole tree. */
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
  /** The files that have been parsed so far. This is the only mutable field, and it only grows. */
  parsed: Map<string, FactsRecord>;
}

export const noSnapshot = (): Snapshot => ({
  allFiles: [],
  entries: new Map(),
  includeKey: '',
  macroKey: '',
  parsed: new Map(),
});
