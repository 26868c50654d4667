// SQLite's file locks are the operating system's: they need no heartbeat, and end the moment that their process does.
import { mkdirSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { errorCode } from './errors.js';

export type Access = 'shared' | 'exclusive';

const LONGEST_PAUSE_MS = 200;

/** Takes the lock if it is free, and gives the function that releases it. */
export function tryLock(file: string, access: Access): (() => void) | undefined {
  mkdirSync(dirname(file), { recursive: true });
  const database = new Database(file, { timeout: 0 });
  try {
    database.pragma('journal_mode = MEMORY');
    database.exec(access === 'shared' ? 'BEGIN; SELECT 1 FROM sqlite_schema' : 'BEGIN EXCLUSIVE');
    return () => void database.close();
  } catch (error) {
    database.close();
    if (errorCode(error) === 'SQLITE_BUSY') return undefined;
    if (errorCode(error) !== 'SQLITE_NOTADB') throw error;
    // A lock file is always empty, so this one was damaged.
    truncateSync(file);
    return tryLock(file, access);
  }
}

export interface LockOptions {
  signal?: AbortSignal;
  /** Called once, if the lock is not free. */
  onWait?: () => void;
}

/** Runs `work` under a lock that applies to every caller, in this process and in others. */
export async function withLock<T>(
  file: string,
  access: Access,
  { signal, onWait }: LockOptions,
  work: () => T | Promise<T>,
): Promise<T> {
  let release = tryLock(file, access);
  if (!release) onWait?.();
  for (let pause = 2; !release; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    await setTimeout(pause * (0.5 + Math.random()), undefined, { signal });
    release = tryLock(file, access);
  }
  try {
    return await work();
  } finally {
    release();
  }
}
