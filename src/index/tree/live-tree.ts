import { logFailure } from '../../support/log.js';
import type { Progress } from '../../support/progress.js';
import type { Tree } from '../../workspace/workspaces.js';
import { Parser } from '../parser.js';
import type { Records } from '../records.js';
import type { Snapshot } from '../snapshot.js';
import { View } from '../view.js';
import { isPoolClosed, type Pool } from '../workers/pool.js';
import { PARSE, SCAN } from '../workers/tasks.js';
import { type Checkout, type Listing, listWatched, relisted } from './listing.js';
import { Update } from './update.js';
import type { Watch } from './watch.js';

/** A root whose `revision` grows whenever one of this process's own tools may have changed files. */
export type RevisedCheckout = Checkout & { readonly revision: number };

export interface LiveTreeOptions {
  project: RevisedCheckout;
  pool: Pool;
  records: Records;
  /** What a tree's first update starts from. */
  base(): Snapshot;
  /** The snapshot is new, or more of it is parsed. */
  onChange(snapshot: Snapshot): void;
}

/** The outcome of an update. */
interface TreeState {
  snapshot: Snapshot;
  view: View;
  listing: Listing;
  watch: Watch;
  revision: number;
}

function hasSameFiles(one: Snapshot, other: Snapshot): boolean {
  if (one.macroKey !== other.macroKey || one.includeKey !== other.includeKey) return false;
  if (one.commands?.fault !== other.commands?.fault || one.allFiles.length !== other.allFiles.length) return false;
  if (one.allFiles.some((file, index) => file !== other.allFiles[index])) return false;
  return [...one.entries].every(([path, { source, skipped, unparsed, stamp }]) => {
    const entry = other.entries.get(path);
    if (unparsed) return stamp !== undefined && stamp === entry?.stamp;
    return source?.hash === entry?.source?.hash && skipped === entry?.skipped;
  });
}

function hasSameStamps(one: Snapshot, other: Snapshot): boolean {
  if (one.commands?.stamp !== other.commands?.stamp) return false;
  return [...one.entries].every(([path, { stamp }]) => stamp === other.entries.get(path)?.stamp);
}

/** ROOT or one workspace, followed as its files change. */
export class LiveTree {
  #state: TreeState | undefined;
  #refreshing: Promise<View> | undefined;
  #update: Update | undefined;
  #closed = false;

  constructor(
    private readonly tree: Tree,
    private readonly dependencies: LiveTreeOptions,
  ) {}

  get progress(): Progress {
    return this.#update?.progress ?? { message: 'Listing the files' };
  }

  /** The tree as it is at this call, or later. */
  async current(): Promise<View> {
    // A refresh in progress began before this call, so it may lack the caller's last edit.
    if (this.#refreshing) await this.#refreshing;
    const state = this.#state;
    const isRevised = state?.revision !== this.dependencies.project.revision;
    if (state && (await state.watch.isQuiet(isRevised)) && !this.#refreshing && state === this.#state)
      return state.view;
    return (this.#refreshing ??= this.#refresh().finally(() => (this.#refreshing = this.#update = undefined)));
  }

  /** The files that the running update has scanned. Undefined while it is still listing. */
  partial(): View | undefined {
    if (!this.#update) return undefined;
    const { snapshot, pending } = this.#update.partial();
    return this.#viewOf(snapshot, () => undefined, pending);
  }

  close(): void {
    this.#closed = true;
    this.#state?.view.parser.abandon();
    this.#state?.watch.close();
  }

  #viewOf(snapshot: Snapshot, onParsed: () => void, pending?: number): View {
    const { pool, records } = this.dependencies;
    const parser = new Parser(snapshot, pool, records.bodies, onParsed);
    return new View(this.tree.folder, snapshot, records, pool, parser, pending);
  }

  /** Where only the contents of some files have changed, the others are not looked at again. */
  async #list(): Promise<{ listing: Listing; watch: Watch }> {
    const { project } = this.dependencies;
    const before = this.#state;
    const changed = before?.watch.takeChanges();
    const listing = before && changed && relisted(before.listing, changed);
    if (before && listing) return { listing, watch: before.watch };
    before?.watch.close();
    return listWatched(project, this.tree);
  }

  async #refresh(): Promise<View> {
    const { project, pool, records } = this.dependencies;
    const { revision } = project;
    const before = this.#state;
    const base = before?.snapshot ?? this.dependencies.base();
    // On a first start the other cores have nothing else to do while the files are listed.
    if (base.entries.size === 0) pool.prepare([SCAN, PARSE]);
    const { listing, watch } = await this.#list();
    try {
      this.#update = new Update(base, listing, pool, records);
      const updated = await this.#update.run();
      const isSame = hasSameFiles(updated, base);
      // The view is reused, and keeps adding to its own `parsed` map, so the new snapshot must share that map.
      const snapshot = before && isSame ? { ...updated, parsed: base.parsed } : updated;
      const view = before && isSame ? before.view : this.#nextView(snapshot);
      this.#state = { snapshot, view, listing, watch, revision };
      if (!isSame || !hasSameStamps(snapshot, base)) this.dependencies.onChange(snapshot);
      if (this.#closed) this.close();
      return view;
    } catch (error) {
      watch.close();
      throw error;
    }
  }

  /** A workspace is short-lived and often edited, so only ROOT is parsed in the background. */
  #nextView(snapshot: Snapshot): View {
    this.#state?.view.parser.abandon();
    const view: View = this.#viewOf(snapshot, () => {
      if (this.#state?.view === view) this.dependencies.onChange(this.#state.snapshot);
    });
    if (this.tree.workspace !== undefined) return view;
    // No result depends on this. A fault of the store will recur in a query, which repairs or reports it.
    view.parser.parseInBackground().catch((error: unknown) => {
      if (!isPoolClosed(error)) logFailure(`Parsing ${this.tree.folder} in the background`, error);
    });
    return view;
  }
}
