// Finds a rename's family: the declarations that must be renamed together.
import { type Decl, allDeclsNamed, isFunction } from '../entities/context.js';
import { classOf, qualifiedNameOf } from '../entities/owners.js';
import { redeclarationsOf } from '../entities/redeclarations.js';
import { ownHead } from '../lookup/scopes.js';
import { overriddenBy } from '../queries/hierarchy.js';
import { isSameSymbol, isTypedefOf, shareIncluder } from '../references/identity.js';

export function isConstructor(decl: Decl): boolean {
  return isFunction(decl) && decl.declaration.name.replace(/^~/, '') === classOf(decl)?.declaration.name;
}

/** A function template has no partial specializations, and its explicit ones are told by their `template <>`. */
function isSpecializationOf(decl: Decl, template: Decl): boolean {
  const isSpecialization = isFunction(decl) ? ownHead(decl)?.length === 0 : !!decl.declaration.specialization;
  return isSpecialization && decl.category === template.category && !!ownHead(template)?.length;
}

function follows(a: Decl, b: Decl): boolean {
  if (overriddenBy(a).some((base) => isSameSymbol(b, base))) return true;
  if (qualifiedNameOf(a) !== qualifiedNameOf(b)) return false;
  if (isSameSymbol(a, b) || (isFunction(a) && redeclarationsOf(a).includes(b))) return true;
  return (isSpecializationOf(a, b) || isTypedefOf(a, b)) && shareIncluder(a, b);
}

/** The declarations with their redeclarations, specializations, `#if` variants, overriders and overridden methods. */
export function familyOf(decls: readonly Decl[]): Set<Decl> {
  const family = new Set(decls);
  const [first] = decls;
  if (!first) return family;
  const { sema } = first.sourceFile;
  const { name } = first.declaration;
  const namesakes = new Set(allDeclsNamed(sema, name));
  for (const member of family) {
    for (const other of namesakes) {
      if (other.declaration.kind === 'using' || isConstructor(other) || family.has(other)) namesakes.delete(other);
      else if (follows(member, other) || follows(other, member)) family.add(other);
    }
  }
  return family;
}
