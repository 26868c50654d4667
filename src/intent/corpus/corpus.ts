import { posix } from 'node:path';
import { getOrAdd, groupBy } from '../../support/collections.js';
import { KEYS } from '../../cpp/keys.js';
import type { TreeView } from '../../index/model.js';
import { type Collection, collectionOf } from '../words/postings.js';
import { termsOf } from '../words/terms.js';
import type { CodeCategory } from './roles.js';
import type { FileWords } from './tasks.js';
import { linesOf } from './text.js';

export interface CorpusFile {
  /** The file's index in the corpus's `files`. */
  at: number;
  path: string;
  /** The hash of the file's content. */
  hash: string;
  role: CodeCategory;
  words: FileWords;
}

/** `shelf.h`, `shelf.cpp` and `shelf-inl.h` are one unit. */
export const unitName = (path: string): string => posix.parse(path).name.replace(/[-_.](inl|impl|p)$/, '');

function sharedFolders(a: string, b: string): number {
  const folders = new Set(a.split('/').slice(0, -1));
  const others = b.split('/').slice(0, -1);
  return others.filter((folder) => folders.has(folder)).length - Math.abs(folders.size - others.length) / 100;
}

/** The source files and documents of one tree, with their word counts. Building it needs no parsing. */
export class Corpus {
  readonly byPath: Map<string, CorpusFile>;
  readonly #byFileName: Map<string, CorpusFile[]>;
  readonly #byUnit: Map<string, CorpusFile[]>;
  readonly #partners = new Map<CorpusFile, CorpusFile[]>();
  #paths: Collection | undefined;

  constructor(
    readonly view: TreeView,
    readonly files: CorpusFile[],
  ) {
    this.byPath = new Map(files.map((file) => [file.path, file]));
    this.#byFileName = groupBy(files, ({ path }) => posix.basename(path).toLowerCase());
    this.#byUnit = groupBy(files, ({ path, role }) => `${role} ${unitName(path)}`);
  }

  /** The words of each file's name and of its folder's. */
  get paths(): Collection {
    const wordsOf = ({ path }: CorpusFile): string[] =>
      termsOf(`${posix.basename(posix.dirname(path))} ${posix.parse(path).name.replaceAll('-', '_')}`);
    return (this.#paths ??= collectionOf(this.files.map(wordsOf)));
  }

  /** The files that may declare the name, going by the scan. */
  mayDeclare(name: string): CorpusFile[] {
    return this.view.candidates(KEYS.declaration(name)).flatMap((path) => this.byPath.get(path) ?? []);
  }

  /** The files with this last part of a path, in any letter case. */
  named(fileName: string): CorpusFile[] {
    return this.#byFileName.get(fileName.toLowerCase()) ?? [];
  }

  /** How rare a name is: 1 if only one file contains it, and near 0 if every file does. */
  rarity(name: string): number {
    return 1 - Math.log(Math.max(1, this.view.filesSpelling(name))) / Math.log(2 * this.files.length + 2);
  }

  /**
   * The source file for a header, or the header for a source file. If several have that name, the nearest are chosen.
   */
  partners(file: CorpusFile): CorpusFile[] {
    return getOrAdd(this.#partners, file, () => this.#nearestNamesakes(file));
  }

  lines({ path }: CorpusFile): string[] {
    return linesOf(this.view.text(path) ?? '');
  }

  #nearestNamesakes(file: CorpusFile): CorpusFile[] {
    const others = (this.#byUnit.get(`${file.role} ${unitName(file.path)}`) ?? []).filter(
      ({ path }) => posix.basename(path) !== posix.basename(file.path),
    );
    const nearest = Math.max(...others.map(({ path }) => sharedFolders(path, file.path)));
    return others.filter(({ path }) => sharedFolders(path, file.path) === nearest);
  }
}
