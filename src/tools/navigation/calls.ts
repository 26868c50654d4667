// The callees and callers in a result of GetFunctionCalls.
import { z } from 'zod';
import type { CodeSymbol } from '../../sema/model.js';
import { type CallEdge, CERTAINTIES } from '../../sema/answers.js';
import type { IndexedTree } from '../index-access/indexed.js';
import type { VisitedNode } from './breadth-first.js';
import { nameOf, showSymbol, symbolLine, symbolSchema } from '../results/symbol.js';

const LINES_SHOWN = 20;
const TARGETS_SHOWN = 8;

export const certaintyField = z
  .enum(CERTAINTIES)
  .describe(
    '`likely` means that some types are unknown, so another overload may be the right one. `guess` means that only the name and the number of arguments match',
  );

export const targetSchema = symbolSchema.pick({ id: true, qualifiedName: true, file: true, line: true });

type ShownTarget = z.output<typeof targetSchema>;

export const callSchema = symbolSchema.extend({
  depth: z.int(),
  via: z.string().optional().describe('Beyond depth 1, the function through which this one is reached'),
  callLines: z.array(z.int()).describe("The first few lines that hold such a call, in the calling function's file"),
  callLineCount: z
    .int()
    .optional()
    .describe('How many such lines there are, when `callLines` leaves some out. FindReferences lists them all'),
  certainty: certaintyField,
  candidates: z.array(targetSchema).optional().describe('The first few other functions that the call may refer to'),
  candidateCount: z.int().optional().describe('How many candidates there are, when `candidates` leaves some out'),
  connectedAt: z
    .object({ file: z.string(), line: z.int() })
    .optional()
    .describe("Where Qt's `connect` joins the signal to the slot. `callLines` is then empty"),
  virtual: z.literal(true).optional().describe('True if the call is dispatched at run time'),
  overriders: z
    .array(targetSchema)
    .optional()
    .describe('For a virtual callee, the first few methods that may run in its place'),
  overriderCount: z
    .int()
    .optional()
    .describe(
      "How many overriders there are, when `overriders` leaves some out. Call this tool with the callee's id to list them all",
    ),
  through: z
    .string()
    .optional()
    .describe(
      'For a caller, the overridden method that it calls. Virtual dispatch leads from that method to the one that was asked about',
    ),
});

export type ShownCall = z.output<typeof callSchema>;

export type Direction = 'callees' | 'callers';

export function showTarget(symbol: CodeSymbol): ShownTarget {
  return { id: symbol.id, qualifiedName: nameOf(symbol), file: symbol.file, line: symbol.line };
}

export function showCall(
  { view, semantics }: IndexedTree,
  direction: Direction,
  { step, depth, from }: VisitedNode<CallEdge, CodeSymbol>,
): ShownCall {
  const { symbol, lines, certainty, virtual, through, connection } = step;
  const candidates = direction === 'callees' ? step.candidates : [];
  const overriders = direction === 'callees' && virtual ? semantics.overriders(symbol) : [];
  return {
    ...showSymbol(symbol, view),
    depth,
    ...(depth > 1 && { via: nameOf(from) }),
    callLines: lines.slice(0, LINES_SHOWN),
    ...(lines.length > LINES_SHOWN && { callLineCount: lines.length }),
    certainty,
    ...(candidates.length > 0 && { candidates: candidates.slice(0, TARGETS_SHOWN).map(showTarget) }),
    ...(candidates.length > TARGETS_SHOWN && { candidateCount: candidates.length }),
    ...(connection && { connectedAt: connection }),
    ...(virtual && { virtual }),
    ...(overriders.length > 0 && { overriders: overriders.slice(0, TARGETS_SHOWN).map(showTarget) }),
    ...(overriders.length > TARGETS_SHOWN && { overriderCount: overriders.length }),
    ...(through && { through: nameOf(through) }),
  };
}

export const targetText = ({ qualifiedName, file, line, id }: ShownTarget): string =>
  `${qualifiedName}  ${file}:${line} [${id}]`;

const andMore = (shown: unknown[], total = shown.length): string =>
  total > shown.length ? ` and ${total - shown.length} more` : '';

function remarksOn({
  callLines,
  callLineCount,
  connectedAt,
  certainty,
  virtual,
  through,
  depth,
  via,
}: ShownCall): string {
  return [
    connectedAt
      ? `connected at ${connectedAt.file}:${connectedAt.line}`
      : `at ${callLines.join(',')}${andMore(callLines, callLineCount)}`,
    certainty !== 'certain' && certainty,
    through === undefined ? virtual && 'virtual' : `through ${through}`,
    via !== undefined && `depth ${depth} via ${via}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function targetLines(label: string, targets: ShownTarget[] | undefined, total: number | undefined): string[] {
  if (!targets) return [];
  const names = targets.map(({ qualifiedName, id }) => `${qualifiedName} [${id}]`);
  return [`    ${label} ${names.join(', ')}${andMore(targets, total)}`];
}

/** A callee shows its signature, which tells the overload. */
export function calleeLines(callees: ShownCall[]): string[] {
  return callees.flatMap((callee) => [
    `  ${symbolLine({ ...callee, declaration: undefined })} ${remarksOn(callee)}`,
    ...targetLines('or', callee.candidates, callee.candidateCount),
    ...targetLines('overridden by', callee.overriders, callee.overriderCount),
  ]);
}

/** Callers come many to a file, so each file is named once. */
export function callerLines(callers: ShownCall[]): string[] {
  return callers.flatMap((caller, index) => [
    ...(callers[index - 1]?.file === caller.file
      ? []
      : [`  ${caller.file}${caller.origin ? ` (${caller.origin})` : ''}`]),
    `   ${caller.qualifiedName} [${caller.id}] ${remarksOn(caller)}`,
  ]);
}
