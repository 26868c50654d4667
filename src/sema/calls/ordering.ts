// [temp.func.order], [temp.deduct.partial]
import { memoize } from '../entities/memoize.js';
import { classOf } from '../entities/owners.js';
import { placeholdersOf } from '../lookup/scopes.js';
import { atomsOf } from '../types/constants.js';
import { deduce, type DeducedArguments } from '../types/deduction.js';
import {
  holdsSlot,
  isDependent,
  isReference,
  partsOf,
  type Type,
  withoutConst,
  withoutReference,
} from '../types/model.js';
import { boundScope, type Callable, parametersIn, parameterTypes } from './signatures.js';

/** The parameter types, with a unique type synthesized for each template parameter. */
const synthesized = memoize((member: Callable): Type[] =>
  parametersIn(member.decl, boundScope(member, placeholdersOf(member.decl))),
);

function holdsParameter(type: Type): boolean {
  return type.kind === 'parameter' || (type.kind === 'class' ? type.instance.args : partsOf(type)).some(holdsParameter);
}

const plain = (type: Type): Type => withoutConst(withoutReference(type.kind === 'expansion' ? type.of : type));

/** A member operator's first operand is not a parameter, so the non-member's is left out of the comparison. */
function comparableParameters(types: Type[], member: Callable, other: Callable): Type[] {
  return !classOf(member.decl) && classOf(other.decl) ? types.slice(1) : types;
}

function isAtLeastAsSpecialized(a: Callable, b: Callable, count: number): boolean {
  const patterns = comparableParameters(parameterTypes(b), b, a);
  const values: DeducedArguments = [];
  return comparableParameters(synthesized(a), a, b)
    .slice(0, count)
    .every((type, index) => {
      const pattern = patterns[index] ?? patterns.findLast(({ kind }) => kind === 'expansion');
      if (!pattern) return type.kind !== 'expansion';
      if (pattern.kind === 'expansion') return deduce(plain(pattern), plain(type), []) === true;
      if (type.kind === 'expansion') return false;
      // Where neither depends on a template parameter, the conversions have compared them already.
      if (!holdsSlot(pattern)) return isDependent(pattern) || !holdsParameter(type);
      return deduce(plain(pattern), plain(type), values) === true;
    });
}

/** Of two references to the same type, the lvalue one and then the constant one is the more specialized. */
function referenceWeight(member: Callable): number {
  return parameterTypes(member)
    .filter(isReference)
    .reduce((sum, { kind, of }) => sum + Number(kind === 'lvalue') + Number(!!of.const), 0);
}

function isMoreConstrained(a: Callable, b: Callable): boolean {
  const [more, fewer] = [atomsOf(a.decl), atomsOf(b.decl)];
  return more.length > fewer.length && fewer.every((atom) => more.includes(atom));
}

export function isMoreSpecialized(a: Callable, b: Callable, count: number): boolean {
  if (!isAtLeastAsSpecialized(a, b, count)) return false;
  if (!isAtLeastAsSpecialized(b, a, count)) return true;
  return (
    referenceWeight(a) > referenceWeight(b) || (referenceWeight(a) === referenceWeight(b) && isMoreConstrained(a, b))
  );
}
