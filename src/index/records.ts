// The main thread's caches of a root's store. They are keyed by content, so all views of all trees share them.
import { readFileSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { getOrAdd } from '../support/collections.js';
import { packageFile } from '../support/folders.js';
import type { FileFacts } from '../cpp/facts.js';
import { keyHashesOf } from '../cpp/keys.js';
import type { Vocabulary } from '../cpp/scan/scan.js';
import { newBodyCache } from './parser.js';
import type { Snapshot } from './snapshot.js';
import type { Store } from './store/store.js';
import { FACTS, KEY_HASHES, SCANS, TEXTS } from './store/tables.js';
import { MacroGraph } from './words/macro-graph.js';
import { Vocabularies } from './words/vocabularies.js';
import { WordIndex } from './words/word-index.js';

/** Measured as JSON. As objects the facts take about five times as much. */
const CACHED_FACTS_BYTES = 24 << 20;
const CACHED_KEYS_BYTES = 32 << 20;
const CACHED_TEXT_CHARACTERS = 24 << 20;
/** The words of old versions of files are dropped once there are this many of them. */
const SPARE_VOCABULARIES = 20_000;

let model: { facts: FileFacts; keyHashes: Int32Array } | undefined;

/** A checkout holds no standard headers. `grammars/standard-library/` stands in for them, and the build parses it. */
export function standardLibrary(): NonNullable<typeof model> {
  if (!model) {
    const facts = JSON.parse(readFileSync(packageFile('dist/index/standard-library.json'), 'utf8')) as FileFacts;
    model = { facts, keyHashes: keyHashesOf(facts) };
  }
  return model;
}

export class Records {
  readonly bodies = newBodyCache();
  readonly #facts = new LRUCache<string, FileFacts>({ maxSize: CACHED_FACTS_BYTES });
  readonly #keyHashes = new LRUCache<string, Int32Array>({
    maxSize: CACHED_KEYS_BYTES,
    sizeCalculation: ({ byteLength }) => byteLength + 200,
  });
  readonly #texts = new LRUCache<string, string>({
    maxSize: CACHED_TEXT_CHARACTERS,
    sizeCalculation: ({ length }) => length + 100,
  });
  /** Two are kept, because queries often alternate between ROOT and a workspace. */
  readonly #macroGraphs = new LRUCache<string, MacroGraph>({ max: 2 });
  #vocabularies = this.#newVocabularies();

  constructor(readonly store: Store) {}

  facts(key: string): FileFacts {
    const known = this.#facts.get(key);
    if (known) return known;
    const json = this.store.get(FACTS, key);
    const facts = JSON.parse(json) as FileFacts;
    this.#facts.set(key, facts, { size: Math.min(json.length, CACHED_FACTS_BYTES / 2) });
    return facts;
  }

  keyHashes(key: string): Int32Array {
    // Copy the array, so that it does not keep the whole deserialization buffer alive.
    return getOrAdd(this.#keyHashes, key, () => this.store.get(KEY_HASHES, key).slice());
  }

  text(hash: string): string {
    return getOrAdd(this.#texts, hash, () => this.store.get(TEXTS, hash).text);
  }

  /** The words that a text may declare. */
  names(hash: string): string[] {
    return this.store.get(SCANS, hash).names.split(' ');
  }

  /** Takes a text's words from the thread that scanned it, which spares reading them back. */
  addWords(hash: string, vocabulary: Vocabulary | undefined): void {
    this.#vocabularies.of(hash, vocabulary);
  }

  wordIndex({ entries, commands, macroKey }: Snapshot, files: readonly string[]): WordIndex {
    if (this.#vocabularies.size > files.length + SPARE_VOCABULARIES) this.#vocabularies = this.#newVocabularies();
    const texts = files.map((file) => this.#vocabularies.of(entries.get(file)?.source?.hash ?? ''));
    const graph = getOrAdd(this.#macroGraphs, macroKey, () => {
      const defines = new Set(commands?.options.flatMap((options) => options.defines));
      return new MacroGraph(
        texts.flatMap(({ macros }) => macros),
        [...defines],
      );
    });
    const ids = texts.map(({ id }) => id);
    return new WordIndex(files, ids, this.#vocabularies.postings, graph);
  }

  #newVocabularies(): Vocabularies {
    return new Vocabularies((hash) => this.store.get(SCANS, hash).vocabulary);
  }
}
