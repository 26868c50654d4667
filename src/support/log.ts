// Work that goes on in the background has no caller to tell of its failures, so they are written here.
import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from './errors.js';
import { rename } from './file-system.js';
import { homeFolder } from './folders.js';

/** A longer log is renamed to `cppmend.log.old`, which replaces any earlier file of that name. */
const MAX_LOG_BYTES = 1 << 20;

export const logFile = (): string => join(homeFolder(), 'cppmend.log');

/** `work` says what failed, as in "Parsing /src/app in the background". */
export function logFailure(work: string, error: unknown): void {
  const cause = error instanceof Error ? (error.stack ?? error.message) : String(error);
  const file = logFile();
  try {
    mkdirSync(homeFolder(), { recursive: true });
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) rename(file, `${file}.old`);
    appendFileSync(file, `${new Date().toISOString()} [${process.pid}] ${work} failed: ${cause}\n`);
  } catch (writing) {
    // The failure may well be that the disk is full.
    if (errorCode(writing) === undefined) throw writing;
  }
}
