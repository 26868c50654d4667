import { z } from 'zod';
import { type TreeView } from '../../index/model.js';
import { type CodeSymbol, SYMBOL_KINDS } from '../../sema/model.js';

const SIGNATURE_CHARACTERS = 400;
const CONDITION_CHARACTERS = 160;
const NAME_CHARACTERS = 500;

export const originField = z
  .enum(['generated', 'vendored'])
  .optional()
  .describe("Says that the file is generated from other files, or is a copy of another project's");

export const symbolSchema = z.object({
  id: z.string().describe('A short, opaque id. Every tool accepts it in place of a name'),
  qualifiedName: z
    .string()
    .describe('The qualified name, without template arguments and without inline or anonymous namespaces'),
  kind: z.enum(SYMBOL_KINDS),
  file: z.string().describe("The file's path, relative to the root"),
  line: z.int().describe('The line that holds the name, in the definition if there is one'),
  endLine: z.int(),
  hasBody: z.boolean(),
  signature: z
    .string()
    .optional()
    .describe('The signature as written, on one line. A very long one is cut, and ends in `…`'),
  specialization: z
    .string()
    .optional()
    .describe("In a match of FindClass, the specialization's template arguments as written"),
  condition: z.string().optional().describe('The `#if` condition under which it exists'),
  declaration: z
    .object({ file: z.string(), line: z.int() })
    .optional()
    .describe('Where it is declared, if its declaration is separate from its definition'),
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

/**
 * Puts the qualified name into the signature in place of the plain name, where it can, so that the name appears only
 * once.
 */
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

/**
 * One line, such as `int ns::Shelf::size() const  src/shelf.cpp:12-15 [id]`. The path is left out if it is `within`.
 */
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
