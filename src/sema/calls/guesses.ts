// A method of an object whose type is unknown is found by its name alone, and is marked as a guess.
import { isHeader } from '../../workspace/file-kinds.js';
import { memoizeBy } from '../entities/memoize.js';
import { classOf } from '../entities/owners.js';
import { sees } from '../entities/visibility.js';
import { KEYS } from '../../cpp/keys.js';
import { STANDARD_LIBRARY } from '../model.js';
import { filesWith, isFunction, isStandard, declsNamed, type SemaContext } from '../entities/context.js';
import { memberOf } from '../lookup/members.js';
import { overriddenBy } from '../queries/hierarchy.js';
import { EXTERNAL, INVALID, type Type, UNKNOWN } from '../types/model.js';
import { type CallPlace, isProbing, makeCall } from './invocations.js';
import { externalTemplateResult, externalValue } from './external.js';
import { chooseOverload, type CallArguments } from './overloads.js';
import type { Callable } from './signatures.js';
import { NO_VALUE, type Value } from './values.js';

/** No guess is made if more classes than this have a method of the name. */
const MAX_CLASSES = 3;
const MAX_FILES = 24;

/** Overriders are left out: the method that they override stands for them. */
const methodsNamed = memoizeBy((sema: SemaContext, name: string): Callable[] => {
  if (declsNamed(sema, [STANDARD_LIBRARY], name).some(classOf)) return [];
  const files = filesWith(sema, KEYS.declaration(name));
  if (files.length > MAX_FILES) return [];
  return declsNamed(sema, files, name)
    .filter(isFunction)
    .filter((decl) => !decl.declaration.qualifier && classOf(decl) && overriddenBy(decl).length === 0)
    .map((decl) => memberOf(decl));
});

/** `open` is the type that could not be looked into. */
export function guessMethod(name: string, open: Type | undefined, invocation: CallArguments, place: CallPlace): Value {
  const { from, object } = invocation;
  if (!open)
    return {
      type: object?.type.kind === 'class' && !name.startsWith('~') && !name.startsWith('operator') ? INVALID : UNKNOWN,
    };
  const isExternal =
    open.kind === 'foreign' || open === EXTERNAL || (open.kind === 'class' && isStandard(open.instance.template));
  const { explicit: given, args } = invocation;
  if (isExternal && given)
    return externalTemplateResult({ kind: 'foreign', name, args: given }, args, from.sourceFile.sema);
  if (isExternal) return externalValue(name, open.kind === 'foreign' ? open.name : object?.likelyTypes?.at(-1));
  if (isProbing(place.context)) return open.kind === 'invalid' ? { type: INVALID } : NO_VALUE;
  const { sourceFile } = from;
  // A template is written for types that it does not include.
  const methods = methodsNamed(sourceFile.sema, name).filter(
    ({ decl }) =>
      sees(sourceFile, decl.sourceFile.file) || (open.kind === 'parameter' && isHeader(decl.sourceFile.file)),
  );
  const classes = new Set(methods.map(({ decl }) => decl.parent));
  const choice = classes.size <= MAX_CLASSES ? chooseOverload(methods, { ...invocation, object: NO_VALUE }) : undefined;
  return choice ? makeCall(choice, { ...place, certainty: 'guess', dispatches: true }) : NO_VALUE;
}
