// The entries of ApplyPatch's `edits` that name a symbol and quote no text.
import { append } from '../../support/collections.js';
import { UserError } from '../../support/errors.js';
import type { CodeSymbol } from '../../sema/model.js';
import type { TextEdit } from '../../workspace/patch/edit.js';
import type { PatchRequest } from '../../workspace/patch/plan.js';
import { pathInTree } from '../index-access/file-argument.js';
import { type IndexCaller, type IndexedTree, withIndex } from '../index-access/indexed.js';
import { ambiguousName, requireSymbols } from '../index-access/symbol-argument.js';
import { spanEdit, treeBeforeEdit } from './span-edit.js';

export interface EditArgument {
  file?: string | undefined;
  search?: string | undefined;
  symbol?: string | undefined;
  insert?: 'before' | 'after' | undefined;
  replace: string;
}

/** `file` picks the declaration in that file, or one of several definitions. */
function findSymbol(code: IndexedTree, root: string, name: string, given: string | undefined): CodeSymbol {
  const found = requireSymbols(code, root, name);
  // A class's bare name is also that of its constructors.
  const isConstructor = ({ qualifiedName }: CodeSymbol): boolean =>
    found.some((owner) => qualifiedName === `${owner.qualifiedName}::${owner.qualifiedName.split('::').at(-1) ?? ''}`);
  const named = found.filter((symbol) => !isConstructor(symbol));
  const file = given ? pathInTree(given, root, code.view.folder) : /^(.*[^:]):\d+(?::\d+)?$/.exec(name)?.[1];
  const inFile = file === undefined ? [] : code.semantics.symbolsIn(pathInTree(file, root, code.view.folder));
  const here = inFile.filter(({ id }) => named.some((symbol) => symbol.id === id));
  const line = Number(/[^:]:(\d+)(?::\d+)?$/.exec(name)?.[1]);
  const onLine = here.filter((symbol) => symbol.line === line);
  const definitions = here.filter((symbol) =>
    named.some((each) => each.file === symbol.file && each.line === symbol.line),
  );
  const symbols = file === undefined ? named : ([onLine, definitions].find(({ length }) => length > 0) ?? here);
  const [symbol, other] = symbols;
  if (!symbol)
    throw new UserError(
      `${file ?? ''} does not declare ${name}.`,
      `It is at ${named[0]?.file ?? ''}:${named[0]?.line ?? ''}.`,
    );
  if (other) throw ambiguousName(name, symbols);
  return symbol;
}

/** Text whose first line is not indented gets the indentation of its place. */
function indented(text: string, indent: string): string {
  const lines = text
    .replaceAll('\r\n', '\n')
    .replace(/^(?:[ \t]*\n)+|\s+$/g, '')
    .split('\n');
  // Spaces inside a raw string are a part of its value.
  const isIndented =
    /^[ \t]/.test(lines[0] ?? '') ||
    /R"[^\s()\\]{0,16}\(/.test(text) ||
    (indent !== '' && lines.at(-1)?.startsWith(`${indent}}`));
  return lines
    .map((line, index) => (index === 0 ? line.trimStart() : isIndented || line === '' ? line : indent + line))
    .join('\n');
}

function spanOf(code: IndexedTree, symbol: CodeSymbol, { insert, replace }: EditArgument): TextEdit {
  const { file, line, startLine, endLine, qualifiedName } = symbol;
  const extent = code.semantics.extentOf(symbol);
  if (!extent || (extent.sharedWith !== undefined && !insert)) {
    const cause = extent
      ? `is declared together with ${extent.sharedWith ?? ''}`
      : 'has no source text of its own that cppmend could find';
    throw new UserError(`${qualifiedName} at ${file}:${line} ${cause}.`, 'Edit it with `file` and `search`.');
  }
  const source = code.view.text(file) ?? '';
  const lineStartOf = (offset: number): number => source.slice(0, offset).lastIndexOf('\n') + 1;
  const { start, end, commentStart } = extent;
  const indent = /^[ \t]*/.exec(source.slice(lineStartOf(start), start))?.[0] ?? '';
  const text = indented(replace, indent);
  const isFirstOnLine = source.slice(lineStartOf(commentStart), commentStart).trim() === '';
  const rest = /^,?[ \t]*(?:\/\/.*|\/\*.*?\*\/[ \t]*)?(?=\n|$)/.exec(source.slice(end))?.[0];
  const gap = `${endLine > startLine || text.includes('\n') ? '\n' : ''}\n${indent}`;
  if (insert === 'before') return { from: commentStart, to: commentStart, text: text + (isFirstOnLine ? gap : ' ') };
  if (insert === 'after') {
    const at = end + (rest?.length ?? Number(source[end] === ','));
    return { from: at, to: at, text: (rest === undefined ? ' ' : gap) + text };
  }
  // The old comment is replaced too if the new text starts with a comment, or if the new text is empty.
  const from = text === '' || /^\/[/*]/.test(text) ? commentStart : start;
  if (text === '' && isFirstOnLine && rest !== undefined)
    return { from: lineStartOf(from), to: Math.min(source.length, end + rest.length + 1), text };
  const lacksSemicolon = text !== '' && source[end - 1] === ';' && source[end - 2] === '}' && text.endsWith('}');
  return { from, to: end, text: lacksSemicolon ? `${text};` : text };
}

function checkEdit({ file, search, symbol, insert }: EditArgument, index: number): void {
  const isByText = file !== undefined && search !== undefined && !insert;
  if (symbol ? !search : isByText) return;
  throw new UserError(
    `Edit ${index + 1} ${symbol ? 'has both `symbol` and `search`' : insert ? 'has `insert` and no `symbol`' : 'lacks `file` or `search`'}.`,
    'Give `file`, `search` and `replace`, or else `symbol` and `replace`.',
  );
}

/** Symbols are found in the files as they are before the patch, so their edits come first. */
export async function patchRequestOf(caller: IndexCaller, edits: EditArgument[]): Promise<PatchRequest> {
  edits.forEach(checkEdit);
  const byText = edits.flatMap(({ symbol, file = '', search = '', replace }) =>
    symbol ? [] : { file, search, replace },
  );
  if (byText.length === edits.length) return byText;
  const bySymbol = await withIndex(await treeBeforeEdit(caller), (code) => {
    const spans = new Map<string, TextEdit[]>();
    for (const edit of edits.filter(({ symbol }) => symbol)) {
      const symbol = findSymbol(code, caller.project.root, edit.symbol ?? '', edit.file);
      append(spans, symbol.file, spanOf(code, symbol, edit));
    }
    return [...spans].map(([file, own]) => spanEdit(code, file, own));
  });
  return [...bySymbol, ...byText];
}
