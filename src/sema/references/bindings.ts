// The binding of an identifier: a declaration, a use, something that is not a symbol of the tree, or unresolved.
import { append } from '../../support/collections.js';
import { mentionsName } from '../../cpp/ast/mentions.js';
import type * as written from '../../cpp/ast/nodes.js';
import { isMacroLike, type Spelling } from '../../cpp/tokens.js';
import type { Certainty } from '../answers.js';
import { type Decl, declsNamed, isStandard } from '../entities/context.js';
import { memoize } from '../entities/memoize.js';
import { sees } from '../entities/visibility.js';
import { namespaceFiles } from '../lookup/namespaces.js';
import { ownerOf } from '../entities/owners.js';
import { declaredMembers } from '../lookup/members.js';
import type { Mention } from '../lookup/scopes.js';
import type { NameLookup, LookupTrace } from '../lookup/trace.js';
import { ancestorsOf, specializationsOf } from '../types/instances.js';
import { EXTERNAL } from '../types/model.js';
import { isTypedefOf, shareIncluder } from './identity.js';
import { isOutside } from './outside.js';

export interface UseBinding {
  kind: 'use';
  target: Decl;
  /** The declaration that it is written in. */
  from: Decl;
  role: Mention['role'];
  certainty: Certainty;
  /** Other overloads that it may mean. */
  rivals: readonly Decl[];
  /** A virtual function that it names is dispatched. */
  dispatches?: boolean | undefined;
  write?: boolean;
  /** The class or enum behind a `target` that is a typedef of the same name. */
  aliased?: Decl | undefined;
}

export interface UnresolvedBinding {
  kind: 'unresolved';
  /** What it may mean. The `associated` functions are those that argument-dependent lookup can find. */
  among: 'associated' | 'members' | 'non-members' | 'all' | readonly Decl[];
  write?: boolean;
}

export type Binding =
  | { kind: 'declaration'; decl: Decl }
  | UseBinding
  /** A local variable, a parameter, a label, or something from outside the tree. */
  | { kind: 'other' }
  | UnresolvedBinding;

export const OTHER: Binding = { kind: 'other' };

export interface SpelledBindings {
  spelling: Spelling;
  bindings: Binding[];
}

export function spellingKey({ line, nth = 0, macro = '' }: Spelling): string {
  return `${line} ${nth} ${macro}`;
}

/** By `spellingKey`. A macro may use one argument twice, and so give one identifier several meanings. */
export type BindingTable = Map<string, SpelledBindings>;

export function addBindings(table: BindingTable, { line, nth, macro }: Spelling, bindings: readonly Binding[]): void {
  const spelling = { line, nth, macro };
  const known = table.get(spellingKey(spelling));
  if (known) known.bindings.push(...bindings);
  else table.set(spellingKey(spelling), { spelling, bindings: [...bindings] });
}

function unresolvedBy({ entity, outer, context: { decl } }: NameLookup): Binding {
  if (entity.kind === 'declared') {
    const among = entity.members.map((member) => member.decl).filter((member) => !isStandard(member));
    return among.length > 0 ? { kind: 'unresolved', among } : OTHER;
  }
  if (entity.kind !== 'missing') return OTHER;
  const { open } = entity;
  if (outer?.kind === 'namespace')
    return /^::std(?:::|$)/.test(outer.namespace.path) ? OTHER : { kind: 'unresolved', among: 'non-members' };
  if (outer)
    return open && isOutside(open, decl)
      ? OTHER
      : { kind: 'unresolved', among: open?.kind === 'foreign' ? 'all' : 'members' };
  const seesAllMembers = (!open || open === EXTERNAL || isOutside(open, decl)) && !ownerOf(decl).missing;
  // A macro from outside the tree may make a method of the body that follows it.
  const isMacroHeaded = decl.declaration.kind === 'function' && isMacroLike(decl.declaration.name);
  return { kind: 'unresolved', among: seesAllMembers && !isMacroHeaded ? 'non-members' : 'all' };
}

function useBy({ target, role, certainty, candidates = [], virtual }: Mention, from: Decl): Binding {
  const rivals = candidates.filter((rival) => !isStandard(rival));
  if (isStandard(target)) return rivals.length > 0 ? { kind: 'unresolved', among: rivals } : OTHER;
  return { kind: 'use', target, from, role, certainty, rivals, dispatches: virtual };
}

/** [temp.dep.type] In `Traits<T>::value`, each `T` may choose another specialization, with a member of its own. */
function addSpecialized(binding: UseBinding, { part, outer }: NameLookup): void {
  const instance = outer?.kind === 'type' && outer.type.kind === 'class' ? outer.type.instance : undefined;
  if (!instance?.dependent || instance.inside) return;
  const others = [...ancestorsOf(instance).keys()]
    .flatMap(({ dependent, template }) => (dependent ? specializationsOf(template) : []))
    .flatMap((decl) => declaredMembers(decl).get(part.name) ?? []);
  binding.rivals = [...binding.rivals, ...others.filter((decl) => decl !== binding.target && !isStandard(decl))];
}

const typedefsOf = memoize((type: Decl): Decl[] =>
  type.isNamespaceMember && 'hasBody' in type.declaration
    ? declsNamed(
        type.sourceFile.sema,
        namespaceFiles(type.namespace, type.declaration.name),
        type.declaration.name,
      ).filter((other) => other.isNamespaceMember && isTypedefOf(other, type))
    : [],
);

/** The class behind `typedef struct Foo Foo;`. Lookup finds only the typedef if the class is opaque, as in a C API. */
const typeBehind = memoize((alias: Decl): Decl | undefined => {
  const { declaration, namespace, sourceFile } = alias;
  if (declaration.kind !== 'alias' || !alias.isNamespaceMember || !mentionsName(declaration.type, declaration.name))
    return undefined;
  return declsNamed(sourceFile.sema, namespaceFiles(namespace, declaration.name), declaration.name).find(
    (type) => isTypedefOf(alias, type) && shareIncluder(alias, type),
  );
});

function refine(binding: Binding, lookup: NameLookup): void {
  if (binding.kind !== 'use') return;
  addSpecialized(binding, lookup);
  // After `typedef struct Foo Foo;` the bare name is the typedef's, though lookup goes straight to the class.
  const { sourceFile, declaration } = binding.from;
  const isBefore = (alias: Decl): boolean =>
    alias.sourceFile === sourceFile
      ? alias.declaration.endLine < Math.max(declaration.startLine, lookup.part.line)
      : sees(sourceFile, alias.sourceFile.file);
  const alias =
    lookup.entity.kind === 'declared' && !binding.aliased ? typedefsOf(binding.target).find(isBefore) : undefined;
  if (alias) [binding.aliased, binding.target] = [binding.target, alias];
  else binding.aliased ??= typeBehind(binding.target);
}

/** The bindings of each occurrence of the traced name. */
export function bindingsByName(
  trace: LookupTrace,
  mentions: readonly Mention[],
  from: Decl,
): Map<written.NamePart, Binding[]> {
  const found = new Map<written.NamePart, Binding[]>();
  for (const mention of mentions) {
    const { name, certainty, deferred } = mention;
    if (name?.name !== trace.name || certainty === 'guess') continue;
    append(found, name, useBy(mention, from));
    if (deferred) append(found, name, { kind: 'unresolved', among: 'associated' });
  }
  for (const lookup of trace.lookups) found.get(lookup.part)?.forEach((binding) => refine(binding, lookup));
  const unresolved = new Map<written.NamePart, Binding[]>();
  for (const lookup of trace.lookups)
    if (!found.has(lookup.part)) append(unresolved, lookup.part, unresolvedBy(lookup));
  // A generic lambda's names are unresolved as they are written, and may be settled by its arguments.
  for (const [part, bindings] of unresolved) found.set(part, bindings.at(-1) === OTHER ? [OTHER] : bindings);
  for (const part of trace.written) {
    for (const binding of found.get(part) ?? [])
      if (binding.kind === 'use' || binding.kind === 'unresolved') binding.write = true;
  }
  return found;
}
