// The class or namespace that a declaration belongs to, which for `void Foo::bar()` takes name lookup.
import { namesIn, withoutLines } from '../../cpp/ast/mentions.js';
import { resolveScope } from '../lookup/names.js';
import { headsScope } from '../lookup/scopes.js';
import { genericInstance, chosenDefinitionOf, specializationsOf } from '../types/instances.js';
import type { Instance } from '../types/model.js';
import { preferring, memoize } from './memoize.js';
import { childNamespace, type ClassDecl, isClass, isFriend, type Namespace, type Decl } from './context.js';

export interface Owner {
  namespace: Namespace;
  /** The class, as its own members see it. */
  instance?: Instance;
  /** The qualifier names nothing that the tree declares. */
  missing?: true;
}

/** [temp.spec.partial.member] A dependent qualifier repeats the arguments of the one template that it belongs to. */
function asDeclared(named: Instance, { declaration }: Decl): Instance {
  if (!named.dependent) return named;
  const written = withoutLines(declaration.qualifier?.at(-1)?.args);
  const templates = [named.template, ...specializationsOf(named.template)];
  const alike = templates.filter((template) => genericInstance(template).key === named.key);
  const [template] = preferring(alike, ({ declaration }) => withoutLines(declaration.specialization) === written);
  return template ? genericInstance(template) : named;
}

function qualifiedOwner(decl: Decl): Owner {
  const { qualifier = [] } = decl.declaration;
  const entity = resolveScope(qualifier, { scope: headsScope(decl), decl });
  if (entity.kind === 'namespace') return { namespace: entity.namespace };
  if (entity.kind !== 'type' || entity.type.kind !== 'class') return unknownOwner(decl);
  const instance = asDeclared(entity.type.instance, decl);
  return { namespace: ownerOf(instance.template).namespace, instance };
}

function unknownOwner({ declaration: { qualifier = [] }, namespace, sourceFile }: Decl): Owner {
  const names = qualifier.map(({ name }) => name);
  let start = names[0] === '' ? sourceFile.sema.global : namespace;
  // `ns::Foo::bar` may be written inside `ns` itself.
  for (let outer = namespace; outer.parent; outer = outer.parent) if (outer.name === names[0]) start = outer.parent;
  return { namespace: names.filter(Boolean).reduce(childNamespace, start), missing: true };
}

export const ownerOf: (decl: Decl) => Owner = memoize((decl: Decl): Owner => {
  const { parent, namespace, declaration } = decl;
  if (declaration.qualifier) return qualifiedOwner(decl);
  if (!parent || parent.declaration.kind === 'namespace') return { namespace };
  const outer = ownerOf(parent);
  if (isFriend(decl)) return { namespace: outer.namespace };
  if (isClass(parent)) return { namespace: outer.namespace, instance: genericInstance(parent) };
  return parent.declaration.kind === 'enum' ? outer : { namespace: outer.namespace };
}, unknownOwner);

export function classOf(decl: Decl): ClassDecl | undefined {
  if (!decl.declaration.qualifier)
    return decl.parent && isClass(decl.parent) && !isFriend(decl) ? decl.parent : undefined;
  const { instance } = ownerOf(decl);
  return instance && chosenDefinitionOf(instance).decl;
}

/** The index of the `template <...>` head that is the declaration's own, and not that of a class in its qualifier. */
export function ownHeadIndex({ declaration: { templates, qualifier, specialization } }: Decl): number {
  if (!templates) return -1;
  const last = templates.length - 1;
  if (!qualifier || specialization) return last;
  const used = namesIn(qualifier);
  const head = templates[last] ?? [];
  const isClassHead =
    head.length === 0 ? qualifier.filter(({ args }) => args).length > last : head.some(({ name }) => used.has(name));
  return isClassHead ? -1 : last;
}

function namespaceParts({ parent, name }: Namespace): string[] {
  return parent ? [...namespaceParts(parent), name] : [];
}

/** The parts of its qualified name. */
export const pathOf: (decl: Decl) => string[] = memoize(
  (decl: Decl): string[] => {
    const { kind, name } = decl.declaration;
    if (kind === 'macro' || kind === 'test') return [name];
    if (kind === 'namespace') return namespaceParts(decl.namespace);
    const { parent } = decl;
    const isNested = parent && parent.declaration.kind !== 'namespace' && !isFriend(decl);
    const owner = decl.declaration.qualifier ? ownerOf(decl).instance?.template : isNested ? parent : undefined;
    const outer = owner ? pathOf(owner) : namespaceParts(ownerOf(decl).namespace);
    return name ? [...outer, name] : outer;
  },
  (decl) => [decl.declaration.name],
);

export const qualifiedNameOf = memoize((decl: Decl): string => pathOf(decl).join('::'));
