import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { TreeView } from '../../index/model.js';
import type { MemberLine } from '../../sema/answers.js';
import type { CodeSymbol } from '../../sema/model.js';
import type { Window } from '../paging.js';
import type { IndexedTree } from '../index-access/indexed.js';
import { showSymbol, shortened, type ShownSymbol, symbolLine, symbolSchema } from './symbol.js';

const MATCHES_WITH_SOURCE = 3;
/** The first match is most often the one that is meant, so the others get less room. */
const FIRST_CHARACTERS = 4000;
const LATER_CHARACTERS = 1500;
/** A function that is the only match would be read to its end next anyway. */
const LONE_FUNCTION_CHARACTERS = 12_000;
const REST = '… ReadCode has the rest';
const MEMBER_CHARACTERS = 160;
const NUMBER_CHARACTERS = 4;
const HEAD_LINES = 8;

const linesByHash = new LRUCache<string, string[]>({
  maxSize: 400_000,
  sizeCalculation: (lines) => lines.length + 1,
});

/** Splits lines as a compiler counts them. A line ending at the end of the text does not start another line. */
export function splitSourceLines(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The lines that an indexed file's facts were taken from, so a symbol's line numbers always fit them. */
export function indexedLines(view: TreeView, file: string): readonly string[] {
  const hash = view.hash(file) ?? '';
  const lines = linesByHash.get(hash) ?? splitSourceLines(view.text(file) ?? '');
  linesByHash.set(hash, lines);
  return lines;
}

export const sourcedSchema = symbolSchema.extend({
  source: z
    .string()
    .optional()
    .describe(
      'The source code, which only the first few matches have. If it is cut, its last line says which lines remain',
    ),
  sourceLine: z
    .int()
    .optional()
    .describe('The number of the first line of `source`. In the text form of the result, every line is numbered'),
  outline: z.string().optional().describe('One line for each member. A long class has this instead of `source`'),
});

type SymbolWithSource = z.output<typeof sourcedSchema>;

function leading(lines: readonly string[], characters: number): readonly string[] {
  let used = 0;
  const end = lines.findIndex((line) => (used += JSON.stringify(line).length + NUMBER_CHARACTERS) > characters);
  return end < 0 ? lines : lines.slice(0, end);
}

function outlineOf({ view, semantics }: IndexedTree, symbol: CodeSymbol, characters: number): string | undefined {
  const entry = ({ file, line, signature }: MemberLine): string =>
    `${line} ${shortened(signature ?? indexedLines(view, file)[line - 1]?.trim() ?? '', MEMBER_CHARACTERS)}`;
  const members = semantics.members(symbol);
  if (members.length === 0) return undefined;
  const entries = [...new Set([symbol, ...members].map(entry))];
  const shown = leading(entries, characters);
  const left = entries.length - shown.length;
  return [...shown, ...(left > 0 ? [`… ${left} more members: GetFileOutline lists them all`] : [])].join('\n');
}

function sourceOf(
  code: IndexedTree,
  symbol: CodeSymbol,
  characters: number,
): Pick<SymbolWithSource, 'source' | 'sourceLine' | 'outline'> {
  const { file, startLine, endLine } = symbol;
  const lines = indexedLines(code.view, file).slice(startLine - 1, endLine);
  const shown = leading(lines, characters);
  if (shown.length === lines.length) return { source: lines.join('\n'), sourceLine: startLine };
  const outline = symbol.signature === undefined ? outlineOf(code, symbol, characters) : undefined;
  if (outline !== undefined) return { outline };
  return {
    source: [...shown, `${REST}: lines ${startLine + shown.length}-${endLine}`].join('\n'),
    sourceLine: startLine,
  };
}

/** The template arguments after a class's name, which tell its specializations apart. */
function specializationOf(view: TreeView, { qualifiedName, file, line }: CodeSymbol): string | undefined {
  const name = qualifiedName.split('::').at(-1);
  const head = indexedLines(view, file)
    .slice(line - 1, line + HEAD_LINES)
    .join(' ')
    .slice(0, FIRST_CHARACTERS);
  const word = [...head.matchAll(/\w+/g)].find(([text]) => text === name);
  const rest = word ? head.slice(word.index + word[0].length).replace(/\s+/g, ' ') : '';
  const written = /^ ?(<[^{;]*?>) ?(?:final ?)?(?::(?!:)|[{;])/.exec(rest)?.[1];
  return written && shortened(written, MEMBER_CHARACTERS);
}

/** The match at `index` of a page, with its source or an outline if it is among the very first. */
export function showSourced(
  code: IndexedTree,
  symbol: CodeSymbol,
  window: Window,
  index: number,
  isLone = false,
): SymbolWithSource {
  const rank = window.start + index;
  const specialization = symbol.signature === undefined && specializationOf(code.view, symbol);
  const shown: ShownSymbol = { ...showSymbol(symbol, code.view), ...(specialization && { specialization }) };
  // A generated copy comes after its source, and would say the same again.
  if (rank >= (shown.origin === 'generated' ? 1 : MATCHES_WITH_SOURCE)) return shown;
  const first = isLone ? LONE_FUNCTION_CHARACTERS : FIRST_CHARACTERS;
  return { ...shown, ...sourceOf(code, symbol, rank === 0 ? first : LATER_CHARACTERS) };
}

export function sourcedLines(match: SymbolWithSource, remark?: string): string[] {
  const { source, sourceLine = 1, outline } = match;
  const numbered = source
    ?.split('\n')
    .map((line, at) => (line.startsWith(REST) ? line : `${sourceLine + at}\t${line}`));
  const body = numbered?.join('\n') ?? outline;
  return [symbolLine(match), ...(remark ? [`  ${remark}`] : []), ...(body === undefined ? [] : [body, ''])];
}

/** What to call for the code that a page leaves out. */
export function readingHint(matches: SymbolWithSource[]): string | false {
  return matches.some(({ source }) => source === undefined) && 'ReadCode {symbol: id} shows one in full.';
}
