import { z } from 'zod';
import { CERTAINTIES } from '../../sema/answers.js';
import { certaintyField } from './calls.js';
import { fileArgument } from '../index-access/file-argument.js';
import { withIndex } from '../index-access/indexed.js';
import { checkFileAndLine } from '../index-access/symbol-argument.js';
import {
  firstOf,
  indexNotes,
  notesField,
  partialField,
  resultText,
  pageCountLine,
  totalField,
} from '../results/notes.js';
import { shortened, showSymbol, symbolLine, symbolSchema } from '../results/symbol.js';
import { defineTool } from '../tool.js';

const TYPES_SHOWN = 10;
const TYPE_CHARACTERS = 400;

const output = z.object({
  matches: z.array(
    symbolSchema.extend({
      name: z
        .string()
        .describe('The name on the line that refers to this symbol, or `auto` for a type that is deduced there'),
      certainty: certaintyField,
    }),
  ),
  total: totalField.optional(),
  deduced: z
    .array(z.object({ name: z.string(), type: z.string().describe('`?` stands for a part that is not known') }))
    .optional()
    .describe('The type of each variable that the line declares with `auto`'),
  partial: partialField,
  notes: notesField,
});

export default defineTool({
  name: 'FindDefinition',
  title: 'Find definitions',
  description: 'Resolve the names and auto types on a line.',
  details:
    'It also lists the operators and constructors that the line calls. In a template, a name may refer to different symbols in different instantiations, and is listed once for each of them. Local variables and names from outside the repository are left out.',
  effect: 'reads',
  input: { file: fileArgument, line: z.int().min(1) },
  output,
  pageSize: 20,
  run: ({ file: given, line }, context) =>
    withIndex(context, (code): z.output<typeof output> => {
      const file = checkFileAndLine(code, context.project.root, given, line);
      const { referents, deduced, unresolved } = code.semantics.meaningOfLine(file, line);
      const doubt = ({ certainty }: (typeof referents)[number]): number => CERTAINTIES.indexOf(certainty);
      const surest = referents.filter(
        (one) =>
          referents.filter(({ symbol }) => symbol.id === one.symbol.id).sort((a, b) => doubt(a) - doubt(b))[0] === one,
      );
      const note =
        unresolved.length > 0
          ? `Not resolved, and perhaps from outside the repository: ${firstOf(unresolved)}.`
          : undefined;
      const types = deduced
        .slice(0, TYPES_SHOWN)
        .map(({ name, type }) => ({ name, type: shortened(type, TYPE_CHARACTERS) }));
      const more =
        deduced.length > TYPES_SHOWN ? `${deduced.length - TYPES_SHOWN} more deduced types are not shown.` : undefined;
      return context.page((window) => ({
        matches: window
          .take(surest)
          .map(({ name, symbol, certainty }) => ({ ...showSymbol(symbol, code.view), name, certainty })),
        total: surest.length,
        ...(types.length > 0 && { deduced: types }),
        ...indexNotes(code.view, [{ file, line }], note, more),
      }));
    }),
  text({ matches, total = 0, deduced = [], notes }) {
    return resultText(
      [
        total === 0 ? 'The line names no symbol of the repository.' : pageCountLine(matches.length, total, 'symbols'),
        ...matches.map(
          (match) =>
            `${match.name}: ${symbolLine(match)}${match.certainty === 'certain' ? '' : ` (${match.certainty})`}`,
        ),
        ...deduced.map(({ name, type }) => `The type of ${name} is ${type === '?' ? 'not known' : type}.`),
      ],
      notes,
    );
  },
});
