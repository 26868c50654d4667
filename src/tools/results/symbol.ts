import { z } from 'zod';
import { type TreeView } from '../../index/model.js';
import { type CodeSymbol, SYMBOL_KINDS } from '../../sema/model.js';

const SIGNATURE_CHARACTERS = 400;
const CONDITION_CHARACTERS = 160;
const NAME_CHARACTERS = 500;

export const originField = z
  .enum(['generated', 'vendored'])
  .optional()
  .describe('Set where the file is generated from other files, or is a copy of another project');

export const symbolSchema = z.object({
  id: z.string().describe('Short and opaque; any tool takes it in place of a name'),
  qualifiedName: z.string().describe('Without template arguments, and without inline or anonymous namespaces'),
  kind: z.enum(SYMBOL_KINDS),
  file: z.string().describe('Relative to the root'),
  line: z.int().describe('The line of the name, in the definition where there is one'),
  endLine: z.int(),
  hasBody: z.boolean(),
  signature: z.string().optional().describe('As written, on one line; a very long one ends in `…`'),
  specialization: z.string().optional().describe('On a match of FindClass: its template arguments, as written'),
  condition: z.string().optional().describe('The `#if` condition under which it exists'),
  declaration: z
    .object({ file: z.string(), line: z.int() })
    .optional()
    .describe('Where it is declared, when that is apart from its definition'),
  origin: originField,
});

export type ShownSymbol = z.output<typeof symbolSchema>;

export function shortened(text: string, characters: number): string {
  return text.length > characters ? `${text.slice(0, characters - 1)}…` : text;
}

export function nameOf({ qualifiedName }: { qualifiedName: string }): string {
  return shortened(qualifiedName, NAME_CHARACTERS);
}

/** A symbol as a result carries it. */
export function showSymbol(symbol: CodeSymbol, view: TreeView): ShownSymbol {
  const { id, kind, file, line, endLine, hasBody, signature, condition, declaration } = symbol;
  const origin = view.origin(file);
  return {
    id,
    qualifiedName: nameOf(symbol),
    kind,
    file,
    line,
    endLine,
    hasBody,
    ...(signature !== undefined && { signature: shortened(signature, SIGNATURE_CHARACTERS) }),
    ...(condition !== undefined && { condition: shortened(condition, CONDITION_CHARACTERS) }),
    ...(declaration && { declaration }),
    ...(origin && { origin }),
  };
}

export function spanOf({ line, endLine }: { line: number; endLine: number }): string {
  return endLine > line ? `${line}-${endLine}` : `${line}`;
}

/** The qualified name in the signature's own place where it can stand there, so that nothing is said twice. */
function headOf({ kind, qualifiedName, signature, specialization = '' }: ShownSymbol): string {
  if (signature === undefined || kind === 'test') return `${kind} ${qualifiedName}${specialization}`;
  if (kind === 'macro') return `macro ${signature}`;
  const name = qualifiedName.slice(qualifiedName.search(/(?<=^|::)(operator\b.*|[^:]*)$/));
  const at = signature.indexOf(`${name}(`);
  if (at < 0) return `${kind} ${qualifiedName}: ${signature}`;
  const before = signature.slice(0, at).replace(/(?<![\w:>])[\w:]*::$/, '');
  if (/[\w:~]$/.test(before)) return `${kind} ${qualifiedName}: ${signature}`;
  return before + qualifiedName + signature.slice(at + name.length);
}

/** One line: `int ns::Shelf::size() const  src/shelf.cpp:12-15 [id]`. `within` is a file that goes without saying. */
export function symbolLine(symbol: ShownSymbol, within?: string): string {
  const { id, file, hasBody, signature, kind, condition, declaration, origin } = symbol;
  const remarks = [
    !hasBody && signature !== undefined && kind !== 'macro' && 'no body',
    declaration && `declared ${declaration.file === file ? '' : declaration.file}:${declaration.line}`,
    condition !== undefined && `#if ${condition}`,
    origin,
  ].filter(Boolean);
  const place = `${file === within ? '' : file}:${spanOf(symbol)}`;
  return `${headOf(symbol)}  ${place} [${id}]${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}`;
}
