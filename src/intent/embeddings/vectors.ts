import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { load } from 'sqlite-vec';
import { digest } from '../../config/digest.js';
import { homeFolder } from '../../config/places.js';
import { openCache } from '../database.js';

/** Changes with the text that a passage is embedded as. */
const VERSION = 1;
/** A query reads all of a tree's vectors in order, so a cache that is too small for them holds none that it needs. */
const CACHE_KB = 64_000;

/** Each model has a file of its own, so two models' vectors never meet. All repositories share it. */
export function vectorFile(identity: string): string {
  return join(homeFolder(), 'embeddings', `${digest(`${VERSION} ${identity}`)}.db`);
}

/** A cosine ignores length, so each vector is scaled to fill a byte a number. */
function quantized(vector: Float32Array): Buffer {
  const largest = vector.reduce((most, number) => Math.max(most, Math.abs(number)), Number.MIN_VALUE);
  return Buffer.from(Int8Array.from(vector, (number) => Math.round((127 * number) / largest)).buffer);
}

/** One model's vectors, by the digest of the passage. */
export class Vectors {
  readonly #database: Database;
  readonly #between;

  constructor(identity: string) {
    this.#database = openCache(
      vectorFile(identity),
      'CREATE TABLE IF NOT EXISTS vectors (digest INTEGER PRIMARY KEY, vector BLOB)',
    );
    this.#database.pragma(`cache_size = -${CACHE_KB}`);
    load(this.#database);
    this.#between = this.#database
      .prepare<[number, number], number | null>(
        `SELECT 1 - vec_distance_cosine(vec_int8(a.vector), vec_int8(b.vector))
         FROM vectors a, vectors b WHERE a.digest = ? AND b.digest = ?`,
      )
      .pluck();
  }

  absent(digests: number[]): Set<number> {
    const select = this.#database.prepare<[string], number>(
      'SELECT value FROM json_each(?) WHERE value NOT IN (SELECT digest FROM vectors)',
    );
    return new Set(select.pluck().all(JSON.stringify(digests)));
  }

  /** The length of the vectors, once there is one. */
  width(): number | undefined {
    return this.#database.prepare<[], number>('SELECT length(vector) FROM vectors LIMIT 1').pluck().get();
  }

  add(digests: number[], vectors: Float32Array[]): void {
    const insert = this.#database.prepare('INSERT OR REPLACE INTO vectors VALUES (?, ?)');
    const insertAll = (): void => vectors.forEach((vector, at) => insert.run(digests[at], quantized(vector)));
    this.#database.transaction(insertAll).immediate();
  }

  /** The cosine of each digest's vector with `vector`, in their order, or null. Sorted digests are read twice as fast. */
  similarities(vector: Float32Array, digests: number[]): (number | null)[] {
    const select = this.#database.prepare<[Buffer, string], number | null>(
      `SELECT (SELECT 1 - vec_distance_cosine(vec_int8(vector), vec_int8(?)) FROM vectors WHERE digest = value)
       FROM json_each(?) ORDER BY rowid`,
    );
    return select.pluck().all(quantized(vector), JSON.stringify(digests));
  }

  between(a: number, b: number): number | undefined {
    return this.#between.get(a, b) ?? undefined;
  }

  close(): void {
    this.#database.close();
  }
}
