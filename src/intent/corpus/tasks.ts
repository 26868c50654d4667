import type { Table } from '../../index/store/store.js';
import { defineTask } from '../../index/workers/task.js';
import type { TermCounts } from '../words/term-counts.js';
import type { PassageSpan } from './passages.js';
import type { CodeCategory } from './roles.js';

export interface TextRequest {
  /** The key under which the result is stored. */
  key: string;
  /** The hash of the file's content. */
  hash: string;
  role: CodeCategory;
  /** The text of a file that is not source code, and so is not in the store. */
  document?: string | undefined;
  factsKey?: string | undefined;
}

/** The terms of a file's words, of the names that it may declare, and of its quotes. */
export interface FileWords extends TermCounts {
  /** How many blocks of lines it has, and in how many of them each term occurs. */
  blocks: number;
  spread: Uint16Array;
}

export interface StoredPassage extends PassageSpan {
  /** The identifiers in its code, each once, with spaces between. */
  uses: string;
  words: TermCounts;
  /** The hash of its text. */
  digest: number;
}

export const FILE_WORDS: Table<FileWords> = { name: 'words' };
export const PASSAGES: Table<StoredPassage[]> = { name: 'passages' };

export const COUNT_WORDS = defineTask('words', async (store) => (await import('./counting.js')).wordCounter(store));
export const CUT_PASSAGES = defineTask('passages', async (store) =>
  (await import('./counting.js')).passageCutter(store),
);
