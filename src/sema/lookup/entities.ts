import { preferring, memoize } from '../entities/memoize.js';
import { hasBody } from '../entities/redeclarations.js';
import { branchDistance, nearest } from '../entities/visibility.js';
import { isClass, isFunction, type Namespace, type Decl } from '../entities/context.js';
import type { Instance, Member, Type } from '../types/model.js';
import { memberOf } from './members.js';
import { typeNamed } from '../types/written.js';
import { lookupInType, resolveName } from './names.js';
import { scopeAround } from './scopes.js';

/** What a name stands for. */
export type Entity =
  | { kind: 'namespace'; namespace: Namespace }
  | { kind: 'type'; type: Type; injected?: true }
  /** A function's parameter, named in its signature. */
  | { kind: 'parameter'; type: Type }
  /** Overloads, or one declaration. It is `unsure` if another specialization or a file not included may be meant. */
  | { kind: 'declared'; members: Member[]; unsure?: true }
  /** `open` is the part of the scope that could not be looked into, where the name may yet be. */
  | { kind: 'missing'; open?: Type };

/** [basic.lookup.qual], [basic.lookup.elab] Where only a type or a scope can stand, other declarations hide nothing. */
export type LookupKind = 'type' | 'any';

export interface LookupRequest {
  name: string;
  want: LookupKind;
  from: Decl;
  /** Set on the second try, which also looks in files that are not included, in other builds and in dependent bases. */
  relaxed: boolean;
}

export const MISSING: Entity = { kind: 'missing' };

export function isTypeDeclaration(decl: Decl): boolean {
  const { kind } = decl.declaration;
  return isClass(decl) || kind === 'enum' || kind === 'alias' || kind === 'namespace-alias';
}

/** What a using-declaration or a namespace alias names. */
const targetOf = memoize(
  (member: Member): Entity => {
    const { decl } = member;
    if (!('target' in decl.declaration)) return MISSING;
    const want = decl.declaration.kind === 'using' ? 'any' : 'type';
    return resolveName(decl.declaration.target, { scope: scopeAround(member), decl }, want);
  },
  () => MISSING,
);

/** [enum.udecl] The enumerator of this name that a `using enum` among the declarations brings in. */
export function usedEnumerator(
  decls: readonly Decl[],
  owner: Instance | undefined,
  { name, want, from }: LookupRequest,
): Entity {
  for (const decl of want === 'any' ? decls : []) {
    const target = 'enum' in decl.declaration ? targetOf(memberOf(decl, owner)) : MISSING;
    const type =
      target.kind === 'declared' ? typeNamed(target, [], { scope: scopeAround({ decl, owner }), decl }) : undefined;
    const enumerator = type ? lookupInType(type, name, want, from) : MISSING;
    if (enumerator.kind === 'declared') return enumerator;
  }
  return MISSING;
}

/** Combines the declarations of a name in one scope into the result of a lookup. */
export function fromDecls(decls: readonly Decl[], owner: Instance | undefined, { want, from }: LookupRequest): Entity {
  const members: Member[] = [];
  let other = MISSING;
  for (const decl of decls) {
    const member = memberOf(decl, owner);
    if (!('target' in decl.declaration)) members.push(member);
    else {
      const target = targetOf(member);
      if (target.kind === 'declared') members.push(...target.members);
      else if (other === MISSING || branchDistance(decl, from) < 2) other = target;
    }
  }
  const types = members.filter(({ decl }) => isTypeDeclaration(decl));
  // [basic.scope.hiding] A function or variable hides a class of its name.
  const wanted =
    want === 'type' || types.length === members.length ? types : members.filter(({ decl }) => !isTypeDeclaration(decl));
  const [first] = wanted;
  if (!first) return other;
  if (wanted.length === 1) return { kind: 'declared', members: wanted };
  if (wanted.every(({ decl }) => isFunction(decl))) return { kind: 'declared', members: wanted };
  const compiled = preferring(wanted, ({ decl }) => branchDistance(decl, from) < 2);
  if (compiled.some(({ decl }) => isFunction(decl))) {
    return { kind: 'declared', members: wanted.filter(({ decl }) => isFunction(decl)) };
  }
  // `typedef struct Foo Foo;` names the class, and a definition says more than a declaration.
  const classes = preferring(compiled, ({ decl }) => isClass(decl));
  const defined = preferring(classes, ({ decl }) => hasBody(decl));
  const best = nearest(
    defined.map(({ decl }) => decl),
    from,
  );
  return { kind: 'declared', members: [defined.find(({ decl }) => decl === best) ?? first] };
}
