import { positionsOf, withoutSpaces } from '../matching.js';

/** The lines of a file or of a sketch's section that are not blank. */
export interface CodeLines {
  /** Each line without its spaces. */
  keys: string[];
  /** The index of each among all the lines. */
  indexes: number[];
  /** The depth of braces before each, and after the last. */
  depths: number[];
  positions: Map<string, number[]>;
}

/** How many more braces a line opens than it closes, outside comments and literals. */
export function braceChange(line: string): number {
  let change = 0;
  for (const [token] of line.matchAll(/\/\/.*|"(?:\\.|[^"\\])*"?|'\\?.'|[{}]/g)) {
    change += token === '{' ? 1 : token === '}' ? -1 : 0;
  }
  return change;
}

export function codeOf(lines: string[]): CodeLines {
  const all = lines.map(withoutSpaces);
  const indexes = all.flatMap((key, index) => (key ? index : []));
  const keys = all.filter(Boolean);
  let depth = 0;
  const after = keys.map((key) => (depth += braceChange(key)));
  return { keys, indexes, depths: [0, ...after], positions: positionsOf(keys) };
}

export const depthAt = ({ depths }: CodeLines, line: number): number => depths[line] ?? NaN;

/** The line with the brace of the block that `line` opens, which may be the next. */
export function braceOf(code: CodeLines, line: number): number | undefined {
  if (depthAt(code, line + 1) > depthAt(code, line)) return line;
  return code.keys[line + 1] === '{' ? line + 1 : undefined;
}

/** `add` in `int add(int a) {`, and `if` in a condition. */
export const leadingCall = (key = ''): string | undefined => /(?<!\w)\w+(?=\()/.exec(key)?.[0];

export const hasWordCharacter = (key = ''): boolean => /\w/.test(key);
