import { setImmediate } from 'node:timers/promises';
import { getOrAdd } from '../support/collections.js';
import type { BodyRequest } from '../cpp/extract-bodies.js';
import type { BodyFacts, FileFacts, FunctionDeclaration, Gap } from '../cpp/facts.js';
import { holdsKey, type Key } from '../cpp/keys.js';
import { withLineFeeds } from '../cpp/lexer.js';
import { MAX_SOURCE_BYTES } from '../cpp/limits.js';
import { ROLES } from '../cpp/scan/words.js';
import { NOT_READY, type Origin, type Spellings, STANDARD_LIBRARY } from '../sema/model.js';
import { tryReadInside } from '../workspace/files.js';
import { IncludeGraph } from './include-graph.js';
import type { QueryContext, TreeView } from './model.js';
import type { Parser } from './parser.js';
import { type Records, standardLibrary } from './records.js';
import type { FactsRecord, Snapshot } from './snapshot.js';
import type { Store } from './store/store.js';
import { textOf } from './text.js';
import { waitFor } from './waiting.js';
import type { WordIndex } from './words/word-index.js';
import type { Pool } from './workers/pool.js';

/** A search yields to other calls, and checks for cancellation, this often. */
const SLICE_MS = 50;

/** One run of a computation. */
interface ComputationRun {
  deadline: number;
  sliceEnd?: number;
  filesLeft: number;
}

/** A snapshot, with the store and the parser behind it. */
export class View implements TreeView {
  readonly allFiles: readonly string[];
  readonly store: Store;
  readonly #files: string[] = [];
  readonly #graph: IncludeGraph;
  readonly #bodyGaps = new Map<string, Map<number, Gap[]>>();
  #words: WordIndex | undefined;
  #unparsed: Map<string, string> | undefined;
  #names: string[] | undefined;
  #wanted = { files: new Set<string>(), bodies: new Map<string, BodyRequest>() };
  #attempt: ComputationRun | undefined;

  /** `unscanned` counts the source files that the snapshot lacks, because its caller could not wait for them. */
  constructor(
    readonly folder: string,
    private readonly snapshot: Snapshot,
    private readonly records: Records,
    readonly pool: Pool,
    readonly parser: Parser,
    private readonly unscanned = 0,
  ) {
    this.allFiles = snapshot.allFiles;
    this.store = records.store;
    this.#graph = new IncludeGraph(snapshot.entries);
    for (const [file, { source }] of snapshot.entries) if (source) this.#files.push(file);
  }

  get pending(): number {
    return this.unscanned + (this.#attempt?.filesLeft ?? 0);
  }

  get skipped(): ReadonlyMap<string, string> {
    const { entries, commands, parsed } = this.snapshot;
    const skipped = new Map(commands?.fault === undefined ? [] : [[commands.file, commands.fault]]);
    for (const [file, entry] of entries) {
      const reason = entry.skipped ?? parsed.get(file)?.skipped;
      if (reason !== undefined) skipped.set(file, reason);
    }
    return skipped;
  }

  async compute<T>(work: () => T | Promise<T>, queryContext: QueryContext): Promise<T> {
    while (true) {
      queryContext.signal?.throwIfAborted();
      try {
        return await this.#run(work, queryContext);
      } catch (error) {
        if (error !== NOT_READY) throw error;
      }
      const { files, bodies } = this.#wanted;
      this.#wanted = { files: new Set(), bodies: new Map() };
      const parsing = Promise.all([this.parser.parse(files), this.parser.parseBodies(bodies), setImmediate()]);
      await waitFor(parsing, () => this.parser.progress, queryContext);
    }
  }

  mayContinue(filesLeft: number): boolean {
    const [attempt, now] = [this.#attempt, performance.now()];
    if (!attempt) return true;
    if (now > attempt.deadline) attempt.filesLeft = Math.max(attempt.filesLeft, filesLeft);
    else if (now > (attempt.sliceEnd ??= now + SLICE_MS)) throw NOT_READY;
    return attempt.filesLeft === 0;
  }

  files(): readonly string[] {
    return this.#files;
  }

  includes(file: string): readonly string[] {
    return this.#graph.includes(file);
  }

  includedBy(file: string): readonly string[] {
    return this.#graph.includedBy(file);
  }

  origin(file: string): Origin | undefined {
    return this.snapshot.entries.get(file)?.origin;
  }

  hash(file: string): string | undefined {
    return this.snapshot.entries.get(file)?.source?.hash;
  }

  length(file: string): number {
    return this.snapshot.entries.get(file)?.source?.length ?? 0;
  }

  text(file: string): string | undefined {
    const hash = this.hash(file);
    if (hash !== undefined) return this.records.text(hash);
    const bytes = tryReadInside(this.folder, file, MAX_SOURCE_BYTES);
    return bytes && textOf(bytes);
  }

  names(): readonly string[] {
    if (this.#names) return this.#names;
    const names = new Set(this.parser.expanded.keys());
    for (const file of this.#files) for (const name of this.records.names(this.hash(file) ?? '')) names.add(name);
    names.delete('');
    return (this.#names = [...names]);
  }

  candidates({ needs }: Key): readonly string[] {
    const scanned = this.#wordIndex().candidates(needs);
    const [[word, role] = [], other] = needs;
    const expanded = word !== undefined && role === ROLES.declared && !other && this.parser.expanded.get(word);
    const all = expanded ? new Set([...scanned, ...expanded]) : undefined;
    return all && all.size > scanned.length ? [...all].sort() : scanned;
  }

  spellings(name: string): Spellings {
    return this.#wordIndex().spellings(name);
  }

  unparsedTexts(): ReadonlyMap<string, string> {
    const files = this.#unparsed ? [] : [...this.snapshot.entries].filter(([, { unparsed }]) => unparsed);
    return (this.#unparsed ??= new Map(files.map(([file]) => [file, withLineFeeds(this.text(file) ?? '')])));
  }

  filesSpelling(word: string): number {
    return this.#wordIndex().filesSpelling(word);
  }

  load(files: readonly string[]): void {
    const unparsed = files.filter((file) => !this.snapshot.parsed.has(file) && this.hash(file) !== undefined);
    for (const file of unparsed) this.#wanted.files.add(file);
    if (unparsed.length > 0) throw NOT_READY;
  }

  factsKey(file: string): string | undefined {
    return this.#record(file)?.key;
  }

  holds(file: string, key: Key): boolean {
    if (file === STANDARD_LIBRARY) return holdsKey(standardLibrary().keyHashes, key);
    const record = this.#record(file);
    return record !== undefined && holdsKey(this.records.keyHashes(record.key), key);
  }

  facts(file: string): FileFacts | undefined {
    if (file === STANDARD_LIBRARY) return standardLibrary().facts;
    const record = this.#record(file);
    return record && this.records.facts(record.key);
  }

  gaps(file: string): readonly Gap[] {
    const own = this.#record(file)?.hasGaps ? (this.facts(file)?.gaps ?? []) : [];
    return [...own, ...[...(this.#bodyGaps.get(file)?.values() ?? [])].flat()];
  }

  bodies(file: string, functions: readonly FunctionDeclaration[]): BodyFacts[] {
    const found = functions.map(({ deferred: [start] = [0] }) => {
      const body = this.parser.body(file, start);
      if (body?.gaps.length) getOrAdd(this.#bodyGaps, file, () => new Map<number, Gap[]>()).set(start, body.gaps);
      return body;
    });
    if (found.every((body) => body !== undefined)) return found;
    const hasTests = this.facts(file)?.declarations.some(({ kind }) => kind === 'test') ?? false;
    const byStart = new Map(this.#wanted.bodies.get(file)?.bodies.map((body) => [body.range[0], body]));
    for (const { deferred: range, parameters } of functions.filter((_, index) => !found[index])) {
      if (range) byStart.set(range[0], { range, parameters: parameters.map(({ name }) => name) });
    }
    this.#wanted.bodies.set(file, { hasTests, bodies: [...byStart.values()].sort((a, b) => a.range[0] - b.range[0]) });
    throw NOT_READY;
  }

  #run<T>(work: () => T, { deadline }: QueryContext): T {
    this.#attempt = { deadline, filesLeft: 0 };
    try {
      return work();
    } finally {
      this.#attempt = undefined;
    }
  }

  /** Undefined for a file that is not source, or that could not be parsed. */
  #record(file: string): FactsRecord | undefined {
    const record = this.snapshot.parsed.get(file);
    if (!record) this.load([file]);
    return record?.skipped === undefined ? record : undefined;
  }

  #wordIndex(): WordIndex {
    return (this.#words ??= this.records.wordIndex(this.snapshot, this.#files));
  }
}
