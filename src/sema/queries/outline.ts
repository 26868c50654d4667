import type { CodeSymbol } from '../model.js';
import { memoize } from '../entities/memoize.js';
import { kindOf, symbolAt } from '../entities/symbols.js';
import { isClass, isFriend, isFunction, type Decl, type SourceFile } from '../entities/context.js';
import { hasBody } from '../entities/redeclarations.js';

function isLocal({ parent }: Decl): boolean {
  return !!parent && (isFunction(parent) || isLocal(parent));
}

/** Forward declarations and friend declarations tell nothing of what a file or a class holds. */
function isListed(decl: Decl): boolean {
  return !!kindOf(decl) && (hasBody(decl) || !(isFriend(decl) || 'hasBody' in decl.declaration));
}

/** What a function declares inside its body is part of that function. */
export const outlineOf = memoize(({ decls }: SourceFile): CodeSymbol[] =>
  decls
    .filter((decl) => isListed(decl) && !isLocal(decl))
    .map(symbolAt)
    .sort((a, b) => a.startLine - b.startLine),
);

export function innermost(symbols: readonly CodeSymbol[], line: number): CodeSymbol | undefined {
  return symbols.findLast(
    ({ kind, startLine, endLine }) => kind !== 'namespace' && startLine <= line && line <= endLine,
  );
}

export function membersOf(decl: Decl): CodeSymbol[] {
  if (!isClass(decl) && decl.declaration.kind !== 'enum') return [];
  return decl.children.flatMap((child) =>
    child.declaration.name ? (isListed(child) ? [symbolAt(child)] : []) : membersOf(child),
  );
}
