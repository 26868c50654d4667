// A function's parameter and return types, and [temp.deduct.call] its template arguments for one call.
import type * as written from '../../cpp/ast/nodes.js';
import { memoize } from '../entities/memoize.js';
import { entityOf } from '../entities/redeclarations.js';
import { type FunctionDecl, isFunction } from '../entities/context.js';
import { bind, ownHead, type Scope, scopeAround } from '../lookup/scopes.js';
import { satisfies } from '../types/constants.js';
import { deduceLoosely, deducePack, deduceAsUnknown, slotsFor, type DeducedArguments } from '../types/deduction.js';
import { withinLimits } from '../types/limits.js';
import {
  allOf,
  decay,
  holdsSlot,
  isDependent,
  isInvalid,
  isReference,
  type Member,
  partsOf,
  referenceTo,
  type Truth,
  type Type,
  UNKNOWN,
  withoutReference,
} from '../types/model.js';
import { byParameter } from '../types/template-arguments.js';
import { resolveType, resolveTypes } from '../types/written.js';
import { returnedValue } from './frames.js';
import { deduceAuto, holdsAuto, NO_VALUE, type Value } from './values.js';

export type Callable = Member<FunctionDecl>;

export function isCallable(member: Member): member is Callable {
  return isFunction(member.decl);
}

export function parametersIn(decl: FunctionDecl, scope: Scope): Type[] {
  const types = decl.declaration.parameters.map(({ type }) => type);
  return resolveTypes(types, { scope, decl }).map(decay);
}

export function boundScope(member: Callable, values: DeducedArguments): Scope {
  return bind(ownHead(member.decl) ?? [], values, scopeAround(member));
}

/** The parameter types, with a `slot` for each of the function's own template parameters. */
export const parameterTypes = memoize(
  (member: Callable): Type[] => parametersIn(member.decl, boundScope(member, slotsFor(ownHead(member.decl)))),
  ({ decl }) => decl.declaration.parameters.map(() => UNKNOWN),
);

export function isTemplate({ decl }: Callable): boolean {
  return !!ownHead(decl)?.length || decl.declaration.parameters.some(({ type }) => holdsAuto(type));
}

/** [temp.expl.spec] It is never a candidate itself, but takes the place of its template. */
export function isExplicitSpecialization({ decl }: Callable): boolean {
  return ownHead(decl)?.length === 0;
}

function deduceArgument(parameter: Type, { type, lvalue, items }: Value, values: DeducedArguments): Truth {
  if (!holdsSlot(parameter)) return true;
  const pattern = withoutReference(parameter);
  if (items) {
    const isList = pattern.kind === 'class' && pattern.instance.template.declaration.name === 'initializer_list';
    const element = isList ? pattern.instance.args[0] : pattern.kind === 'array' ? pattern.of : undefined;
    return !element || items[0] === undefined || deduceArgument(element, items[0], values);
  }
  if (!isReference(parameter)) return deduceLoosely(pattern, decay(type), values);
  const forwards = parameter.kind === 'rvalue' && pattern.kind === 'slot' && !pattern.const && lvalue;
  return deduceLoosely(pattern, forwards ? referenceTo('lvalue', type) : type, values);
}

export function deduceArguments(patterns: Type[], args: Value[], values: DeducedArguments): Truth {
  const open = args.findIndex(({ expansion }) => expansion);
  return allOf(
    patterns.map((pattern, index) => {
      if (open >= 0 && (index >= open || pattern.kind === 'expansion')) return deduceAsUnknown(pattern, values);
      const arg = args[index];
      if (pattern.kind !== 'expansion') return !arg || deduceArgument(pattern, arg, values);
      return deducePack(pattern.of, args.slice(index), values, (item, one) => deduceArgument(pattern.of, item, one));
    }),
  );
}

/** [temp.deduct.general] Fills in default template arguments, and checks for substitution failures (`enable_if`). */
function completeArguments(member: Callable, values: DeducedArguments, patterns: Type[]): Truth {
  const { decl } = member;
  const check = (type: written.TypeNode, index?: number): Truth => {
    const [resolved = UNKNOWN] = resolveTypes([type], { scope: boundScope(member, values), decl });
    if (index !== undefined) values[index] = resolved;
    return !isInvalid(resolved) && (!isDependent(resolved) || undefined);
  };
  return allOf(
    (ownHead(decl) ?? []).map(({ pack, type, default: fallback }, index): Truth => {
      const typed = type === undefined || values[index] ? true : check(type);
      if (typed === false || values[index]) return typed;
      if (pack) values[index] = { kind: 'pack', items: [] };
      else if (fallback !== undefined) return allOf([typed, check(fallback, index)]);
      // The bounds of arrays and the arguments of template template parameters are not modelled.
      else return (type !== undefined || patterns.some(holdsUnknown)) && undefined;
      return typed;
    }),
  );
}

function holdsUnknown(type: Type): boolean {
  return type.kind === 'unknown' || (type.kind === 'class' ? type.instance.args : partsOf(type)).some(holdsUnknown);
}

/** A function with the template arguments of one call. */
export interface FunctionSpecialization {
  scope: Scope;
  values: DeducedArguments;
  parameters: Type[];
  /** Whether deduction succeeds and the constraints hold. */
  truth: Truth;
}

/** [temp.arg] A non-type parameter does not accept a type, nor a type parameter a value. */
function fitsParameter(value: Type, parameter: written.TemplateParameter | undefined, member: Callable): boolean {
  if (parameter?.type === undefined) return value.kind !== 'value';
  const isType = ['class', 'builtin', 'enum', 'pointer'].includes(value.kind);
  // What is written before the parameter's name may also be a concept.
  return (
    !isType ||
    !['builtin', 'enum'].includes(resolveType(parameter.type, { scope: scopeAround(member), decl: member.decl }).kind)
  );
}

export function specializeFor(member: Callable, args: Value[], explicit: Type[] | undefined): FunctionSpecialization {
  const { decl } = member;
  const head = ownHead(decl);
  if (!head?.length) {
    const scope = scopeAround(member);
    const truth = decl.declaration.constraint === undefined || satisfies({ scope, decl });
    return { scope, values: [], parameters: parameterTypes(member), truth: !explicit && truth };
  }
  const given = byParameter(head, explicit ?? []).map((value) =>
    value?.kind === 'pack' && value.items.length === 0 ? undefined : value,
  );
  const values = [...given];
  // [temp.arg.explicit] An explicit argument is not deduced, so its function parameter allows implicit conversions.
  const slots = slotsFor(head).map((slot, index) => given[index] ?? slot);
  const patterns = explicit?.length ? parametersIn(decl, boundScope(member, slots)) : parameterTypes(member);
  const fits =
    ((explicit?.length ?? 0) <= head.length || head.some(({ pack }) => pack)) &&
    given.every((value, index) => !value || fitsParameter(value, head[index], member));
  let truth = fits && deduceArguments(patterns, args, values);
  if (truth !== false) truth = allOf([truth, completeArguments(member, values, patterns)]);
  const scope = boundScope(member, values);
  if (truth === false) return { scope, values, parameters: patterns, truth };
  const parameters = parametersIn(decl, scope);
  return {
    scope,
    values,
    parameters,
    truth: !parameters.some(isInvalid) && allOf([truth, satisfies({ scope, decl })]),
  };
}

/** The return type as it is written, in which a failed substitution rules the function out. */
export function writtenReturnType({ decl }: Callable, parent: Scope, chosen = false): Type {
  return resolveType(decl.declaration.returns ?? 'void', { scope: { kind: 'local', decl, parent }, decl, chosen });
}

function deducedReturnType(member: Callable, scope: Scope): Type {
  const { returns = '' } = member.decl.declaration;
  const definition = entityOf(member.decl);
  if (!isFunction(definition)) return UNKNOWN;
  return deduceAuto(
    returns,
    withinLimits(() => returnedValue(definition, scope), NO_VALUE),
  );
}

function returnTypeIn(member: Callable, scope: Scope): Type {
  return holdsAuto(member.decl.declaration.returns)
    ? deducedReturnType(member, scope)
    : writtenReturnType(member, scope, true);
}

const plainReturnType = memoize(
  (member: Callable) => returnTypeIn(member, boundScope(member, [])),
  () => UNKNOWN,
);

export function returnType(member: Callable, scope?: Scope): Type {
  return scope && ownHead(member.decl)
    ? withinLimits(() => returnTypeIn(member, scope), UNKNOWN)
    : plainReturnType(member);
}
