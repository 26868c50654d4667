import { z } from 'zod';
import type { CodeSymbol } from '../../sema/model.js';
import type { Base } from '../../sema/answers.js';
import { type IndexedTree, withIndex } from '../index-access/indexed.js';
import {
  CLASS_KINDS,
  nameArgument,
  nearestField,
  nothingHint,
  nothingNamed,
  nothingText,
} from '../results/similar-names.js';
import { indexNotes, notesField, partialField, resultText, pageCountLine, totalField } from '../results/notes.js';
import { breadthFirst, type VisitedNode, memoizeGraph } from './breadth-first.js';
import { nameOf, showSymbol, symbolLine, symbolSchema } from '../results/symbol.js';
import { defineTool } from '../tool.js';

const relative = symbolSchema.partial().extend({
  qualifiedName: z.string(),
  depth: z.int().describe('1 for a direct base or a directly derived class'),
  via: z.string().optional().describe('Beyond depth 1, the class through which this one is reached'),
});

type Relative = z.output<typeof relative>;

const match = symbolSchema.extend({
  bases: z
    .array(relative)
    .describe('The base classes, nearest first. A base from outside the repository has only a name and a depth'),
  derived: z.array(relative),
  baseCount: totalField,
  derivedCount: totalField,
});

const output = z.object({
  matches: z.array(match),
  total: totalField,
  nearest: nearestField,
  partial: partialField,
  notes: notesField,
});

function relativesOf(
  symbol: CodeSymbol,
  stepsFrom: (symbol: CodeSymbol) => readonly Base[],
): VisitedNode<Base, CodeSymbol>[] {
  const keyOf = (base: Base): string => base.symbol?.id ?? base.qualifiedName;
  return breadthFirst({ stepsFrom, keyOf, nodeAt: (base) => base.symbol }, symbol).reached;
}

function showRelative({ view }: IndexedTree, { step, depth, from }: VisitedNode<Base, CodeSymbol>): Relative {
  const shown = step.symbol ? showSymbol(step.symbol, view) : { qualifiedName: nameOf(step) };
  return { ...shown, depth, ...(depth > 1 && { via: nameOf(from) }) };
}

function relativeLines(heading: string, relatives: Relative[], total: number): string[] {
  const lines = relatives.map(({ qualifiedName, file, line, id, depth, via, origin }) => {
    const place = file === undefined ? '(not indexed)' : `${file}:${line ?? 0} [${id ?? ''}]`;
    return `  ${depth} ${qualifiedName}  ${place}${via ? ` via ${via}` : ''}${origin ? ` (${origin})` : ''}`;
  });
  return [
    ` ${pageCountLine(relatives.length, total, heading) || `${heading}${total > 0 ? ', by depth:' : ': none'}`}`,
    ...lines,
  ];
}

export default defineTool({
  name: 'GetInheritanceChain',
  title: 'Get a hierarchy',
  description: "List a class's bases and derived classes, transitively.",
  details:
    'If a base is written as an alias, the result has the class that the alias names. A class that can be reached in several ways appears once, at its smallest depth.',
  effect: 'reads',
  input: { className: nameArgument.describe('Name or id') },
  output,
  pageSize: 50,
  run: ({ className }, context) =>
    withIndex(context, (code): z.output<typeof output> => {
      const { view, semantics } = code;
      const found = semantics.find(className, { kinds: CLASS_KINDS }).filter(({ hasBody }) => hasBody);
      if (found.length === 0) return nothingNamed(code, className, CLASS_KINDS);
      const familyOf = memoizeGraph((start: CodeSymbol) => ({
        bases: relativesOf(start, (symbol) => semantics.bases(symbol)),
        derived: relativesOf(start, (base) =>
          semantics.derived(base).map((symbol) => ({ qualifiedName: symbol.qualifiedName, symbol })),
        ),
      }));
      return context.page((window) => {
        const matches = window
          .take(found)
          .map((symbol) => {
            const { bases, derived } = familyOf(symbol);
            return {
              ...showSymbol(symbol, view),
              bases: window.takeNested(bases).map((base) => showRelative(code, base)),
              derived: window.takeNested(derived).map((heir) => showRelative(code, heir)),
              baseCount: bases.length,
              derivedCount: derived.length,
            };
          })
          .filter(({ bases, derived }) => window.firstVisit || bases.length + derived.length > 0);
        const heads = matches.map(({ file, line }) => ({ file, line }));
        return { matches, total: found.length, ...indexNotes(view, heads) };
      });
    }),
  text({ matches, total, ...rest }) {
    if (total === 0) return nothingText('class', rest);
    const lines = matches.flatMap((shown) => [
      symbolLine(shown),
      ...relativeLines('bases', shown.bases, shown.baseCount),
      ...relativeLines('derived', shown.derived, shown.derivedCount),
    ]);
    return resultText([pageCountLine(matches.length, total, 'classes'), ...lines], rest.notes);
  },
  hint: nothingHint,
});
