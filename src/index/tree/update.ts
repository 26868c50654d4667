import { logFailure } from '../../support/log.js';
import type { Progress } from '../../support/progress.js';
import { findVendored } from '../../cpp/origin.js';
import { MAX_SOURCE_BYTES } from '../../cpp/limits.js';
import { isSourceFile, isUnparsedCode, mayBeHeader } from '../../workspace/file-kinds.js';
import type { TreeFile } from '../../workspace/listing.js';
import { hashOf } from '../../workspace/versions.js';
import { macroInputs } from '../parser.js';
import type { Records } from '../records.js';
import type { FileEntry, Snapshot } from '../snapshot.js';
import { inBatches } from '../workers/batches.js';
import type { Pool } from '../workers/pool.js';
import type { ScannedEntry } from '../workers/scan.js';
import { READ_COMMANDS, SCAN } from '../workers/tasks.js';
import type { CompilationDatabase } from './compile-commands.js';
import { includeResolver } from './includes.js';
import { checkSize, TOO_LARGE } from './limits.js';
import type { Listing } from './listing.js';

/** Reading a file and scanning it costs about this share of parsing it. */
const SCAN_WEIGHT = 0.2;

/** Brings a snapshot up to date with a listing, rescanning only the files that changed. */
export class Update {
  progress: Progress = { message: 'Reading the files' };
  readonly #files: TreeFile[];
  readonly #allFiles: string[];
  readonly #entries = new Map<string, FileEntry>();
  readonly #pending = new Set<string>();

  constructor(
    private readonly base: Snapshot,
    private readonly listing: Listing,
    private readonly pool: Pool,
    private readonly records: Records,
  ) {
    this.#allFiles = listing.files.map(({ path }) => path);
    this.#files = listing.files.filter(({ path }) => isSourceFile(path) || mayBeHeader(path) || isUnparsedCode(path));
  }

  /** A snapshot of the files scanned so far, and the number still to scan. */
  partial(): { snapshot: Snapshot; pending: number } {
    const entries = new Map([...this.#entries].filter(([path]) => !this.#pending.has(path)));
    return { snapshot: this.#snapshotOf(entries, this.base.commands), pending: this.#pending.size };
  }

  async run(): Promise<Snapshot> {
    checkSize(this.#files.filter(({ path }) => isSourceFile(path)));
    const [commands] = await Promise.all([this.#compileCommands(), this.#scan()]);
    return this.#snapshotOf(this.#entries, commands);
  }

  /** If any directive changed, `parsed` starts empty, and stored facts are revalidated when they are next needed. */
  #snapshotOf(entries: Map<string, FileEntry>, commands: CompilationDatabase | undefined): Snapshot {
    const { base } = this;
    const includeKey = this.#resolveIncludes(entries, commands);
    const hasSame = (part: 'hash' | 'directives', path: string): boolean =>
      entries.get(path)?.source?.[part] === base.entries.get(path)?.source?.[part];
    const hasSameMacros =
      includeKey === base.includeKey && [...entries.keys()].every((path) => hasSame('directives', path));
    const macroKey = hasSameMacros ? base.macroKey : macroInputs({ entries, commands }).key;
    const parsed = new Map(
      macroKey === base.macroKey ? [...base.parsed].filter(([path]) => hasSame('hash', path)) : [],
    );
    return { allFiles: this.#allFiles, entries, commands, includeKey, macroKey, parsed };
  }

  async #compileCommands(): Promise<CompilationDatabase | undefined> {
    const { root, commands: found } = this.listing;
    const known = this.base.commands;
    if (!found) return undefined;
    return known?.file === found.file && known.stamp === found.stamp
      ? known
      : this.pool.run(READ_COMMANDS, { root, found });
  }

  /** What can be told of a file without opening it. */
  #entryFor(file: TreeFile): FileEntry | undefined {
    const { path, stamp, size, link } = file;
    const known = this.base.entries.get(path);
    if (link) return undefined;
    if (isUnparsedCode(path)) return { stamp, unparsed: true };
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
    const progress = { message: 'Reading the files', done: 0, total: unread.length };
    this.progress = progress;
    const note = ({ path, stamp }: TreeFile, { vocabulary, ...scanned }: ScannedEntry = {}): void => {
      const known = this.base.entries.get(path);
      const isSame = known?.source && known.source.hash === scanned.source?.hash;
      this.#entries.set(path, { ...(isSame ? known : scanned), stamp });
      this.#pending.delete(path);
      if (scanned.source) this.records.addWords(scanned.source.hash, vocabulary);
      progress.done++;
    };
    await inBatches(unread, {
      cost: ({ size }) => size * SCAN_WEIGHT,
      work: async (files) => {
        const scanned = await this.pool.run(SCAN, { folder: this.listing.folder, files });
        files.forEach((file, index) => note(file, scanned[index]));
      },
      onFailure(file, skipped) {
        logFailure(`Reading ${file.path}`, skipped);
        note(file, { skipped });
      },
    });
  }

  #resolveIncludes(entries: Map<string, FileEntry>, commands: CompilationDatabase | undefined): string {
    const sources = [...entries].flatMap(([path, { source }]) => (source ? { path, source } : []));
    const vendored = findVendored(
      new Map(sources.map(({ path, source }) => [path, source.notice])),
      this.#allFiles,
      (file) => entries.get(file)?.source?.includes.map(({ path }) => path) ?? [],
    );
    const files = new Map(sources.map(({ path, source }) => [path, vendored.has(path) ? 'vendored' : source.origin]));
    const key = hashOf([JSON.stringify([[...files], commands?.options, commands?.units])]);
    let resolve: ReturnType<typeof includeResolver> | undefined;
    for (const { path, source } of sources) {
      const entry = entries.get(path);
      if (entry?.included && key === this.base.includeKey) continue;
      const resolveOne = (resolve ??= includeResolver({ files, root: this.listing.root, commands }));
      const included = source.includes.map((include) => resolveOne(path, include));
      entries.set(path, { ...entry, included, origin: files.get(path) });
    }
    return key;
  }
}
