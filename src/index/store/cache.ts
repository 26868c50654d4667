// The folder of all stores. Each store has a folder of its own in it. A damaged one is never repaired in place, where
// other processes may have it open: it is removed, and the next has another name.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sum } from '../../support/collections.js';
import { rename } from '../../support/file-system.js';
import { tryLock, withLock } from '../../support/locks.js';
import { homeFolder } from '../../support/folders.js';
import { entryAt, isAbsence } from '../../workspace/paths.js';
import { entriesOf } from '../../workspace/walk.js';
import { isDamage, MissingRecord } from './damage.js';
import { createStore, Store } from './store.js';

/** Past this, the stores that were used longest ago are removed. One that is in use stays until it is closed. */
export const MAX_CACHE_BYTES = 4e9;

const IN_USE = 'use.lock';

export const cacheFolder = (): string => join(homeFolder(), 'stores');

const randomId = (): string => randomBytes(4).toString('hex');
const pathsIn = (folder: string): string[] => entriesOf(folder).map(({ name }) => join(folder, name));
const bytesOf = (folder: string): number => sum(pathsIn(folder).map((file) => entryAt(file)?.size ?? 0));

/** Renames the folder first, so that no process opens a half-removed store. */
function removeFolder(folder: string): void {
  const renamed = join(dirname(folder), `removed-${randomId()}`);
  try {
    rename(folder, renamed);
  } catch (error) {
    if (!isAbsence(error)) throw error;
  }
  rmSync(renamed, { recursive: true, force: true, maxRetries: 3 });
}

function removeUnlessUsed(folder: string): boolean {
  const release = tryLock(join(folder, IN_USE), 'exclusive');
  release?.();
  if (release) removeFolder(folder);
  return release !== undefined;
}

/** Release 0.1.0 kept its caches in these places. */
function removeOldCaches(): void {
  const inRoots = pathsIn(join(homeFolder(), 'roots')).flatMap(pathsIn);
  const old = inRoots.filter((path) => /^(index|intent-.*\.db.*)$/.test(basename(path)));
  for (const path of [...old, join(homeFolder(), 'embeddings')]) rmSync(path, { recursive: true, force: true });
}

function evict(folders: string[], isKept: (folder: string) => boolean, maxBytes: number): void {
  const usedAt = (folder: string): number => entryAt(folder)?.mtimeMs ?? 0;
  const stores = folders.map((folder) => ({ folder, bytes: bytesOf(folder), usedAt: usedAt(folder) }));
  let total = sum(stores.map(({ bytes }) => bytes));
  for (const { folder, bytes } of stores.sort((a, b) => a.usedAt - b.usedAt)) {
    if (total > maxBytes && !isKept(folder) && removeUnlessUsed(folder)) total -= bytes;
  }
}

/** A store that no other process will evict while it is open. */
export class CachedStore extends Store {
  readonly #release: (() => void) | undefined;

  constructor(folder: string) {
    super(folder);
    this.#release = tryLock(join(folder, IN_USE), 'shared');
    utimesSync(folder, new Date(), new Date());
  }

  /** False once another process has found it damaged, or the user has cleared the cache. */
  get exists(): boolean {
    return existsSync(this.folder);
  }

  get bytes(): number {
    return bytesOf(this.folder);
  }

  override close(): void {
    super.close();
    this.#release?.();
  }

  discard(): void {
    this.close();
    removeFolder(this.folder);
  }
}

function makeStore(prefix: string): CachedStore {
  const id = randomId();
  const [draft, folder] = [join(cacheFolder(), `draft-${id}`), join(cacheFolder(), prefix + id)];
  mkdirSync(draft);
  createStore(draft);
  rename(draft, folder);
  return new CachedStore(folder);
}

/** Opens or creates the store with this name and `version`. Other versions are removed, unless they are in use. */
export function openStore(name: string, version: string, maxBytes = MAX_CACHE_BYTES): Promise<CachedStore> {
  return withLock(join(homeFolder(), 'stores.lock'), 'exclusive', {}, () => {
    if (!existsSync(cacheFolder())) removeOldCaches();
    mkdirSync(cacheFolder(), { recursive: true });
    const prefix = `${name}+${version}+`;
    const isOwn = (folder: string): boolean => basename(folder).startsWith(prefix);
    const isStale = (folder: string): boolean =>
      !isOwn(folder) && (basename(folder).startsWith(`${name}+`) || !basename(folder).includes('+'));
    pathsIn(cacheFolder()).filter(isStale).forEach(removeUnlessUsed);
    evict(pathsIn(cacheFolder()), isOwn, maxBytes);
    for (const folder of pathsIn(cacheFolder()).filter(isOwn)) {
      try {
        return new CachedStore(folder);
      } catch (error) {
        if (!isDamage(error)) throw error;
        removeFolder(folder);
      }
    }
    return makeStore(prefix);
  });
}

/** A store that is opened on first use, and replaced when it turns out to be damaged or removed. */
export class RecoveringStore {
  #opening: Promise<CachedStore> | undefined;
  #opened: CachedStore | undefined;

  constructor(
    private readonly name: string,
    private readonly version: string,
  ) {}

  async use<T>(work: (store: Store) => T, isRetry = false): Promise<T> {
    const opening = (this.#opening ??= openStore(this.name, this.version));
    try {
      const store = (this.#opened = await opening);
      if (!store.exists) throw new MissingRecord('The store was removed');
      return work(store);
    } catch (error) {
      if (this.#opening === opening) {
        if (isDamage(error)) this.#opened?.discard();
        else this.#opened?.close();
        this.#opening = this.#opened = undefined;
      }
      if (isRetry || !isDamage(error)) throw error;
      return this.use(work, true);
    }
  }

  close(): void {
    this.#opened?.close();
  }
}
