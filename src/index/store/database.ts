import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { rename } from '../../config/file-system.js';
import { isAbsence } from '../../workspace/paths.js';
import { MissingRecord } from './damage.js';

/** Only worker threads write, so only they wait. Past this they try again: nobody is told of a locked database. */
const BUSY_MILLISECONDS = 20_000;

export function connect(file: string): Database.Database {
  if (!existsSync(file)) throw new MissingRecord('The index has lost a file');
  const database = new Database(file, { fileMustExist: true, timeout: BUSY_MILLISECONDS });
  try {
    database.exec('PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA journal_size_limit = 16000000');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** In write-ahead mode, readers never wait for a writer, and a killed writer leaves nothing half done. */
export function createDatabase(file: string, schema: string): void {
  const database = new Database(file);
  try {
    database.exec(`PRAGMA page_size = 8192; BEGIN; ${schema}; COMMIT; PRAGMA journal_mode = WAL`);
  } finally {
    database.close();
  }
}

/** Removes a database's folder. Its name goes first, so that nobody opens what is half removed. */
export function removeFolder(folder: string): void {
  const doomed = join(folder, '..', `removed-${randomBytes(4).toString('hex')}`);
  try {
    rename(folder, doomed);
  } catch (error) {
    if (!isAbsence(error)) throw error;
  }
  rmSync(doomed, { recursive: true, force: true, maxRetries: 3 });
}
