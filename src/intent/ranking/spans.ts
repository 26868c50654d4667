// From ranked passages to the spans that a reader is given.
import { sum } from '../../support/collections.js';
import type { CodeSymbol } from '../../sema/model.js';
import type { Semantics } from '../../sema/answers.js';
import { lineCount, type Passage } from '../corpus/shortlist.js';
import type { Query } from '../query/query.js';
import { Tally } from '../tally.js';
import { termsOf } from '../words/terms.js';
import type { Hit } from './rank.js';

export interface RankedSpan extends Hit<Passage> {
  line: number;
  endLine: number;
}

/** About how many lines of an answer a reader is expected to read. */
export const READ_LINES = 800;

const sameDeclaration = (a: Passage, b: Passage): boolean =>
  a.file === b.file && a.kind === b.kind && a.declares[0]?.[1] === b.declares[0]?.[1];

/** Neighbouring parts of one long function become one span, where both are among the lines that will be read. */
export function joinParts(hits: Hit<Passage>[]): RankedSpan[] {
  const spans: RankedSpan[] = [];
  let read = 0;
  for (const hit of hits) {
    const { line, endLine } = hit.item;
    read += lineCount(hit.item);
    const touches = (span: RankedSpan): boolean => span.endLine + 1 === line || span.line - 1 === endLine;
    const earlier = read <= READ_LINES && spans.find((span) => sameDeclaration(span.item, hit.item) && touches(span));
    if (earlier)
      Object.assign(earlier, { line: Math.min(earlier.line, line), endLine: Math.max(earlier.endLine, endLine) });
    else spans.push({ ...hit, line, endLine });
  }
  return spans;
}

/**
 * In a run of declarations, picks the one whose name has most of the query's words. A file's includes have no symbol.
 */
export function symbolOf({ declares, file }: Passage, query: Query, semantics: Semantics): CodeSymbol | undefined {
  const worth = (name: string): number => sum(termsOf(name).map((term) => query.terms.of(term)));
  const [[chosen] = []] = new Tally(declares.map((declared) => [declared, worth(declared[0])])).top(1);
  if (!chosen) return undefined;
  const [name, line] = chosen;
  return semantics.declaredAt(file.path, line, name) ?? semantics.enclosing(file.path, line);
}
