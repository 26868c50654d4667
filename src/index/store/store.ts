// A key-value store in a SQLite file. Nearly every key is a hash of the inputs of its value, so threads and processes
// can share a store with no coordination beyond SQLite's locks.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import Database from 'better-sqlite3';
import { MissingRecord } from './damage.js';

const FILE = 'store.db';
const BUSY_MILLISECONDS = 20_000;

/** A kind of record. Its name keeps its keys apart from those of other kinds. */
export interface Table<Value> {
  name: string;
  /** Never set. It exists only to carry the type parameter. */
  value?: Value;
}

export type Row = [key: string, checksum: number, value: Buffer];

/** SQLite keeps no checksums. With one, a damaged record is an error and never a wrong answer. */
export function rowOf<Value>({ name }: Table<Value>, key: string, value: Value): Row {
  const bytes = serialize(value);
  return [`${name} ${key}`, crc32(bytes), bytes];
}

/** In write-ahead mode, readers never wait for a writer, and a killed writer leaves nothing half done. */
export function createStore(folder: string): void {
  const database = new Database(join(folder, FILE));
  try {
    database.exec(`
      PRAGMA page_size = 16384;
      CREATE TABLE records (key TEXT PRIMARY KEY, checksum INTEGER NOT NULL, value BLOB NOT NULL);
      PRAGMA journal_mode = WAL`);
  } finally {
    database.close();
  }
}

/** One thread's connection. */
export class Store {
  readonly #database: Database.Database;
  readonly #select: Database.Statement<[string]>;
  readonly #insert: Database.Statement<Row>;

  constructor(readonly folder: string) {
    const file = join(folder, FILE);
    if (!existsSync(file)) throw new MissingRecord('The index has lost a file');
    const database = (this.#database = new Database(file, { fileMustExist: true, timeout: BUSY_MILLISECONDS }));
    try {
      database.exec('PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA journal_size_limit = 16000000');
      this.#select = database.prepare<[string]>('SELECT checksum, value FROM records WHERE key = ?').raw();
      this.#insert = database.prepare('INSERT OR REPLACE INTO records VALUES (?, ?, ?)');
    } catch (error) {
      database.close();
      throw error;
    }
  }

  find<Value>({ name }: Table<Value>, key: string): Value | undefined {
    const row = this.#select.get(`${name} ${key}`) as [checksum: unknown, value: unknown] | undefined;
    if (!row) return undefined;
    const [checksum, bytes] = row;
    if (!Buffer.isBuffer(bytes) || crc32(bytes) !== checksum) throw new MissingRecord('The index has a damaged record');
    return deserialize(bytes) as Value;
  }

  /** For a record that is known to have been written. */
  get<Value>(table: Table<Value>, key: string): Value {
    const value = this.find(table, key);
    if (value === undefined) throw new MissingRecord('The index has lost a record');
    return value;
  }

  /** Writes atomically. The write lock is taken at the start, since a transaction that has read can't wait for it. */
  write(rows: readonly Row[]): void {
    if (rows.length > 0) this.#database.transaction(() => rows.forEach((row) => this.#insert.run(...row))).immediate();
  }

  close(): void {
    this.#database.close();
  }
}
