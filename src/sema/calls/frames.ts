// A function's or a lambda's body: its variables, each typed when it is first needed, and what it declares.
import type * as written from '../../cpp/ast/nodes.js';
import { bodyOf } from '../entities/bodies.js';
import { memoize, type Memoizing } from '../entities/memoize.js';
import { type FunctionDecl, isFunction, type Namespace } from '../entities/context.js';
import { type Entity, MISSING, type LookupKind } from '../lookup/entities.js';
import { lookupInType, resolveName, resolveScope } from '../lookup/names.js';
import type { Context, Scope } from '../lookup/scopes.js';
import { constantOf } from '../types/constants.js';
import { withinLimits } from '../types/limits.js';
import {
  allOf,
  builtin,
  decay,
  EXTERNAL,
  isInvalid,
  isOpaque,
  isReference,
  keysOf,
  type Truth,
  type Type,
  UNKNOWN,
} from '../types/model.js';
import { isPack, resolveType, resolveTypes } from '../types/written.js';
import { construct, deduceClass, initialize } from './construction.js';
import { constructFrom, evaluate, evaluateAll } from './expressions.js';
import { deduceAuto, holdsAuto, NO_VALUE, soleItem, type Value, variableValue } from './values.js';

export interface FunctionFrame extends Memoizing {
  body: written.Body;
  /** The slot of the first of `locals`. Lower ones are the outer frame's. */
  firstSlot: number;
  locals: written.Local[];
  values: (Value | undefined)[];
  /** The context that encloses the body. */
  outer: Context;
  /** In an instantiation: the arguments, which give `auto` parameters their types. */
  args?: Value[] | undefined;
  /** The frame is that of a requires-expression, or is nested in one. */
  probing?: boolean;
}

export const contextOf = memoize((frame: FunctionFrame): Context => {
  return { ...frame.outer, frame, scope: { kind: 'block', frame, parent: frame.outer.scope } };
});

function frameOf(
  { body, firstSlot }: Pick<FunctionFrame, 'body' | 'firstSlot'>,
  outer: Context,
  probing = outer.frame?.probing,
): FunctionFrame {
  return { body, firstSlot, locals: body.locals ?? [], values: [], outer, probing, memo: [] };
}

export function functionFrame(decl: FunctionDecl, around: Omit<Context, 'decl'>, args?: Value[]): FunctionFrame {
  const { parameters, line } = decl.declaration;
  const body = (around.focus?.skipsBody ? decl.declaration.body : bodyOf(decl)) ?? {};
  const scope: Scope = { kind: 'local', decl, parent: around.scope };
  const locals = [
    ...parameters.map(({ name, type }): written.Local => ({ name, type, line, parameter: true })),
    ...(body.locals ?? []),
  ];
  return { body, firstSlot: 0, locals, values: [], outer: { ...around, scope, decl }, args, memo: [] };
}

/** Returns the variable's value, and notes what its initialization calls. */
export function declareVariable(
  { type: declared, initializer, line, parameter }: written.Local,
  context: Context,
): Value {
  const place = { context, line };
  if (holdsAuto(declared)) {
    const value = initializer === undefined ? { type: DEPENDENT } : soleItem(evaluate(initializer, context));
    const type = value.type === EXTERNAL ? EXTERNAL : deduceAuto(declared, value);
    if (type.kind === 'class') initialize(type, value, place);
    return type === EXTERNAL ? { ...value, lvalue: true, names: undefined } : variableValue(type, value.certainty);
  }
  const type = resolveType(declared, context);
  if (parameter) return variableValue(type.kind === 'array' || type.kind === 'function' ? decay(type) : type);
  if (!context.mentions && type.kind !== 'template') return variableValue(type);
  if (initializer === undefined) {
    if (!isReference(type)) construct(type.kind === 'array' ? type.of : type, [], place);
    return variableValue(type);
  }
  if (typeof initializer === 'object' && 'items' in initializer && !isReference(type)) {
    return variableValue(constructFrom(type, initializer, context, line).type);
  }
  const value = evaluate(initializer, context);
  const deduced = deduceClass(type, [value]);
  initialize(deduced, value, place);
  return variableValue(deduced);
}

/** [dcl.fct] An `auto` parameter has the type of an invented template parameter. */
const DEPENDENT: Type = { kind: 'parameter', name: 'auto', depth: -1, index: 0 };

export function localValue(slot: number, frame: FunctionFrame | undefined): Value {
  if (!frame) return NO_VALUE;
  if (slot < frame.firstSlot) return localValue(slot, frame.outer.frame);
  const index = slot - frame.firstSlot;
  const [local, known] = [frame.locals[index], frame.values[index]];
  if (known || !local) return known ?? NO_VALUE;
  const arg = local.parameter && holdsAuto(local.type) ? frame.args?.[index] : undefined;
  if (arg) return variableValue(arg.type === EXTERNAL ? EXTERNAL : deduceAuto(local.type, arg), arg.certainty);
  frame.values[index] = NO_VALUE;
  // A parameter's type does not see the body's names. A full walk types the locals in order. Typing one on demand can
  // recurse through many initializers, so it runs within the limits.
  const context = local.parameter && !frame.outer.frame && !frame.probing ? frame.outer : contextOf(frame);
  const declare = (): Value => declareVariable(local, context);
  let value: Value | undefined;
  try {
    return (value = context.mentions ? declare() : withinLimits(declare, NO_VALUE));
  } finally {
    frame.values[index] = value;
  }
}

/** The parameters that a pack stands for in an instantiation. Undefined while its length is unknown. */
export function packValues(slot: number, frame: FunctionFrame | undefined): Value[] | undefined {
  if (!frame || slot < frame.firstSlot) return frame && packValues(slot, frame.outer.frame);
  const index = slot - frame.firstSlot;
  const type = frame.locals[index]?.type;
  if (type === undefined || !isPack(type)) return undefined;
  if (holdsAuto(type)) return frame.args?.slice(index).map((arg) => (arg.expansion ? arg : variableValue(arg.type)));
  const types = resolveTypes([type], { ...frame.outer, mentions: undefined });
  return types.some(({ kind }) => kind === 'expansion') ? undefined : types.map((each) => variableValue(each));
}

/** [namespace.udecl] A using-declaration names every overload. */
export function noteUsing(name: written.Name, context: Context): void {
  const entity = resolveName(name, context, 'any');
  const part = name.at(-1);
  // [class.qual] `using Alias::Alias;` names the constructors by the alias.
  if (part && part.name === name.at(-2)?.name && entity.kind === 'missing')
    resolveName([...name.slice(0, -2), part], context, 'type');
  for (const { decl: target } of entity.kind === 'declared' ? entity.members : []) {
    if (part && isFunction(target))
      context.mentions?.push({ target, line: part.line, name: part, role: 'use', certainty: 'certain' });
  }
}

/** Evaluates a body in order to record its mentions. Returns the values of its `return` statements. */
export function walkBody(frame: FunctionFrame, returns: Type | undefined): Value[] {
  const context = contextOf(frame);
  context.trace?.frames.push(frame);
  const {
    aliases = [],
    usings = [],
    usingNamespaces = [],
    usingEnums = [],
    expressions = [],
    returned = [],
  } = frame.body;
  for (const { type } of aliases) resolveType(type, context);
  for (const name of usings) noteUsing(name, frame.outer);
  for (const name of [...usingNamespaces, ...usingEnums]) resolveScope(name, frame.outer);
  // A lambda in a relevant statement is read whole, since what it returns gives it its type.
  const isRelevant = (!frame.outer.frame && context.focus?.isRelevant) || ((): boolean => true);
  frame.locals.forEach((local, index) => isRelevant(local, 'local') && localValue(frame.firstSlot + index, frame));
  for (const expression of expressions) if (isRelevant(expression, 'expression')) evaluate(expression, context);
  return returned
    .filter(({ value }) => isRelevant(value, 'returned'))
    .map(({ value: expression, line }) => {
      const value = evaluate(expression, context);
      // [class.copy.elision] A local variable is returned without a copy.
      const isElided =
        typeof expression === 'number' &&
        returns?.kind === 'class' &&
        value.type.kind === 'class' &&
        value.type.instance.key === returns.instance.key;
      if (returns && !isElided) initialize(returns, value, { context, line });
      return value;
    });
}

/** The first of the returned values whose type is known. */
function firstReturned(frame: FunctionFrame): Value {
  const { returned } = frame.body;
  for (const { value: expression } of returned ?? []) {
    const value = evaluate(expression, contextOf(frame));
    if (!isOpaque(value.type) || returned?.length === 1) return value;
  }
  return returned ? NO_VALUE : { type: builtin('void') };
}

export function returnedValue(decl: FunctionDecl, scope: Scope): Value {
  return 'body' in decl.declaration ? firstReturned(functionFrame(decl, { scope })) : NO_VALUE;
}

let closures = 0;

/** How many lists of argument types one generic lambda is instantiated for. */
const MAX_INSTANTIATIONS = 12;

/** Walks a lambda's body if mentions are being recorded. Returns a function that computes its return type. */
function readLambda(lambda: written.Lambda, outer: Context, args?: Value[]): () => Type {
  const frame = { ...frameOf(lambda, outer), args };
  const { returns: declared = 'auto' } = lambda;
  const stated = holdsAuto(declared) ? undefined : resolveType(declared, contextOf(frame));
  const walked = outer.mentions && walkBody(frame, stated);
  let returns = stated;
  const deduce = (): Type =>
    deduceAuto(
      declared,
      walked?.find(({ type }) => !isOpaque(type)) ?? (walked?.length ? NO_VALUE : firstReturned(frame)),
    );
  return () => (returns ??= withinLimits(deduce, UNKNOWN));
}

export function closureOf(lambda: written.Lambda, outer: Context): Type {
  const asWritten = readLambda(lambda, outer);
  const generic = !!lambda.body.locals?.some(({ parameter, type }) => parameter && holdsAuto(type));
  const instantiations = new Map<string, Type>();
  function returns(args: Value[]): Type {
    if (!generic || args.every(({ type }) => isOpaque(type))) return asWritten();
    const key = keysOf(args.map(({ type }) => type));
    const known = instantiations.get(key);
    if (known ?? instantiations.size >= MAX_INSTANTIATIONS) return known ?? UNKNOWN;
    // A placeholder ends the recursion of a lambda that is passed to itself.
    instantiations.set(key, UNKNOWN);
    let result: Type | undefined;
    try {
      return (result = readLambda(lambda, outer, args)());
    } finally {
      if (result) instantiations.set(key, result);
      else instantiations.delete(key);
    }
  }
  return { kind: 'closure', key: `closure ${closures++}`, generic, returns };
}

/** [expr.prim.req] The nested requirements are in the body's `returned`. */
export function meetsRequirements(requirements: written.Requirements, outer: Context): Truth {
  const context = contextOf(frameOf(requirements, { ...outer, mentions: undefined }, true));
  const { aliases = [], expressions = [], returned = [] } = requirements.body;
  const types = [
    ...aliases.map(({ type }) => resolveType(type, context)),
    ...evaluateAll(expressions, context).map(({ type }) => type),
  ];
  const nested = returned.map(({ value }) => constantOf(value, context));
  return allOf([
    ...types.map((type) => !isInvalid(type) && (!isOpaque(type) || undefined)),
    ...nested.map((value) => (value === undefined ? undefined : !!value)),
  ]);
}

/** Looks a name up in a body's own aliases and using-declarations, which are taken to apply to the whole body. */
export function blockEntity(frame: FunctionFrame, name: string, want: LookupKind): Entity {
  const { aliases, usings, usingEnums = [] } = frame.body;
  const alias = aliases?.find((each) => each.name === name);
  if (alias) return aliasedEntity(frame, alias);
  const outer = { ...frame.outer, mentions: undefined };
  for (const target of want === 'any' ? usingEnums : []) {
    const enumerator = lookupInType(resolveType(target, outer), name, want, outer.decl);
    if (enumerator.kind === 'declared') return enumerator;
  }
  const used = usings?.filter((each) => each.at(-1)?.name === name).map((each) => resolveName(each, outer, want)) ?? [];
  const members = used.flatMap((entity) => (entity.kind === 'declared' ? entity.members : []));
  return members.length > 0 ? { kind: 'declared', members } : (used[0] ?? MISSING);
}

const aliasesOf = memoize<FunctionFrame, Map<object, Entity | undefined>>(() => new Map());

function aliasedEntity(frame: FunctionFrame, alias: { type: written.TypeNode }): Entity {
  const known = aliasesOf(frame);
  let entity = known.get(alias);
  if (entity) return entity;
  // `using Foo = Foo;` means the outer one.
  known.set(alias, MISSING);
  const context = { ...contextOf(frame), mentions: undefined };
  const { type } = alias;
  const resolve = (): Entity =>
    Array.isArray(type) && type[0]?.name !== ''
      ? resolveScope(type, context)
      : { kind: 'type', type: resolveType(type, context) };
  try {
    return (entity = withinLimits(resolve, MISSING));
  } finally {
    known.set(alias, entity);
  }
}

export const blockNamespaces = memoize(({ body, outer }: FunctionFrame): Namespace[] =>
  (body.usingNamespaces ?? []).flatMap((name) => {
    const entity = resolveScope(name, { ...outer, mentions: undefined });
    return entity.kind === 'namespace' ? [entity.namespace] : [];
  }),
);
