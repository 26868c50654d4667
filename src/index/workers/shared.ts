// A large value that every batch of a job needs. It is passed in shared memory, and parsed once in each thread.
import { LRUCache } from 'lru-cache';
import { hashOf } from '../../workspace/versions.js';

export interface Shared<T> {
  key: string;
  json: SharedArrayBuffer;
  /** Never set. It exists only to carry the type parameter. */
  value?: T;
}

export function share<T>(value: T): Shared<T> {
  const text = JSON.stringify(value);
  const json = new SharedArrayBuffer(Buffer.byteLength(text));
  Buffer.from(json).write(text);
  return { key: hashOf([text]), json };
}

/** Remembers what `prepare` made of the last `max` values. */
export function receiver<T, Prepared extends object>(
  prepare: (value: T) => Prepared,
  max: number,
): (shared: Shared<T>) => Prepared {
  const prepared = new LRUCache<string, Prepared>({ max });
  return ({ key, json }) => {
    const known = prepared.get(key) ?? prepare(JSON.parse(Buffer.from(json).toString()) as T);
    prepared.set(key, known);
    return known;
  };
}
