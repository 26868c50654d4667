import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { errorCode, UserError } from '../support/errors.js';
import { mkdir } from '../support/file-system.js';
import { withLock } from '../support/locks.js';
import type { CallContext } from '../support/progress.js';
import type { WorkspaceSettings } from '../config/workspaces.js';
import { type CopiedFile, type Copy, type Manifest, originalsLock } from './copy.js';
import { atEntry, replaceEntry } from './files.js';
import { stampOf, type TreeFile } from './listing.js';
import { entryAt } from './paths.js';
import { removeInside } from './removal.js';
import { isSame, type ByteSource, type Version, versionOf, withSource, writeSource } from './versions.js';

/** ROOT, and the user's settings for its copies. */
export interface CopiedProject {
  root: string;
  settings: { workspaces: WorkspaceSettings };
}

/**
 * - `follow` takes what changed in ROOT, and leaves what commands wrote.
 * - `restore` also puts back each of ROOT's files and removes what patches added. The output of builds stays.
 */
type SyncMode = 'follow' | 'restore';

/** The copy in which commands run when no workspace is named. It has no diff, so it keeps no originals. */
export const MIRROR = '.root';

const FILES_BETWEEN_PAUSES = 256;

/** One pass over a copy. Only the files that differ are written, so make and ninja rebuild those and no others. */
class SyncPass {
  readonly #folders = new Set(['.']);
  #marked = false;

  constructor(
    readonly root: string,
    readonly copy: Copy,
    readonly syncMode: SyncMode,
    readonly fresh: boolean,
  ) {}

  remove(path: string): void {
    this.#mark();
    if (this.#hasRealFolders(path)) removeInside(this.copy.source, path);
  }

  /** Gives undefined for a file of ROOT that has gone or can't be read. */
  update(file: TreeFile, copied: CopiedFile | undefined): CopiedFile | undefined {
    const unchanged = copied && file.stamp !== undefined && file.stamp === copied.rootStamp;
    const wanted = unchanged ? copied : copied && this.#fromRoot(file, versionOf);
    if (wanted && this.syncMode === 'follow' && isSame(wanted, copied))
      return { ...copied, ...wanted, rootStamp: file.stamp };
    const inPlace = wanted && this.#hasRealFolders(file.path) && isSame(wanted, this.copy.versionAt(file.path, copied));
    const version = inPlace ? wanted : this.#fromRoot(file, (source) => this.#write(file, source));
    const stats = entryAt(join(this.copy.source, file.path));
    if (!version || !stats) return undefined;
    if (this.copy.name !== MIRROR && (!inPlace || !isSame(version, copied))) this.#keepOriginal(file.path, version);
    return { hash: version.hash, mode: version.mode, rootStamp: file.stamp, copyStamp: stampOf(stats) };
  }

  #fromRoot(file: TreeFile, use: (source: ByteSource) => Version): Version | undefined {
    const progress = { opened: false };
    try {
      return withSource(this.root, file.path, (source) => {
        progress.opened = true;
        return use(source);
      });
    } catch (error) {
      if (!progress.opened && (error instanceof UserError || errorCode(error) === 'EACCES')) return undefined;
      throw error;
    }
  }

  /** A new copy keeps ROOT's times, from which Autotools decide what to generate again. Later writes are stamped now. */
  #write({ path, mtimeMs }: TreeFile, source: ByteSource): Version {
    this.#makeFolder(dirname(path));
    this.remove(path);
    const time = this.fresh ? Math.min(mtimeMs, Date.now()) : undefined;
    return atEntry(this.copy.source, path, (entry) => writeSource(entry, source, time));
  }

  #keepOriginal(path: string, { hash }: Version): void {
    const original = join(this.copy.originals, hash);
    if (existsSync(original)) return;
    withSource(this.copy.source, path, (source) =>
      replaceEntry(original, (temporary) => writeSource(temporary, { ...source, mode: 0o600 })),
    );
  }

  /** False if a folder above the path is missing, or a command has put a link in its place. */
  #hasRealFolders(path: string): boolean {
    const folder = dirname(path);
    if (this.#folders.has(folder)) return true;
    const real = this.#hasRealFolders(folder) && entryAt(join(this.copy.source, folder))?.isDirectory() === true;
    if (real) this.#folders.add(folder);
    return real;
  }

  #makeFolder(folder: string): void {
    if (this.#hasRealFolders(`${folder}/-`)) return;
    this.#makeFolder(dirname(folder));
    this.remove(folder);
    atEntry(this.copy.source, folder, mkdir);
  }

  #mark(): void {
    if (!this.#marked) writeFileSync(this.copy.unfinishedMark, '');
    this.#marked = true;
  }
}

async function bringUpToDate(
  pass: SyncPass,
  files: TreeFile[],
  { signal, onProgress }: CallContext,
): Promise<Manifest> {
  const before = pass.fresh ? undefined : pass.copy.readManifest();
  const wanted = new Set(files.map(({ path }) => path));
  for (const path of [...(before?.files.keys() ?? []), ...(before?.added ?? [])]) {
    if (!wanted.has(path)) pass.remove(path);
  }
  const after: Manifest = { files: new Map(), added: new Set() };
  for (const [done, file] of files.entries()) {
    if (done % FILES_BETWEEN_PAUSES === FILES_BETWEEN_PAUSES - 1) {
      onProgress?.({ message: 'Copying the files', done, total: files.length });
      await setImmediate(undefined, { signal });
    }
    const copied = pass.update(file, before?.files.get(file.path));
    if (copied) after.files.set(file.path, copied);
  }
  return after;
}

/** Makes the copy, or brings it to the present state of the tree at `folder`. The caller holds its `edit` lock. */
export async function sync(
  folder: string,
  files: TreeFile[],
  copy: Copy,
  syncMode: SyncMode,
  callContext: CallContext,
): Promise<void> {
  const fresh = !copy.exists;
  if (fresh) copy.discard();
  await withLock(originalsLock(copy.cacheDir), 'shared', callContext, async () => {
    try {
      for (const own of [copy.source, copy.state, copy.originals]) mkdirSync(own, { recursive: true });
      copy.writeManifest(await bringUpToDate(new SyncPass(folder, copy, syncMode, fresh), files, callContext));
      rmSync(copy.unfinishedMark, { force: true });
    } catch (error) {
      if (!copy.exists) copy.discard();
      throw error;
    }
  });
}
