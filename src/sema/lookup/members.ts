// [class.member.lookup]
import { append } from '../../support/collections.js';
import { distinct, isPending, memoize, memoizeBy } from '../entities/memoize.js';
import { hasBody } from '../entities/redeclarations.js';
import { isCompiledOut } from '../entities/visibility.js';
import {
  type ClassDecl,
  declsNamed,
  isClass,
  isFriend,
  isFunction,
  isStandard,
  type Decl,
} from '../entities/context.js';
import { withinLimits } from '../types/limits.js';
import { basesOf, chosenDefinitionOf } from '../types/instances.js';
import { classType, type Instance, type Member, UNKNOWN } from '../types/model.js';
import { type Entity, fromDecls, MISSING, type LookupRequest, usedEnumerator } from './entities.js';

const freeMember = memoize((decl: Decl): Member => ({ decl, owner: undefined, memo: [] }));
const ownedMember = memoizeBy((owner: Instance, decl: Decl): Member => ({ decl, owner, memo: [] }));

export function memberOf<Declared extends Decl>(decl: Declared, owner?: Instance): Member<Declared> {
  return (owner ? ownedMember(owner, decl) : freeMember(decl)) as Member<Declared>;
}

/** The parts of a class or an enum that are in files which it includes inside its braces. */
function continuationsOf({ declaration: { name, line, endLine, kind }, sourceFile }: Decl): Decl[] {
  const { sema, file, facts } = sourceFile;
  const inside = facts.includes.filter((include) => line < include.line && include.line < endLine);
  const endings = inside.map(({ path }) => `/${path.replace(/^(?:\.\.?\/)+/, '')}`);
  const files =
    endings.length > 0
      ? sema.source.includes(file).filter((each) => endings.some((ending) => `/${each}`.endsWith(ending)))
      : [];
  return declsNamed(sema, files, name).filter(
    ({ declaration }) => 'continued' in declaration && declaration.kind === kind,
  );
}

/** The members of an unnamed union and the enumerators of a plain enum are the class's too. */
export const declaredMembers = memoize((owner: Decl): Map<string, Decl[]> => {
  const members = new Map<string, Decl[]>();
  const add = (decl: Decl): void => {
    const { declaration } = decl;
    if (isFriend(decl) || declaration.kind === 'macro') return;
    if (declaration.name) append(members, declaration.name, decl);
    if (declaration.kind === 'enum' ? !declaration.scoped : isClass(decl) && !declaration.name)
      for (const part of [decl, ...continuationsOf(decl)]) part.children.forEach(add);
  };
  for (const part of [owner, ...continuationsOf(owner)]) part.children.forEach(add);
  return members;
});

/** Whether its definition lists all of its members. A model of a standard class lists only the common ones. */
function listsAllMembers(decl: ClassDecl): boolean {
  return hasBody(decl) && !(isStandard(decl) && decl.children.length > 0);
}

const UNDECIDED: Entity = { kind: 'missing', open: UNKNOWN };

function areFunctions(entity: Entity): entity is Entity & { kind: 'declared' } {
  return entity.kind === 'declared' && entity.members.every(({ decl }) => isFunction(decl));
}

function lookupInBases(instance: Instance, search: LookupRequest, unqualified: boolean): Entity {
  let result = MISSING;
  for (const base of basesOf(instance)) {
    const isClosed = base.kind !== 'class' || (unqualified && base.instance.dependent);
    const found: Entity = isClosed
      ? { kind: 'missing', open: base }
      : withinLimits(() => lookupMember(base.instance, search, unqualified), UNDECIDED);
    if (result === MISSING || (result.kind === 'missing' && found.kind !== 'missing')) result = found;
    else if (areFunctions(result) && areFunctions(found))
      result = { ...result, members: distinct([...result.members, ...found.members]) };
  }
  return result;
}

const usingEnumsOf = memoize(({ children }: Decl) => children.filter(({ declaration }) => 'enum' in declaration));

function findMember(instance: Instance, search: LookupRequest, unqualified: boolean): Entity {
  // [class.pre] The injected class name.
  if (search.name === instance.template.declaration.name)
    return { kind: 'type', type: classType(instance), injected: true };
  const { decl, unsure } = chosenDefinitionOf(instance);
  const named = declaredMembers(decl).get(search.name) ?? [];
  const own = named.filter((member) => isFunction(member) || !member.declaration.specialization);
  let found = fromDecls(own, instance, search);
  if (found === MISSING) found = usedEnumerator(usingEnumsOf(decl), instance, search);
  if (found.kind === 'missing' || (!decl.declaration.inactive && isCompiledOut(own, search.from))) {
    const inherited = lookupInBases(instance, search, unqualified);
    if (found === MISSING || inherited.kind !== 'missing') found = inherited;
  }
  if (found === MISSING && (unsure ?? !listsAllMembers(decl))) return { kind: 'missing', open: classType(instance) };
  return unsure && found.kind === 'declared' ? { ...found, unsure: true } : found;
}

/** Cached lookups, keyed by the `#if` condition at the point of use, which decides between variants. */
const cacheOf = memoizeBy<Instance, string, (Map<string, Entity> | undefined)[]>(() => []);

/** [temp.dep] An `unqualified` name is not looked for in a dependent base. */
export function lookupMember(instance: Instance, search: LookupRequest, unqualified = false): Entity {
  const kinds = cacheOf(instance, search.from.declaration.condition ?? '');
  const cache = (kinds[(search.want === 'type' ? 2 : 0) + Number(unqualified)] ??= new Map<string, Entity>());
  const known = cache.get(search.name);
  if (known) return known;
  // A base clause may name a member of the class that it belongs to, and a class may derive from itself.
  cache.set(search.name, UNDECIDED);
  let found: Entity | undefined;
  try {
    return (found = findMember(instance, search, unqualified));
  } finally {
    // What is found while the class's bases are still being worked out is provisional.
    if (found && !isPending(instance)) cache.set(search.name, found);
    else cache.delete(search.name);
  }
}

/** [namespace.udecl] `using Base::Base;` adds the base's constructors. */
export const constructorsOf: (instance: Instance) => Member[] = memoize(
  (instance: Instance): Member[] => {
    const { decl } = chosenDefinitionOf(instance);
    const own = (declaredMembers(decl).get(decl.declaration.name) ?? []).filter(isFunction);
    const inherited = decl.children.flatMap(({ declaration }) => {
      const [owner, name] = declaration.kind === 'using' ? declaration.target.slice(-2) : [];
      if (!owner || !name) return [];
      const bases = basesOf(instance).flatMap((base) => (base.kind === 'class' ? [base.instance] : []));
      const named = bases.find((base) => base.template.declaration.name === name.name);
      const base = named ?? (owner.name === name.name ? bases[0] : undefined);
      return base ? withinLimits(() => constructorsOf(base), []) : [];
    });
    return [...own.map((constructor) => memberOf(constructor, instance)), ...inherited];
  },
  () => [],
);
