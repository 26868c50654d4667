// An inverted index from terms to texts. It gets hundreds of thousands of lookups, mostly for absent terms, so it is
// kept in flat arrays in memory: 14 bytes a posting, and no strings.
import { ROLE_BITS } from '../../cpp/scan/words.js';

const FIRST_CAPACITY = 1 << 12;
const POSTINGS_PER_BUCKET = 2;

/** A hash table with chains. A term's lowest four bits are its payload. Posting 0 is the end of every chain. */
export class PostingTable {
  #size = 1;
  #terms = new Int32Array(FIRST_CAPACITY);
  #ids = new Int32Array(FIRST_CAPACITY);
  #next = new Int32Array(FIRST_CAPACITY);
  #heads = new Int32Array(FIRST_CAPACITY / POSTINGS_PER_BUCKET);

  add(id: number, terms: ArrayLike<number>): void {
    const end = this.#size + terms.length;
    while (end > this.#terms.length) this.#grow();
    this.#terms.set(terms, this.#size);
    this.#ids.fill(id, this.#size, end);
    while (this.#size < end) this.#chain(this.#size++);
  }

  /** Calls `visit` for each posting of the term, until it gives true. Returns whether it did. */
  some(term: number, visit: (id: number, payload: number) => unknown): boolean {
    for (let posting = this.#heads[this.#bucketOf(term)]; posting; posting = this.#next[posting]) {
      const stored = this.#terms[posting] ?? 0;
      if ((stored & ~ROLE_BITS) === term && visit(this.#ids[posting] ?? 0, stored & ROLE_BITS) === true) return true;
    }
    return false;
  }

  #bucketOf(term: number): number {
    return (term >>> 4) & (this.#heads.length - 1);
  }

  #chain(posting: number): void {
    const bucket = this.#bucketOf(this.#terms[posting] ?? 0);
    this.#next[posting] = this.#heads[bucket] ?? 0;
    this.#heads[bucket] = posting;
  }

  #grow(): void {
    const [terms, ids, capacity] = [this.#terms, this.#ids, 2 * this.#terms.length];
    (this.#terms = new Int32Array(capacity)).set(terms);
    (this.#ids = new Int32Array(capacity)).set(ids);
    this.#next = new Int32Array(capacity);
    this.#heads = new Int32Array(capacity / POSTINGS_PER_BUCKET);
    for (let posting = 1; posting < this.#size; posting++) this.#chain(posting);
  }
}
