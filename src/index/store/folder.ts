// Each store has a folder of its own, named by the code that filled it. A damaged one is never repaired in place, where
// other processes may have it open: it is removed, and the next has another name.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rename } from '../../config/file-system.js';
import { tryLock, withLock } from '../../config/locks.js';
import { packageFile, rootFolder } from '../../config/places.js';
import { replaceEntry } from '../../workspace/files.js';
import { type Entry, NO_SNAPSHOT, type Snapshot } from '../snapshot.js';
import { isDamage, MissingRecord, pack, unpack } from './damage.js';
import { removeFolder } from './database.js';
import { createStore, Store } from './store.js';

const SNAPSHOT = 'snapshot';
const IN_USE = 'use.lock';

/**
 * The build's hash of the code that fills a store. It is read as the code is loaded, so that a rebuild under a running
 * server does not lend it the new name.
 */
const VERSION = readFileSync(packageFile('dist/index/version'), 'utf8');

type SavedSnapshot = Omit<Snapshot, 'entries'> & { entries: [string, Entry][] };

export function saveSnapshot(folder: string, snapshot: Snapshot): void {
  const saved: SavedSnapshot = { ...snapshot, entries: [...snapshot.entries] };
  replaceEntry(join(folder, SNAPSHOT), (temporary) => writeFileSync(temporary, pack(JSON.stringify(saved))));
}

function loadSnapshot(store: Store): Snapshot {
  const file = join(store.folder, SNAPSHOT);
  if (!existsSync(file)) return NO_SNAPSHOT;
  const saved = JSON.parse(unpack(readFileSync(file))) as SavedSnapshot;
  const snapshot = { ...saved, entries: new Map(saved.entries) };
  if (!store.holds(snapshot)) throw new MissingRecord('The index is older than its list of files');
  return snapshot;
}

function whenUnused(folder: string, work: () => void): void {
  const release = tryLock(join(folder, IN_USE), 'exclusive');
  if (!release) return;
  try {
    work();
  } finally {
    release();
  }
}

function makeStore(shelf: string): string {
  const id = randomBytes(4).toString('hex');
  const [draft, folder] = [join(shelf, `draft-${id}`), join(shelf, `${VERSION}-${id}`)];
  mkdirSync(draft);
  createStore(draft);
  rename(draft, folder);
  return folder;
}

export interface OpenStore {
  store: Store;
  /** The last one that anybody saved. */
  snapshot: Snapshot;
  close(): void;
}

function openFolder(folder: string): OpenStore {
  const store = new Store(folder);
  try {
    const snapshot = loadSnapshot(store);
    if (snapshot !== NO_SNAPSHOT) whenUnused(folder, () => store.prune(snapshot));
    const release = tryLock(join(folder, IN_USE), 'shared');
    const close = (): void => {
      store.close();
      release?.();
    };
    return { store, snapshot, close };
  } catch (error) {
    store.close();
    throw error;
  }
}

/** The root's store for this version of the code. Those of other versions go, unless they are in use. */
export function openStore(root: string): Promise<OpenStore> {
  const shelf = join(rootFolder(root), 'index');
  return withLock(join(shelf, 'open.lock'), 'exclusive', {}, () => {
    const folders = readdirSync(shelf, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    const own = folders.find(({ name }) => name.startsWith(VERSION));
    for (const { name } of folders.filter((entry) => entry !== own)) {
      whenUnused(join(shelf, name), () => removeFolder(join(shelf, name)));
    }
    if (own) {
      try {
        return openFolder(join(shelf, own.name));
      } catch (error) {
        if (!isDamage(error)) throw error;
        removeFolder(join(shelf, own.name));
      }
    }
    return openFolder(makeStore(shelf));
  });
}
