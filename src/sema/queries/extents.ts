// The text that an edit of one symbol replaces.
import { type DeclarationPlace, type Extent, extentOf } from '../../cpp/extent.js';
import type { Decl, SourceFile } from '../entities/context.js';
import { entityOf } from '../entities/redeclarations.js';
import { idOf } from '../entities/symbols.js';
import type { CodeSymbol } from '../model.js';

function placeOf({ declaration }: Decl): DeclarationPlace {
  const { kind, name, startLine, line, endLine, nth, macro } = declaration;
  const isBlock = kind === 'namespace' || 'body' in declaration;
  const word = macro === undefined ? /[\w$\P{ASCII}]+/u.exec(name)?.[0] : macro;
  const form = kind === 'macro' || kind === 'enumerator' ? kind : isBlock ? 'block' : 'statement';
  return { startLine, line, endLine, word, nth: macro === undefined ? nth : 0, form };
}

/** `sharedWith` names another symbol that the same text declares, as in `int a, b;`. */
export function extentAt(
  sourceFile: SourceFile,
  { line, id }: CodeSymbol,
): (Extent & { sharedWith?: string }) | undefined {
  const decl = sourceFile.decls.find((each) => each.declaration.line === line && idOf(entityOf(each)) === id);
  if (!decl) return undefined;
  const { declaration, parent } = decl;
  const text = sourceFile.sema.source.text(sourceFile.file) ?? '';
  const extent = extentOf(text, placeOf(decl));
  const other = sourceFile.decls.find((each) => {
    const { name, startLine, endLine, kind } = each.declaration;
    const overlaps = startLine <= declaration.endLine && declaration.startLine <= endLine;
    const isSibling =
      each !== decl && each.parent === parent && kind !== 'macro' && name !== '' && name !== declaration.name;
    return isSibling && overlaps && extentOf(text, placeOf(each))?.end === extent?.end;
  });
  return extent && other ? { ...extent, sharedWith: other.declaration.name } : extent;
}
