// [temp.deduct.type] Matches a pattern against a type, and stores what each `slot` (a template parameter) stands for in
// `values`.
import type * as written from '../../cpp/ast/nodes.js';
import { ancestorsOf, opaqueBasesOf } from './instances.js';
import {
  allOf,
  classType,
  holdsSlot,
  isDependent,
  isOpaque,
  lastName,
  partsOf,
  sameType,
  type Truth,
  type Type,
  UNKNOWN,
  withoutConst,
} from './model.js';

export type DeducedArguments = (Type | undefined)[];

export function slotsFor(head: written.TemplateParameter[] = []): Type[] {
  return head.map((_, index) => ({ kind: 'slot', index }));
}

function fill(index: number, type: Type, values: DeducedArguments): Truth {
  const known = values[index];
  if (!known || (isDependent(known) && !isDependent(type))) values[index] = type;
  return known ? sameType(known, type) : true;
}

function slotsIn(type: Type): number[] {
  if (type.kind === 'slot') return [type.index];
  return holdsSlot(type) ? (type.kind === 'class' ? type.instance.args : partsOf(type)).flatMap(slotsIn) : [];
}

/** Sets the pattern's unfilled slots to unknown. Leaving them empty would mean that deduction failed. */
export function deduceAsUnknown(pattern: Type, values: DeducedArguments): Truth {
  for (const index of slotsIn(pattern)) values[index] ??= UNKNOWN;
  return undefined;
}

export function deduce(pattern: Type, type: Type, values: DeducedArguments): Truth {
  if (pattern.kind === 'unknown') return true;
  if (pattern.kind === 'slot') {
    if (!pattern.const) return fill(pattern.index, type, values);
    if (type.const) return fill(pattern.index, withoutConst(type), values);
    return isOpaque(type) ? deduceAsUnknown(pattern, values) : false;
  }
  if (!holdsSlot(pattern)) return sameType(pattern, type);
  if (isOpaque(type) || (type.kind === 'foreign' && pattern.kind === 'pointer'))
    return deduceAsUnknown(pattern, values);
  if (pattern.kind !== type.kind || pattern.const !== type.const) return false;
  if (pattern.kind === 'class' && type.kind === 'class') {
    return (
      pattern.instance.template === type.instance.template &&
      deduceAll(pattern.instance.args, type.instance.args, values)
    );
  }
  if (pattern.kind === 'foreign' && type.kind === 'foreign') {
    // Its defaults are unknown, so either list may be the shorter.
    const shared = pattern.args.slice(0, type.args.length);
    const args = shared.at(-1)?.kind === 'expansion' ? type.args : type.args.slice(0, shared.length);
    deduceAsUnknown({ ...pattern, args: pattern.args.slice(shared.length) }, values);
    return lastName(pattern.name) === lastName(type.name) && deduceAll(shared, args, values);
  }
  return deduceAll(partsOf(pattern), partsOf(type), values);
}

/** Deduces the packs in `pattern` from each of the items in turn. */
export function deducePack<Item>(
  pattern: Type,
  items: Item[],
  values: DeducedArguments,
  deduceOne: (item: Item, values: DeducedArguments) => Truth,
): Truth {
  const each = items.map((): DeducedArguments => []);
  const truth = allOf(items.map((item, index) => deduceOne(item, each[index] ?? [])));
  for (const index of slotsIn(pattern)) {
    values[index] ??= { kind: 'pack', items: each.map((one) => one[index] ?? UNKNOWN) };
  }
  return truth;
}

export function deduceAll(patterns: Type[], types: Type[], values: DeducedArguments): Truth {
  const truths: Truth[] = [];
  for (const [index, pattern] of patterns.entries()) {
    const type = types[index];
    if (pattern.kind === 'expansion') {
      return allOf([
        ...truths,
        deducePack(pattern.of, types.slice(index), values, (item, one) => deduce(pattern.of, item, one)),
      ]);
    }
    if (type?.kind === 'expansion')
      return allOf([...truths, ...patterns.slice(index).map((rest): Truth => deduceAsUnknown(rest, values))]);
    const truth = type ? deduce(pattern, type, values) : false;
    if (truth === false) return false;
    truths.push(truth);
  }
  const extra = types[patterns.length];
  return allOf([...truths, !extra || (extra.kind === 'expansion' && undefined)]);
}

/** [temp.deduct.call] The argument may be less qualified than the parameter, and may be derived from it. */
export function deduceLoosely(pattern: Type, type: Type, values: DeducedArguments): Truth {
  if (pattern.kind === 'slot') return fill(pattern.index, pattern.const ? withoutConst(type) : type, values);
  if (!holdsSlot(pattern)) return true;
  if ((pattern.kind === 'pointer' || pattern.kind === 'array') && type.kind === pattern.kind)
    return deduceLoosely(pattern.of, type.of, values);
  if (type.kind !== 'class' || (pattern.kind !== 'class' && pattern.kind !== 'foreign'))
    return deduce(withoutConst(pattern), withoutConst(type), values);
  const closed = opaqueBasesOf(type.instance);
  for (const ancestor of [...[...ancestorsOf(type.instance).keys()].map(classType), ...closed]) {
    const tried = [...values];
    const truth = deduce(withoutConst(pattern), ancestor, tried);
    if (truth === false) continue;
    Object.assign(values, tried);
    return truth;
  }
  return false;
}
