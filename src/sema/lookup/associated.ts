// [basic.lookup.argdep]
import { append } from '../../support/collections.js';
import { memoize } from '../entities/memoize.js';
import { ownerOf } from '../entities/owners.js';
import { isFriend, isFunction, type Namespace, type Decl } from '../entities/context.js';
import { ancestorsOf, chosenDefinitionOf } from '../types/instances.js';
import { type Instance, type Member, partsOf, type Type } from '../types/model.js';

import { memberOf } from './members.js';
import { lookupInNamespace } from './unqualified.js';

interface AssociatedEntities {
  namespaces: Set<Namespace>;
  classes: Set<Instance>;
}

function associate(type: Type, associated: AssociatedEntities, from: Decl): void {
  const { namespaces, classes } = associated;
  for (const part of partsOf(type)) associate(part, associated, from);
  if (type.kind === 'enum') {
    const { namespace, instance } = ownerOf(type.decl);
    namespaces.add(namespace);
    if (instance) classes.add(instance);
  } else if (type.kind === 'foreign') {
    // The tree may add functions to a library's namespace, the global one above all.
    const { global } = from.sourceFile.sema;
    namespaces.add(global.children.get(type.name.split('::')[0] ?? '') ?? global);
  } else if (type.kind === 'class' && !classes.has(type.instance)) {
    const { instance } = type;
    for (const related of [...ancestorsOf(instance).keys(), ...(instance.outer ? [instance.outer] : [])]) {
      classes.add(related);
      namespaces.add(ownerOf(related.template).namespace);
    }
    for (const arg of instance.args) associate(arg, associated, from);
  }
}

const friendsOf = memoize((owner: Decl): Map<string, Decl[]> => {
  const friends = new Map<string, Decl[]>();
  for (const decl of owner.children) {
    if (isFriend(decl) && isFunction(decl) && !decl.declaration.qualifier) append(friends, decl.declaration.name, decl);
  }
  return friends;
});

/**
 * The functions that argument-dependent lookup finds. [temp.point] For an instantiation, pass `relaxed` to find those
 * that the template's own file does not see.
 */
export function associatedFunctions(name: string, types: Type[], from: Decl, relaxed = false): Member[] {
  const associated: AssociatedEntities = { namespaces: new Set(), classes: new Set() };
  for (const type of types) associate(type, associated, from);
  const members: Member[] = [];
  for (const namespace of associated.namespaces) {
    const found = lookupInNamespace(namespace, { name, want: 'any', from, relaxed });
    if (found.kind === 'declared') members.push(...found.members);
  }
  for (const instance of associated.classes) {
    for (const decl of friendsOf(chosenDefinitionOf(instance).decl).get(name) ?? [])
      members.push(memberOf(decl, instance));
  }
  return members;
}
