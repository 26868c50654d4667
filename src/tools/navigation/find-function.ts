import { z } from 'zod';
import { pathInTree } from '../index-access/file-argument.js';
import { withIndex } from '../index-access/indexed.js';
import {
  FUNCTION_KINDS,
  nameArgument,
  nearestField,
  nothingHint,
  nothingNamed,
  nothingText,
  scopeArgument,
} from '../results/similar-names.js';
import { indexNotes, notesField, partialField, resultText, pageCountLine, totalField } from '../results/notes.js';
import { readingHint, showSourced, sourcedLines, sourcedSchema } from '../results/source.js';
import { defineTool } from '../tool.js';

const match = sourcedSchema.extend({
  overrides: z.array(z.string()).describe('The qualified names of the methods that it directly overrides'),
});

const output = z.object({
  matches: z.array(match).describe('One match for each overload, located at its definition if it has one'),
  total: totalField,
  nearest: nearestField,
  partial: partialField,
  notes: notesField,
});

export default defineTool({
  name: 'FindFunction',
  title: 'Find a function',
  description: 'Find a function, method or test, with its overloads and source.',
  details:
    'Add a parameter list, as in `append(const char*)`, to choose among overloads. If a class does not declare the name itself, the result is the method that the class inherits. Name a GoogleTest case as `Suite.Name`. The first three matches include their source.',
  effect: 'reads',
  input: {
    name: nameArgument.describe('Name or id'),
    spec: scopeArgument
      .describe('Class, namespace, file or folder')
      .meta({ details: 'Looks only in this class, namespace, file or folder' }),
  },
  output,
  pageSize: 20,
  run: ({ name, spec }, context) =>
    withIndex(context, (code): z.output<typeof output> => {
      const within = spec ? pathInTree(spec, context.project.root, code.view.folder) : undefined;
      const found = code.semantics.find(name, { kinds: FUNCTION_KINDS, within });
      if (found.length === 0) return nothingNamed(code, name, FUNCTION_KINDS, within);
      const isLone = found.filter(({ file }) => code.view.origin(file) !== 'generated').length <= 1;
      return context.page((window) => {
        const matches = window.take(found).map((symbol, index) => ({
          ...showSourced(code, symbol, window, index, isLone),
          overrides: [...new Set(code.semantics.overrides(symbol).map(({ qualifiedName }) => qualifiedName))],
        }));
        return { matches, total: found.length, ...indexNotes(code.view, matches) };
      });
    }),
  text({ matches, total, ...rest }) {
    if (total === 0) return nothingText('function', rest);
    const lines = matches.flatMap(({ overrides, ...shown }) =>
      sourcedLines(shown, overrides.length > 0 ? `overrides ${overrides.join(', ')}` : undefined),
    );
    return resultText([pageCountLine(matches.length, total, 'functions'), ...lines], rest.notes);
  },
  hint: (result) => nothingHint(result) || readingHint(result.matches),
});
