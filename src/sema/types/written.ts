// From a type as it is written to the type that it means in a scope.
import { getOrAdd } from '../../support/collections.js';
import type * as written from '../../cpp/ast/nodes.js';
import { namesIn } from '../../cpp/ast/mentions.js';
import { declaredType } from '../calls/values.js';
import { memoize } from '../entities/memoize.js';
import { qualifiedNameOf } from '../entities/owners.js';
import { entityOf, hasBody } from '../entities/redeclarations.js';
import { isClass } from '../entities/context.js';
import { type Entity, isTypeDeclaration, type LookupKind } from '../lookup/entities.js';
import { declaredMembers, memberOf } from '../lookup/members.js';
import { resolveName, resolveScope } from '../lookup/names.js';
import { bind, type Context, enclosingInstance, ownHead, type Scope, scopeAround } from '../lookup/scopes.js';
import { traceOf } from '../lookup/trace.js';
import { constantOf, memberConstant } from './constants.js';
import { withinLimits } from './limits.js';
import { instantiate, definitionsWith } from './instances.js';
import {
  builtin,
  classType,
  decay,
  EXTERNAL,
  INVALID,
  isDependent,
  isInvalid,
  isOpaque,
  keysOf,
  type Member,
  referenceTo,
  type Type,
  UNKNOWN,
  withConst,
} from './model.js';
import { byParameter, withDefaults } from './template-arguments.js';

function valueType(value: number | undefined): Type {
  return value === undefined ? UNKNOWN : Number.isNaN(value) ? INVALID : { kind: 'value', value };
}

function aliased(member: Member, args: Type[], chosen?: boolean): Type {
  const { decl } = member;
  if (decl.declaration.kind !== 'alias') return UNKNOWN;
  const { type } = decl.declaration;
  const head = ownHead(decl) ?? [];
  const all = withDefaults(member, args);
  if (all.some(isInvalid)) return INVALID;
  const scope = bind(head, byParameter(head, all), scopeAround(member));
  const result = withinLimits(() => resolveType(type, { scope, decl, chosen }), UNKNOWN);
  // [temp.alias] Arguments are substituted even where they are not used, which is how `void_t` works.
  const unused = args.length > 0 && !isDependent(result) && !chosen && args.some(({ kind }) => kind === 'unknown');
  return unused && result.kind === 'builtin' ? UNKNOWN : result;
}

const plainType = memoize(
  (member: Member): Type => {
    const { decl, owner } = member;
    if (ownHead(decl)) return { kind: 'template', member };
    // A class that is declared but never defined in the tree is treated as another library's, like an undeclared one.
    if (isClass(decl) && decl.isNamespaceMember && !hasBody(entityOf(decl)))
      return { kind: 'foreign', name: qualifiedNameOf(decl), args: [] };
    if (isClass(decl)) return classType(instantiate(memberOf(decl, owner), []));
    return decl.declaration.kind === 'enum' ? { kind: 'enum', decl: entityOf(decl) } : aliased(member, []);
  },
  () => UNKNOWN,
);

const aliasedTypes = memoize<Member, Map<string, Type>>(() => new Map());

export function specialize(member: Member, args: Type[], chosen?: boolean): Type {
  const { decl, owner } = member;
  // A modelled algorithm keeps its result type even if the call of its callable argument seems ill-formed.
  if (decl.declaration.name === '__after_calling') return args[1] ?? UNKNOWN;
  if (args.some(isInvalid)) return INVALID;
  if (isClass(decl)) return classType(instantiate(memberOf(decl, owner), args));
  return getOrAdd(aliasedTypes(member), `${chosen ? '!' : ''}${keysOf(args)}`, () => aliased(member, args, chosen));
}

/** Assumes that the member exists: `typename enable_if<unknown, T>::type` can only be `T`. */
function assumedMember(scope: Type, name: string): Type {
  const [only, ...others] = scope.kind === 'class' ? definitionsWith(scope.instance, name) : [];
  const decl = only && others.length === 0 ? declaredMembers(only.decl).get(name)?.[0] : undefined;
  return only && decl?.declaration.kind === 'alias'
    ? resolveType(decl.declaration.type, { scope: only.scope, decl })
    : UNKNOWN;
}

function missingType(open: Type | undefined, name: written.Name, args: Type[], context: Context): Type {
  if (!open) return INVALID;
  const isExternal =
    open.kind === 'foreign' || (open.kind === 'unknown' && open.external) || (name.length === 1 && !isOpaque(open));
  if (isExternal || name.length === 1) {
    if (open.kind === 'foreign' && name.length > 1 && open.args.some(isDependent)) return EXTERNAL;
    // An alias template such as `std::add_cv_t<T>` is no class of another library: it may well stand for its argument.
    if (args.length > 0 && name.at(-1)?.name.endsWith('_t')) return UNKNOWN;
    return { kind: 'foreign', name: name.flatMap((part) => part.name || []).join('::'), args };
  }
  if (open.kind !== 'class' || open.instance.deducing) return UNKNOWN;
  return context.chosen ? assumedMember(open, name.at(-1)?.name ?? '') : UNKNOWN;
}

/** The type that a name stands for, with the template arguments of its last part. A constant is a `value`. */
export function typeNamed(entity: Entity, name: written.Name, context: Context): Type {
  const part = name.at(-1);
  const args = part?.args && resolveTypes(part.args, context);
  const type = withArguments(entity, name, args, context);
  const trace = args && traceOf(context);
  if (!trace || trace.name !== part.name) return type;
  const member = entity.kind === 'declared' ? entity.members[0] : undefined;
  if (member && !isClass(member.decl))
    trace.instantiations.push({ member, values: byParameter(ownHead(member.decl) ?? [], withDefaults(member, args)) });
  else if (type.kind === 'class') trace.instantiations.push({ instance: type.instance });
  return type;
}

function withArguments(entity: Entity, name: written.Name, args: Type[] | undefined, context: Context): Type {
  if (entity.kind === 'missing') return missingType(entity.open, name, args ?? [], context);
  if (entity.kind === 'type') {
    const { type } = entity;
    if (!args) return type;
    if (type.kind === 'class') return specialize(memberOf(type.instance.template, type.instance.outer), args);
    return type.kind === 'template'
      ? specialize(type.member, args)
      : type.kind === 'foreign'
        ? { ...type, args }
        : UNKNOWN;
  }
  const member = entity.kind === 'declared' ? entity.members[0] : undefined;
  if (!member || entity.kind !== 'declared') return UNKNOWN;
  // [temp.deduct.type] Nothing is deduced through a `::`, and another specialization may have other members.
  if (name.length > 1 && member.owner && (member.owner.deducing || entity.unsure)) return UNKNOWN;
  if (!isTypeDeclaration(member.decl)) return valueType(memberConstant(member, args));
  return args && ownHead(member.decl) ? specialize(member, args, context.chosen) : plainType(member);
}

/** `struct { ... } x;` refers to its class by the line. */
function unnamedType(line: number, { decl, scope }: Context): Type {
  const unnamed = decl.sourceFile.named
    .get('')
    ?.find((other) => other.declaration.line === line && isTypeDeclaration(other));
  if (!unnamed) return UNKNOWN;
  return plainType(memberOf(unnamed, unnamed.parent && isClass(unnamed.parent) ? enclosingInstance(scope) : undefined));
}

function resolveAny(type: written.TypeNode, context: Context, want: LookupKind): Type {
  if (typeof type === 'string') return type === '' || type.includes('auto') ? UNKNOWN : builtin(type);
  if (Array.isArray(type)) {
    const [first] = type;
    if (type.length === 1 && first?.name === '') return unnamedType(first.line, context);
    return typeNamed(resolveName(type, context, want), type, context);
  }
  switch (type.kind) {
    case 'const':
      return withConst(resolveType(type.of, context));
    case 'volatile':
      return resolveType(type.of, context);
    case 'lvalue':
    case 'rvalue':
      return referenceTo(type.kind, resolveType(type.of, context));
    case 'member-pointer':
      resolveScope(type.owner, context);
      return { kind: type.kind, of: resolveType(type.of, context) };
    case 'pointer':
    case 'array':
      return { kind: type.kind, of: resolveType(type.of, context) };
    case 'pack':
      return { kind: 'expansion', of: resolveType(type.of, context) };
    case 'function': {
      const parameters = resolveTypes(type.parameters, context).map(decay);
      return { kind: 'function', returns: resolveType(type.returns, context), parameters };
    }
    case 'decltype':
      return declaredType(type.of, context);
    case 'value':
      if (context.mentions) declaredType(type.of, context);
      return valueType(constantOf(type.of, { ...context, mentions: undefined }));
  }
}

export function resolveType(type: written.TypeNode, context: Context): Type {
  const resolved = resolveAny(type, context, 'type');
  // Outside an expansion a pack stands for any one of its items.
  return resolved.kind === 'pack' ? UNKNOWN : resolved;
}

/** [temp.variadic] One scope for each item of the packs that a pattern names, or none if they are not bound yet. */
export function expansionScopes(pattern: unknown, start: Scope): Scope[] | undefined {
  const names = namesIn(pattern);
  const packs = new Map<string, Type[]>();
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
    for (const [name, type] of scope.kind === 'template' ? scope.bound : []) {
      if (names.delete(name) && type.kind === 'pack') packs.set(name, type.items);
    }
  }
  const [first] = packs.values();
  return first?.map((_, index) => {
    const bound = new Map([...packs].map(([name, items]) => [name, items[index] ?? UNKNOWN]));
    return { kind: 'template', bound, parent: start };
  });
}

function expand(pattern: written.TypeNode, context: Context): Type[] {
  const scopes = expansionScopes(pattern, context.scope);
  if (!scopes) return [{ kind: 'expansion', of: resolveAny(pattern, context, 'any') }];
  return scopes.map((scope): Type => {
    // An item that is itself an unexpanded `Ts...` makes the result an expansion too.
    const open = scope.kind === 'template' ? [...scope.bound].filter(([, item]) => item.kind === 'expansion') : [];
    for (const [name, item] of open) if (scope.kind === 'template' && 'of' in item) scope.bound.set(name, item.of);
    const of = resolveAny(pattern, { ...context, scope }, 'any');
    return open.length > 0 ? { kind: 'expansion', of } : of;
  });
}

export function isPack(type: written.TypeNode): type is { kind: 'pack'; of: written.TypeNode } {
  return typeof type === 'object' && !Array.isArray(type) && type.kind === 'pack';
}

/** Template arguments, parameters or bases, with packs expanded. */
export function resolveTypes(types: written.TypeNode[], context: Context): Type[] {
  const resolved: Type[] = [];
  for (const type of types) {
    if (isPack(type)) resolved.push(...expand(type.of, context));
    else resolved.push(resolveArgument(type, context));
  }
  return resolved;
}

/** A name among template arguments is a type's if it can be, and else a constant's. */
function resolveArgument(type: written.TypeNode, context: Context): Type {
  if (!Array.isArray(type) || type[0]?.name === '') return resolveAny(type, context, 'any');
  const entity = resolveName(type, context, 'any');
  const isHidden =
    entity.kind === 'parameter' ||
    (entity.kind === 'declared' && entity.members.some(({ decl }) => 'parameters' in decl.declaration));
  const hidden = isHidden ? resolveName(type, context, 'type') : entity;
  return typeNamed(hidden.kind === 'missing' ? entity : hidden, type, context);
}
