// Fingerprints by which a pasted line of code, or a part of a message, is found again.
import { crc32 } from 'node:zlib';
import { tokensOf } from './terms.js';

/** Shorter lines, such as `return false;`, are everywhere. */
const SHORTEST_LINE = 16;
const PHRASE_WORDS = 3;

const fingerprint = (text: string): string => `#${crc32(text).toString(36)}${(text.length % 36).toString(36)}`;

/** A line's fingerprint, ignoring whitespace. A line that is too short to be recognized has none. */
export function lineQuote(line: string): string | undefined {
  const packed = line.replace(/\s+/g, '');
  return packed.length < SHORTEST_LINE ? undefined : fingerprint(packed);
}

/** A message is printed with values filled in, so each run of a few words counts on its own. */
export function phraseQuotes(message: string): [quote: string, phrase: string][] {
  const words = tokensOf(message.toLowerCase());
  return words.slice(PHRASE_WORDS - 1).map((_, at) => {
    const phrase = words.slice(at, at + PHRASE_WORDS).join(' ');
    return [fingerprint(phrase), phrase];
  });
}
