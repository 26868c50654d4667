import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Supervision } from '../../config/progress.js';
import type { TreeView } from '../../index/model.js';
import { isMarkup } from '../../workspace/file-kinds.js';
import { Corpus, type CorpusFile, corpusFile } from './corpus.js';
import { digestOf, type Entry, entryOf, linesOf } from './entries.js';
import type { PassageStore } from './passage-store.js';
import { cutDocument, cutSource } from './passages.js';
import { type Role, roleOf } from './roles.js';

interface Wanted {
  key: string;
  path: string;
  role: Role;
}

/** Other queries are answered between two slices of indexing. */
const SLICE_MS = 25;
const LONGEST_DOCUMENT = 200_000;

function wantedFiles(view: TreeView): Wanted[] {
  const version = (path: string): string | number | undefined => {
    if (!isMarkup(path)) return view.factsKey(path);
    const text = view.text(path);
    return text && text.length <= LONGEST_DOCUMENT ? digestOf(text) : undefined;
  };
  return [...view.files(), ...view.allFiles.filter(isMarkup)].flatMap((path) => {
    const role = roleOf(path, view.origin(path));
    const content = version(path);
    return content === undefined ? [] : { key: `${content} ${role} ${path}`, path, role };
  });
}

function entriesOf({ path, role }: Wanted, view: TreeView): Entry[] {
  const lines = linesOf(view.text(path) ?? '');
  const facts = view.facts(path);
  return (facts ? cutSource(facts, lines) : cutDocument(lines)).map((span) => entryOf(span, lines, role));
}

/** Keeps the store in step with the trees that are asked about. */
export class Corpora {
  readonly #store: PassageStore;
  readonly #background: Required<Supervision>;
  readonly #oneAtATime = pLimit(1);
  readonly #whole = new WeakMap<TreeView, Corpus>();
  #latest = new Map<string, CorpusFile>();

  constructor(store: PassageStore, background: Required<Supervision>) {
    this.#background = background;
    this.#store = store;
  }

  /** Indexes the files that the store lacks. */
  complete(view: TreeView): Promise<Corpus> {
    const { signal, onProgress } = this.#background;
    const known = this.#whole.get(view);
    if (known) return Promise.resolve(known);
    return this.#oneAtATime(async () => {
      const wanted = wantedFiles(view);
      const missing = wanted.filter(({ key }) => !this.#latest.has(key) && !this.#store.has(key));
      const queue = missing.toSorted((a, b) => Number(a.role === 'product') - Number(b.role === 'product'));
      while (queue.length > 0) {
        signal.throwIfAborted();
        this.#indexSlice(queue, view);
        onProgress({ message: 'Indexing words', done: missing.length - queue.length, total: missing.length });
        await nextTurn();
      }
      signal.throwIfAborted();
      const corpus = this.#whole.get(view) ?? this.#assemble(view, wanted);
      this.#whole.set(view, corpus);
      return corpus;
    });
  }

  /** The files that are indexed so far. */
  partial(view: TreeView): Corpus {
    return this.#assemble(view, wantedFiles(view));
  }

  #indexSlice(queue: Wanted[], view: TreeView): void {
    const slice: [string, Entry[]][] = [];
    const end = performance.now() + SLICE_MS;
    for (let next = queue.pop(); next; next = performance.now() < end ? queue.pop() : undefined) {
      slice.push([next.key, entriesOf(next, view)]);
    }
    this.#store.add(slice);
  }

  #assemble(view: TreeView, wanted: Wanted[]): Corpus {
    const files = wanted.flatMap(({ key, path, role }) => {
      const held = this.#latest.get(key);
      const stored = held ? undefined : this.#store.read(key);
      return held ?? (stored ? corpusFile(key, path, role, stored) : []);
    });
    this.#latest = new Map(files.map((file) => [file.key, file]));
    this.#store.keep(files.map(({ id }) => id));
    return new Corpus(view, files, this.#store);
  }
}
