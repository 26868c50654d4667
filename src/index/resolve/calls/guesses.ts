// A method of an object whose type is unknown is found by its name alone, and is marked as a guess.
import { isHeader } from '../../../workspace/file-kinds.js';
import { rememberedBy } from '../entities/memory.js';
import { classOf } from '../entities/owners.js';
import { sees } from '../entities/sight.js';
import { STANDARD_LIBRARY } from '../entities/standard-library.js';
import { isFunction, isStandard, sitesNamed, type World } from '../entities/world.js';
import { memberOf } from '../lookup/members.js';
import { overriddenBy } from '../queries/hierarchy.js';
import { EXTERNAL, INVALID, type Type, UNKNOWN } from '../types/model.js';
import { type CallPlace, isProbing, makeCall } from './invocations.js';
import { outsideTemplateResult, outsideValue } from './outside.js';
import { chooseOverload, type Invocation } from './overloads.js';
import type { Callable } from './signatures.js';
import { NO_VALUE, type Value } from './values.js';

/** A name that more classes than this have says too little. */
const MAX_CLASSES = 3;
const MAX_FILES = 24;

/** Overriders are left out: the method that they override stands for them. */
const methodsNamed = rememberedBy((world: World, name: string): Callable[] => {
  const files = world.source.filesDeclaring(name);
  if (files.length > MAX_FILES || sitesNamed(world, [STANDARD_LIBRARY], name).some(classOf)) return [];
  return sitesNamed(world, files, name)
    .filter(isFunction)
    .filter((site) => !site.declaration.qualifier && classOf(site) && overriddenBy(site).length === 0)
    .map((site) => memberOf(site));
});

/** `open` is the type that could not be looked into. */
export function guessMethod(name: string, open: Type | undefined, invocation: Invocation, place: CallPlace): Value {
  const { from, object } = invocation;
  if (!open)
    return {
      type: object?.type.kind === 'class' && !name.startsWith('~') && !name.startsWith('operator') ? INVALID : UNKNOWN,
    };
  const isOutside =
    open.kind === 'foreign' || open === EXTERNAL || (open.kind === 'class' && isStandard(open.instance.template));
  const { explicit: given, args } = invocation;
  if (isOutside && given) return outsideTemplateResult({ kind: 'foreign', name, args: given }, args, from.unit.world);
  if (isOutside) return outsideValue(name, open.kind === 'foreign' ? open.name : object?.resembles?.at(-1));
  if (isProbing(place.context)) return open.kind === 'invalid' ? { type: INVALID } : NO_VALUE;
  const { unit } = from;
  // A template is written for types that it does not include.
  const methods = methodsNamed(unit.world, name).filter(
    ({ site }) => sees(unit, site.unit.file) || (open.kind === 'parameter' && isHeader(site.unit.file)),
  );
  const classes = new Set(methods.map(({ site }) => site.parent));
  const choice = classes.size <= MAX_CLASSES ? chooseOverload(methods, { ...invocation, object: NO_VALUE }) : undefined;
  return choice ? makeCall(choice, { ...place, certainty: 'guess', dispatches: true }) : NO_VALUE;
}
