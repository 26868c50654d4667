// Which symbols a name may mean when lookup has not settled it.
import { isHeader } from '../../workspace/file-kinds.js';
import { arityOf } from '../calls/overloads.js';
import { type Decl, isFunction } from '../entities/context.js';
import { memoize } from '../entities/memoize.js';
import { classOf, ownerOf } from '../entities/owners.js';
import { declarationsOf, firstDeclarationOf } from '../entities/redeclarations.js';
import { sees } from '../entities/visibility.js';
import { isTypeDeclaration } from '../lookup/entities.js';
import type { UnresolvedBinding } from './bindings.js';
import { isSameSymbol } from './identity.js';
import type { Occurrence, Shape } from './sites.js';

/** An enumerator may be named through its enum, and an unscoped one also without it. */
function isMember(decl: Decl): boolean {
  return decl.declaration.kind === 'enumerator' || !!classOf(decl) || !!ownerOf(decl).missing;
}

const isNonMember = (decl: Decl): boolean => decl.isNamespaceMember || !isMember(decl);

function fitsShape(decl: Decl, { isMemberAccess, argumentCount }: Shape): boolean {
  if (isMemberAccess && (!isMember(decl) || isTypeDeclaration(decl))) return false;
  if (!isFunction(decl)) return argumentCount === undefined || decl.declaration.kind !== 'enumerator';
  if (argumentCount === undefined) return !isMemberAccess || !!firstDeclarationOf(decl).declaration.static;
  const { least, most } = arityOf(firstDeclarationOf(decl));
  const own = Number(isMemberAccess && !!decl.declaration.parameters[0]?.explicitObject);
  return argumentCount === Infinity || (least <= argumentCount + own && argumentCount + own <= most);
}

/** The translation unit that alone declares it, if there is one. */
const homeOf = memoize((decl: Decl): Decl[] => {
  const owner = classOf(decl);
  const declarations = owner ? [owner] : [decl, ...declarationsOf(decl)];
  // Another translation unit may declare a function or a variable for itself, in a way that was not understood.
  const isLinked = !owner && !decl.internal && ['function', 'variable'].includes(decl.declaration.kind);
  return isLinked || declarations.some(({ sourceFile }) => isHeader(sourceFile.file)) ? [] : declarations;
});

/** A header may be included anywhere, also by a header that the build has yet to generate. */
function mayBeVisible(decl: Decl, { file, sites }: Occurrence): boolean {
  const homes = homeOf(decl);
  const from = sites[0]?.decl.sourceFile;
  return (
    homes.length === 0 ||
    homes.some(({ sourceFile }) => sees(sourceFile, file) || (!!from && sees(from, sourceFile.file)))
  );
}

export function mayMean({ among }: UnresolvedBinding, occurrence: Occurrence, decl: Decl): boolean {
  if (typeof among !== 'string') return among.some((other) => isSameSymbol(decl, other));
  const { shape, expandsAs } = occurrence;
  if (decl.declaration.kind === 'macro') return among !== 'members' && !shape?.isMemberAccess;
  if (!mayBeVisible(decl, occurrence)) return false;
  // A macro may put the name anywhere.
  if (expandsAs ?? (shape?.inMacroArguments && among !== 'members')) return true;
  if (among !== 'all' && !(among === 'members' ? isMember(decl) : isNonMember(decl))) return false;
  return !shape || fitsShape(decl, shape);
}
