import type { MemberLine } from '../answers.js';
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

/** The classes and enums that a file only declares. */
export function forwardDeclarationsOf({ decls }: SourceFile): CodeSymbol[] {
  const isForward = (decl: Decl): boolean =>
    'hasBody' in decl.declaration && !('continued' in decl.declaration) && !hasBody(decl);
  return decls.filter((decl) => isForward(decl) && kindOf(decl) && !isLocal(decl)).map(symbolAt);
}

/** What a function declares inside its body is part of that function. */
const listedIn = memoize(({ decls }: SourceFile): Decl[] =>
  decls
    .filter((decl) => decl.declaration.name && !isLocal(decl))
    .sort((a, b) => a.declaration.startLine - b.declaration.startLine),
);

export const outlineOf = (sourceFile: SourceFile): CodeSymbol[] => listedIn(sourceFile).filter(isListed).map(symbolAt);

export function declaredAt(sourceFile: SourceFile, line: number, name: string): CodeSymbol | undefined {
  const found = sourceFile.named
    .get(name)
    ?.find((decl) => decl.declaration.line === line && isListed(decl) && !isLocal(decl));
  return found && symbolAt(found);
}

/** The innermost symbol of the outline, other than a namespace, that spans the line. */
export function enclosingAt(sourceFile: SourceFile, line: number): CodeSymbol | undefined {
  const enclosing = listedIn(sourceFile).findLast((decl) => {
    const { kind, startLine, endLine } = decl.declaration;
    return kind !== 'namespace' && startLine <= line && line <= endLine && isListed(decl);
  });
  return enclosing && symbolAt(enclosing);
}

function lineOf({ declaration, sourceFile: { file } }: Decl): MemberLine {
  return { file, line: declaration.line, ...('signature' in declaration && { signature: declaration.signature }) };
}

export function membersOf(decl: Decl): MemberLine[] {
  if (!isClass(decl) && decl.declaration.kind !== 'enum') return [];
  return decl.children.flatMap((child) =>
    child.declaration.name ? (isListed(child) ? [lineOf(child)] : []) : membersOf(child),
  );
}
