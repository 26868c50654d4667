import { posix } from 'node:path';
import { append } from '../../support/collections.js';
import type { Corpus, CorpusFile } from '../corpus/corpus.js';
import { type Collection, collectionOf } from '../words/postings.js';
import { termsOf } from '../words/terms.js';
import type { Commit } from './log.js';

/** A commit, as far as it concerns the files of a tree. */
export interface CommitChange {
  commit: Commit;
  /** How many commits came after it. */
  age: number;
  /** The files that it changed, each with the path that it had at that commit. */
  files: Map<CorpusFile, string>;
}

function termsOfCommit({ terms, paths }: Commit): string[] {
  return [...terms.split(' '), ...new Set(paths.flatMap((path) => termsOf(posix.parse(path).name)))];
}

/**
 * Finds the present file for an old path. A file that has moved is found by its name, if no other file has that name.
 */
function fileNow(corpus: Corpus, path: string): CorpusFile[] {
  const file = corpus.byPath.get(path);
  const found = file ? [file] : corpus.named(posix.basename(path)).filter(({ role }) => role === 'product');
  return found.length === 1 && found[0]?.role !== 'doc' ? found : [];
}

/** What past commits did to the files as they are now. */
export class History {
  readonly changes: CommitChange[] = [];
  /** The words of each of `changes`: those of its message, and of its files' names. */
  readonly messages: Collection;
  readonly #byFile = new Map<CorpusFile, CommitChange[]>();

  constructor(commits: Commit[], corpus: Corpus) {
    commits.forEach((commit, age) => {
      const files = new Map(commit.paths.flatMap((path) => fileNow(corpus, path).map((file) => [file, path])));
      if (files.size === 0) return;
      const change: CommitChange = { commit, age, files };
      this.changes.push(change);
      for (const file of files.keys()) append(this.#byFile, file, change);
    });
    this.messages = collectionOf(this.changes.map(({ commit }) => termsOfCommit(commit)));
  }

  ofFile(file: CorpusFile): CommitChange[] {
    return this.#byFile.get(file) ?? [];
  }
}
