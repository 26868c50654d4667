import { z } from 'zod';
import type { CodeSymbol } from '../sema/model.js';
import type { Reference } from '../sema/answers.js';
import { certaintyField } from './code/calls.js';
import { excerpt } from './code/excerpt.js';
import { type Code, withIndex } from './code/indexed.js';
import { groupedLines, lineSchema, showLine } from './code/lines.js';
import { nameArgument, nearestField, nothingHint, nothingNamed, nothingText } from './code/nearest.js';
import { firstOf, indexNotes, notesField, partialField, resultText, shareLine, totalField } from './code/notes.js';
import { linesOf } from './code/source.js';
import { nameOf } from './code/symbol.js';
import { defineTool } from './tool.js';

const match = lineSchema.extend({
  target: z.string().describe('The qualified name of the symbol that is used'),
  role: z.enum(['call', 'base', 'use']),
  certainty: certaintyField,
});

const output = z.object({
  matches: z.array(match).describe('One for each line. Guesses, and generated and vendored files, come last'),
  total: totalField,
  nearest: nearestField,
  partial: partialField,
  notes: notesField,
});

interface Use {
  reference: Reference;
  target: CodeSymbol;
  rank: number;
}

/** One use for each line: the surest, where a line uses several of the symbols. */
function usesOf({ view, semantics }: Code, symbols: readonly CodeSymbol[]): Use[] {
  const byFile = new Map<string, Map<number, Use>>();
  for (const target of symbols) {
    for (const reference of semantics.references(target)) {
      const { file, line, certainty } = reference;
      const rank = (view.origin(file) ? 2 : 0) + (certainty === 'guess' ? 1 : 0);
      const byLine = byFile.get(file) ?? new Map<number, Use>();
      if (rank < (byLine.get(line)?.rank ?? Infinity)) byFile.set(file, byLine.set(line, { reference, target, rank }));
    }
  }
  return [...byFile.keys()]
    .sort()
    .flatMap((file) => [...(byFile.get(file)?.values() ?? [])].sort((a, b) => a.reference.line - b.reference.line))
    .sort((a, b) => a.rank - b.rank);
}

function ambiguityNote(symbols: readonly CodeSymbol[]): string | undefined {
  const names = [...new Set(symbols.map(({ qualifiedName }) => qualifiedName))];
  return names.length > 1 ? `The name means ${firstOf(names)}. A qualified name or an id narrows it.` : undefined;
}

export default defineTool({
  name: 'FindReferences',
  title: 'Find the uses of a symbol',
  description: 'List the lines that use any symbol (type, function, field, macro...), resolved, not by text.',
  details: "The symbol's own declarations, comments, strings and other symbols of the same name are left out.",
  effect: 'reads',
  input: { name: nameArgument.describe('Name or id') },
  output,
  pageSize: 40,
  run: ({ name }, context) =>
    withIndex(context, (code): z.output<typeof output> => {
      const symbols = code.semantics.find(name);
      if (symbols.length === 0) return nothingNamed(code, name);
      const uses = usesOf(code, symbols);
      return context.page((window) => {
        const matches = window.take(uses).map(({ reference, target }) => {
          const { file, line, role, certainty } = reference;
          const text = linesOf(code.view, file)[line - 1] ?? '';
          const column = text.indexOf(target.qualifiedName.split('::').at(-1) ?? '');
          return { ...showLine(code, reference, excerpt(text, column)), target: nameOf(target), role, certainty };
        });
        return { matches, total: uses.length, ...indexNotes(code.view, matches, ambiguityNote(symbols)) };
      });
    }),
  text({ matches, total, ...rest }) {
    if (rest.nearest) return nothingText('symbol', rest);
    if (total === 0) return resultText(['No use was found.'], rest.notes);
    const several = new Set(matches.map(({ target }) => target)).size > 1;
    const lines = groupedLines(matches, ({ target, certainty }) =>
      [several && target, certainty !== 'certain' && certainty].filter(Boolean).join('; '),
    );
    return resultText([shareLine(matches.length, total, 'uses'), ...lines], rest.notes);
  },
  hint: (result) =>
    result.nearest
      ? nothingHint(result)
      : result.total === 0 && 'SearchText also looks in macros, strings and comments.',
});
