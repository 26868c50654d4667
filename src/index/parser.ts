// Parses a snapshot's files and bodies on the thread pool, on demand or in the background.
import { LRUCache } from 'lru-cache';
import { append, sum } from '../support/collections.js';
import { logFailure } from '../support/log.js';
import type { Progress } from '../support/progress.js';
import type { BodyRequest } from '../cpp/extract-bodies.js';
import type { BodyFacts } from '../cpp/facts.js';
import { isHeader, isTestPath } from '../workspace/file-kinds.js';
import type { FactsRecord, Snapshot } from './snapshot.js';
import { inBatches } from './workers/batches.js';
import type { MacroInputs } from './workers/parse.js';
import { type Pool, THREADS } from './workers/pool.js';
import { share, type Shared } from './workers/shared.js';
import { PARSE, PARSE_BODIES } from './workers/tasks.js';

/** Measured as JSON. */
const CACHED_BODIES_BYTES = 24 << 20;

export type BodyCache = LRUCache<string, string>;

export const newBodyCache = (): BodyCache =>
  new LRUCache({
    maxSize: CACHED_BODIES_BYTES,
    sizeCalculation: (json, key) => Math.min(json.length + key.length, CACHED_BODIES_BYTES / 16),
  });

export function macroInputs({ entries, commands }: Pick<Snapshot, 'entries' | 'commands'>): Shared<MacroInputs> {
  const files: MacroInputs['files'] = [];
  for (const [path, { source, included = [] }] of entries) if (source) files.push([path, source.directives, included]);
  return share({ files, defines: commands?.options.map(({ defines }) => defines) ?? [], units: commands?.units ?? [] });
}

export class Parser {
  /** The files that declare a word through a macro, as far as they are parsed. */
  readonly expanded = new Map<string, string[]>();
  progress: Progress = { message: 'Parsing' };
  #macros: Shared<MacroInputs> | undefined;
  #abandoned = false;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly pool: Pool,
    private readonly bodyCache: BodyCache,
    private readonly onParsed: () => void,
  ) {
    for (const [file, record] of snapshot.parsed) this.#noteExpanded(file, record);
  }

  /** The largest files go first, so that the threads finish at about the same time. */
  parse(files: Iterable<string>): Promise<void> {
    return this.#parse(
      [...files].sort((a, b) => this.#costOf(b) - this.#costOf(a)),
      false,
    );
  }

  /** Parses every file, starting with those that queries most often need. One thread is left free for queries. */
  parseInBackground(): Promise<void> {
    const { entries } = this.snapshot;
    const rankOf = (file: string): number =>
      Number(!isHeader(file)) + (entries.get(file)?.origin || isTestPath(file) ? 2 : 0);
    const files = [...entries.keys()].filter((file) => entries.get(file)?.source);
    const ranks = new Map(files.map((file) => [file, rankOf(file)]));
    return this.#parse(
      files.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0)),
      true,
    );
  }

  /** Ends the background work, since a newer snapshot has taken over. */
  abandon(): void {
    this.#abandoned = true;
  }

  body(file: string, start: number): BodyFacts | undefined {
    const json = this.bodyCache.get(this.#bodyKey(file, start));
    return json === undefined ? undefined : (JSON.parse(json) as BodyFacts);
  }

  async parseBodies(requests: ReadonlyMap<string, BodyRequest>): Promise<void> {
    const keep = (file: string, { bodies }: BodyRequest, jsonAt: (index: number) => string): void =>
      bodies.forEach(({ range: [start] }, index) => this.bodyCache.set(this.#bodyKey(file, start), jsonAt(index)));
    const unread = (reason: string): string =>
      JSON.stringify({ body: {}, macroUses: [], pastes: [], gaps: [{ line: 1, endLine: 1, reason }] });
    await inBatches([...requests], {
      cost: ([, { bodies }]) => sum(bodies.map(({ range: [start, end] }) => end - start)),
      work: async (batch) => {
        const files = batch.map(([path, request]) => ({ path, hash: this.#hashOf(path), ...request }));
        const parsed = await this.pool.run(PARSE_BODIES, { macros: this.#macroInputs(), files });
        batch.forEach(([file, request], at) =>
          keep(file, request, (index) => parsed[at]?.[index] ?? unread("a function's end was not found")),
        );
      },
      onFailure([file, request], reason) {
        logFailure(`Parsing functions of ${file}`, reason);
        keep(file, request, () => unread(`parsing some functions ${reason}`));
      },
    });
  }

  async #parse(all: readonly string[], background: boolean): Promise<void> {
    const { parsed } = this.snapshot;
    const unparsed = all.filter((file) => !parsed.has(file));
    const progress = { message: 'Parsing', done: 0, total: unparsed.length };
    if (!background && unparsed.length > 0) this.progress = progress;
    const work = async (batch: string[]): Promise<void> => {
      const files = batch.filter((file) => !parsed.has(file)).map((path) => ({ path, hash: this.#hashOf(path) }));
      if (files.length > 0 && !(background && this.#abandoned)) {
        const records = await this.pool.run(PARSE, { macros: this.#macroInputs(), files }, { background });
        records.forEach((record, index) => this.#note(files[index]?.path ?? '', record));
      }
      progress.done += batch.length;
    };
    const onFailure = (file: string, skipped: string): void => {
      logFailure(`Parsing ${file}`, skipped);
      this.#note(file, { key: '', skipped });
    };
    await inBatches(unparsed, { cost: (file) => this.#costOf(file), work, onFailure }, THREADS - Number(background));
  }

  #note(file: string, record: FactsRecord): void {
    if (this.snapshot.parsed.has(file)) return;
    this.snapshot.parsed.set(file, record);
    this.#noteExpanded(file, record);
    this.onParsed();
  }

  #noteExpanded(file: string, { expanded = [] }: FactsRecord): void {
    for (const word of expanded) append(this.expanded, word, file);
  }

  #macroInputs(): Shared<MacroInputs> {
    return (this.#macros ??= macroInputs(this.snapshot));
  }

  #hashOf(file: string): string {
    return this.snapshot.entries.get(file)?.source?.hash ?? '';
  }

  #costOf(file: string): number {
    return this.snapshot.entries.get(file)?.source?.outlineLength ?? 0;
  }

  /** A body depends on its file's text and macros, and on nothing that another file declares. */
  #bodyKey(file: string, start: number): string {
    return `${this.snapshot.macroKey} ${this.#hashOf(file)} ${start} ${file}`;
  }
}
