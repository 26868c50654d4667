import type { Expression } from './nodes.js';

const CHARACTER_TYPES = new Map([
  ['L', 'wchar_t'],
  ['u', 'char16_t'],
  ['U', 'char32_t'],
]);
const INT_MAX = 2 ** 31 - 1;

/** The type of the characters of a character or string literal. */
export function characterType(written: string): string {
  return (written.startsWith('u8') ? undefined : CHARACTER_TYPES.get(written.charAt(0))) ?? 'char';
}

// [lex.icon], [lex.fcon], with a 32-bit int and a 64-bit long.
export function readNumber(written: string): Expression {
  const sign = written.startsWith('-') ? -1 : 1;
  const spelling = written.replace(/^[-+]|'/g, '').toLowerCase();
  if (spelling.startsWith('0x') ? spelling.includes('p') : /[.e]/.test(spelling)) {
    return {
      kind: 'literal',
      type: spelling.endsWith('f') ? 'float' : spelling.endsWith('l') ? 'long double' : 'double',
    };
  }
  const suffix = /[ulz]{0,3}$/.exec(spelling)?.[0] ?? '';
  const digits = spelling.slice(0, spelling.length - suffix.length);
  const value = /^0\d/.test(digits) ? parseInt(digits, 8) : Number(digits);
  const mayBeUnsigned = suffix.includes('u') || digits.startsWith('0');
  const fitsInt = value <= (mayBeUnsigned ? 2 * INT_MAX + 1 : INT_MAX);
  const size = suffix.includes('ll') ? 'long long' : /[lz]/.test(suffix) || !fitsInt ? 'long' : 'int';
  const unsigned = suffix.includes('u') || (size === 'int' && value > INT_MAX);
  const type = unsigned ? `unsigned ${size}` : size;
  return Number.isSafeInteger(value) ? { kind: 'literal', type, value: sign * value + 0 } : { kind: 'literal', type };
}
