import { createHash } from 'node:crypto';

/** A short name for a text, fit for a file or a key. */
export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
