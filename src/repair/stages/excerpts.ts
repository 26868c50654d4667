import { z } from 'zod';
import type { RunContext } from '../run-context.js';

export interface LineRange {
  file: string;
  line: number;
  endLine: number;
}

/** A class can run to thousands of lines, and a model can ask for the rest. */
const MOST_LINES = 240;

const linesSchema = z.object({ text: z.string(), startLine: z.int(), endLine: z.int() });

const touch = (a: LineRange, b: LineRange): boolean =>
  a.file === b.file && a.line <= b.endLine + 1 && b.line <= a.endLine + 1;

const union = (a: LineRange, b: LineRange): LineRange => ({
  file: a.file,
  line: Math.min(a.line, b.line),
  endLine: Math.max(a.endLine, b.endLine),
});

/** Widens the spans and joins those that then touch. The order stays, so the best still comes first. */
export function widened(spans: LineRange[], margin: number): LineRange[] {
  let joined: LineRange[] = [];
  for (const { file, line, endLine } of spans) {
    const span = { file, line: Math.max(1, line - margin), endLine: Math.min(endLine, line + MOST_LINES) + margin };
    const touched = joined.filter((other) => touch(span, other));
    const whole = touched.reduce(union, span);
    joined =
      touched.length === 0
        ? [...joined, span]
        : joined.flatMap((other) => (other === touched[0] ? whole : touched.includes(other) ? [] : other));
  }
  return joined;
}

/** ROOT's text for as many of the spans as fit, and always for the first. */
export async function readExcerpts(
  { server, untimed }: RunContext,
  spans: LineRange[],
  room: number,
): Promise<string[]> {
  const excerpts: string[] = [];
  for (const { file, line, endLine } of spans) {
    const { structured } = await server.call('ReadCode', { file, startLine: line, endLine }, untimed);
    const lines = linesSchema.safeParse(structured).data;
    // The tool's own text may end with a call to make next, which not every role can.
    const text = lines && `${file}:${lines.startLine}-${lines.endLine}\n${lines.text}`;
    if (!text || (excerpts.length > 0 && text.length > room)) continue;
    excerpts.push(text);
    room -= text.length;
  }
  return excerpts;
}
