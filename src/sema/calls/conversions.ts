// [over.best.ics] How well an argument fits a parameter.
import { getOrAdd } from '../../support/collections.js';
import { memoize } from '../entities/memoize.js';
import { hasBody } from '../entities/redeclarations.js';
import { isFunction, isStandard, type Decl } from '../entities/context.js';
import { constructorsOf, memberOf } from '../lookup/members.js';
import { genericScope } from '../lookup/scopes.js';
import { withinLimits } from '../types/limits.js';
import { ancestorsOf, opaqueBasesOf, chosenDefinitionOf } from '../types/instances.js';
import {
  decay,
  type Instance,
  isBuiltin,
  isOpaque,
  isReference,
  keyOf,
  sameType,
  type Type,
  UNKNOWN,
  withoutConst,
  withoutReference,
} from '../types/model.js';
import { derivationDistance, isFloating, isIntegral } from '../types/traits.js';
import { resolveType } from '../types/written.js';
import { hasDesignatedFields } from './designators.js';
import { mismatchRank } from './external.js';
import { chooseOverload } from './overloads.js';
import { type Callable, isTemplate, parameterTypes, returnType } from './signatures.js';
import { type Value, valueOfType } from './values.js';

// [over.ics.rank] Lower is better. A conversion to a base adds the number of derivations.
const EXACT = 0;
const ADDS_CONST = 1;
const PROMOTION = 10;
const CONVERSION = 20;
const TO_UNKNOWN_BASE = 55;
const TO_VOID_POINTER = 60;
const TO_BOOL = 70;
/** One of the types comes from outside the tree, so it may be a typedef or have conversions of its own. */
const POSSIBLE = 80;
export const USER_DEFINED = 100;
const POSSIBLE_USER_DEFINED = 120;
export const ELLIPSIS = 200;
export const NO_MATCH = 1000;

export interface Conversion {
  rank: number;
  unsure?: boolean;
  /** It takes no part in ranking candidates, as when the argument's type is unknown. */
  unranked?: true;
  /** Breaks ties between references, lower first: `&&` bound to an rvalue, and then the one without `const`. */
  binding?: number;
  /** The constructor or conversion function that it calls. */
  via?: Callable;
}

export const UNKNOWN_CONVERSION: Conversion = { rank: EXACT, unsure: true, unranked: true };
const NONE: Conversion = { rank: NO_MATCH };
const possible = (rank = POSSIBLE): Conversion => ({ rank, unsure: true });

const PROMOTED_TO_INT = /^(bool|(signed |unsigned )?char|(unsigned )?short|wchar_t|char(8|16)_t)$/;

const underlyingType = memoize(
  (decl: Decl): Type => {
    const { declaration } = decl;
    return resolveType((declaration.kind === 'enum' && declaration.underlying) || '', {
      scope: genericScope(decl),
      decl,
    });
  },
  () => UNKNOWN,
);

function toArithmetic(from: Type, to: Type): Conversion {
  if (from.kind === 'enum' && !('scoped' in from.decl.declaration)) {
    // [conv.prom] An enum with a fixed underlying type goes to that first.
    const underlying = underlyingType(from.decl);
    if (underlying.kind === 'builtin')
      return isBuiltin(to, underlying.name) ? { rank: PROMOTION - 1 } : toArithmetic(underlying, to);
    return isBuiltin(to, 'int') ? { rank: PROMOTION } : { rank: CONVERSION - Number(isBuiltin(to, 'unsigned int')) };
  }
  if (from.kind !== 'builtin') return isBuiltin(to, 'bool') && from.kind.endsWith('pointer') ? { rank: TO_BOOL } : NONE;
  if (!isIntegral(from) && !isFloating(from)) return NONE;
  const promoted = PROMOTED_TO_INT.test(from.name) ? 'int' : from.name === 'float' ? 'double' : '';
  return { rank: isBuiltin(to, promoted) ? PROMOTION : CONVERSION };
}

function toBase(from: Type, to: Type): Conversion {
  if (from.kind !== 'class') return NONE;
  if (to.kind === 'foreign') {
    const bases = opaqueBasesOf(from.instance);
    if (bases.some((base) => sameType(base, withoutConst(to)))) return { rank: CONVERSION + 1 };
    return bases.length > 0 ? possible(TO_UNKNOWN_BASE) : NONE;
  }
  if (to.kind !== 'class') return NONE;
  const distance = derivationDistance(from.instance, to.instance);
  if (distance === undefined) return possible(from.instance.template === to.instance.template ? EXACT : POSSIBLE);
  if (distance < 0)
    return hasBody(chosenDefinitionOf(from.instance).decl) || isStandard(from.instance.template) ? NONE : possible();
  return { rank: CONVERSION + 2 * Math.min(distance, 15) };
}

function betweenPointers(from: Type, to: Type): Conversion {
  if (from.const && !to.const && !isOpaque(to)) return NONE;
  const addsConst = Number(!!to.const && !from.const);
  const same = sameType(withoutConst(from), withoutConst(to));
  if (same) return { rank: addsConst };
  if (isBuiltin(to, 'void')) return from.kind === 'function' ? NONE : { rank: TO_VOID_POINTER + addsConst };
  if (isOpaque(from) || isOpaque(to)) return possible(addsConst);
  if (from.kind === 'pointer' && to.kind === 'pointer')
    return betweenPointers(from.of, to.of).rank <= ADDS_CONST ? { rank: ADDS_CONST } : NONE;
  const base = toBase(from, to);
  if (base !== NONE) return { ...base, rank: base.rank + addsConst };
  if (from.kind === 'foreign' && to.kind === 'foreign') return possible(TO_UNKNOWN_BASE + addsConst);
  return same === undefined ? possible() : NONE;
}

/** [conv] `to` is not a reference. */
function standardConversion(value: Value, to: Type): Conversion {
  const from = decay(value.type);
  const same = sameType(from, withoutConst(to));
  if (same) return { rank: EXACT };
  if (from.kind === 'class') return toBase(from, to);
  if (from.kind === 'foreign' || to.kind === 'foreign') {
    const isOwn = [from, to].some(({ kind }) => kind === 'class' || kind === 'enum');
    return isOwn ? NONE : possible(from.kind === to.kind && same === undefined ? EXACT : POSSIBLE);
  }
  if (to.kind === 'builtin') return isIntegral(to) || isFloating(to) ? toArithmetic(from, to) : NONE;
  if (to.kind !== 'pointer' && to.kind !== 'member-pointer') return NONE;
  if (value.zero || isBuiltin(from, 'nullptr_t')) return { rank: CONVERSION };
  if (from.kind === 'closure') return to.of.kind === 'function' ? { rank: USER_DEFINED } : NONE;
  return from.kind === to.kind ? betweenPointers(from.of, to.of) : NONE;
}

export const conversionFunctionsOf = memoize(
  (instance: Instance): Callable[] =>
    [...ancestorsOf(instance).keys()].flatMap((owner) =>
      chosenDefinitionOf(owner)
        .decl.children.filter(isFunction)
        .filter(({ declaration }) => /^operator (?!new|delete|co_await)/.test(declaration.name))
        .map((decl) => memberOf(decl, owner)),
    ),
  () => [],
);

/** [over.match.conv] */
export function byConversionFunction(value: Value, to: Type, from: Decl, explicitly = false): Conversion {
  if (value.type.kind !== 'class') return NONE;
  let best = { rank: NO_MATCH, conversion: NONE };
  for (const via of conversionFunctionsOf(value.type.instance)) {
    const { explicit, const: isConst } = via.decl.declaration;
    if ((explicit && !explicitly) || (value.type.const && !isConst)) continue;
    const second = isTemplate(via) ? possible() : convert(valueOfType(returnType(via)), to, from, false);
    const rank = (second.unranked ? POSSIBLE : second.rank) + Number(!!isConst && !value.type.const) / 2;
    // [over.ics.rank] The second standard conversion breaks ties between uses of the same conversion function.
    if (rank < best.rank)
      best = { rank, conversion: { rank: USER_DEFINED + Math.floor(rank) / 10, unsure: second.unsure, via } };
  }
  return best.conversion;
}

const convertingConstructorsOf = memoize((instance: Instance) =>
  constructorsOf(instance).filter(({ decl }) => isFunction(decl) && !decl.declaration.explicit),
);

const conversionsTo = memoize<Instance, Map<string, Conversion>>(() => new Map());

/** [over.match.copy] */
function byConvertingConstructor(value: Value, to: Instance): Conversion {
  const key = `${value.lvalue ? '&' : ''}${value.zero ? '0' : ''}${keyOf(value.type)}`;
  return getOrAdd(conversionsTo(to), key, () =>
    withinLimits(() => byConstructor([value], to, to.template, false), NONE),
  );
}

function byConstructor(args: Value[], to: Instance, from: Decl, nested: boolean): Conversion {
  const choice = chooseOverload(convertingConstructorsOf(to), { args, from, standardOnly: !nested });
  if (!choice) return hasBody(chosenDefinitionOf(to).decl) ? NONE : possible(POSSIBLE_USER_DEFINED);
  return { rank: choice.unsure ? POSSIBLE_USER_DEFINED : USER_DEFINED, unsure: choice.unsure, via: choice.member };
}

/** [over.ics.list] */
function fromList(items: Value[], to: Type, from: Decl): Conversion {
  const [only, second] = items;
  const isList = to.kind === 'class' && to.instance.template.declaration.name === 'initializer_list';
  const element = to.kind === 'array' ? to.of : isList ? to.instance.args[0] : undefined;
  if (element) {
    const each = items.map((item) => convert(item, element, from));
    const worst = each.reduce((a, b) => (b.rank > a.rank ? b : a), { rank: EXACT });
    return worst.rank < NO_MATCH ? { rank: EXACT - 1, unsure: each.some(({ unsure }) => unsure) } : NONE;
  }
  if (to.kind === 'foreign') return possible(POSSIBLE_USER_DEFINED);
  if (to.kind !== 'class') return second ? NONE : only ? convert(only, to, from) : { rank: EXACT };
  // The model of the standard library leaves out default constructors.
  if (constructorsOf(to.instance).length === 0 || (!only && isStandard(to.instance.template)))
    return { rank: USER_DEFINED };
  const listed = byConstructor([{ type: UNKNOWN, items }], to.instance, from, false);
  return listed.via && takesList(listed.via) ? listed : byConstructor(items, to.instance, from, true);
}

/** [dcl.init.list] An initializer-list constructor. */
export function takesList(constructor: Callable): boolean {
  const first = withoutReference(parameterTypes(constructor)[0] ?? UNKNOWN);
  return first.kind === 'class' && first.instance.template.declaration.name === 'initializer_list';
}

function toValue(value: Value, to: Type, from: Decl, userDefined: boolean): Conversion {
  if (value.items) {
    const isNested =
      !userDefined && to.kind === 'class' && to.instance.template.declaration.name !== 'initializer_list';
    return isNested || (to.kind !== 'array' && !hasDesignatedFields(to, value, from))
      ? NONE
      : withinLimits(() => fromList(value.items ?? [], to, from), UNKNOWN_CONVERSION);
  }
  const standard = standardConversion(value, to);
  if (standard !== NONE || !userDefined) return standard;
  const made = to.kind === 'class' ? byConvertingConstructor(value, to.instance) : NONE;
  const converted = made.rank === USER_DEFINED ? NONE : byConversionFunction(value, to, from);
  if (made !== NONE || converted !== NONE) return converted.rank < made.rank ? converted : made;
  // A class from outside the tree may be made from anything, and may turn into a standard one.
  const mayConvert =
    to.kind === 'foreign' || (value.type.kind === 'foreign' && to.kind === 'class' && isStandard(to.instance.template));
  return mayConvert ? possible(POSSIBLE_USER_DEFINED + 1) : NONE;
}

function withBinding(conversion: Conversion, binding: number): Conversion {
  const { rank, unsure, unranked, via } = conversion;
  return conversion === NONE ? NONE : { rank, unsure, unranked, via, binding };
}

/** [dcl.init.ref] */
function toReference(value: Value, to: Type & { of: Type }, from: Decl, userDefined: boolean): Conversion {
  const isConst = (type: Type): boolean => !!(type.kind === 'array' ? type.of : type).const;
  const [target, source] = [to.of, value.type];
  const same =
    target.kind === 'array' && source.kind === 'array'
      ? sameType(withoutConst(source.of), withoutConst(target.of))
      : sameType(withoutConst(source), withoutConst(target));
  const direct = value.items
    ? NONE
    : same
      ? { rank: EXACT }
      : source.kind === 'class'
        ? toBase(source, target)
        : same === undefined
          ? possible(source.kind === target.kind ? EXACT : POSSIBLE)
          : NONE;
  const binding = (to.kind === 'lvalue' ? 2 : 0) + Number(isConst(target));
  const takesTemporary = to.kind === 'rvalue' || isConst(target);
  if (direct !== NONE) {
    const fits =
      (isConst(target) || !isConst(source)) &&
      (value.lvalue ? to.kind === 'lvalue' || source.kind === 'function' : takesTemporary);
    if (fits) return withBinding(direct, binding);
    if (!direct.unsure) return NONE;
  }
  if (takesTemporary) return withBinding(toValue(value, target, from, userDefined), binding);
  if (
    source.kind === 'foreign' &&
    target.kind !== 'enum' &&
    (target.kind !== 'class' || isStandard(target.instance.template))
  )
    return possible();
  return userDefined ? byConversionFunction(value, to, from) : NONE;
}

export function convert(value: Value, to: Type, from: Decl, userDefined = true): Conversion {
  if (isOpaque(value.type) && !value.items)
    return value.likelyTypes ? { ...UNKNOWN_CONVERSION, rank: mismatchRank(value, to) } : UNKNOWN_CONVERSION;
  if (isOpaque(withoutReference(to))) return possible(to.kind === 'parameter' ? POSSIBLE : ADDS_CONST);
  return isReference(to) ? toReference(value, to, from, userDefined) : toValue(value, to, from, userDefined);
}
