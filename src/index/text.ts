import { decodeText } from '../support/text.js';

/** Undefined for a binary file. Zeros are looked for after decoding, because UTF-16 is full of zero bytes. */
export function textOf(bytes: Uint8Array): string | undefined {
  const text = decodeText(bytes);
  return text.includes('\0') ? undefined : text;
}
