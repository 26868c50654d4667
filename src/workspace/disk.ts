import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../support/errors.js';
import { tryLock } from '../support/locks.js';
import { homeFolder } from '../support/folders.js';
import type { WorkspaceSettings } from '../config/workspaces.js';
import { copiesIn, type Copy, originalsLock } from './copy.js';
import { entryAt } from './paths.js';
import { removeInside } from './removal.js';
import { bytesIn } from './walk.js';

const GIGABYTE = 2 ** 30;
const CHECK_INTERVAL_MS = 60_000;

const usedMark = (copy: Copy): string => join(copy.folder, 'used');
const sizeFile = (copy: Copy): string => join(copy.folder, 'size');

const lastUsed = (copy: Copy): number => (entryAt(usedMark(copy)) ?? entryAt(copy.folder))?.mtimeMs ?? 0;

/** Records when the copy was last used. The marker file is empty, so that it can be written on a full disk. */
export function markUsed(copy: Copy): void {
  if (!copy.exists) return;
  rmSync(sizeFile(copy), { force: true });
  writeFileSync(usedMark(copy), '');
}

/** The folders of all roots. */
export function allCacheDirs(): string[] {
  const folder = join(homeFolder(), 'roots');
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}

/** Runs `work` if nobody is using the copy. */
async function ifIdle<T>(copy: Copy, work: () => T | Promise<T>): Promise<T | undefined> {
  const release = tryLock(copy.lock('use'), 'exclusive');
  try {
    return release && (await work());
  } finally {
    release?.();
  }
}

/** An idle copy keeps its size, so it is measured once. */
async function sizeOf(copy: Copy): Promise<number> {
  const idleSize = await ifIdle(copy, async () => {
    const known = existsSync(sizeFile(copy)) && Number(readFileSync(sizeFile(copy), 'utf8'));
    const bytes = known || (await bytesIn(copy.folder));
    if (!known && copy.exists) writeFileSync(sizeFile(copy), String(bytes));
    return bytes;
  });
  return idleSize ?? bytesIn(copy.folder);
}

/** A copy with a damaged manifest is assumed to have edits. */
function holdsEdits(copy: Copy): boolean {
  try {
    return copy.isWorkspace && copy.exists && copy.changedFiles().length > 0;
  } catch (error) {
    if (error instanceof UserError) return true;
    throw error;
  }
}

/** Removes a copy, or only the builds of one that holds edits. */
export async function evict(copy: Copy, evenEdited = false): Promise<'removed' | 'edited' | 'in use'> {
  const outcome = await ifIdle(copy, () => {
    if (!evenEdited && holdsEdits(copy)) {
      for (const name of ['state', 'size']) removeInside(copy.folder, name);
      return 'edited';
    }
    copy.discard();
    return 'removed';
  });
  return outcome ?? 'in use';
}

/** Removes the originals that no copy of the root started from. */
export function sweepOriginals(cacheDir: string): void {
  const folder = join(cacheDir, 'originals');
  const release = existsSync(folder) && tryLock(originalsLock(cacheDir), 'exclusive');
  if (!release) return;
  try {
    const manifests = copiesIn(cacheDir).flatMap((copy) => (copy.exists ? copy.readManifest() : []));
    const needed = new Set(manifests.flatMap(({ files }) => [...files.values()].map(({ hash }) => hash)));
    for (const name of readdirSync(folder)) if (!needed.has(name)) rmSync(join(folder, name));
  } catch (error) {
    // A copy with a damaged manifest may need any of them.
    if (!(error instanceof UserError)) throw error;
  } finally {
    release();
  }
}

/** Frees what the copies of a root shared. The compiler cache and the downloads go with the last of them. */
export function sweepCacheDir(cacheDir: string): void {
  sweepOriginals(cacheDir);
  if (copiesIn(cacheDir).length > 0) return;
  for (const name of ['ccache', 'fetched']) rmSync(join(cacheDir, name), { recursive: true, force: true });
}

let lastCheck = -Infinity;

/** Evicts idle copies of all roots, those unused longest first, until they fit the limit. */
export async function makeRoom({ maxGigabytes }: WorkspaceSettings, wanted: Copy): Promise<void> {
  const isNew = !wanted.exists;
  if (!isNew && performance.now() - lastCheck < CHECK_INTERVAL_MS) return;
  lastCheck = performance.now();
  const copies = allCacheDirs().flatMap(copiesIn);
  const sized = [];
  for (const copy of copies) sized.push({ copy, used: lastUsed(copy), bytes: await sizeOf(copy) });
  let excess = sized.reduce((sum, { bytes }) => sum + bytes, 0) - maxGigabytes * GIGABYTE;
  for (const { copy, bytes } of sized.sort((a, b) => a.used - b.used)) {
    if (excess <= 0) return;
    if ((await evict(copy)) === 'in use') continue;
    excess -= bytes - (await sizeOf(copy));
    if (copy.cacheDir === wanted.cacheDir) sweepOriginals(copy.cacheDir);
    else sweepCacheDir(copy.cacheDir);
  }
  if (excess > 0 && isNew && wanted.isWorkspace) {
    throw new UserError(
      `Workspaces that hold edits or are in use fill the ${maxGigabytes} GB that all copies may take.`,
      'Remove some with the Workspace tool or `cppmend clean --force`, or raise the setting workspaces.maxGigabytes.',
    );
  }
}
