// [meta.unary], [meta.rel] The traits that need a compiler's help. The model of the standard library builds on them.
import { constructorsOf } from '../lookup/members.js';
import { chooseOverload } from '../calls/overloads.js';
import { convert, NO_MATCH } from '../calls/conversions.js';
import { valueOfType } from '../calls/values.js';
import { isStandard, type Decl } from '../entities/context.js';
import { ancestorsOf, opaqueBasesOf } from './instances.js';
import { type Instance, isBuiltin, isOpaque, sameInstance, sameType, type Truth, type Type, UNKNOWN } from './model.js';

export function isFloating(type: Type): boolean {
  return type.kind === 'builtin' && /float|double/.test(type.name);
}

export function isIntegral(type: Type): boolean {
  return type.kind === 'builtin' && !isFloating(type) && type.name !== 'void' && type.name !== 'nullptr_t';
}

function isUnsigned(type: Type): boolean {
  return type.kind === 'builtin' && /^(unsigned|bool|char\d)/.test(type.name);
}

/** How many derivations lie between a class and its base: -1 if it is none, and undefined if that can't be told. */
export function derivationDistance(derived: Instance, base: Instance): number | undefined {
  let isOpen = opaqueBasesOf(derived).some(isOpaque);
  for (const [ancestor, distance] of ancestorsOf(derived)) {
    const same = sameInstance(ancestor, base);
    if (same) return distance;
    isOpen ||= same === undefined;
  }
  return isOpen ? undefined : -1;
}

function isBaseOf(base: Type, derived: Type): Truth {
  if (base.kind !== 'class' || derived.kind !== 'class')
    return [base, derived].some(({ kind }) => kind === 'foreign') && undefined;
  const distance = derivationDistance(derived.instance, base.instance);
  return distance === undefined ? undefined : distance >= 0;
}

function isConvertible(from: Type, to: Type, decl: Decl): Truth {
  const conversion = convert(valueOfType(from), to, decl);
  return conversion.rank < NO_MATCH && (conversion.unsure ? undefined : true);
}

function isConstructible(to: Type, from: Type, decl: Decl): Truth {
  const implicit = isConvertible(from, to, decl);
  if (implicit !== false || to.kind !== 'class')
    return implicit === false && from.kind === 'class' ? undefined : implicit;
  const choice = chooseOverload(constructorsOf(to.instance), { args: [valueOfType(from)], from: decl });
  // The model leaves out explicit constructors, though none that takes a class or a pointer of the tree.
  const mayBeMissing = isStandard(to.instance.template) && !/string/.test(to.instance.template.declaration.name);
  return choice ? !choice.unsure || undefined : mayBeMissing && undefined;
}

const CATEGORIES = new Map<string, (type: Type) => boolean>([
  ['__integral', isIntegral],
  ['__floating', isFloating],
  ['__unsigned', isUnsigned],
  ['__signed', (type) => isFloating(type) || (isIntegral(type) && !isUnsigned(type))],
  ['__void', (type) => isBuiltin(type, 'void')],
  ['__enum', ({ kind }) => kind === 'enum'],
  ['__class', ({ kind }) => kind === 'class' || kind === 'closure'],
  ['__pointer', ({ kind }) => kind === 'pointer'],
  ['__array', ({ kind }) => kind === 'array'],
  ['__function', ({ kind }) => kind === 'function'],
]);

function truthOf(name: string, first: Type, second: Type, decl: Decl): Truth {
  if (name === '__same') return sameType(first, second);
  if (isOpaque(first)) return undefined;
  const category = CATEGORIES.get(name);
  if (category) return first.kind === 'foreign' ? undefined : category(first);
  if (isOpaque(second)) return undefined;
  if (name === '__constructible') return isConstructible(first, second, decl);
  return name === '__base_of' ? isBaseOf(first, second) : isConvertible(first, second, decl);
}

export function builtinTrait(
  name: string,
  [first = UNKNOWN, second = UNKNOWN]: Type[],
  decl: Decl,
): number | undefined {
  const truth = truthOf(name, first, second, decl);
  return truth === undefined ? undefined : Number(truth);
}
