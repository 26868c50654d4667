// Which symbols a name may mean when lookup has not settled it.
import { isHeader } from '../../workspace/file-kinds.js';
import { arityOf } from '../calls/overloads.js';
import { type Decl, isFunction } from '../entities/context.js';
import { memoize } from '../entities/memoize.js';
import { classOf, ownerOf } from '../entities/owners.js';
import { declarationsOf, firstDeclarationOf } from '../entities/redeclarations.js';
import { filesSeeing, sees } from '../entities/visibility.js';
import { isTypeDeclaration } from '../lookup/entities.js';
import type { UnresolvedBinding } from './bindings.js';
import { isSameSymbol } from './identity.js';
import type { Occurrence, UseSyntax } from './sites.js';

/** An enumerator may be named through its enum, and also without it. */
function isMember(decl: Decl): boolean {
  return decl.declaration.kind === 'enumerator' || !!classOf(decl) || !!ownerOf(decl).missing;
}

const isNonMember = (decl: Decl): boolean =>
  decl.isNamespaceMember || decl.declaration.kind === 'enumerator' || !isMember(decl);

function mayBeCalled({ declaration }: Decl): boolean {
  if (declaration.kind !== 'variable') return declaration.kind !== 'enumerator';
  const { type = '' } = declaration;
  const plain = typeof type === 'object' && 'kind' in type && type.kind === 'const' ? type.of : type;
  return typeof plain !== 'string' || plain === '' || plain.includes('auto');
}

function fitsShape(decl: Decl, { isMemberAccess, argumentCount }: UseSyntax): boolean {
  if (isMemberAccess && (!isMember(decl) || isTypeDeclaration(decl))) return false;
  if (!isFunction(decl)) return argumentCount === undefined || mayBeCalled(decl);
  if (argumentCount === undefined) return !isMemberAccess || !!firstDeclarationOf(decl).declaration.static;
  const { least, most } = arityOf(firstDeclarationOf(decl));
  const own = Number(isMemberAccess && !!decl.declaration.parameters[0]?.explicitObject);
  return least <= argumentCount.most + own && argumentCount.least + own <= most;
}

/** Its declarations, if it is private to a translation unit. Empty if other translation units may see it. */
const localDeclarationsOf = memoize((decl: Decl): Decl[] => {
  const owner = classOf(decl);
  const declarations = owner ? [owner] : [decl, ...declarationsOf(decl)];
  // Another translation unit may declare a function or a variable for itself, in a way that was not understood.
  const isLinked = !owner && !decl.internal && ['function', 'variable'].includes(decl.declaration.kind);
  return isLinked || declarations.some(({ sourceFile }) => isHeader(sourceFile.file)) ? [] : declarations;
});

/** A header may be included anywhere, also by a header that the build has yet to generate. */
function mayBeVisible(decl: Decl, { file, sites }: Occurrence): boolean {
  const declarers = localDeclarationsOf(decl);
  const from = sites[0]?.decl.sourceFile;
  return (
    declarers.length === 0 ||
    declarers.some(({ sourceFile }) => sees(sourceFile, file) || (!!from && sees(from, sourceFile.file)))
  );
}

/** The files that include its declarations, and all that those include. */
const includeNeighboursOf = memoize((decl: Decl): { seeing: Set<string>; beside: Set<string> } => {
  const { sema } = decl.sourceFile;
  const declarers = [decl, classOf(decl) ?? decl, ...declarationsOf(decl)].map(({ sourceFile }) => sourceFile.file);
  const seeing = filesSeeing(sema, declarers);
  const beside = new Set(seeing);
  for (const file of beside) for (const included of sema.source.includes(file)) beside.add(included);
  return { seeing, beside };
});

/** The files that may share a translation unit with the declaration. No other file can pass it to a template. */
export function compiledWith(decl: Decl, files: readonly string[]): string[] {
  const { seeing, beside } = includeNeighboursOf(decl);
  const { source } = decl.sourceFile.sema;
  // What nothing in the tree includes may be included by a generated header, or on the command line.
  if (isHeader(decl.sourceFile.file) && source.includedBy(decl.sourceFile.file).length === 0) return [...files];
  const near = files.filter((file) => beside.has(file));
  return [...near.filter((file) => seeing.has(file)), ...near.filter((file) => !seeing.has(file))];
}

export function mayMean({ among }: UnresolvedBinding, occurrence: Occurrence, decl: Decl): boolean {
  const { shape, expandsAs } = occurrence;
  // A library may overload a function of the tree, which a call with another number of arguments then means.
  const isMiscounted = isFunction(decl) && !classOf(decl) && !!shape?.argumentCount && !fitsShape(decl, shape);
  if (typeof among !== 'string') return !isMiscounted && among.some((other) => isSameSymbol(decl, other));
  if (among === 'associated')
    return isFunction(decl) && !classOf(decl) && !isMiscounted && mayBeVisible(decl, occurrence);
  if (decl.declaration.kind === 'macro') return among !== 'members' && !shape?.isMemberAccess;
  if (!mayBeVisible(decl, occurrence)) return false;
  // A macro may put the name anywhere.
  if (expandsAs ?? (shape?.inMacroArguments && among !== 'members')) return true;
  if (among !== 'all' && !(among === 'members' ? isMember(decl) : isNonMember(decl))) return false;
  return !shape || fitsShape(decl, shape);
}
