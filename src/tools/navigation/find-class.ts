import { z } from 'zod';
import { withIndex } from '../index-access/indexed.js';
import {
  CLASS_KINDS,
  nameArgument,
  nearestField,
  nothingHint,
  nothingNamed,
  nothingText,
} from '../results/similar-names.js';
import { indexNotes, notesField, partialField, resultText, pageCountLine, totalField } from '../results/notes.js';
import { readingHint, showSourced, sourcedLines, sourcedSchema } from '../results/source.js';
import { defineTool } from '../tool.js';

const output = z.object({
  matches: z
    .array(sourcedSchema)
    .describe('The definitions, including specializations and the variant in each `#if` branch'),
  total: totalField,
  nearest: nearestField,
  partial: partialField,
  notes: notesField,
});

export default defineTool({
  name: 'FindClass',
  title: 'Find a class',
  description: 'Find a class, struct or union, with its source or an outline.',
  details:
    'Forward declarations, functions of the same name and comments never match. The first three matches include their source. A class whose source is long has an outline of its members instead.',
  effect: 'reads',
  input: { className: nameArgument.describe('Name or id') },
  output,
  pageSize: 20,
  run: ({ className }, context) =>
    withIndex(context, (code): z.output<typeof output> => {
      const found = code.semantics.find(className, { kinds: CLASS_KINDS }).filter(({ hasBody }) => hasBody);
      if (found.length === 0) return nothingNamed(code, className, CLASS_KINDS);
      return context.page((window) => {
        const matches = window.take(found).map((symbol, index) => showSourced(code, symbol, window, index));
        return { matches, total: found.length, ...indexNotes(code.view, matches) };
      });
    }),
  text({ matches, total, ...rest }) {
    if (total === 0) return nothingText('class', rest);
    const lines = matches.flatMap((match) => sourcedLines(match));
    return resultText([pageCountLine(matches.length, total, 'classes'), ...lines], rest.notes);
  },
  hint: (result) => nothingHint(result) || readingHint(result.matches),
});
