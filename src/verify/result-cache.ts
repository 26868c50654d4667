import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../support/digest.js';
import { packageVersion } from '../support/folders.js';
import { type Change, withoutRenames } from '../workspace/change.js';
import type { Copy } from '../workspace/copy.js';
import { replaceEntry } from '../workspace/files.js';
import { entryAt } from '../workspace/paths.js';
import { hashOf } from '../workspace/versions.js';

/** Increase this when the shape or the meaning of cached results changes. */
const FORMAT = 4;

/** Installing a compiler or a library changes one of these, and may change what a build does. */
const SYSTEM_FOLDERS = ['/usr/bin', '/usr/include', '/usr/local/bin', '/usr/local/include', '/opt/homebrew/bin'];

/** Failures that the machine caused, such as a full disk. Results that contain one are not cached. */
const MACHINE_FAULT = /No space left on device|Disk quota exceeded|Killed signal terminated|virtual memory exhausted/;

/** Whatever is cached. It must survive JSON. */
export interface Cacheable {
  /** Set if a time limit or another cap ended some of it. Such a result is not kept beyond the call. */
  hitLimit?: boolean;
}

/** Gives what `run` gave for this key before, in any process, or else runs it. */
export type Memoize = <T extends Cacheable>(key: unknown[], run: () => Promise<T>) => Promise<T>;

const digestOf = (value: unknown): string => digest(JSON.stringify(value));

export function changesKey(changes: Change[]): string {
  const files = withoutRenames(changes).map(({ path, after }) =>
    digestOf([path, after?.mode, after && hashOf([after.bytes])]),
  );
  return digestOf(files.sort());
}

/** A digest of the state of ROOT that a copy was made from. */
export function checkoutDigest(copy: Copy): string {
  return digestOf([...copy.readManifest().files].map(([path, { hash, mode }]) => [path, hash, mode]));
}

/** The results of runs on the files that the copy started from. Those for any other state of ROOT are dropped. */
export function openResultCache(copy: Copy, conditions: unknown): Memoize {
  const system = SYSTEM_FOLDERS.map((folder) => entryAt(folder)?.mtimeMs);
  const base = digestOf([FORMAT, packageVersion(), checkoutDigest(copy), system]);
  const folder = join(copy.state, 'results');
  mkdirSync(join(folder, base), { recursive: true });
  for (const name of readdirSync(folder)) if (name !== base) rmSync(join(folder, name), { recursive: true });
  const ofThisCall = new Map<string, Cacheable>();

  async function load<T extends Cacheable>(file: string, run: () => Promise<T>): Promise<T> {
    if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')) as T;
    const value = await run();
    const json = JSON.stringify(value);
    if (!value.hitLimit && !MACHINE_FAULT.test(json))
      replaceEntry(file, (temporary) => writeFileSync(temporary, json, { flush: true }));
    return value;
  }

  return async <T extends Cacheable>(key: unknown[], run: () => Promise<T>): Promise<T> => {
    const file = join(folder, base, `${digestOf([conditions, key])}.json`);
    const value = (ofThisCall.get(file) as T | undefined) ?? (await load(file, run));
    ofThisCall.set(file, value);
    return value;
  };
}
