// Computes the type and value category of an expression, and records the names and calls in it along the way.
import type * as written from '../../cpp/ast/nodes.js';
import { distinct } from '../entities/memoize.js';
import { entityOf } from '../entities/redeclarations.js';
import { isFunction } from '../entities/context.js';
import { type Entity, isTypeDeclaration } from '../lookup/entities.js';
import { lookupInType, resolveName } from '../lookup/names.js';
import { bind, type Context, ownHead, scopeAround } from '../lookup/scopes.js';
import { chosenDefinitionOf } from '../types/instances.js';
import { memberOf } from '../lookup/members.js';
import {
  builtin,
  EXTERNAL,
  INVALID,
  isInvalid,
  isOpaque,
  type Member,
  type Type,
  UNKNOWN,
  withConst,
} from '../types/model.js';
import { byParameter } from '../types/template-arguments.js';
import { expansionScopes, resolveType, resolveTypes, typeNamed } from '../types/written.js';
import { construct } from './construction.js';
import { hasDesignatedFields, noteDesignators } from './designators.js';
import { closureOf, localValue, packValues } from './frames.js';
import { evaluateCall, isProbing } from './invocations.js';
import { callOperator, evaluateOperation, pointee, testCondition } from './operators.js';
import { externalValue } from './external.js';
import { chooseOverload } from './overloads.js';
import { isCallable, parameterTypes, returnType } from './signatures.js';
import { fieldValue, holdsAuto, NO_VALUE, selfOf, type Value, valueOfType, variableValue } from './values.js';

/** More than any real chain of `operator->` has. */
const MAX_ARROWS = 4;

/** What stands to the left of `.` or `->`. */
export function objectOf({ object, arrow, name }: written.MemberAccess, context: Context): Value {
  let value = evaluate(object, context);
  if (value.wraps) return { type: value.wraps, lvalue: true, certainty: 'guess' };
  if (!arrow) return value;
  // [over.ref] `->` is applied again until it gives a pointer.
  for (let count = 0; count < MAX_ARROWS; count++) {
    const next = callOperator('->', [value], { context, line: name[0]?.line ?? 0 });
    if (!next) break;
    value = next;
  }
  return pointee(value);
}

/** [over.over] A function that is named and not called. Which overload is meant depends on where it goes. */
function functionValue(members: Member[], name: written.NamePart, { mentions }: Context): Value {
  const overloads = distinct(members.map(({ decl }) => entityOf(decl)));
  for (const target of overloads)
    mentions?.push({
      target,
      line: name.line,
      name,
      role: 'use',
      certainty: overloads.length > 1 ? 'guess' : 'certain',
    });
  const [only] = members;
  if (!only || overloads.length > 1 || !isCallable(only) || ownHead(only.decl)) return NO_VALUE;
  return { type: { kind: 'function', returns: returnType(only), parameters: parameterTypes(only) }, lvalue: true };
}

function namedValue(entity: Entity, name: written.Name, object: Value | undefined, context: Context): Value {
  const value = entityValue(entity, name, object, context);
  return context.trace ? { ...value, names: [...name.slice(-1), ...(object?.names ?? [])] } : value;
}

function entityValue(entity: Entity, name: written.Name, object: Value | undefined, context: Context): Value {
  if (entity.kind === 'parameter') return variableValue(entity.type);
  const first = entity.kind === 'declared' ? entity.members[0] : undefined;
  if (entity.kind === 'type' || (first && isTypeDeclaration(first.decl))) {
    // A template's value parameter, or a type that the parser took for an expression.
    return { type: typeNamed(entity, name, context).kind === 'value' ? builtin('int') : UNKNOWN };
  }
  const part = name.at(-1) ?? { name: '', line: 0 };
  const { name: word, args } = part;
  const values = args && context.mentions && resolveTypes(args, context);
  if (values && first && context.trace?.name === word)
    context.trace.instantiations.push({ member: first, values: byParameter(ownHead(first.decl) ?? [], values) });
  if (entity.kind === 'missing') {
    if (!entity.open) return { type: INVALID };
    return isOpaque(entity.open) && entity.open !== EXTERNAL ? NO_VALUE : externalValue(word, name.at(-2)?.name);
  }
  if (entity.kind !== 'declared' || !first) return NO_VALUE;
  if (isFunction(first.decl)) return functionValue(entity.members, part, context);
  const { declaration } = first.decl;
  const [head, type] = args && declaration.kind === 'variable' ? [ownHead(first.decl), declaration.type] : [];
  if (args && head && type !== undefined && !holdsAuto(type)) {
    const scope = bind(
      head,
      byParameter(head, resolveTypes(args, { ...context, mentions: undefined })),
      scopeAround(first),
    );
    return variableValue(resolveType(type, { scope, decl: first.decl }));
  }
  return fieldValue(first, object ?? (first.owner && name.length === 1 ? selfOf(context) : undefined));
}

/** [expr.unary.op] `&Class::member` is a pointer to a member. */
export function addressOf(name: written.Name, context: Context): Value | undefined {
  if (name.length < 2) return undefined;
  const entity = resolveName(name, context, 'any');
  const { type } = entityValue(entity, name, undefined, context);
  const first = entity.kind === 'declared' ? entity.members[0] : undefined;
  if (isOpaque(type)) return { type };
  return {
    type: { kind: first?.owner && !('static' in first.decl.declaration) ? 'member-pointer' : 'pointer', of: type },
  };
}

/** The result of a method that the language calls implicitly, such as `begin`. It is not recorded as a call. */
function resultOf(object: Value, name: string, context: Context): Value | undefined {
  const found = lookupInType(object.type, name, 'any', context.decl);
  const choice = found.kind === 'declared' && chooseOverload(found.members, { args: [], object, from: context.decl });
  return choice ? valueOfType(returnType(choice.member, choice.specialized.scope), object.certainty) : undefined;
}

/** [stmt.ranged] */
function elementOf(range: Value, context: Context): Value {
  if (range.items) return range.items[0] ?? NO_VALUE;
  if (range.type.kind === 'array') return pointee(range);
  const quiet = { ...context, mentions: undefined };
  const iterator = resultOf(range, 'begin', quiet);
  if (!iterator) return range.type.kind === 'foreign' ? { type: EXTERNAL } : NO_VALUE;
  return callOperator('*', [iterator], { context: quiet, line: 0 }) ?? pointee(iterator);
}

/** [dcl.struct.bind] */
function bindingOf(whole: Value, index: number): Value {
  const { type } = whole;
  if (type.kind !== 'class') return pointee(whole);
  const { instance } = type;
  if (instance.template.declaration.name === 'tuple')
    return variableValue(withConst(instance.args[index] ?? UNKNOWN, !!type.const));
  const fields = chosenDefinitionOf(instance).decl.children.filter(
    ({ declaration }) => declaration.kind === 'variable' && !declaration.static,
  );
  const field = fields[index];
  return field ? fieldValue(memberOf(field, instance), whole) : NO_VALUE;
}

/** The arguments that `args...` or `std::forward<Args>(args)...` passes on, where they are known. */
function forwardedValues(pattern: written.Expression, { frame }: Context): Value[] | undefined {
  if (typeof pattern === 'number') return packValues(pattern, frame);
  const call =
    'callee' in pattern && Array.isArray(pattern.callee) ? { ...pattern, callee: pattern.callee } : undefined;
  const [slot] = call?.args ?? [];
  const name = call?.callee.at(-1)?.name;
  if (typeof slot !== 'number' || (name !== 'forward' && name !== 'move')) return undefined;
  return packValues(slot, frame)?.map((value) =>
    name === 'forward' && value.declared?.kind === 'lvalue'
      ? value
      : { ...value, lvalue: false, expiring: true, declared: undefined },
  );
}

function expand(pattern: written.Expression, context: Context): Value[] {
  const forwarded = forwardedValues(pattern, context);
  if (forwarded) {
    // The pattern's own names are mentions too.
    if (context.mentions) evaluate(pattern, context);
    return forwarded;
  }
  const scopes = isProbing(context) && expansionScopes(pattern, context.scope);
  return scopes
    ? scopes.map((scope) => evaluate(pattern, { ...context, scope }))
    : [{ ...evaluate(pattern, context), expansion: true }];
}

export function evaluateAll(expressions: written.Expression[], context: Context): Value[] {
  const values: Value[] = [];
  for (const expression of expressions) {
    const isExpansion = typeof expression === 'object' && !Array.isArray(expression) && expression.kind === 'pack';
    if (isExpansion) values.push(...expand(expression.of, context));
    else values.push(evaluate(expression, context));
  }
  return values;
}

/** Initializes an object of a known type from what is written after it. */
export function constructFrom(type: Type, initializer: written.Expression, context: Context, line: number): Value {
  const list = typeof initializer === 'object' && 'items' in initializer ? initializer : undefined;
  const items = evaluateAll(list?.items ?? [initializer], context);
  const made = construct(type, items, { context, line }, list?.braced);
  if (list?.braced) noteDesignators(made.type, { type, items, designators: list.designators }, context);
  // `Options options({.limit = 1})` copies an aggregate.
  else if (items.length === 1 && items[0]?.designators && hasDesignatedFields(type, items[0], context.decl))
    noteDesignators(type, items[0], context);
  return made;
}

/** The parser takes `(Limits::size) + 4` for a cast of `+4`. */
function miscastConstant(type: written.TypeNode, context: Context): written.Name | undefined {
  if (!Array.isArray(type) || type.at(-1)?.args) return undefined;
  const entity = resolveName(type, { ...context, mentions: undefined }, 'any');
  const kind = entity.kind === 'declared' ? entity.members[0]?.decl.declaration.kind : undefined;
  const isType = (): boolean => resolveName(type, { ...context, mentions: undefined }, 'type').kind !== 'missing';
  return (kind === 'variable' || kind === 'enumerator') && !isType() ? type : undefined;
}

export function evaluate(expression: written.Expression, context: Context): Value {
  if (typeof expression === 'number') return localValue(expression, context.frame);
  if (Array.isArray(expression))
    return namedValue(resolveName(expression, context, 'any'), expression, undefined, context);
  switch (expression.kind) {
    case 'call':
      return evaluateCall(expression, context);
    case 'member': {
      const object = objectOf(expression, context);
      return namedValue(resolveName(expression.name, context, 'any', object.type), expression.name, object, context);
    }
    case 'operator':
      return evaluateOperation(expression, context);
    case 'condition': {
      const value = evaluate(expression.of, context);
      testCondition(value, { context, line: expression.line });
      return value;
    }
    case 'list':
      return { type: UNKNOWN, items: evaluateAll(expression.items, context), designators: expression.designators };
    case 'lambda':
      return { type: closureOf(expression, context) };
    case 'requires':
      return { type: builtin('bool') };
    case 'this':
      return { type: { kind: 'pointer', of: selfOf(context)?.type ?? UNKNOWN } };
    case 'literal':
      return {
        type: builtin(expression.type),
        ...(expression.value === 0 && expression.type !== 'bool' && { zero: true }),
      };
    case 'string':
      return { type: { kind: 'array', of: withConst(builtin(expression.type)) }, lvalue: true };
    case 'cast':
    case 'new': {
      const constant = expression.kind === 'cast' ? miscastConstant(expression.type, context) : undefined;
      if (constant) return { type: evaluateAll([constant, expression.operand], context)[0]?.type ?? UNKNOWN };
      const made = constructFrom(resolveType(expression.type, context), expression.operand, context, expression.line);
      return expression.kind === 'new' ? { type: { kind: 'pointer', of: made.type } } : made;
    }
    case 'element':
      return elementOf(evaluate(expression.of, context), context);
    case 'pack':
      return evaluate(expression.of, context);
    case 'binding':
      return bindingOf(evaluate(expression.of, context), expression.index);
    case 'other': {
      const types = [
        ...expression.operands.map((operand) => evaluate(operand, context).type),
        ...resolveTypes(expression.types ?? [], context),
      ];
      return {
        type:
          isProbing(context) && types.some(isInvalid) ? INVALID : expression.type ? builtin(expression.type) : UNKNOWN,
      };
    }
  }
}
