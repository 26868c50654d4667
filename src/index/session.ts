import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import { sum } from '../support/collections.js';
import { logFailure } from '../support/log.js';
import { packageFile, rootFolder } from '../support/folders.js';
import type { Tree } from '../workspace/workspaces.js';
import { Records } from './records.js';
import { noSnapshot, type Snapshot } from './snapshot.js';
import { type CachedStore, MAX_CACHE_BYTES, openStore } from './store/cache.js';
import { rowOf } from './store/store.js';
import { SNAPSHOTS } from './store/tables.js';
import { LiveTree, type RevisedCheckout } from './tree/live-tree.js';
import { Pool } from './workers/pool.js';

const MAX_LIVE_TREES = 16;
const SAVE_DELAY_MS = 2000;
/** A new store is three or four times as large as its code. Months of edits fill it with old versions, and it is then replaced. */
const MAX_STORE_RATIO = 8;

/**
 * The build's hash of the code that fills a store. It is read when this module loads, so that a running server keeps
 * its own version if the package is rebuilt.
 */
const VERSION = readFileSync(packageFile('dist/index/version'), 'utf8');

/** ROOT and its workspaces, over one store and one pool of threads. */
export class IndexSession {
  readonly #pool: Pool;
  readonly #records: Records;
  readonly #trees = new LRUCache<string, LiveTree>({ max: MAX_LIVE_TREES, dispose: (tree) => tree.close() });
  readonly #saving = setTimeout(() => this.#save(), SAVE_DELAY_MS).unref();
  /** ROOT's last snapshot: a restart and each new workspace start from it. */
  #base: Snapshot | undefined;
  #isSaved = true;
  #isOvergrown = false;

  private constructor(
    private readonly project: RevisedCheckout,
    private readonly store: CachedStore,
    workerEntry: URL,
  ) {
    this.#pool = new Pool(workerEntry, store.folder);
    this.#records = new Records(store);
  }

  static async open(project: RevisedCheckout, workerEntry: URL): Promise<IndexSession> {
    return new IndexSession(project, await openStore(basename(rootFolder(project.root)), VERSION), workerEntry);
  }

  /** False once the store has to be replaced by a new one. */
  get isUsable(): boolean {
    return this.store.exists && !this.#isOvergrown;
  }

  follow(tree: Tree): LiveTree {
    const live =
      this.#trees.get(tree.folder) ??
      new LiveTree(tree, {
        project: this.project,
        pool: this.#pool,
        records: this.#records,
        base: () => (this.#base ??= this.store.find(SNAPSHOTS, '')) ?? noSnapshot(),
        onChange: (snapshot) => {
          if (tree.workspace !== undefined && this.#base && this.#base !== snapshot) return;
          [this.#base, this.#isSaved] = [snapshot, false];
          this.#saving.refresh();
        },
      });
    this.#trees.set(tree.folder, live);
    return live;
  }

  async close(): Promise<void> {
    await this.#stop();
    this.#save();
    this.store.close();
  }

  async discard(): Promise<void> {
    await this.#stop();
    this.store.discard();
  }

  async #stop(): Promise<void> {
    this.#trees.clear();
    await this.#pool.close();
    clearTimeout(this.#saving);
  }

  /** A snapshot that can't be written, as on a full disk, only costs the next start some time. */
  #save(): void {
    if (this.#isSaved || !this.#base) return;
    try {
      this.store.write([rowOf(SNAPSHOTS, '', this.#base)]);
      this.#isSaved = true;
      const code = sum([...this.#base.entries.values()].map(({ source }) => source?.length ?? 0));
      this.#isOvergrown = this.store.bytes > Math.max(MAX_CACHE_BYTES, MAX_STORE_RATIO * code);
    } catch (error) {
      logFailure(`Saving the index of ${this.project.root}`, error);
    }
  }
}
