// [temp.inst], [temp.spec.partial.match] Which definition a class has for its arguments, and its bases.
import { someNode } from '../../cpp/ast/mentions.js';
import { getOrAdd } from '../../support/collections.js';
import { preferring, memoize } from '../entities/memoize.js';
import { ownerOf } from '../entities/owners.js';
import { entityOf, hasBody, sameNameDecls } from '../entities/redeclarations.js';
import { nearest } from '../entities/visibility.js';
import { type ClassDecl, isClass, isFriend, type Decl, type SemaContext } from '../entities/context.js';
import { memberOf } from '../lookup/members.js';
import {
  bind,
  genericScope,
  namespaceScope,
  ownHead,
  placeholdersOf,
  type Scope,
  scopeAround,
} from '../lookup/scopes.js';
import { atomsOf, satisfies } from './constants.js';
import { deduceAll, slotsFor } from './deduction.js';
import { withinLimits } from './limits.js';
import {
  allOf,
  holdsSlot,
  type Instance,
  isDependent,
  isInvalid,
  keysOf,
  type Member,
  sameTypes,
  type Truth,
  type Type,
  UNKNOWN,
} from './model.js';
import { byParameter, withDefaults } from './template-arguments.js';
import { resolveTypes } from './written.js';

const instancesOf = memoize<Decl, Map<string, Instance>>(() => new Map());
const counterOf = memoize<SemaContext, { instances: number }>(() => ({ instances: 0 }));

function intern(template: ClassDecl, outer: Instance | undefined, args: Type[]): Instance {
  return getOrAdd(instancesOf(template), `${outer?.key ?? ''}<${keysOf(args)}`, () => {
    const { sema } = template.sourceFile;
    sema.weight++;
    return {
      template,
      outer,
      args,
      key: `#${counterOf(sema).instances++}`,
      dependent: !!outer?.dependent || args.some(isDependent),
      deducing: !!outer?.deducing || args.some(holdsSlot),
      memo: [],
    };
  });
}

export function instantiate({ decl, owner }: Member<ClassDecl>, args: Type[]): Instance {
  const entity = entityOf(decl);
  const template = isClass(entity) ? entity : decl;
  const outer = owner ?? ownerOf(template).instance;
  return intern(template, outer, withDefaults(memberOf(template, outer), args));
}

const primaryOf = memoize(
  (decl: ClassDecl): ClassDecl => {
    const primaries = sameNameDecls(decl).filter((other) => isClass(other) && !other.declaration.specialization);
    const primary = nearest(
      preferring(primaries, (other) => !isFriend(other)),
      decl,
    );
    const entity = primary && entityOf(primary);
    return entity && isClass(entity) ? entity : decl;
  },
  (decl) => decl,
);

/** The class as its own members see it. */
export const genericInstance: (decl: ClassDecl) => Instance = memoize(
  (decl: ClassDecl): Instance => {
    const { specialization } = decl.declaration;
    const outer = ownerOf(decl).instance;
    const args = specialization
      ? resolveTypes(specialization, { scope: genericScope(decl), decl })
      : placeholdersOf(decl).map((of, index): Type => (ownHead(decl)?.[index]?.pack ? { kind: 'expansion', of } : of));
    const instance = specialization ? instantiate(memberOf(primaryOf(decl), outer), args) : intern(decl, outer, args);
    return args.length === 0 && !specialization ? instance : { ...instance, inside: decl, memo: [] };
  },
  (decl) => intern(decl, undefined, []),
);

export const specializationsOf = memoize(
  (template: ClassDecl): ClassDecl[] => {
    if (!ownHead(template)) return [];

    const isCopy = (decl: Decl): boolean =>
      decl.sourceFile.origin === 'generated' && decl.sourceFile !== template.sourceFile;
    const all = sameNameDecls(template)
      .filter(isClass)
      .filter((decl) => decl.declaration.specialization && !isCopy(decl));
    return all.filter((decl) => entityOf(decl) === decl && decl !== template);
  },
  () => [],
);

/** The definition that an instance has, with the values of that definition's template parameters. */
export interface ChosenDefinition {
  decl: ClassDecl;
  scope: Scope;
  /** Another specialization may be the right one. */
  unsure?: boolean;
}

function patternIn({ decl, owner }: Member<ClassDecl>, values: (Type | undefined)[]): Type[] {
  const scope = bind(ownHead(decl) ?? [], values, scopeAround({ decl, owner }));
  const pattern = resolveTypes(decl.declaration.specialization ?? [], { scope, decl });
  return withDefaults(memberOf(primaryOf(decl), owner), pattern);
}

const patternOf = memoize(
  (member: Member<ClassDecl>): Type[] => patternIn(member, slotsFor(ownHead(member.decl))),
  () => [UNKNOWN],
);

function match(member: Member<ClassDecl>, args: Type[]): ChosenDefinition & { truth: Truth } {
  const { decl } = member;
  const values: (Type | undefined)[] = [];
  const deduced = deduceAll(patternOf(member), args, values);
  const scope = bind(ownHead(decl) ?? [], values, scopeAround(member));
  if (deduced === false) return { decl, scope, truth: false };
  // Non-deduced contexts, such as `void_t<typename T::type>`, must match once the deduced arguments are substituted.
  const pattern = patternIn(member, values);
  const truth = !pattern.some(isInvalid) && allOf([deduced, sameTypes(pattern, args), satisfies({ scope, decl })]);
  return { decl, scope, truth };
}

/** [temp.spec.partial.order] */
function isAtLeastAsSpecialized(a: ClassDecl, b: ClassDecl, owner: Instance | undefined): boolean {
  const args = patternIn(memberOf(a, owner), placeholdersOf(a));
  return deduceAll(patternOf(memberOf(b, owner)), args, []) === true;
}

function mostSpecialized(matches: ChosenDefinition[], owner: Instance | undefined): ChosenDefinition | undefined {
  const beats = (a: ClassDecl, b: ClassDecl): boolean =>
    isAtLeastAsSpecialized(a, b, owner) &&
    (!isAtLeastAsSpecialized(b, a, owner) || atomsOf(a).length > atomsOf(b).length);
  const compiled = preferring(matches, ({ decl }) => !decl.declaration.inactive);
  return compiled.find(({ decl }) => !compiled.some((other) => other.decl !== decl && beats(other.decl, decl)));
}

function primaryDefinition({ template: decl, outer: owner, args }: Instance): ChosenDefinition {
  const head = ownHead(decl) ?? [];
  return { decl, scope: bind(head, byParameter(head, args), scopeAround({ decl, owner })) };
}

function chooseDefinition(instance: Instance): ChosenDefinition {
  const { template, outer, args } = instance;
  // Types here never carry `volatile`, so a specialization for it would match every type.
  const matches = specializationsOf(template)
    .filter(({ declaration }) => !someNode(declaration.specialization, ({ kind }) => kind === 'volatile'))
    .map((decl) => match(memberOf(decl, outer), args));
  const [sure, possible] = [true, undefined].map((wanted) => matches.filter(({ truth }) => truth === wanted));
  const best = mostSpecialized(sure ?? [], outer);
  if (best) return best;
  const fallback = (hasBody(template) ? undefined : possible?.[0]) ?? primaryDefinition(instance);
  return possible?.length ? { ...fallback, unsure: true } : fallback;
}

export const chosenDefinitionOf: (instance: Instance) => ChosenDefinition = memoize(
  (instance: Instance): ChosenDefinition => {
    if (instance.inside) return { decl: instance.inside, scope: genericScope(instance.inside) };
    if (!ownHead(instance.template)) return primaryDefinition(instance);
    const chosen = instance.deducing ? undefined : withinLimits(() => chooseDefinition(instance), undefined);
    return chosen ?? { ...primaryDefinition(instance), unsure: true };
  },
  ({ template }) => ({ decl: template, scope: namespaceScope(template.namespace), unsure: true }),
);

/** The specializations that may match the instance and that declare a member with this name. */
export function definitionsWith(instance: Instance, name: string): ChosenDefinition[] {
  return specializationsOf(instance.template)
    .filter(({ children }) => children.some(({ declaration }) => declaration.name === name))
    .map((decl) => match(memberOf(decl, instance.outer), instance.args))
    .filter(({ truth }) => truth !== false);
}

export const basesOf: (instance: Instance) => Type[] = memoize(
  (instance: Instance): Type[] => {
    const { decl, scope } = chosenDefinitionOf(instance);
    const { bases } = decl.declaration;
    return bases.length === 0 ? [] : withinLimits(() => resolveTypes(bases, { scope, decl }), [UNKNOWN]);
  },
  () => [],
);

/** More than any real class has. A template can derive from itself without end. */
const MAX_ANCESTORS = 200;

/** The class and all of its bases, each with its distance. */
export const ancestorsOf = memoize(
  (instance: Instance): Map<Instance, number> => {
    const ancestors = new Map([[instance, 0]]);
    for (const [ancestor, distance] of ancestors) {
      if (ancestors.size > MAX_ANCESTORS) break;
      for (const base of basesOf(ancestor)) {
        if (base.kind !== 'class' || ancestors.has(base.instance)) continue;
        const isRecursive =
          base.instance.dependent &&
          [...ancestors.keys()].filter(({ template }) => template === base.instance.template).length > 1;
        if (!isRecursive) ancestors.set(base.instance, distance + 1);
      }
    }
    return ancestors;
  },
  (instance) => new Map([[instance, 0]]),
);

/** The bases that can't be looked into: those from outside the tree, and the dependent ones. */
export const opaqueBasesOf = memoize((instance: Instance): Type[] =>
  [...ancestorsOf(instance).keys()].flatMap(basesOf).filter(({ kind }) => kind !== 'class'),
);
