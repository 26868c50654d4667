// [basic.scope] The chain of scopes around a place, which also carries the values of template parameters.
import type * as written from '../../cpp/ast/nodes.js';
import type { Certainty } from '../answers.js';
import type { Focus } from '../calls/focus.js';
import type { FunctionFrame } from '../calls/frames.js';
import { memoize } from '../entities/memoize.js';
import { ownerOf, ownHeadIndex } from '../entities/owners.js';
import { isClass, type Namespace, type Decl } from '../entities/context.js';
import { genericInstance, chosenDefinitionOf } from '../types/instances.js';
import { type Instance, type Member, type Type, UNKNOWN } from '../types/model.js';
import type { LookupTrace } from './trace.js';

export type Scope = { parent: Scope | undefined } & (
  | { kind: 'namespace'; namespace: Namespace }
  | { kind: 'class'; instance: Instance }
  | { kind: 'template'; bound: Map<string, Type> }
  /** A function's parameters and local classes, or an enum's enumerators. */
  | { kind: 'local'; decl: Decl }
  | { kind: 'block'; frame: FunctionFrame }
);

/** A name that was resolved. */
export interface Mention {
  target: Decl;
  line: number;
  /** Absent where it is called without being named, as a constructor or an operator is. */
  name?: written.NamePart;
  role: 'call' | 'base' | 'use';
  certainty: Certainty;
  candidates?: Decl[];
  virtual?: boolean;
  /** [temp.dep.candidate] An instantiation may find other functions, in the namespaces of the arguments. */
  deferred?: boolean;
  /** The call is written here but made elsewhere: inside `make_unique`, or by a caller that uses a default argument. */
  forwarded?: true;
}

export interface Context {
  scope: Scope;
  /** The declaration whose text is being read, which decides what is visible. */
  decl: Decl;
  frame?: FunctionFrame;
  /** Collects the resolved names. Absent while another declaration is evaluated only for its type. */
  mentions?: Mention[];
  trace?: LookupTrace;
  focus?: Focus | undefined;
  /** The declaration is known to be the chosen one, so conditions that can't be decided are taken to hold. */
  chosen?: boolean;
}

export const namespaceScope: (namespace: Namespace) => Scope = memoize((namespace: Namespace): Scope => {
  return { kind: 'namespace', namespace, parent: namespace.parent && namespaceScope(namespace.parent) };
});

export function classScope(instance: Instance): Scope {
  return { kind: 'class', instance, parent: chosenDefinitionOf(instance).scope };
}

export function bind(head: written.TemplateParameter[], values: (Type | undefined)[], parent: Scope): Scope {
  if (head.length === 0) return parent;
  const bound = new Map<string, Type>();
  head.forEach(({ name }, index) => bound.set(name, values[index] ?? UNKNOWN));
  return { kind: 'template', bound, parent };
}

export function ownHead(decl: Decl): written.TemplateParameter[] | undefined {
  const index = ownHeadIndex(decl);
  return index < 0 ? undefined : decl.declaration.templates?.[index];
}

/** How many template heads enclose the one with this index. [temp.over.link] Parameters are compared by position. */
function depthOf({ parent, declaration: { templates = [] } }: Decl, head = templates.length): number {
  return (parent ? depthOf(parent) : 0) + templates.slice(0, head).filter(({ length }) => length > 0).length;
}

export function placeholdersOf(decl: Decl, head = ownHeadIndex(decl)): Type[] {
  const depth = depthOf(decl, head);
  return (decl.declaration.templates?.[head] ?? []).map(({ name }, index) => ({
    kind: 'parameter',
    name,
    depth,
    index,
  }));
}

function bindHeads(decl: Decl, outer: Scope, skipped = -1): Scope {
  return (decl.declaration.templates ?? []).reduce(
    (scope, head, index) => (index === skipped ? scope : bind(head, placeholdersOf(decl, index), scope)),
    outer,
  );
}

function writtenIn({ parent, namespace }: Decl): Scope {
  if (!parent || parent.declaration.kind === 'namespace') return namespaceScope(namespace);
  if (isClass(parent)) return classScope(genericInstance(parent));
  return { kind: 'local', decl: parent, parent: genericScope(parent) };
}

/** Where the qualifier of an out-of-line definition is looked up. */
export function headsScope(decl: Decl): Scope {
  return bindHeads(decl, writtenIn(decl));
}

/** An out-of-line definition may rename its class's template parameters. */
function renamed(decl: Decl, owner: Instance, scope: Scope): Scope {
  const args = decl.declaration.qualifier?.at(-1)?.args ?? [];
  const head = args.map((arg) => ({ name: (Array.isArray(arg) && arg.length === 1 && arg[0]?.name) || '' }));
  return bind(head, owner.args, scope);
}

/** The scope around a declaration, short of its own template parameters. */
export function scopeAround({ decl, owner }: Pick<Member, 'decl' | 'owner'>): Scope {
  if (!decl.declaration.qualifier) return owner ? classScope(owner) : writtenIn(decl);
  const { instance, namespace, missing } = ownerOf(decl);
  const outer = instance ? classScope(owner ?? instance) : missing ? writtenIn(decl) : namespaceScope(namespace);
  const scope = bindHeads(decl, outer, ownHeadIndex(decl));
  return owner && owner !== instance ? renamed(decl, owner, scope) : scope;
}

/** A declaration's scope as its own text sees it, with every template parameter standing for itself. */
export function genericScope(decl: Decl): Scope {
  const [head, around] = [ownHead(decl), scopeAround({ decl, owner: undefined })];
  return head ? bind(head, placeholdersOf(decl), around) : around;
}

export function isInTemplate(start: Scope): boolean {
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) if (scope.kind === 'template') return true;
  return false;
}

export function enclosingInstance(start: Scope): Instance | undefined {
  for (let scope: Scope | undefined = start; scope; scope = scope.parent)
    if (scope.kind === 'class') return scope.instance;
  return undefined;
}
