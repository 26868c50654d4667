// Tells which files of a tree may have changed since it was listed, or that it must be listed again.
import { existsSync, type FSWatcher, statfsSync, watch } from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { errorCode } from '../../support/errors.js';
import { unignoredFolders } from '../../workspace/listing.js';
import { isAbsence } from '../../workspace/paths.js';

/**
 * The magic numbers of statfs(2) for ext, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS, where Linux queues an event
 * before the write returns. Network and shared folders change without events, and macOS delivers its events late.
 */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];

/** A watched listing expires too, since some changes send no event: writes through mmap, or global ignore rules. */
const WATCHED_TRUST_MS = 60_000;
/** Without events, a listing is trusted for ten times as long as it took to make, up to this limit. */
const UNWATCHED_TRUST_MS = 750;

/** Far fewer than the kernel queues, so that no event is lost before the watch has ended. */
const MAX_EVENTS = 1000;

/** Watches a tree for changes to one listing. It starts before the listing is made, so that no change is missed. */
export class Watch {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #began = performance.now();
  readonly #changed = new Set<string>();
  #events = 0;
  #hasEvents: boolean;
  #trustedFor = 0;
  #ended = false;

  constructor(private readonly folder: string) {
    this.#hasEvents = process.platform === 'linux' && LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type);
    if (this.#hasEvents) for (const path of unignoredFolders(folder)) this.add(join(folder, path), path);
  }

  /**
   * Watches a folder. `path` is its path in the tree. A folder without one, such as `.git`, affects which files are
   * listed, so any change in it ends the watch.
   */
  add(folder: string, path?: string): void {
    if (!this.#hasEvents || this.#ended || this.#watchers.has(folder) || !existsSync(folder)) return;
    try {
      const end = (): void => this.close();
      const note = (_: string, name: string | null): void => {
        if (path === undefined || name === null || ++this.#events > MAX_EVENTS) end();
        else this.#changed.add(posix.join(path, name));
      };
      this.#watchers.set(folder, watch(folder, { persistent: false }, note).on('error', end));
    } catch (error) {
      if (isAbsence(error) || errorCode(error) === 'EACCES') return;
      // The user's inotify limit is reached.
      this.#hasEvents = false;
      this.#stopWatching();
    }
  }

  /** Returns the folders of listed files that were not watched yet: those that are tracked, though ignored. */
  listed(files: readonly string[]): string[] {
    this.#trustedFor = Math.min(UNWATCHED_TRUST_MS, 10 * (performance.now() - this.#began));
    if (!this.#hasEvents || this.#ended) return [];
    const folders = new Set<string>();
    for (const file of files) {
      for (let folder = posix.dirname(file); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
    }
    return [...folders].map((folder) => join(this.folder, folder)).filter((folder) => !this.#watchers.has(folder));
  }

  /** `isRevised` says that one of our own tools may have changed files, which matters where there are no events. */
  async isQuiet(isRevised: boolean): Promise<boolean> {
    // The second turn of the event loop polls after this call began, so it delivers every earlier event.
    await setImmediate();
    await setImmediate();
    return this.#isTrusted() && this.#changed.size === 0 && (this.#hasEvents || !isRevised);
  }

  /** The paths that had an event since the last call. Undefined where they may not be all that changed. */
  takeChanges(): string[] | undefined {
    const changed = [...this.#changed];
    this.#changed.clear();
    this.#events = 0;
    const isWatchedFolder = (path: string): boolean => this.#watchers.has(join(this.folder, path));
    return this.#hasEvents && this.#isTrusted() && !changed.some(isWatchedFolder) ? changed : undefined;
  }

  close(): void {
    this.#ended = true;
    this.#stopWatching();
  }

  #isTrusted(): boolean {
    return !this.#ended && performance.now() - this.#began < (this.#hasEvents ? WATCHED_TRUST_MS : this.#trustedFor);
  }

  #stopWatching(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }
}
