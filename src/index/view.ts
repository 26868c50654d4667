import { LRUCache } from 'lru-cache';
import { append } from '../config/collections.js';
import type { FileFacts, Gap } from '../cpp/facts.js';
import { MAX_SOURCE_BYTES } from '../cpp/limits.js';
import { tryReadInside } from '../workspace/files.js';
import { hashOf } from '../workspace/versions.js';
import type { TreeView } from './model.js';
import type { Origin } from '../sema/model.js';
import type { Use } from '../sema/answers.js';
import type { Entry, FactsRecord, Snapshot } from './snapshot.js';
import { Links } from './store/links.js';
import type { Postings, Relation } from './store/postings.js';
import type { Store } from './store/store.js';
import { textOf } from './text.js';

/** Of their JSON. */
const CACHED_FACTS_BYTES = 64 << 20;

/** A store's facts as objects, which stay the same from view to view while they are in use. */
export class FactsCache {
  readonly #facts = new LRUCache<number, FileFacts>({ maxSize: CACHED_FACTS_BYTES });

  constructor(readonly store: Store) {}

  get(record: FactsRecord): FileFacts {
    const known = this.#facts.get(record.id);
    if (known) return known;
    const { facts, size } = this.store.facts(record);
    this.#facts.set(record.id, facts, { size: Math.min(size, CACHED_FACTS_BYTES / 2) });
    return facts;
  }
}

interface LinkedFiles {
  links: Links | undefined;
  /** By their ids in `links`. */
  paths: ReadonlyMap<number, string>;
  files: ReadonlySet<string>;
}

/** A snapshot, with the store behind it. */
export class View implements TreeView {
  readonly allFiles: readonly string[];
  readonly skipped = new Map<string, string>();
  readonly #indexed = new Map<string, Entry & { facts: FactsRecord }>();
  readonly #files: string[];
  readonly #byFacts = new Map<number, string[]>();
  readonly #byModule = new Map<string, string[]>();
  readonly #includes = new Map<string, readonly string[]>();
  #includers: Map<string, string[]> | undefined;
  #postings: Postings | undefined;
  #names: string[] | undefined;
  #links: LinkedFiles | undefined;

  constructor(
    readonly folder: string,
    private readonly snapshot: Snapshot,
    private readonly cache: FactsCache,
    readonly pending = 0,
  ) {
    const { allFiles, entries, commands } = snapshot;
    this.allFiles = allFiles;
    if (commands?.fault !== undefined) this.skipped.set(commands.file, commands.fault);
    for (const [file, entry] of entries) {
      const { facts, skipped = facts?.skipped } = entry;
      if (skipped !== undefined) this.skipped.set(file, skipped);
      if (skipped !== undefined || !facts) continue;
      this.#indexed.set(file, { ...entry, facts });
      append(this.#byFacts, facts.id, file);
      if (facts.module !== undefined) append(this.#byModule, facts.module, file);
    }
    this.#files = [...this.#indexed.keys()];
  }

  files(): readonly string[] {
    return this.#files;
  }

  facts(file: string): FileFacts | undefined {
    const entry = this.#indexed.get(file);
    return entry && this.cache.get(entry.facts);
  }

  gaps(file: string): readonly Gap[] {
    return (this.#indexed.get(file)?.facts.hasGaps && this.facts(file)?.gaps) ?? [];
  }

  names(): readonly string[] {
    if (this.#names) return this.#names;
    const names = new Set<string>();
    for (const { facts } of this.#indexed.values())
      for (const name of this.cache.store.declaredNames(facts)) names.add(name);
    return (this.#names = [...names]);
  }

  filesDeclaring(name: string): readonly string[] {
    return this.#filesThat('declares', name);
  }

  filesMentioning(name: string): readonly string[] {
    return this.#filesThat('mentions', name);
  }

  includes(file: string): readonly string[] {
    const known = this.#includes.get(file);
    if (known) return known;
    const { included = [], facts } = this.#indexed.get(file) ?? {};
    const modules = [facts?.module ?? [], facts?.imports ?? []].flat();
    // A partition is imported without its module's name. [module.import]
    const primary = facts?.module?.split(':')[0] ?? '';
    const units = modules.flatMap((name) => this.#byModule.get(name.startsWith(':') ? primary + name : name) ?? []);
    const files = [...new Set([...included, ...units])].filter((other) => other !== file && this.#indexed.has(other));
    this.#includes.set(file, files);
    return files;
  }

  includedBy(file: string): readonly string[] {
    if (!this.#includers) {
      this.#includers = new Map();
      for (const includer of this.#files)
        for (const other of this.includes(includer)) append(this.#includers, other, includer);
    }
    return this.#includers.get(file) ?? [];
  }

  /** The hash of all that a name in one file can depend on in another. */
  declarationState(): string {
    const { includeKey, macroKey } = this.snapshot;
    const interfaces = [...this.#indexed].map(([file, { facts }]) => file + facts.interface);
    return hashOf([includeKey, macroKey, interfaces.join()]);
  }

  isLinked(file: string): boolean {
    return this.#linked().files.has(file);
  }

  linkedUses(target: string): readonly Use[] {
    const { links, paths } = this.#linked();
    return links?.usesOf(target, paths) ?? [];
  }

  /** More files have been linked. */
  reloadLinks(): void {
    this.#links = undefined;
  }

  origin(file: string): Origin | undefined {
    return this.#indexed.get(file)?.origin;
  }

  hash(file: string): string | undefined {
    return this.#indexed.get(file)?.source?.hash;
  }

  factsKey(file: string): string | undefined {
    return this.#indexed.get(file)?.facts.key;
  }

  text(file: string): string | undefined {
    const hash = this.hash(file);
    if (hash !== undefined) return this.cache.store.text(hash);
    const bytes = tryReadInside(this.folder, file, MAX_SOURCE_BYTES);
    return bytes && textOf(bytes);
  }

  /** The connection closes when the view is collected: its holders don't say when they are done. */
  #linked(): LinkedFiles {
    if (this.#links) return this.#links;
    const links = Links.forReading(this.cache.store.folder, this.declarationState());
    const current = links?.files().filter(({ path, facts }) => this.factsKey(path) === facts) ?? [];
    const paths = new Map(current.map(({ id, path }) => [id, path]));
    return (this.#links = { links, paths, files: new Set(paths.values()) });
  }

  #filesThat(relation: Relation, name: string): readonly string[] {
    const files: string[] = [];
    for (const id of (this.#postings ??= this.cache.store.postings()).idsOf(relation, name)) {
      for (const file of this.#byFacts.get(id) ?? []) files.push(file);
    }
    return files.sort();
  }
}
