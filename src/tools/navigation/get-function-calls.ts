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
import { indexNotes, notesField, partialField, resultText, pageCountLine, totalField } from '../results/notes.js';
import { breadthFirst, memoizeGraph } from './breadth-first.js';
import { showSymbol, symbolLine, symbolSchema } from '../results/symbol.js';
import { defineTool } from '../tool.js';

/** A walk past depth 1 ends once it has met this many functions. */
const REACH_LIMIT = 1000;

const match = symbolSchema.extend({
  callees: z
    .array(callSchema)
    .describe('The functions that it calls, by depth and then in the order of their first calls'),
  callers: z.array(callSchema).describe('The functions that call it, with the nearest and most certain first'),
  overriders: z
    .array(targetSchema)
    .optional()
    .describe('The methods that override this one. They are listed when callees are asked for'),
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
  return [` ${pageCountLine(shown, total, direction) || `${direction}:${total > 0 ? '' : ' none'}`}`, ...lines];
}

export default defineTool({
  name: 'GetFunctionCalls',
  title: 'Get calls',
  description: "List a function's callees and callers, with overloads resolved.",
  details: `Each call has one callee, which is its best target. For a virtual call, that is the method of the static type. Other possible targets, and overriders, are listed inside the callee's entry. Uses of constructors and operators count as calls, and a call in a lambda belongs to the enclosing function. Functions from outside the repository are left out. When \`depth\` is above 1, the search stops after ${REACH_LIMIT} functions, and a note says so.`,
  effect: 'reads',
  input: {
    functionName: nameArgument.describe('Name or id'),
    className: scopeArgument
      .describe('Class or namespace')
      .meta({ details: 'Looks for the function only in this class or namespace' }),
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
        const cutNote = `The search stopped after ${REACH_LIMIT} functions. To continue, call again with the id of one of the deepest.`;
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
    return resultText([pageCountLine(matches.length, total, 'functions'), ...lines], rest.notes);
  },
  hint: (result) =>
    nothingHint(result) ||
    (result.matches.length < result.total &&
      'To get a single function, give className, or pass an id as functionName.'),
});
