// [class.derived], [class.virtual]
import { derivationNames } from '../../cpp/ast/mentions.js';
import { KEYS } from '../../cpp/keys.js';
import type { Base } from '../answers.js';
import { parameterTypes } from '../calls/signatures.js';
import { distinct, lowest, memoize } from '../entities/memoize.js';
import { classOf, qualifiedNameOf } from '../entities/owners.js';
import { originalOf } from '../entities/originals.js';
import { entityOf, firstDeclarationOf } from '../entities/redeclarations.js';
import { STANDARD_LIBRARY } from '../model.js';
import { symbolAt } from '../entities/symbols.js';
import {
  type ClassDecl,
  filesWith,
  type FunctionDecl,
  isClass,
  isFunction,
  isStandard,
  type Decl,
  sourceFileOf,
} from '../entities/context.js';
import { declaredMembers, memberOf } from '../lookup/members.js';
import { genericScope, ownHead } from '../lookup/scopes.js';
import { basesOf, genericInstance, chosenDefinitionOf } from '../types/instances.js';
import { type Instance, sameTypes, type Truth, type Type } from '../types/model.js';
import { resolveTypes } from '../types/written.js';
import type * as written from '../../cpp/ast/nodes.js';

function writtenName(type: written.TypeNode): string {
  if (Array.isArray(type)) return type.flatMap(({ name }) => name || []).join('::');
  return typeof type === 'string' ? type : type.kind === 'pack' ? writtenName(type.of) : type.kind;
}

/** Each base as it is written, with the class of the tree that it turns out to be. */
const directBases = memoize((decl: ClassDecl): { name: string; decl?: Decl }[] =>
  decl.declaration.bases.flatMap((base) => {
    return resolveTypes([base], { scope: genericScope(decl), decl, chosen: true }).map((resolved) => {
      const type = resolved.kind === 'expansion' ? resolved.of : resolved;
      if (type.kind !== 'class') return { name: type.kind === 'foreign' ? type.name : writtenName(base) };
      const definition = chosenDefinitionOf(type.instance).decl;
      const name = qualifiedNameOf(definition);
      if (!isStandard(definition)) return { name, decl: definition };
      // The model's classes are not always the real ones that a standard alias names.
      return { name: isStandardName(base) ? writtenName(base) : name };
    });
  }),
);

const isStandardName = (type: written.TypeNode): boolean => writtenName(type).startsWith('std::');

export function basesAt(decl: Decl): Base[] {
  return (isClass(decl) ? directBases(decl) : []).map(({ name, decl: base }) =>
    base ? { qualifiedName: name, symbol: symbolAt(shownFrom(base, decl)) } : { qualifiedName: name },
  );
}

/** Maps a target in a generated file to its original source, unless `from` is in that generated file too. */
export function shownFrom(target: Decl, from: Decl): Decl {
  return target.sourceFile === from.sourceFile ? target : originalOf(target);
}

/** The classes that name this name in a base clause, and the aliases of it. */
function derivingFrom(decl: Decl, name: string): Decl[] {
  const { sema } = decl.sourceFile;
  return filesWith(sema, KEYS.derivation(name))
    .filter((file) => file !== STANDARD_LIBRARY)
    .flatMap((file) => sourceFileOf(sema, file)?.decls ?? [])
    .filter(({ declaration }) => [...derivationNames(declaration)].includes(name));
}

/** Its own name and those of the aliases that may stand for it. */
function namesFor(decl: Decl): Set<string> {
  const names = new Set([decl.declaration.name]);
  for (const name of names) {
    for (const { declaration } of derivingFrom(decl, name))
      if (declaration.kind === 'alias' && names.size < MAX_NAMES) names.add(declaration.name);
  }
  return names;
}

/** Without a limit, following an alias called `type` would reach half of a template library. */
const MAX_NAMES = 32;

/** A template's derived classes include those of its specializations. */
export const derivedFrom = memoize((decl: Decl): ClassDecl[] => {
  if (!isClass(decl)) return [];
  const isIt = (base: Decl | undefined, derived: Decl): boolean =>
    !!base &&
    (shownFrom(base, derived) === decl ||
      (isClass(base) && base !== derived && genericInstance(base).template === decl));
  const candidates = distinct([...namesFor(decl)].flatMap((name) => derivingFrom(decl, name))).filter(isClass);
  return candidates.filter((derived) => directBases(derived).some((base) => isIt(base.decl, derived)));
});

const isDestructor = (decl: Decl): boolean => decl.declaration.name.startsWith('~');

function isDeclaredVirtual(decl: FunctionDecl): boolean {
  const { virtual, override, special } = firstDeclarationOf(decl).declaration;
  return !!virtual || !!override || special === 'pure';
}

export function isVirtual(decl: Decl): boolean {
  return isFunction(decl) && !!classOf(decl) && (isDeclaredVirtual(decl) || overriddenBy(decl).length > 0);
}

/** The nearest overridden method along each path of bases. An implicit destructor is represented by its class. */
function overriddenIn(owner: Instance, method: FunctionDecl, types: Type[], visited: Set<Decl>): Decl[] {
  return basesOf(owner).flatMap((base) => {
    if (base.kind !== 'class') return [];
    const { decl } = chosenDefinitionOf(base.instance);
    if (visited.has(decl) || isStandard(decl)) return [];
    const further = (): Decl[] => overriddenIn(base.instance, method, types, visited.add(decl));
    const { name, const: isConst, reference } = method.declaration;
    const namesakes = declaredMembers(decl).get(isDestructor(method) ? `~${decl.declaration.name}` : name) ?? [];
    const fit = (other: FunctionDecl): Truth => sameTypes(parameterTypes(memberOf(other, base.instance)), types);
    const shaped = namesakes.filter(isFunction).filter((other) => {
      const { declaration } = other;
      return (
        declaration.const === isConst &&
        declaration.reference === reference &&
        declaration.parameters.length === types.length &&
        !ownHead(other)
      );
    });
    const [match] = lowest(
      shaped.filter((other) => fit(other) !== false),
      (other) => Number(!fit(other)),
    );
    if (match) return isDeclaredVirtual(match) || further().length > 0 ? [match] : [];
    const inherited = further();
    if (inherited.length > 0) return isDestructor(method) ? [decl] : inherited;
    // `override` proves that a method is overridden, even if the parameter types did not seem to match.
    return method.declaration.override ? shaped.filter(isDeclaredVirtual).slice(0, 1) : [];
  });
}

export const overriddenBy: (decl: Decl) => Decl[] = memoize(
  (decl: Decl): Decl[] => {
    const owner = classOf(decl);
    if (!isFunction(decl) || !owner || owner.declaration.bases.length === 0) return [];
    const method = firstDeclarationOf(decl);
    if (method.declaration.static ?? ownHead(method)) return [];
    return distinct(overriddenIn(genericInstance(owner), method, parameterTypes(memberOf(method)), new Set()));
  },
  () => [],
);

/** At any depth, nearest first. */
export function allOverriddenBy(decl: Decl): Decl[] {
  const all = new Set(overriddenBy(decl));
  for (const method of all) {
    const further =
      isClass(method) && isFunction(decl)
        ? overriddenIn(genericInstance(method), decl, [], new Set())
        : overriddenBy(method);
    for (const other of further) all.add(other);
  }
  return [...all].filter(isFunction);
}

export function overridersOf(decl: Decl): Decl[] {
  const owner = classOf(decl);
  if (!owner || !isFunction(decl) || !isVirtual(decl)) return [];
  const declared = firstDeclarationOf(decl);
  const classes = new Set(derivedFrom(owner));
  for (const derived of classes) for (const further of derivedFrom(derived)) classes.add(further);
  return [...classes]
    .flatMap(
      (derived) =>
        declaredMembers(derived).get(isDestructor(decl) ? `~${derived.declaration.name}` : decl.declaration.name) ?? [],
    )
    .filter((method) => allOverriddenBy(method).some((other) => shownFrom(other, method) === declared));
}

/** The method, and every method that is connected to it by overriding, in either direction. */
export function overrideFamilyOf(decl: Decl): Decl[] {
  const family = new Set([decl]);
  for (const method of family)
    for (const other of [...allOverriddenBy(method), ...overridersOf(method)]) family.add(entityOf(other));
  return [...family];
}
