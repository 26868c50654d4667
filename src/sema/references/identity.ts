// Whether two declarations are one symbol as a user sees it, which includes its variants for other builds.
import { getOrAdd } from '../../support/collections.js';
import { withoutLines } from '../../cpp/ast/mentions.js';
import { type Decl, isClass, isFunction } from '../entities/context.js';
import { memoize, memoizeBy } from '../entities/memoize.js';
import { originalOf } from '../entities/originals.js';
import { classOf, qualifiedNameOf } from '../entities/owners.js';
import { entityOf, firstDeclarationOf } from '../entities/redeclarations.js';
import { filesSeeing } from '../entities/visibility.js';
import { variantsOf } from '../queries/search-scope.js';

const variantSetOf = memoize((decl: Decl): Set<Decl> => new Set(variantsOf(decl)));

/** What tells it from the other overloads and specializations of its name. */
const signatureKeyOf: (decl: Decl) => string = memoize((decl: Decl): string => {
  const { declaration } = decl;
  const owner = classOf(decl);
  const kind = isClass(decl) || declaration.kind === 'alias' || declaration.kind === 'enum' ? 'type' : declaration.kind;
  const { parameters, const: isConst, reference, returns } = isFunction(decl) ? decl.declaration : { parameters: [] };
  return withoutLines([
    kind,
    declaration.specialization,
    parameters.map(({ type }) => type),
    [isConst, reference],
    isFunction(decl) && declaration.templates && [declaration.templates, declaration.constraint, returns],
    owner && signatureKeyOf(owner),
  ]);
});

const includersOf = memoize(({ sema, file }: Decl['sourceFile']) => filesSeeing(sema, [file]));

/** Whether some translation unit may hold both. */
export function shareIncluder(a: Decl, b: Decl): boolean {
  if (a.sourceFile === b.sourceFile) return true;
  const includers = includersOf(a.sourceFile);
  return [...includersOf(b.sourceFile)].some((file) => includers.has(file));
}

/** `typedef struct Foo Foo;` */
export function isTypedefOf({ declaration: alias, namespace }: Decl, type: Decl): boolean {
  const [named, other] = alias.kind === 'alias' && Array.isArray(alias.type) ? alias.type : [];
  const isOwnName = !other && named?.name === alias.name && alias.name === type.declaration.name;
  return isOwnName && 'hasBody' in type.declaration && namespace === type.namespace;
}

/** Whether they are `#if` alternatives: they would conflict, yet one translation unit may include both. */
function areAlternatives(a: Decl, b: Decl): boolean {
  if (a.sourceFile === b.sourceFile && a.declaration.condition === b.declaration.condition) return false;
  // An alias may stand in for a class in some builds, but `typedef struct Foo Foo;` stands beside it in all.
  if (isTypedefOf(a, b) || isTypedefOf(b, a)) return false;
  return signatureKeyOf(a) === signatureKeyOf(b) && !isLocal(a) && !isLocal(b) && shareIncluder(a, b);
}

function isLocal({ parent }: Decl): boolean {
  return !!parent && (isFunction(parent) || isLocal(parent));
}

const declared = (decl: Decl): Decl => (isFunction(decl) ? firstDeclarationOf(decl) : entityOf(decl));

/** Overloads and specializations of one name are related. Two programs' classes of one name are not. */
function areRelated(a: Decl, b: Decl): boolean {
  if (qualifiedNameOf(a) !== qualifiedNameOf(b)) return false;
  return isSameSymbol(a, b) || (!isLocal(a) && !isLocal(b) && shareIncluder(declared(a), declared(b)));
}

export function groupByRelation(decls: readonly Decl[]): Decl[][] {
  const byName = new Map<string, Decl[][]>();
  for (const decl of new Set(decls)) {
    const groups = getOrAdd(byName, qualifiedNameOf(decl), (): Decl[][] => []);
    const group = groups.find((members) => members.some((member) => areRelated(member, decl)));
    if (group) group.push(decl);
    else groups.push([decl]);
  }
  return [...byName.values()].flat();
}

export const isSameSymbol = memoizeBy((symbol: Decl, other: Decl): boolean => {
  if (symbol === other) return true;
  if (symbol.declaration.name !== other.declaration.name || qualifiedNameOf(symbol) !== qualifiedNameOf(other))
    return false;
  const kinds = [symbol, other].map(({ declaration }) => declaration.kind);
  if (kinds.includes('namespace')) return kinds[0] === kinds[1];
  const [a, b] = [originalOf(entityOf(symbol)), originalOf(entityOf(other))];
  return variantSetOf(a).has(b) || areAlternatives(declared(a), declared(b));
});
