import type { Progress } from '../../config/progress.js';
import { findVendored } from '../../cpp/origin.js';
import { MAX_SOURCE_BYTES } from '../../cpp/limits.js';
import { isSourceFile, mayBeHeader } from '../../workspace/file-kinds.js';
import type { TreeFile } from '../../workspace/listing.js';
import { hashOf } from '../../workspace/versions.js';
import type { Entry, Snapshot, Source } from '../snapshot.js';
import type { MacroSetting } from '../workers/extract.js';
import type { Pool } from '../workers/pool.js';
import { share, type Shared } from '../workers/shared.js';
import type { CompileCommands } from './compile-commands.js';
import { includeResolver } from './includes.js';
import { checkSize, TOO_LARGE } from './limits.js';
import type { Listing } from './listing.js';

/** Reading a file and scanning its directives costs about this share of parsing it. */
const SCAN_WEIGHT = 0.1;

type Sourced = TreeFile & { source: Source };

export function macroSetting(
  entries: Snapshot['entries'],
  commands: CompileCommands | undefined,
): Shared<MacroSetting> {
  const files: MacroSetting['files'] = [];
  for (const [path, { source, included = [] }] of entries) if (source) files.push([path, source.directives, included]);
  return share({ files, defines: commands?.options.map(({ defines }) => defines) ?? [], units: commands?.units ?? [] });
}

/** Takes a snapshot to what a listing shows, and does only the work that their difference calls for. */
export class Update {
  progress: Progress = { message: 'Reading the files' };
  readonly #files: TreeFile[];
  readonly #allFiles: string[];
  readonly #entries = new Map<string, Entry>();
  readonly #pending = new Set<string>();

  constructor(
    private readonly base: Snapshot,
    private readonly listing: Listing,
    private readonly pool: Pool,
  ) {
    this.#allFiles = listing.files.map(({ path }) => path);
    this.#files = listing.files.filter(({ path }) => isSourceFile(path) || mayBeHeader(path));
  }

  /** What is done so far, and how many files are not. */
  partial(): { snapshot: Snapshot; pending: number } {
    const entries = new Map([...this.#entries].filter(([path]) => !this.#pending.has(path)));
    return { snapshot: { ...this.base, allFiles: this.#allFiles, entries }, pending: this.#pending.size };
  }

  async run(): Promise<Snapshot> {
    checkSize(this.#files.filter(({ path }) => isSourceFile(path)));
    const [commands] = await Promise.all([this.#compileCommands(), this.#scan()]);
    const sources = this.#files.flatMap((file) => {
      const source = this.#entries.get(file.path)?.source;
      return source ? { ...file, source } : [];
    });
    const includeKey = this.#resolveIncludes(sources, commands);
    const macroKey = await this.#extract(sources, commands);
    return { allFiles: this.#allFiles, entries: this.#entries, commands, includeKey, macroKey };
  }

  async #compileCommands(): Promise<CompileCommands | undefined> {
    const { root, commands: found } = this.listing;
    const known = this.base.commands;
    if (!found) return undefined;
    return known?.file === found.file && known.stamp === found.stamp
      ? known
      : this.pool.run('commands', { root, found });
  }

  /** What can be told of a file without opening it. */
  #entryFor(file: TreeFile): Entry | undefined {
    const { path, stamp, size, link } = file;
    const known = this.base.entries.get(path);
    if (link) return undefined;
    if (known && stamp !== undefined && known.stamp === stamp) return known;
    if (known?.source && known.source.hash === this.listing.knownHash(file)) return { ...known, stamp };
    if (size > MAX_SOURCE_BYTES) return { stamp, ...(isSourceFile(path) && { skipped: TOO_LARGE }) };
    return undefined;
  }

  async #scan(): Promise<void> {
    const unread = this.#files.filter((file) => {
      const entry = this.#entryFor(file);
      this.#entries.set(file.path, entry ?? {});
      if (!entry) this.#pending.add(file.path);
      return !entry;
    });
    await this.#inBatches('Reading the files', unread, SCAN_WEIGHT, async (files) => {
      const scanned = await this.pool.run('scan', { folder: this.listing.folder, files });
      files.forEach(({ path, stamp }, index) => {
        const known = this.base.entries.get(path);
        const isSame = known?.source && known.source.hash === scanned[index]?.source?.hash;
        const entry = { ...(isSame ? known : scanned[index]), stamp };
        this.#entries.set(path, entry);
        if (isSame || !entry.source) this.#pending.delete(path);
      });
    });
  }

  #resolveIncludes(sources: Sourced[], commands: CompileCommands | undefined): string {
    const vendored = findVendored(new Map(sources.map(({ path, source }) => [path, source.notice])), this.#allFiles);
    const files = new Map(sources.map(({ path, source }) => [path, vendored.has(path) ? 'vendored' : source.origin]));
    const key = hashOf([JSON.stringify([[...files], commands?.stamp])]);
    const resolve = includeResolver({ files, root: this.listing.root, commands });
    for (const { path, source } of sources) {
      const entry = this.#entries.get(path);
      if (entry?.included && key === this.base.includeKey) continue;
      const included = source.includes.map((include) => resolve(path, include));
      this.#entries.set(path, { ...entry, included, origin: files.get(path) });
    }
    return key;
  }

  /** Where a directive changed anywhere, each file's facts are checked against what its macros mean now. */
  async #extract(sources: Sourced[], commands: CompileCommands | undefined): Promise<string> {
    const macros = macroSetting(this.#entries, commands);
    const unsure = sources.filter(({ path }) => macros.key !== this.base.macroKey || this.#pending.has(path));
    for (const { path } of unsure) this.#pending.add(path);
    await this.#inBatches('Indexing', unsure, 1, async (batch) => {
      const files = batch.map(({ path, source }) => ({ path, hash: source.hash }));
      const records = await this.pool.run('extract', { macros, files });
      files.forEach(({ path }, index) => {
        const { skipped, ...entry } = this.#entries.get(path) ?? {};
        this.#entries.set(path, { ...entry, facts: records[index] });
        this.#pending.delete(path);
      });
    });
    return macros.key;
  }

  async #inBatches<File extends TreeFile>(
    message: string,
    files: File[],
    weight: number,
    work: (batch: File[]) => Promise<void>,
  ): Promise<void> {
    const progress = { message, done: 0, total: files.length };
    this.progress = progress;
    await this.pool.spread(files, {
      cost: ({ size }) => size * weight,
      work: async (batch) => {
        await work(batch);
        progress.done += batch.length;
      },
      onFatal: ({ path }, skipped) => {
        const { facts, ...entry } = this.#entries.get(path) ?? {};
        this.#entries.set(path, { ...entry, skipped });
        this.#pending.delete(path);
      },
    });
  }
}
