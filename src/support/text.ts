import { legacyHookDecode } from '@exodus/bytes/encoding.js';

/** UTF-8, or what a byte order mark says. Bytes of a legacy encoding become U+FFFD; ASCII and line ends survive. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** `3 files`, `1 file`. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}
