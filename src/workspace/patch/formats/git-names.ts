// Git writes a name with unusual bytes as a C string.
import { decodePath, encodePath } from '../../../support/file-system.js';

const ESCAPES = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r', '"': '"', '\\': '\\' };
const CHARACTERS = new Map(Object.entries(ESCAPES));
const LETTERS = new Map(Object.entries(ESCAPES).map(([letter, character]) => [character, letter]));

export function quoteName(name: string): string {
  const escaped = name.replace(/[^ -~\x80-\uf07f\uf100-\uffff]|["\\]/g, (character) => {
    const [byte = 0] = Buffer.from(encodePath(character));
    return `\\${LETTERS.get(character) ?? byte.toString(8).padStart(3, '0')}`;
  });
  return escaped === name ? name : `"${escaped}"`;
}

export function unquoteName(name: string): string {
  if (!name.startsWith('"') || !name.endsWith('"')) return name;
  const bytes = Buffer.from(encodePath(name.slice(1, -1)))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, escape: string) => {
      return escape.length === 3 ? String.fromCharCode(parseInt(escape, 8)) : (CHARACTERS.get(escape) ?? escape);
    });
  return decodePath(Buffer.from(bytes, 'latin1'));
}

/** The two names after `diff --git`. They may hold spaces, but unless the file is renamed they are equally long. */
export function splitNames(names: string): [string, string] {
  const middle = (names.length - 1) / 2;
  const gap = names[middle] === ' ' ? middle : names.search(/ "?b\//);
  return [unquoteName(names.slice(0, gap)), unquoteName(names.slice(gap + 1))];
}
