import type * as written from '../../cpp/ast/nodes.js';
import { CERTAINTIES, type Certainty } from '../answers.js';
import { memoize } from '../entities/memoize.js';
import { isFunction } from '../entities/context.js';
import { type Context, enclosingInstance, genericScope, scopeAround } from '../lookup/scopes.js';
import { withinLimits } from '../types/limits.js';
import {
  builtin,
  classType,
  decay,
  isReference,
  type Member,
  referenceTo,
  type Type,
  UNKNOWN,
  withConst,
  withoutReference,
} from '../types/model.js';
import { resolveType } from '../types/written.js';
import { evaluate } from './expressions.js';

/** What is known of an expression. */
export interface Value {
  /** Never a reference. */
  type: Type;
  lvalue?: boolean;
  /** An xvalue, as from `std::move`. */
  expiring?: boolean;
  /** What `decltype` gives for the name of a variable. */
  declared?: Type;
  /** [conv.ptr] The literal 0. */
  zero?: true;
  /** A braced list, which has no type. */
  items?: Value[];
  designators?: written.NamePart[][];
  /** The variable or field that it is, and those that it is a part of. Assigning to it modifies them. */
  names?: written.NamePart[];
  /** `args...`, which stands for any number of arguments. */
  expansion?: true;
  /** For a value from outside the tree: the types that it may have, likeliest first, and the class that it may wrap. */
  likelyTypes?: string[];
  wraps?: Type;
  /** Absent where the type is certain. */
  certainty?: Certainty;
}

export const NO_VALUE: Value = { type: UNKNOWN };

export function weakest(...certainties: (Certainty | undefined)[]): Certainty {
  return CERTAINTIES.findLast((certainty) => certainties.includes(certainty)) ?? 'certain';
}

/** The result of a call or a cast with this type. */
export function valueOfType(type: Type, certainty?: Certainty): Value {
  return { type: withoutReference(type), lvalue: type.kind === 'lvalue', expiring: type.kind === 'rvalue', certainty };
}

export function variableValue(declared: Type, certainty?: Certainty): Value {
  const type = withoutReference(declared.kind === 'expansion' ? declared.of : declared);
  return { type, lvalue: true, declared, certainty };
}

/** [dcl.type.decltype] */
function decltypeOf({ type, lvalue, expiring, declared }: Value): Type {
  return declared ?? (lvalue || expiring ? referenceTo(lvalue ? 'lvalue' : 'rvalue', type) : type);
}

export function declaredType(expression: written.Expression, context: Context): Type {
  return decltypeOf(withinLimits(() => evaluate(expression, context), NO_VALUE));
}

function isComputed(type: { kind: string }): type is { kind: 'decltype' | 'value'; of: written.Expression } {
  return type.kind === 'decltype' || type.kind === 'value';
}

export function holdsAuto(type: written.TypeNode | undefined): boolean {
  if (typeof type === 'string') return type.includes('auto');
  return !!type && 'of' in type && !isComputed(type) && holdsAuto(type.of);
}

/** [dcl.type.auto.deduct] */
export function deduceAuto(type: written.TypeNode, value: Value): Type {
  if (type === 'decltype(auto)') return decltypeOf(value);
  if (typeof type === 'string' || !('of' in type)) return decay(value.type);
  switch (type.kind) {
    case 'const':
      return withConst(deduceAuto(type.of, value));
    case 'lvalue':
    case 'rvalue':
      return referenceTo(value.lvalue ? 'lvalue' : type.kind, deduceReferred(type.of, value.type));
    case 'pointer': {
      const pointer = decay(value.type);
      return { kind: 'pointer', of: 'of' in pointer ? deduceReferred(type.of, pointer.of) : pointer };
    }
    default:
      return decay(value.type);
  }
}

/** Behind a pointer or a reference, `auto` keeps `const` and does not decay. */
function deduceReferred(type: written.TypeNode, referred: Type): Type {
  if (typeof type === 'object' && 'kind' in type && type.kind === 'const')
    return withConst(deduceReferred(type.of, referred));
  return type === 'auto' ? referred : deduceAuto(type, { type: referred });
}

/** The type of a variable, a field or an enumerator. */
const typeOfVariable = memoize(
  (member: Member): Type => {
    const { decl, owner } = member;
    const { declaration, parent } = decl;
    if (declaration.kind === 'enumerator')
      return parent?.declaration.name ? { kind: 'enum', decl: parent } : builtin('int');
    if (declaration.kind !== 'variable') return declaration.kind === 'concept' ? builtin('bool') : UNKNOWN;
    const { type = '', initializer } = declaration;
    const context = { scope: declaration.templates ? genericScope(decl) : scopeAround({ decl, owner }), decl };
    if (!holdsAuto(type)) return resolveType(type, context);
    if (initializer === undefined) return UNKNOWN;
    return deduceAuto(type, soleItem(withinLimits(() => evaluate(initializer, context), NO_VALUE)));
  },
  () => UNKNOWN,
);

/** `auto x(y)` and `auto x{y}` take their type from `y`. */
export function soleItem(value: Value): Value {
  return value.items?.length === 1 ? (value.items[0] ?? value) : value;
}

/** [expr.ref] A field of a `const` object is `const`, unless it is static, mutable or a reference. */
export function fieldValue(member: Member, object: Value | undefined): Value {
  const { declaration } = member.decl;
  const declared = typeOfVariable(member);
  if (declaration.kind !== 'variable') return { type: declared };
  const value = variableValue(declared, object?.certainty);
  if (!object || declaration.static || declaration.mutable || isReference(declared)) return value;
  return { ...value, type: withConst(value.type, !!object.type.const) };
}

/** `*this`, where there is one. */
export function selfOf({ scope, decl }: Context): Value | undefined {
  const instance = enclosingInstance(scope);
  return (
    instance && { type: withConst(classType(instance), isFunction(decl) && !!decl.declaration.const), lvalue: true }
  );
}
