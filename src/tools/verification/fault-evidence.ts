import { getOrAdd } from '../../support/collections.js';
import type { Test } from '../../schemas/selection.js';
import type { CodeSymbol, Place } from '../../sema/model.js';
import { roleOf } from '../../intent/corpus/roles.js';
import { symbolOf } from '../../intent/ranking/spans.js';
import type { Coverage } from '../../toolchain/coverage/counters.js';
import type { Trace } from '../../toolchain/coverage/trace.js';
import type { Diagnostic } from '../../toolchain/diagnostics/diagnostic.js';
import { isTestFile } from '../../toolchain/reproduction/request.js';
import type { IndexedTree } from '../index-access/indexed.js';
import type { IntentResult } from '../index-access/intent.js';

/** The evidence that one symbol holds the fault. */
export interface FaultEvidence {
  symbol: CodeSymbol;
  /** The lines that the reproduction executes, each with the number of passing runs that do too. */
  executed: Map<number, number>;
  /** Its place among the project's frames of the stack or instantiation trace, from 0, and the frame's line. */
  frame?: { depth: number; line: number };
  /** A tool's remark on it, such as a rejected overload or where memory was freed. */
  remark?: string;
  /** Its place in the ranking by the text, from 0. */
  intentRank?: number;
}

/** The places that the text points to, best first. */
export function hintsOf({ passages, query, semantics }: IntentResult): Place[] {
  return passages.flatMap(({ item }) => symbolOf(item, query, semantics) ?? []);
}

export interface TraceInputs {
  reproduction: Test;
  trace: Trace;
  /** The reproduction's first error. */
  error: Diagnostic | undefined;
  /** Best first. */
  intent: Place[];
}

type SymbolLine = { symbol: CodeSymbol; line: number };

/** A place in the product's own code. One in an amalgamated file is taken back to the source that it was copied from. */
function symbolLineFinder(
  { view, semantics }: IndexedTree,
  reproduction: Test,
): (place: Place) => SymbolLine | undefined {
  const sources = new Map<string, CodeSymbol | undefined>();
  function sourceOf(copy: CodeSymbol): CodeSymbol | undefined {
    const length = ({ startLine, endLine }: CodeSymbol): number => endLine - startLine;
    const isTwin = (other: CodeSymbol): boolean =>
      !view.origin(other.file) && other.signature === copy.signature && length(other) === length(copy);
    const key = `${copy.file}:${copy.line}`;
    if (!sources.has(key)) sources.set(key, semantics.find(copy.qualifiedName).find(isTwin));
    return sources.get(key);
  }
  return ({ file, line }) => {
    const role = roleOf(file, view.origin(file));
    if (role === 'test' || isTestFile(reproduction, file) || !view.hash(file)) return undefined;
    const symbol = semantics.enclosing(file, line);
    const source = symbol && role === 'generated' ? sourceOf(symbol) : undefined;
    if (symbol && source) return { symbol: source, line: line - symbol.startLine + source.startLine };
    return symbol && { symbol, line };
  };
}

export function gatherEvidence(
  code: IndexedTree,
  { reproduction, trace, error, intent }: TraceInputs,
): FaultEvidence[] {
  const symbolLineAt = symbolLineFinder(code, reproduction);
  const gathered = new Map<string, FaultEvidence>();
  const keyOf = ({ file, line }: CodeSymbol): string => `${file}:${line}`;
  const about = (symbol: CodeSymbol): FaultEvidence =>
    getOrAdd(gathered, keyOf(symbol), () => ({ symbol, executed: new Map() }));
  const symbolLinesIn = (coverage: Coverage): SymbolLine[] =>
    coverage.flatMap(({ file, lines }) => lines.flatMap((line) => symbolLineAt({ file, line }) ?? []));

  for (const { symbol, line } of symbolLinesIn(trace.coverage)) about(symbol).executed.set(line, 0);
  for (const { coverage } of trace.passing) {
    const ran = new Set(symbolLinesIn(coverage).map(({ symbol, line }) => `${symbol.file}:${line}`));
    for (const { symbol, executed } of gathered.values()) {
      for (const [line, passes] of executed) if (ran.has(`${symbol.file}:${line}`)) executed.set(line, passes + 1);
    }
  }

  const frames = [trace.stack, error?.trace ?? [], error ? [error] : []].find(({ length }) => length > 0) ?? [];
  let depth = 0;
  for (const { symbol, line } of frames.flatMap((frame) => symbolLineAt(frame) ?? [])) {
    about(symbol).frame ??= { depth: depth++, line };
  }
  for (const note of error?.notes ?? []) {
    const found = symbolLineAt(note);
    if (found) about(found.symbol).remark ??= note.message;
  }
  let rank = 0;
  for (const hint of intent) {
    const found = symbolLineAt(hint);
    if (found) about(found.symbol).intentRank ??= rank++;
  }
  return [...gathered.values()];
}
