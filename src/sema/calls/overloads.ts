// [over.match] Overload resolution, where some of the types may be unknown.
import { ancestorsOf } from '../types/instances.js';
import { lowest, preferring, memoize } from '../entities/memoize.js';
import { classOf } from '../entities/owners.js';
import { entityOf } from '../entities/redeclarations.js';
import { branchDistance, nearest } from '../entities/visibility.js';
import type { FunctionDecl, Decl } from '../entities/context.js';
import { ownHead, scopeAround } from '../lookup/scopes.js';
import {
  type Instance,
  isInvalid,
  isOpaque,
  keysOf,
  type Member,
  type Type,
  UNKNOWN,
  withoutReference,
} from '../types/model.js';
import { isPack, resolveTypes } from '../types/written.js';
import { UNKNOWN_CONVERSION, type Conversion, convert, ELLIPSIS, NO_MATCH } from './conversions.js';
import { isMoreSpecialized } from './ordering.js';
import {
  type Callable,
  isCallable,
  isExplicitSpecialization,
  isTemplate,
  parameterTypes,
  type FunctionSpecialization,
  specializeFor,
  writtenReturnType,
} from './signatures.js';
import { holdsAuto, type Value } from './values.js';

export interface CallArguments {
  args: Value[];
  from: Decl;
  object?: Value | undefined;
  explicit?: Type[] | undefined;
  /** The first argument is a member's object. */
  isOperator?: true;
  /** [over.best.ics] A conversion may not call on a second user-defined one. */
  standardOnly?: boolean;
}

export interface ViableCandidate {
  member: Callable;
  specialized: FunctionSpecialization;
  /** The object that a method is called on, and the arguments of the parameters. */
  object: Value | undefined;
  args: Value[];
  /** One for each argument. That of the object comes first, if there is one. */
  conversions: Conversion[];
  /** Whether it is viable depends on an unknown type. */
  unsure: boolean;
}

export interface ChosenOverload extends ViableCandidate {
  /** The other viable overloads that may be the right one. */
  rivals: Callable[];
}

export function isMethod({ decl }: Callable): boolean {
  return !!classOf(decl);
}

export const arityOf = memoize(
  ({ declaration: { parameters, variadic } }: FunctionDecl): { least: number; most: number } => {
    const single = parameters.filter(({ type }) => !isPack(type));
    const least = single.filter((parameter) => parameter.default === undefined).length;
    return { least, most: variadic || single.length < parameters.length ? Infinity : single.length };
  },
);

export function takesCount({ decl }: Callable, args: Value[]): boolean {
  const { least, most } = arityOf(decl);
  let given = 0;
  for (const { expansion } of args) if (!expansion) given++;
  return given <= most && (given >= least || given < args.length);
}

/** [over.match.funcs] The implicit object parameter. */
function objectConversion({ decl }: Callable, object: Value): Conversion {
  const { const: isConst, reference, static: isStatic } = decl.declaration;
  if (isStatic) return { rank: 0, unranked: true };
  if (isOpaque(object.type)) return UNKNOWN_CONVERSION;
  const fitsCategory = reference === '&&' ? !object.lvalue : reference !== '&' || !!object.lvalue || !!isConst;
  if (!fitsCategory || (object.type.const && !isConst)) return { rank: NO_MATCH };
  return { rank: 0, binding: (reference === '&&' ? 0 : 2) + Number(!!isConst) };
}

function split(
  member: Callable,
  { args, object, isOperator }: CallArguments,
): { object: Value | undefined; args: Value[] } {
  if (member.decl.declaration.parameters[0]?.explicitObject && object)
    return { object: undefined, args: [object, ...args] };
  const isImplicit = isOperator && isMethod(member) && !member.decl.declaration.parameters[0]?.explicitObject;
  return isImplicit ? { object: args[0], args: args.slice(1) } : { object, args };
}

/** A namespace may hold hundreds of one operator, and a look at the classes of the operands rules most of them out. */
function isObviouslyNotViable(member: Callable, args: Value[], explicit: Type[] | undefined): boolean {
  if (explicit) return false;
  const parameters = parameterTypes(member);
  return args.some(({ type, items }, index) => {
    const parameter = withoutReference(parameters[index] ?? UNKNOWN);
    if (items || parameter.kind !== 'class' || !parameter.instance.deducing || isOpaque(type)) return false;
    return type.kind !== 'class' || !templatesOf(type.instance).has(parameter.instance.template);
  });
}

const templatesOf = memoize(
  (instance: Instance) => new Set([...ancestorsOf(instance).keys()].map(({ template }) => template)),
);

function fit(member: Callable, invocation: CallArguments, isAlone: boolean): ViableCandidate | undefined {
  const { object, args } = split(member, invocation);
  if (!takesCount(member, args) || isObviouslyNotViable(member, args, invocation.explicit)) return undefined;
  const conversions = object ? [objectConversion(member, object)] : [];
  if (conversions[0]?.rank === NO_MATCH) return undefined;
  const specialized = specializeFor(member, args, invocation.explicit);
  if (specialized.truth === false) return undefined;
  let isOpen = false;
  for (const [index, arg] of args.entries()) {
    const parameter = specialized.parameters[index];
    isOpen ||= !!arg.expansion || parameter?.kind === 'expansion';
    const conversion = isOpen
      ? UNKNOWN_CONVERSION
      : parameter
        ? convert(arg, parameter, invocation.from, !invocation.standardOnly)
        : { rank: ELLIPSIS };
    if (conversion.rank >= NO_MATCH) return undefined;
    conversions.push(conversion);
  }
  let isSure = specialized.truth === true;
  if (!isAlone && isTemplate(member) && !holdsAuto(member.decl.declaration.returns)) {
    const returned = writtenReturnType(member, specialized.scope);
    if (isInvalid(returned)) return undefined;
    isSure &&= returned.kind !== 'unknown';
  }
  return {
    member,
    specialized,
    object,
    args,
    conversions,
    unsure: !isSure || conversions.some(({ unsure }) => unsure),
  };
}

/** Negative where the first is better. */
function compare(a: Conversion, b: Conversion = UNKNOWN_CONVERSION): number {
  if (a.unranked || b.unranked) return 0;
  // [over.ics.rank] User-defined conversions compare only if they call the same function.
  if (a.via !== b.via && Math.floor(a.rank / 10) === 10 && Math.floor(b.rank / 10) === 10) return 0;
  return a.rank - b.rank || (a.binding !== undefined && b.binding !== undefined ? a.binding - b.binding : 0);
}

/** [over.match.best] */
function isBetter(a: ViableCandidate, b: ViableCandidate): boolean {
  const differences = a.conversions.map((conversion, index) => compare(conversion, b.conversions[index]));
  if (differences.some((difference) => difference > 0)) return false;
  if (differences.some((difference) => difference < 0)) return true;
  if (isTemplate(a.member) !== isTemplate(b.member)) return isTemplate(b.member) && !hasUnknownArgument(a);
  return isMoreSpecialized(a.member, b.member, a.conversions.length) && !hasUnknownArgument(a);
}

/** Tie-breakers do not apply if an argument's type is unknown, because the conversions may not really be tied. */
function hasUnknownArgument({ conversions }: ViableCandidate): boolean {
  return conversions.some(({ unranked, unsure }) => unranked && unsure);
}

/** Picks among candidates that the rules leave tied: the lowest total rank, and then the nearest declaration. */
function likeliest(fits: readonly ViableCandidate[], from: Decl): ViableCandidate | undefined {
  const cost = ({ conversions, unsure, member }: ViableCandidate): number =>
    conversions.reduce((sum, { rank }) => sum + rank, Number(unsure)) +
    (member.decl.declaration.special === 'delete' ? NO_MATCH : 0);
  const cheapest = lowest(fits, cost);
  const decl = nearest(
    cheapest.map(({ member }) => member.decl),
    from,
  );
  return cheapest.find(({ member }) => member.decl === decl);
}

function withSpecialization(best: ViableCandidate, specializations: Callable[]): Callable {
  const matching = specializations.find((other) => {
    const { decl } = other;
    const given = resolveTypes(decl.declaration.specialization ?? [], { scope: scopeAround(other), decl });
    const deduced = best.specialized.values.slice(0, given.length).map((value) => value ?? UNKNOWN);
    return keysOf(given) === keysOf(deduced) && keysOf(parameterTypes(other)) === keysOf(best.specialized.parameters);
  });
  return (ownHead(best.member.decl) && matching) || best.member;
}

/** More rivals than this are not listed, and not all compared with each other. */
const MAX_RIVALS = 10;

function unbeatenOf(fits: readonly ViableCandidate[]): readonly ViableCandidate[] {
  if (fits.length < 2) return fits;
  const winner = fits.reduce((best, other) => (isBetter(other, best) ? other : best));
  const remaining = fits.filter((one) => one === winner || !isBetter(winner, one));
  return remaining.length > MAX_RIVALS
    ? remaining
    : remaining.filter((one) => !remaining.some((other) => other !== one && isBetter(other, one)));
}

export function chooseOverload(members: readonly Member[], invocation: CallArguments): ChosenOverload | undefined {
  const { from } = invocation;
  const all = members.filter(isCallable);
  const candidates = preferring(all, (member) => !isExplicitSpecialization(member));
  const viable = candidates
    .map((member) => fit(member, invocation, candidates.length === 1))
    .filter((one) => one !== undefined);
  const fits = preferring(viable, ({ member }) => branchDistance(member.decl, from) < 2);
  const unbeaten = unbeatenOf(fits);
  const best = likeliest(unbeaten.length > 0 ? unbeaten : fits, from);
  if (!best) return undefined;
  const rivals = fits
    .filter((other) => other !== best && (best.unsure || unbeaten.includes(other)))
    .slice(0, MAX_RIVALS)
    .map(({ member }) => member)
    .filter(({ decl }) => entityOf(decl) !== entityOf(best.member.decl));
  const member =
    candidates.length < all.length ? withSpecialization(best, all.filter(isExplicitSpecialization)) : best.member;
  const { specialized, object, args, conversions, unsure } = best;
  return { member, specialized, object, args, conversions, unsure, rivals };
}

/** The code is assumed to compile. If no overload seems viable, a type was misjudged, so choose by argument count. */
export function chooseByCount(members: readonly Member[], invocation: CallArguments): ChosenOverload | undefined {
  const all = members.filter(isCallable);
  const counted = all.filter((member) => takesCount(member, split(member, invocation).args));
  const mismatches = (member: Callable): number =>
    split(member, invocation).args.filter(
      (arg, index) => convert(arg, parameterTypes(member)[index] ?? UNKNOWN, invocation.from).rank >= NO_MATCH,
    ).length;
  const [member] = lowest(
    preferring(counted, ({ decl }) => branchDistance(decl, invocation.from) < 2),
    mismatches,
  );
  if (!member) return undefined;
  const rivals = counted.slice(0, MAX_RIVALS).filter(({ decl }) => entityOf(decl) !== entityOf(member.decl));
  return {
    specialized: specializeFor(member, invocation.args, invocation.explicit),
    member,
    ...split(member, invocation),
    conversions: [],
    unsure: true,
    rivals,
  };
}
