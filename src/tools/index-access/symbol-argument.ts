// The symbols that a tool's `name` argument means.
import { UserError } from '../../support/errors.js';
import type { CodeSymbol } from '../../sema/model.js';
import { resolveInside } from '../../workspace/paths.js';
import { missingFile, pathInTree } from './file-argument.js';
import type { IndexedTree } from './indexed.js';
import { nothingNamed } from '../results/similar-names.js';
import { firstOf } from '../results/notes.js';
import { indexedLines } from '../results/source.js';
import { shortened } from '../results/symbol.js';

/** Matches `FILE:LINE`, and allows the `:COLUMN` that a compiler's message adds. */
const PLACE = /^(.*?[^:]):(\d{1,9})(?::\d+)?$/;

/** The path of a parsed file, after checking that it has the line. */
export function checkFileAndLine({ view }: IndexedTree, root: string, given: string, line: number): string {
  const file = resolveInside(view.folder, pathInTree(given, root, view.folder));
  if (!view.allFiles.includes(file)) throw missingFile(file, view.allFiles);
  if (!view.files().includes(file)) {
    const cause = view.skipped.get(file) ?? 'it is not C or C++';
    throw new UserError(`${file} is not parsed: ${cause}.`, 'ReadCode and SearchText take any text file.');
  }
  const { length } = indexedLines(view, file);
  if (line < 1 || line > length) throw new UserError(`${file} has no line ${line}.`, `Its last line is ${length}.`);
  return file;
}

const distinctById = (symbols: readonly CodeSymbol[]): CodeSymbol[] => [
  ...new Map(symbols.map((each) => [each.id, each])).values(),
];

/** `FILE:LINE` means what the line declares or, if it declares nothing, what the names on it refer to. */
export function symbolsNamed(code: IndexedTree, root: string, name: string): readonly CodeSymbol[] {
  const { semantics } = code;
  const [, given, digits] = PLACE.exec(name) ?? [];
  if (given === undefined) return semantics.find(name);
  const line = Number(digits);
  const file = checkFileAndLine(code, root, given, line);
  const declared = semantics.symbolsIn(file, true).filter((symbol) => symbol.line === line);
  const innermost = declared.filter(({ kind }) => kind !== 'namespace');
  if (declared.length > 0)
    return distinctById((innermost.length > 0 ? innermost : declared).flatMap(({ id }) => semantics.find(id)));
  const referents = semantics.meaningOfLine(file, line).referents.filter(({ name: word }) => word !== 'auto');
  const symbols = referents.flatMap(({ symbol }) =>
    symbol.kind === 'namespace' && referents.length > 1 ? [] : symbol,
  );
  if (symbols.length > 0) return distinctById(symbols);
  throw new UserError(
    `${file}:${line} names no symbol of the repository.`,
    'Local variables and parameters are not symbols.',
  );
}

export const describeSymbol = ({ qualifiedName, file, line, id }: CodeSymbol): string =>
  `${qualifiedName} at ${file}:${line} [${id}]`;

/** Like `symbolsNamed`, but throws if no symbol matches. The tools that change code use it. */
export function requireSymbols(code: IndexedTree, root: string, name: string): readonly CodeSymbol[] {
  const symbols = symbolsNamed(code, root, name);
  if (symbols.length > 0) return symbols;
  const { nearest, notes = [] } = nothingNamed(code, name);
  const next =
    nearest.length > 0 ? `The nearest: ${firstOf(nearest)}.` : 'FindClass and FindFunction give names and ids.';
  throw new UserError(`There is no symbol ${shortened(name, 300)}.`, [...notes, next].join(' '));
}

export function ambiguousName(name: string, symbols: readonly CodeSymbol[]): UserError {
  return new UserError(
    `${shortened(name, 300)} means several symbols: ${firstOf(symbols.map(describeSymbol))}.`,
    'Give the id of one.',
  );
}
