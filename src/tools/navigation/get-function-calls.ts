import { z } from 'zod';
import type { CodeSymbol } from '../../sema/model.js';
import type { CallEdge } from '../../sema/answers.js';
import {
  calleeLines,
  callerLines,
  callSchema,
  type Direction,
  showCall,
  showTarget,
  targetSchema,
  targetText,
} from './calls.js';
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
import { indexNotes, notesField, partialField, resultText, shareLine, totalField } from '../results/notes.js';
import { breadthFirst, memoizeGraph } from './breadth-first.js';
import { showSymbol, symbolLine, symbolSchema } from '../results/symbol.js';
import { defineTool } from '../tool.js';

/** A walk past depth 1 ends once it has met this many functions. */
const REACH_LIMIT = 1000;

const match = symbolSchema.extend({
  callees: z.array(callSchema).describe('In the order of their first calls, nearest first'),
  callers: z.array(callSchema).describe('Nearest and surest first'),
  overriders: z.array(targetSchema).optional().describe('With callees: the methods that override this one'),
  calleeCount: totalField.optional(),
  callerCount: totalField.optional(),
});

const output = z.object({
  matches: z.array(match),
  total: totalField,
  nearest: nearestField,
  partial: partialField,
  notes: notesField,
});

function section(direction: Direction, shown: number, total: number | undefined, lines: string[]): string[] {
  if (total === undefined) return [];
  return [` ${shareLine(shown, total, direction) || `${direction}:${total > 0 ? '' : ' none'}`}`, ...lines];
}

export default defineTool({
  name: 'GetFunctionCalls',
  title: 'Get calls',
  description: 'List what a function calls and what calls it, with overloads resolved.',
  details: `A callee is the one best target of a call, the static one for a virtual call; other possible targets and overriders are inside its entry. Constructors and operators are calls, and a call in a lambda belongs to the enclosing function. Functions from outside the tree are left out. A walk past depth 1 stops, with a note, after ${REACH_LIMIT} functions.`,
  effect: 'reads',
  input: {
    functionName: nameArgument.describe('Name or id'),
    className: scopeArgument.describe('Class or namespace'),
    direction: z.enum(['callees', 'callers', 'both']).default('both'),
    depth: z.int().min(1).default(1),
  },
  output,
  pageSize: 30,
  run: ({ functionName, className, direction, depth }, context) =>
    withIndex(context, (code): z.output<typeof output> => {
      const { view, semantics } = code;
      const within = className || undefined;
      const found = semantics.find(functionName, { kinds: FUNCTION_KINDS, within });
      if (found.length === 0) return nothingNamed(code, functionName, FUNCTION_KINDS, within);
      const walk = (way: Direction, start: CodeSymbol) => {
        const stepsFrom = (symbol: CodeSymbol): readonly CallEdge[] =>
          direction === way || direction === 'both' ? semantics[way](symbol) : [];
        const graph = { stepsFrom, nodeAt: (edge: CallEdge) => edge.symbol, keyOf: (edge: CallEdge) => edge.symbol.id };
        return breadthFirst(graph, start, { depth, limit: REACH_LIMIT });
      };
      const callsOf = memoizeGraph((symbol: CodeSymbol) => ({
        callees: walk('callees', symbol),
        callers: walk('callers', symbol),
        overriders: direction === 'callers' ? [] : semantics.overriders(symbol),
      }));
      return context.page((window) => {
        const taken = window.take(found);
        const matches = taken
          .map((symbol) => {
            const { callees, callers, overriders } = callsOf(symbol);
            return {
              ...showSymbol(symbol, view),
              callees: window.takeNested(callees.reached).map((call) => showCall(code, 'callees', call)),
              callers: window.takeNested(callers.reached).map((call) => showCall(code, 'callers', call)),
              ...(overriders.length > 0 && { overriders: window.takeNested(overriders).map(showTarget) }),
              ...(direction !== 'callers' && { calleeCount: callees.reached.length }),
              ...(direction !== 'callees' && { callerCount: callers.reached.length }),
            };
          })
          .filter(
            ({ callees, callers, overriders = [] }) =>
              window.firstVisit || callees.length + callers.length + overriders.length > 0,
          );
        const cut = taken.map(callsOf).some(({ callees, callers }) => callees.cut || callers.cut);
        const cutNote = `The walk stopped after ${REACH_LIMIT} functions. Go on from one of the deepest, by its id.`;
        return { matches, total: found.length, ...indexNotes(view, matches, cut ? cutNote : undefined) };
      });
    }),
  text({ matches, total, ...rest }) {
    if (total === 0) return nothingText('function', rest);
    const lines = matches.flatMap(({ callees, callers, calleeCount, callerCount, overriders = [], ...shown }) => [
      symbolLine(shown),
      ...section('callees', callees.length, calleeCount, calleeLines(callees)),
      ...section('callers', callers.length, callerCount, callerLines(callers)),
      ...(overriders.length > 0 ? [' overridden by:', ...overriders.map((target) => `  ${targetText(target)}`)] : []),
    ]);
    return resultText([shareLine(matches.length, total, 'functions'), ...lines], rest.notes);
  },
  hint: (result) =>
    nothingHint(result) ||
    (result.matches.length < result.total && 'className, or an id as functionName, narrows this to one.'),
});
