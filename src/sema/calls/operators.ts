// [over.match.oper] An operator is a call if an overload is found for it, and is otherwise the built-in operator.
import type * as written from '../../cpp/ast/nodes.js';
import { distinct } from '../entities/memoize.js';
import { isStandard } from '../entities/context.js';
import { associatedFunctions } from '../lookup/associated.js';
import { lookupInType, lookupOperator } from '../lookup/names.js';
import type { Context } from '../lookup/scopes.js';
import { noteWritten } from '../lookup/trace.js';
import {
  builtin,
  decay,
  EXTERNAL,
  isBuiltin,
  isInvalid,
  isOpaque,
  lastName,
  sameType,
  type Type,
  UNKNOWN,
  withConst,
  withoutConst,
  withoutReference,
} from '../types/model.js';
import { isFloating, isIntegral } from '../types/traits.js';
import { initialize } from './construction.js';
import { byConversionFunction, conversionFunctionsOf, convert, USER_DEFINED } from './conversions.js';
import { addressOf, evaluate } from './expressions.js';
import { type CallPlace, isProbing, makeCall, noteConversion } from './invocations.js';
import { type ChosenOverload, chooseOverload, isMethod } from './overloads.js';
import { returnType } from './signatures.js';
import { NO_VALUE, type Value, weakest } from './values.js';

const BOOL = builtin('bool');
const COMPARISON = /^([=!]=|[<>]=?)$/;
const ASSIGNMENT = /^([-+*/%&|^]?|<<|>>)=$/;
const MEMBERS_ONLY = new Set(['=', '[]', '->']);
/** [expr.arith.conv] In ascending rank. Anything narrower is promoted to the first. */
const ARITHMETIC = [
  'int',
  'unsigned int',
  'long',
  'unsigned long',
  'long long',
  'unsigned long long',
  '__int128',
  'unsigned __int128',
  'float',
  'double',
  'long double',
];

/**
 * With an unknown or enum operand, a built-in operator or another library's may be meant, so an overload is accepted
 * only if the known operands point to it.
 */
function isPlausible({ member, conversions }: ChosenOverload, operands: Value[]): boolean {
  const isExact = (index: number): boolean => {
    const conversion = conversions[index];
    return (
      !!conversion &&
      !conversion.unranked &&
      conversion.rank < USER_DEFINED &&
      !(conversion.unsure && conversion.rank > 1)
    );
  };
  if (isMethod(member) || isStandard(member.decl)) return !isOpaque(operands[0]?.type ?? UNKNOWN);
  const isOwn = ({ type }: Value): boolean =>
    type.kind === 'enum' || (type.kind === 'class' && !isStandard(type.instance.template));
  if (operands.some((operand, index) => isOwn(operand) && isExact(index))) {
    return operands.some(({ type }) => type.kind === 'class') || !conversions.some(({ via }) => via);
  }
  return (
    !conversions.some(({ unsure }) => unsure) &&
    operands.some(({ type }) => type.kind !== 'enum' && type.kind !== 'builtin')
  );
}

function chooseOperator(operator: string, operands: Value[], context: Context): ChosenOverload | undefined {
  const name = `operator${/^\w/.test(operator) ? ' ' : ''}${operator}`;
  const { decl: from } = context;
  const types = operands.map(({ type }) => type);
  const own = lookupInType(types[0] ?? UNKNOWN, name, 'any', from);
  const members = own.kind === 'declared' ? [...own.members] : [];
  if (!MEMBERS_ONLY.has(operator)) {
    const free = lookupOperator(name, context);
    members.push(...(free.kind === 'declared' ? free.members : []), ...associatedFunctions(name, types, from));
  }
  const choice =
    members.length > 0 ? chooseOverload(distinct(members), { args: operands, from, isOperator: true }) : undefined;
  return choice && isPlausible(choice, operands) ? choice : undefined;
}

/** The implicit assignment operator beats one that needs a conversion or is inherited. */
function isImplicitAssignment(operator: string, [left, right]: Value[], choice: ChosenOverload): boolean {
  if (operator !== '=' || left?.type.kind !== 'class' || right?.type.kind !== 'class') return false;
  const isOwn = choice.member.owner?.template === left.type.instance.template;
  return right.type.instance.key === left.type.instance.key && (!isOwn || !!choice.conversions[1]?.via);
}

/** The overloaded operator's result, if there is one. */
export function callOperator(operator: string, operands: Value[], place: CallPlace): Value | undefined {
  if (!operands.some(({ type }) => type.kind === 'class' || type.kind === 'enum' || type.kind === 'foreign'))
    return undefined;
  const { context } = place;
  let choice = chooseOperator(operator, operands, context);
  if (!choice && COMPARISON.test(operator)) {
    // C++20 rewrites a comparison in terms of `==` or `<=>`, with the operands either way round.
    const basis = operator.endsWith('=') && /^[=!]/.test(operator) ? '==' : '<=>';
    choice =
      (basis === operator ? undefined : chooseOperator(basis, operands, context)) ??
      chooseOperator(basis, operands.toReversed(), context);
  }
  if (!choice || isImplicitAssignment(operator, operands, choice)) return undefined;
  const isUncertain = !isMethod(choice.member) && choice.unsure;
  const certainty = weakest(...operands.map((operand) => operand.certainty), isUncertain ? 'likely' : undefined);
  const result = makeCall(choice, { ...place, certainty, dispatches: true });
  return COMPARISON.test(operator) && isOpaque(result.type) ? { type: BOOL } : result;
}

/** [conv.general] A condition calls even an explicit `operator bool`. */
export function testCondition(value: Value, place: CallPlace): void {
  if (place.context.mentions)
    noteConversion(byConversionFunction(value, BOOL, place.context.decl, true), {
      ...place,
      certainty: value.certainty,
    });
}

/** [over.built] A class takes part in a built-in operator through its one conversion function. */
function asScalar(value: Value, place: CallPlace): Type {
  if (value.type.kind !== 'class') return decay(value.type);
  const [via, other] = conversionFunctionsOf(value.type.instance).filter(({ decl }) => !decl.declaration.explicit);
  const type = via && !other ? decay(withoutReference(returnType(via))) : UNKNOWN;
  if (type.kind !== 'builtin' && type.kind !== 'pointer') return UNKNOWN;
  noteConversion({ rank: USER_DEFINED, via }, { ...place, certainty: value.certainty });
  return type;
}

function arithmetic(types: Type[]): Type {
  const odd = types.find(({ kind }) => kind !== 'builtin' && kind !== 'enum');
  if (odd) return odd.kind === 'foreign' || odd === EXTERNAL ? EXTERNAL : UNKNOWN;
  const ranks = types.map((type) => (type.kind === 'builtin' ? ARITHMETIC.indexOf(type.name) : 0));
  return builtin(ARITHMETIC[Math.max(0, ...ranks)] ?? 'int');
}

export function pointee({ type, certainty }: Value): Value {
  if (type.kind === 'pointer' || type.kind === 'array') return { type: type.of, lvalue: true, certainty };
  if (type.kind === 'foreign' || (type.kind === 'unknown' && type.external)) return { type: EXTERNAL };
  return isOpaque(type) ? { type: withoutConst(type) } : NO_VALUE;
}

function builtinOperator(operator: string, operands: Value[], place: CallPlace): Value {
  const [left = NO_VALUE, right] = operands;
  if (['!', '&&', '||'].includes(operator)) {
    for (const operand of operands) testCondition(operand, place);
    return { type: BOOL };
  }
  if (operator === ',') return right ?? NO_VALUE;
  if (operator === '&' && !right) return { type: { kind: 'pointer', of: left.type }, certainty: left.certainty };
  if (operator.endsWith('*') && operator.length > 1)
    return { type: right?.type.kind === 'member-pointer' ? right.type.of : UNKNOWN, lvalue: true };
  if (ASSIGNMENT.test(operator)) {
    if (
      right &&
      place.context.mentions &&
      operator === '=' &&
      (right.type.kind !== 'class' || left.type.kind !== 'class')
    )
      initialize(withoutConst(left.type), right, place);
    return { ...left, declared: undefined };
  }
  if (operator === '++' || operator === '--') return { type: left.type, lvalue: !right };
  // Streams return themselves.
  if ((operator === '<<' || operator === '>>') && (left.type.kind === 'class' || left.type.kind === 'foreign'))
    return left;
  const types = operands.map((operand) => asScalar(operand, place));
  const pointers = types.filter(({ kind }) => kind === 'pointer');
  if (COMPARISON.test(operator)) return { type: BOOL };
  if (operator === '[]' || (operator === '*' && !right))
    return pointee({ ...left, type: pointers[0] ?? (isOpaque(left.type) ? UNKNOWN : left.type) });
  if (pointers.length === 2) return { type: builtin('long') };
  // A library's strings and vectors have operators that give their own class.
  const outside = operands.find(({ type, likelyTypes }) => type.kind === 'foreign' || likelyTypes);
  if (outside && (!pointers[0] || operands.some(({ type }) => type.kind === 'array' && type.of.const)))
    return {
      type: EXTERNAL,
      likelyTypes: outside.type.kind === 'foreign' ? [lastName(outside.type.name)] : outside.likelyTypes,
    };
  if (pointers[0] && (operator === '+' || operator === '-')) return { type: pointers[0], certainty: left.certainty };
  return { type: arithmetic(operator === '<<' || operator === '>>' ? types.slice(0, 1) : types) };
}

/** [expr.cond] The type that the other operand converts to. */
function conditional([condition = NO_VALUE, a = NO_VALUE, b = NO_VALUE]: Value[], place: CallPlace): Value {
  testCondition(condition, place);
  if (sameType(withoutConst(a.type), withoutConst(b.type))) {
    return { type: withConst(a.type, !!b.type.const), lvalue: a.lvalue && b.lvalue, certainty: a.certainty };
  }
  const [x, y] = [decay(a.type), decay(b.type)];
  if (isOpaque(x) || isOpaque(y)) return { type: isOpaque(x) ? y : x, certainty: 'likely' };
  if ([x, y].every((type) => isIntegral(type) || isFloating(type))) return { type: arithmetic([x, y]) };
  const rank = (value: Value, to: Type): number => convert(value, to, place.context.decl).rank;
  return { type: isBuiltin(x, 'void') || rank(a, y) < rank(b, x) ? y : x };
}

export function evaluateOperation(
  { operator, operands: terms, line }: written.OperatorExpression,
  context: Context,
): Value {
  const [first, second] = terms;
  const address = operator === '&' && second === undefined && Array.isArray(first) && addressOf(first, context);
  if (address) return address;
  const operands = terms.map((operand) => evaluate(operand, context));
  const place = { context, line };
  if (operator === '?:') return conditional(operands, place);
  const undecided = isProbing(context) && operands.find(({ type }) => isOpaque(type));
  if (undecided) return { type: isInvalid(undecided.type) ? undecided.type : UNKNOWN };
  const [left = NO_VALUE] = operands;
  if (ASSIGNMENT.test(operator) || operator === '++' || operator === '--') noteWritten(left, context);
  const result = callOperator(operator, operands, place) ?? builtinOperator(operator, operands, place);
  // An element is a part of its array or container, but not of a pointer.
  return operator === '[]' && left.names && left.type.kind !== 'pointer' ? { ...result, names: left.names } : result;
}
