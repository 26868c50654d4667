import { z } from 'zod';
import { count } from '../../support/text.js';
import type { Reference } from '../../sema/answers.js';
import type { CodeSymbol } from '../../sema/model.js';
import { certaintyField } from './calls.js';
import { excerpt } from '../results/excerpt.js';
import { filesUnder, pathInTree } from '../index-access/file-argument.js';
import { type IndexedTree, withIndex } from '../index-access/indexed.js';
import { groupedLines, lineSchema, showLine } from '../results/lines.js';
import { describeSymbol, symbolsNamed } from '../index-access/symbol-argument.js';
import {
  nameArgument,
  nearestField,
  nothingHint,
  nothingNamed,
  nothingText,
  scopeArgument,
} from '../results/similar-names.js';
import {
  firstOf,
  indexNotes,
  notesField,
  partialField,
  resultText,
  skippedNote,
  totalField,
} from '../results/notes.js';
import { indexedLines } from '../results/source.js';
import { nameOf } from '../results/symbol.js';
import { defineTool } from '../tool.js';

const accessField = z.enum(['read', 'write']);

const match = lineSchema.extend({
  target: z.string().describe('The qualified name of the symbol that is used'),
  targetId: z.string().optional().describe("That symbol's id, when unrelated symbols share its name"),
  role: z.enum(['call', 'base', 'use', 'declaration']),
  certainty: certaintyField.describe(
    '`likely` means that some types are unknown, so the line may use another symbol of that name. `guess` means that the line may or may not use the symbol',
  ),
  access: accessField.optional().describe('For a variable or a field, whether the line modifies it'),
  through: z
    .string()
    .optional()
    .describe('The overridden method that the line names. Virtual dispatch may lead from that method to the symbol'),
});

const output = z.object({
  matches: z
    .array(match)
    .describe('One match for each line. Guesses come last, as do lines in generated and vendored files'),
  total: totalField,
  guesses: z.int().optional().describe('How many of `total` are guesses, if any are'),
  nearest: nearestField,
  partial: partialField,
  notes: notesField,
});

interface RankedReference {
  reference: Reference;
  target: CodeSymbol;
  rank: number;
}

/** One use for each line: the surest, where a line uses several of the symbols. */
function linesUsing({ view }: IndexedTree, uses: Omit<RankedReference, 'rank'>[]): RankedReference[] {
  const byFile = new Map<string, Map<number, RankedReference>>();
  for (const { reference, target } of uses) {
    const { file, line, certainty } = reference;
    const rank = (view.origin(file) ? 2 : 0) + (certainty === 'guess' ? 1 : 0);
    const byLine = byFile.get(file) ?? new Map<number, RankedReference>();
    if (rank < (byLine.get(line)?.rank ?? Infinity)) byFile.set(file, byLine.set(line, { reference, target, rank }));
  }
  return [...byFile.keys()]
    .sort()
    .flatMap((file) => [...(byFile.get(file)?.values() ?? [])].sort((a, b) => a.reference.line - b.reference.line))
    .sort((a, b) => a.rank - b.rank);
}

/** One symbol for each of the unrelated things that share a qualified name, such as two programs' `Session`. */
function homonymsAmong({ semantics }: IndexedTree, symbols: readonly CodeSymbol[]): CodeSymbol[] {
  const firsts = semantics.groupByRelation(symbols).flatMap((group) => group.slice(0, 1));
  const counts = new Map<string, number>();
  for (const { qualifiedName } of firsts) counts.set(qualifiedName, (counts.get(qualifiedName) ?? 0) + 1);
  return firsts.filter(({ qualifiedName }) => (counts.get(qualifiedName) ?? 0) > 1);
}

function ambiguityNote(symbols: readonly CodeSymbol[], homonyms: readonly CodeSymbol[]): string | undefined {
  if (homonyms.length > 0)
    return `The name covers unrelated symbols: ${firstOf(homonyms.map(describeSymbol))}. An id or FILE:LINE picks one.`;
  const names = [...new Set(symbols.map(({ qualifiedName }) => qualifiedName))];
  return names.length > 1 ? `The name means ${firstOf(names)}. A qualified name or an id narrows it.` : undefined;
}

function unseenNote({ semantics }: IndexedTree, [symbol]: readonly CodeSymbol[], isNamed: boolean): string | undefined {
  const reason = symbol && semantics.unseenUse(symbol, isNamed);
  return reason && `${nameOf(symbol)} may be used where no line names it, because ${reason}.`;
}

function firstLine(shown: number, total: number, guesses = 0): string | false {
  const share = shown < total ? `${shown} of ${total} uses` : count(total, 'use');
  if (guesses === 0) return shown < total && `${share}:`;
  return `${share}. ${guesses} of the ${total} ${guesses === 1 ? 'is a guess' : 'are guesses'}, which may mean something else:`;
}

export default defineTool({
  name: 'FindReferences',
  title: 'Find uses',
  description: 'List the lines that use, or may use, a symbol.',
  details:
    "Comments, strings and other symbols of the same name are left out. `path` is a file, a folder or a glob. `declarations` adds the symbol's own declarations. `overrides` adds the uses of every method that is related to it by overriding. [References and renaming](references.md) says what counts as a use, a guess and a write.",
  effect: 'reads',
  input: {
    name: nameArgument.describe('Name, id or FILE:LINE'),
    path: scopeArgument,
    access: accessField.optional(),
    declarations: z.boolean().optional(),
    overrides: z.boolean().optional(),
  },
  output,
  pageSize: 40,
  run: ({ name, path, access, declarations, overrides }, context) =>
    withIndex(context, (code): z.output<typeof output> => {
      const { view, semantics } = code;
      const { root } = context.project;
      const named = symbolsNamed(code, root, name);
      if (named.length === 0) return nothingNamed(code, name);
      const symbols = overrides ? named.flatMap((symbol) => semantics.overrideFamily(symbol)) : named;
      const all = symbols.flatMap((target) =>
        semantics.references(target, declarations).map((reference) => ({ reference, target })),
      );
      const files = path ? new Set(filesUnder(view, pathInTree(path, root, view.folder))) : undefined;
      const uses = linesUsing(
        code,
        all.filter(({ reference }) => (files?.has(reference.file) ?? true) && (!access || reference.access === access)),
      );
      const guesses = uses.filter(({ reference }) => reference.certainty === 'guess').length;
      const homonyms = homonymsAmong(code, named);
      const notes = [
        ambiguityNote(named, homonyms),
        uses.length === 0 && all.length > 0
          ? `The filters leave out all ${linesUsing(code, all).length} uses.`
          : undefined,
        skippedNote(view),
        unseenNote(code, named, all.length > 0),
      ];
      return context.page((window) => {
        const matches = window.take(uses).map(({ reference, target }) => {
          const { file, line, ...meaning } = reference;
          const text = indexedLines(view, file)[line - 1] ?? '';
          const column = text.indexOf(target.qualifiedName.split('::').at(-1) ?? '');
          const shown = showLine(code, reference, excerpt(text, column));
          return { ...shown, target: nameOf(target), ...(homonyms.length > 0 && { targetId: target.id }), ...meaning };
        });
        return { matches, total: uses.length, ...(guesses > 0 && { guesses }), ...indexNotes(view, matches, ...notes) };
      });
    }),
  text({ matches, total, guesses, ...rest }) {
    if (rest.nearest) return nothingText('symbol', rest);
    if (total === 0) return resultText(['No use was found.'], rest.notes);
    const several = new Set(matches.map(({ target }) => target)).size > 1;
    const lines = groupedLines(matches, ({ target, targetId, role, certainty, access, through }) =>
      [
        several && target,
        targetId && `of ${targetId}`,
        role === 'declaration' && role,
        access === 'write' && access,
        certainty !== 'certain' && certainty,
        through && `through ${through}`,
      ]
        .filter(Boolean)
        .join('; '),
    );
    return resultText([firstLine(matches.length, total, guesses), ...lines], rest.notes);
  },
  hint: (result) =>
    result.nearest ? nothingHint(result) : result.total === 0 && 'SearchText also looks in strings and comments.',
});
