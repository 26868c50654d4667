// [basic.lookup.qual] A name of any number of parts.
import type * as written from '../../cpp/ast/nodes.js';
import { declaredType } from '../calls/values.js';
import { isFunction, type Decl } from '../entities/context.js';
import { basesOf } from '../types/instances.js';
import { standardAnalogOf } from '../types/standard-analogs.js';
import { EXTERNAL, isOpaque, type Type, UNKNOWN } from '../types/model.js';
import { typeNamed } from '../types/written.js';
import { type Entity, fromDecls, MISSING, type LookupKind } from './entities.js';
import { declaredMembers, lookupMember } from './members.js';
import { lookupInNamespaces, openingOf, withNominated } from './namespaces.js';
import { type Context, enclosingInstance, type Scope } from './scopes.js';
import { lookupInNamespace, lookupOutwards } from './unqualified.js';

/** What is declared nowhere in the tree comes from outside it. */
const OUTSIDE: Entity = { kind: 'missing', open: EXTERNAL };

function withSecondTry(lookup: (relaxed: boolean) => Entity): Entity {
  const seen = lookup(false);
  if (seen.kind !== 'missing') return seen;
  const relaxed = lookup(true);
  return relaxed.kind === 'declared' ? { ...relaxed, unsure: true } : relaxed.kind === 'missing' ? seen : relaxed;
}

export function lookupOperator(name: string, { scope, decl }: Context): Entity {
  return lookupOutwards(scope, { name, want: 'any', from: decl, relaxed: false }, true);
}

export function lookupInType(type: Type, name: string, want: LookupKind, from: Decl): Entity {
  const search = { name, want, from, relaxed: false };
  if (type.kind === 'class') return lookupMember(type.instance, search);
  if (type.kind === 'enum') return fromDecls(declaredMembers(type.decl).get(name) ?? [], undefined, search);
  const analog = standardAnalogOf(type, from.sourceFile.sema);
  const found = analog ? lookupMember(analog, search) : MISSING;
  if (found.kind === 'declared') return found;
  return isOpaque(type) || type.kind === 'foreign' ? { kind: 'missing', open: type } : MISSING;
}

function lookupIn(outer: Entity, name: string, want: LookupKind, from: Decl): Entity {
  if (outer.kind === 'type') return lookupInType(outer.type, name, want, from);
  if (outer.kind !== 'namespace') return { kind: 'missing', open: UNKNOWN };
  const found = withSecondTry((relaxed) => {
    const search = { name, want, from, relaxed };
    const own = lookupInNamespace(outer.namespace, search);
    return own === MISSING ? lookupInNamespaces(withNominated([outer.namespace], search).slice(1), search) : own;
  });
  return found === MISSING ? OUTSIDE : found;
}

/** Records a resolved name. Functions are recorded later, by overload resolution. */
function recordMention(entity: Entity, part: written.NamePart, outer: Entity | undefined, context: Context): void {
  const { mentions, trace } = context;
  const { name, line } = part;
  if (!mentions) return;
  if (trace?.name === name) trace.lookups.push({ part, entity, context, outer });
  let target = entity.kind === 'declared' ? entity.members[0]?.decl : undefined;
  if (entity.kind === 'namespace' && entity.namespace.name === name) target = openingOf(entity.namespace);
  if (entity.kind === 'type' && entity.injected && entity.type.kind === 'class') target = entity.type.instance.template;
  if (target && !isFunction(target))
    mentions.push({ target, line, name: part, role: 'use', certainty: 'unsure' in entity ? 'likely' : 'certain' });
}

/** MSVC's keyword, and the typedef that frameworks generate. */
const BASE_NAMES = new Set(['__super', 'Super']);

function firstBase(scope: Scope): Type | undefined {
  const instance = enclosingInstance(scope);
  return instance && basesOf(instance)[0];
}

function lookupFirst(part: written.NamePart, want: LookupKind, context: Context): Entity {
  const { scope, decl } = context;
  if (part.decltype !== undefined) return { kind: 'type', type: declaredType(part.decltype, context) };
  if (!part.name) return { kind: 'namespace', namespace: decl.sourceFile.sema.global };
  const found = withSecondTry((relaxed) => lookupOutwards(scope, { name: part.name, want, from: decl, relaxed }));
  const base = found.kind === 'missing' && BASE_NAMES.has(part.name) && firstBase(scope);
  return base ? { kind: 'type', type: base } : found === MISSING ? OUTSIDE : found;
}

/** The last part's template arguments are left to the caller. `within` is the object's class in `x.Base::name`. */
export function resolveName(name: written.Name, context: Context, want: LookupKind, within?: Type): Entity {
  const part = name.at(-1);
  if (!part) return MISSING;
  let outer: Entity | undefined =
    name.length > 1 ? resolveScope(name.slice(0, -1), context, within) : within && { kind: 'type', type: within };
  let entity = outer ? lookupIn(outer, part.name, want, context.decl) : MISSING;
  if (name.length === 1 && (!within || (want === 'type' && entity.kind === 'missing')))
    [entity, outer] = [lookupFirst(part, want, context), undefined];
  recordMention(entity, part, outer, context);
  return entity;
}

/** What precedes a `::`: a namespace or a type. */
export function resolveScope(name: written.Name, context: Context, within?: Type): Entity {
  const entity = resolveName(name, context, 'type', within);
  return entity.kind === 'namespace' ? entity : { kind: 'type', type: typeNamed(entity, name, context) };
}
