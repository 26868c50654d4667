// Text is searched in a worker thread, because a thread can be stopped if a regular expression never finishes.
import { setFlagsFromString } from 'node:v8';
import { LRUCache } from 'lru-cache';
import { textOf } from '../../index/text.js';
import { tryReadInside } from '../../workspace/files.js';
import { stampOf } from '../../workspace/listing.js';
import { entryAt } from '../../workspace/paths.js';
import { excerpt } from '../results/excerpt.js';
import type { Place } from '../../sema/model.js';

export interface TextSearch {
  folder: string;
  files: readonly string[];
  /** A string may span lines; a regular expression is tried on each line. */
  pattern: string | RegExp;
  mostHits: number;
  largestFile: number;
}

export interface TextMatches {
  /** The first `mostHits` lines. */
  hits: (Place & { text: string })[];
  total: number;
  tooLarge: string[];
}

// V8 then finishes most runaway expressions with its linear-time engine.
setFlagsFromString('--enable-experimental-regexp-engine-on-excessive-backtracks');

/** File contents, keyed by the file's stamp. A binary file is stored as an empty string. */
const texts = new LRUCache<string, string>({ maxSize: 64 << 20, sizeCalculation: (text) => text.length + 100 });

/** With `\n` for every line end; undefined for a file that is too large. */
function load({ folder, largestFile }: TextSearch, file: string): string | undefined {
  const stats = entryAt(`${folder}/${file}`);
  if (!stats?.isFile()) return '';
  if (stats.size > largestFile) return undefined;
  const stamp = stampOf(stats);
  const known = stamp && texts.get(stamp);
  if (known !== undefined) return known;
  const bytes = tryReadInside(folder, file, largestFile);
  const text = ((bytes && textOf(bytes)) ?? '').replace(/\r\n?/g, '\n');
  if (stamp) texts.set(stamp, text);
  return text;
}

/** Gives the offset of the first match at or after the start of a line, or -1. */
type MatchFinder = (text: string, from: number) => number;

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

function finderOf(pattern: string | RegExp): MatchFinder {
  if (typeof pattern === 'string') return (text, from) => text.indexOf(pattern, from);
  return (text, from) => {
    for (let start = from, end; start < text.length; start = end + 1) {
      end = lineEnd(text, start);
      const column = text.slice(start, end).search(pattern);
      if (column >= 0) return start + column;
    }
    return -1;
  };
}

export function searchText(request: TextSearch): TextMatches {
  const find = finderOf(request.pattern);
  const findings: TextMatches = { hits: [], total: 0, tooLarge: [] };
  for (const file of request.files) {
    const text = load(request, file);
    if (text === undefined) {
      findings.tooLarge.push(file);
      continue;
    }
    for (let line = 1, start = 0, offset; (offset = find(text, start)) >= 0; line++) {
      let end = lineEnd(text, start);
      for (; end < offset; line++) end = lineEnd(text, (start = end + 1));
      if (++findings.total <= request.mostHits) {
        findings.hits.push({ file, line, text: excerpt(text.slice(start, end), offset - start) });
      }
      start = end + 1;
    }
  }
  return findings;
}
