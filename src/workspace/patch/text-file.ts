// An edit must give back every byte that it does not touch, which no decoder that replaces bad bytes allows.
// So a byte outside UTF-8 is held as the lone surrogate U+DC00 + byte, as Python's surrogateescape does.
import { isUtf8 } from 'node:buffer';

export interface TextFile {
  /** Each with its line end. The first has the byte order mark, if there is one. */
  lines: string[];
  /** `legacy`: its other characters are all in a one-byte or two-byte code page, such as Latin-1. */
  encoding: 'utf-8' | 'legacy' | 'utf-16le' | 'utf-16be';
}

export const BOM = '\uFEFF';
const ESCAPE = 0xdc00;
const ESCAPED = /[\udc80-\udcff]/gu;

export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
export const lineEnd = (line: string): string => (line.endsWith('\r\n') ? '\r\n' : line.endsWith('\n') ? '\n' : '');
const withoutEnd = (line: string): string => line.slice(0, line.length - lineEnd(line).length);
export const isBlank = (line: string): boolean => line.trim() === '';

export const hasRawBytes = (text: string): boolean => text.search(ESCAPED) >= 0;

export function asLegacyBytes(text: string): string {
  return text.replace(/[\x80-\xff]/g, (character) => String.fromCharCode(ESCAPE + character.charCodeAt(0)));
}

const asLatin1 = (text: string): string =>
  text.replace(ESCAPED, (character) => String.fromCharCode(character.charCodeAt(0) - ESCAPE));

/** A line's own characters, without its end or a byte order mark. */
export const contentOf = (line: string): string => withoutEnd(line.startsWith(BOM) ? line.slice(1) : line);

/** A line as a person reads it. It is as long as `contentOf` gives it. */
export const displayLine = (line: string): string => asLatin1(contentOf(line));

export function decodeFile(bytes: Buffer): TextFile {
  if (isUtf8(bytes)) return { lines: splitLines(bytes.toString()), encoding: 'utf-8' };
  const mark = bytes.length % 2 === 0 && bytes.includes(0) ? bytes.readUInt16LE() : 0;
  if (mark === 0xfeff) return { lines: splitLines(bytes.toString('utf16le')), encoding: 'utf-16le' };
  if (mark === 0xfffe)
    return { lines: splitLines(Buffer.from(bytes).swap16().toString('utf16le')), encoding: 'utf-16be' };
  const lines = splitLines(bytes.toString('latin1')).map((line) => {
    const own = Buffer.from(line, 'latin1');
    return isUtf8(own) ? own.toString() : asLegacyBytes(line);
  });
  const mixed = lines.some((line) => /[\x80-\ud7ff\ue000-\u{10ffff}]/u.test(line));
  return { lines, encoding: mixed ? 'utf-8' : 'legacy' };
}

/** The text of a diff, whose lines are each in the encoding of the file that they quote. */
export const decodeExactly = (bytes: Buffer): string => decodeFile(bytes).lines.join('');

export function encodeFile({ lines, encoding }: TextFile): Buffer {
  const text = lines.join('');
  if (encoding === 'utf-16le') return Buffer.from(text, 'utf16le');
  if (encoding === 'utf-16be') return Buffer.from(text, 'utf16le').swap16();
  const parts = text.split(/([\udc80-\udcff]+)/u);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.from(asLatin1(part), 'latin1') : Buffer.from(part))),
  );
}
