// The results that are lines of files: FindReferences and SearchText.
import { z } from 'zod';
import type { Place } from '../../sema/model.js';
import type { IndexedTree } from '../index-access/indexed.js';
import { originField, showSymbol, symbolSchema } from './symbol.js';

export const lineSchema = z.object({
  file: z.string(),
  line: z.int(),
  text: z.string().describe('The line, without the whitespace around it. `…` marks where a very long line is cut'),
  enclosing: symbolSchema.optional().describe('The innermost symbol that the line is in'),
  origin: originField,
});

export type ShownLine = z.output<typeof lineSchema>;

export function showLine({ view, semantics }: IndexedTree, { file, line }: Place, text: string): ShownLine {
  const enclosing = view.factsKey(file) === undefined ? undefined : semantics.enclosing(file, line);
  const origin = view.origin(file);
  return { file, line, text, ...(enclosing && { enclosing: showSymbol(enclosing, view) }), ...(origin && { origin }) };
}

/** Lines under their file and their enclosing symbol, each of which is named once. */
export function groupedLines<Line extends ShownLine>(lines: Line[], remarkOn?: (line: Line) => string): string[] {
  return lines.flatMap((shown, index) => {
    const { file, line, text, enclosing, origin } = shown;
    const before = lines[index - 1]?.file === file ? lines[index - 1] : undefined;
    const remark = remarkOn?.(shown);
    return [
      ...(before ? [] : [origin ? `${file} (${origin})` : file]),
      ...(enclosing && enclosing.id !== before?.enclosing?.id
        ? [` in ${enclosing.qualifiedName} [${enclosing.id}]`]
        : []),
      `${enclosing ? '  ' : ' '}${line}: ${text}${remark ? `  (${remark})` : ''}`,
    ];
  });
}
