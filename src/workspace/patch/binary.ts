// Git's binary patches: zlib in base 85, holding the new content or a delta (gitformat-pack, "Deltified representation").
import { createHash } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import { UserError } from '../../support/errors.js';
import { LARGEST_READ } from '../files.js';
import type { BinaryHunk } from './edit.js';

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const DIGITS = `0123456789${LETTERS}!#$%&()*+-;<=>?@^_\`{|}~`;
const NO_BLOB = '0'.repeat(40);

export function blobId(bytes: Buffer | undefined): string {
  return bytes ? createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex') : NO_BLOB;
}

/** The hunk that replaces a file with `bytes`. */
export function binaryHunk(bytes: Buffer): string {
  const packed = deflateSync(bytes);
  let text = `GIT binary patch\nliteral ${bytes.length}\n`;
  for (let start = 0; start < packed.length; start += LETTERS.length) {
    const row = packed.subarray(start, start + LETTERS.length);
    const padded = Buffer.concat([row], 4 * Math.ceil(row.length / 4));
    text += LETTERS.charAt(row.length - 1);
    for (let word = 0; word < padded.length; word += 4) {
      const value = padded.readUInt32BE(word);
      for (let power = 4; power >= 0; power--) text += DIGITS.charAt(Math.floor(value / 85 ** power) % 85);
    }
    text += '\n';
  }
  return `${text}\n`;
}

function decodeRow(line: string): Buffer {
  const words = line.slice(1).match(/.{5}/g) ?? [];
  const row = Buffer.alloc(4 * words.length);
  for (const [index, word] of words.entries()) {
    row.writeUInt32BE(
      word.split('').reduce((value, digit) => value * 85 + DIGITS.indexOf(digit), 0),
      4 * index,
    );
  }
  return row.subarray(0, LETTERS.indexOf(line.charAt(0)) + 1);
}

function applyDelta(old: Buffer, delta: Buffer): Buffer {
  let at = 0;
  const size = (shift = 1): number => {
    const byte = delta.readUInt8(at++);
    return (byte & 0x7f) * shift + (byte & 0x80 ? size(shift * 128) : 0);
  };
  const sparse = (present: number, bytes: number): number => {
    let value = 0;
    for (let byte = 0; byte < bytes; byte++) if (present & (1 << byte)) value += delta.readUInt8(at++) * 256 ** byte;
    return value;
  };
  const [oldSize, newSize] = [size(), size()];
  if (oldSize !== old.length || newSize > LARGEST_READ) throw new RangeError('wrong size');
  const result = Buffer.alloc(newSize);
  for (let written = 0; at < delta.length;) {
    const instruction = delta.readUInt8(at++);
    if (instruction & 0x80) {
      const offset = sparse(instruction, 4);
      written += old.copy(result, written, offset, offset + (sparse(instruction >> 4, 3) || 0x10000));
    } else {
      written += delta.copy(result, written, at, (at += instruction));
    }
  }
  return result;
}

export function applyBinary(old: Buffer | undefined, { method, lines, oldBlob }: BinaryHunk): Buffer {
  const again = 'Make the patch again with `git diff --binary`.';
  if (oldBlob !== undefined && oldBlob !== blobId(old))
    throw new UserError('The binary patch was made for a different version of the file.', again);
  try {
    const data = inflateSync(Buffer.concat(lines.map(decodeRow)), { maxOutputLength: LARGEST_READ });
    return method === 'delta' ? applyDelta(old ?? Buffer.alloc(0), data) : data;
  } catch {
    throw new UserError('The binary patch is damaged, or too large.', again);
  }
}
