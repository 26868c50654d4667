import { digest } from '../../support/digest.js';
import { RecoveringStore } from '../../index/store/cache.js';
import { rowOf, type Table } from '../../index/store/store.js';

/** Keyed by the digest of the embedded text. */
const VECTORS: Table<Int8Array> = { name: 'vector' };

/**
 * Stores each component in one byte. A cosine ignores length, so the vector is scaled to use the byte's whole range.
 */
export function quantized(vector: Float32Array): Int8Array {
  const largest = vector.reduce((most, number) => Math.max(most, Math.abs(number)), Number.MIN_VALUE);
  return Int8Array.from(vector, (number) => Math.round((127 * number) / largest));
}

export function cosine(one: Float32Array | Int8Array, other: Float32Array | Int8Array): number {
  let [product, squares, otherSquares] = [0, 0, 0];
  for (let at = 0; at < one.length; at++) {
    const a = one[at] ?? 0;
    const b = other[at] ?? 0;
    product += a * b;
    squares += a * a;
    otherSquares += b * b;
  }
  return product / (Math.sqrt(squares * otherSquares) || 1);
}

/** Stores one model's vectors, keyed by their texts. Each model has its own store, which all roots share. */
export class Vectors {
  readonly #store: RecoveringStore;

  constructor(identity: string) {
    this.#store = new RecoveringStore(`vectors-${digest(identity)}`, '1');
  }

  find(texts: readonly string[]): Promise<Map<string, Int8Array | undefined>> {
    return this.#store.use((store) => new Map(texts.map((text) => [text, store.find(VECTORS, digest(text))])));
  }

  add(vectors: [text: string, vector: Int8Array][]): Promise<void> {
    return this.#store.use((store) =>
      store.write(vectors.map(([text, vector]) => rowOf(VECTORS, digest(text), vector))),
    );
  }

  close(): void {
    this.#store.close();
  }
}
