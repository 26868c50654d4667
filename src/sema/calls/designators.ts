// [dcl.init.aggr] A designator names a field of whatever its list initializes, which an outer list or a call may decide.
import { isStandard } from '../entities/context.js';
import { constructorsOf, memberOf } from '../lookup/members.js';
import { lookupInType, resolveName } from '../lookup/names.js';
import type { Context } from '../lookup/scopes.js';
import { noteWritten } from '../lookup/trace.js';
import type { Decl } from '../entities/context.js';
import { basesOf, chosenDefinitionOf } from '../types/instances.js';
import { type Instance, type Type, UNKNOWN, withoutReference } from '../types/model.js';
import { chooseOverload } from './overloads.js';
import { fieldValue, type Value } from './values.js';

function holdsDesignators({ designators, items }: Value): boolean {
  return !!designators || !!items?.some(holdsDesignators);
}

/** A list with designators can initialize only a class that has those fields. */
export function hasDesignatedFields(type: Type, { designators = [] }: Value, from: Decl): boolean {
  return designators.every(([field]) => {
    const found = field && lookupInType(type, field.name, 'any', from);
    return found?.kind !== 'missing' || !!found.open;
  });
}

/** An aggregate's bases and fields, in the order in which a list initializes them. */
function elementsOf(instance: Instance): Type[] {
  const fields = chosenDefinitionOf(instance).decl.children.filter(
    ({ declaration }) => declaration.kind === 'variable' && !declaration.static,
  );
  return [...basesOf(instance), ...fields.map((field) => fieldValue(memberOf(field, instance), undefined).type)];
}

/** What each item of a list without designators initializes. */
function itemTypes(type: Type, items: Value[], from: Decl): Type[] {
  const each = (element: Type = UNKNOWN): Type[] => items.map(() => element);
  if (type.kind === 'array') return each(type.of);
  if (type.kind === 'foreign') return each(type.args.length === 1 ? type.args[0] : UNKNOWN);
  if (type.kind !== 'class') return [];
  const { instance } = type;
  const { args, template } = instance;
  if (isStandard(template) && !/^(pair|tuple)$/.test(template.declaration.name)) {
    const value = lookupInType(type, 'mapped_type', 'type', from).kind === 'declared' ? args[1] : undefined;
    if (value) return each({ kind: 'pack', items: [args[0] ?? UNKNOWN, value] });
    // The braces of `std::array<T, N>{{...}}` may be doubled.
    const isDoubled = items.length === 1 && !items[0]?.designators && !!items[0]?.items?.every(({ items }) => items);
    return each(
      isDoubled && template.declaration.name === 'array' ? { kind: 'array', of: args[0] ?? UNKNOWN } : args[0],
    );
  }
  if (isStandard(template)) return args;
  const constructors = constructorsOf(instance);
  if (constructors.length === 0) return elementsOf(instance);
  return chooseOverload(constructors, { args: items, from })?.specialized.parameters ?? [];
}

/** Resolves the designators in a braced list, at any depth. */
export function noteDesignators(initialized: Type, list: Value, context: Context): void {
  if (!context.mentions || !holdsDesignators(list)) return;
  const type = withoutReference(initialized);
  const { items = [], designators } = list;
  const types = type.kind === 'pack' ? type.items : itemTypes(type, items, context.decl);
  items.forEach((item, index) => {
    const names = designators?.[index] ?? [];
    // C lets an index come first, as in `[2].x = 1`.
    let element = names.length === 0 ? (types[index] ?? UNKNOWN) : type;
    for (const name of names) {
      const entity = resolveName([name], context, 'any', element.kind === 'array' ? element.of : element);
      const field = entity.kind === 'declared' ? entity.members[0] : undefined;
      element = field ? fieldValue(field, undefined).type : UNKNOWN;
    }
    noteWritten({ names }, context);
    noteDesignators(element, item, context);
  });
}
