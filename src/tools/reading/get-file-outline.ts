import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import type { TreeView } from '../../index/model.js';
import { entryAt, resolveInside } from '../../workspace/paths.js';
import { fileArgument, missingFile, pathInTree } from '../index-access/file-argument.js';
import { withIndex } from '../index-access/indexed.js';
import {
  firstOf,
  indexNotes,
  notesField,
  partialField,
  resultText,
  pageCountLine,
  totalField,
} from '../results/notes.js';
import { showSymbol, symbolLine, symbolSchema } from '../results/symbol.js';
import { defineTool } from '../tool.js';

const output = z.object({
  file: z.string(),
  symbols: z.array(symbolSchema).describe('The symbols in the order in which the file has them, members included'),
  total: totalField,
  partial: partialField,
  notes: notesField,
});

function whyNotIndexed(view: TreeView, file: string): string {
  const entry = entryAt(join(view.folder, file));
  if (!entry) throw missingFile(file, view.allFiles);
  if (entry.isDirectory()) {
    const inside = view.files().filter((path) => path.startsWith(`${file}/`));
    throw new UserError(`${file} is a folder.`, `Name a file${inside.length > 0 ? `: ${firstOf(inside)}` : ''}.`);
  }
  if (view.skipped.has(file)) return view.skipped.get(file) ?? '';
  if (!view.allFiles.includes(file)) return 'ignored or excluded';
  return view.pending > 0 ? 'not read yet, or not C or C++' : 'not C or C++';
}

export default defineTool({
  name: 'GetFileOutline',
  title: 'Outline a file',
  description: "List a file's symbols, members included.",
  details:
    'Each symbol is listed with its lines in this file. A function or a class that is defined in another file is listed without a body, and its id leads to the definition.',
  effect: 'reads',
  input: { file: fileArgument },
  output,
  pageSize: 100,
  run: (input, context) =>
    withIndex(context, ({ view, semantics }): z.output<typeof output> => {
      const file = resolveInside(view.folder, pathInTree(input.file, context.project.root, view.folder));
      if (view.factsKey(file) === undefined) {
        const note = `${file} is not indexed (${whyNotIndexed(view, file)}). ReadCode and SearchText take any text file.`;
        return { file, symbols: [], total: 0, ...indexNotes(view, [], note) };
      }
      const found = semantics.symbolsIn(file, true);
      return context.page((window) => ({
        file,
        symbols: window.take(found).map((symbol) => showSymbol(symbol, view)),
        total: found.length,
        ...indexNotes(view, [{ file, line: 1, endLine: Infinity }]),
      }));
    }),
  text({ file, symbols, total, notes }) {
    const origin = symbols[0]?.origin;
    const heading = `${file}${origin ? ` (${origin})` : ''}: ${pageCountLine(symbols.length, total, 'symbols') || (total > 0 ? '' : 'no symbols')}`;
    const lines = symbols.map((symbol) => symbolLine({ ...symbol, origin: undefined }, file));
    return resultText([heading.trimEnd(), ...lines], notes);
  },
});
