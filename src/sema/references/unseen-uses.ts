// A symbol may be used by code that is not in the tree, or by the language itself, where no search finds its name.
import { wordSet } from '../../cpp/tokens.js';
import { type Decl, isClass, isFunction, isStandard } from '../entities/context.js';
import { classOf, ownerOf } from '../entities/owners.js';
import { firstDeclarationOf, sameNameDecls } from '../entities/redeclarations.js';
import { declaredMembers } from '../lookup/members.js';
import { overriddenBy } from '../queries/hierarchy.js';
import { ancestorsOf, chosenDefinitionOf, opaqueBasesOf, genericInstance } from '../types/instances.js';

/** What range-based `for`, coroutines, structured bindings and the standard library's requirements ask for. */
const PROTOCOL_NAMES = wordSet(`
  begin end swap lock unlock try_lock lock_shared unlock_shared push_back push_front allocate deallocate rebind
  value_type difference_type iterator_category iterator_concept pointer reference is_transparent result_type
  promise_type get_return_object initial_suspend final_suspend return_void return_value yield_value
  unhandled_exception await_ready await_suspend await_resume await_transform make_error_code make_error_condition`);

const ENTRY_POINTS = wordSet('main wmain WinMain wWinMain DllMain LLVMFuzzerTestOneInput');

/** Whether it is a method that surely overrides one that the tree does not declare. */
export function overridesOutside(decl: Decl): boolean {
  const owner = classOf(decl);
  if (!owner || !isFunction(decl) || overriddenBy(decl).length > 0) return false;
  if (firstDeclarationOf(decl).declaration.override) return true;
  return [...ancestorsOf(genericInstance(owner)).keys()].some((base) => {
    const definition = chosenDefinitionOf(base).decl;
    const members = isStandard(definition) ? (declaredMembers(definition).get(decl.declaration.name) ?? []) : [];
    return members.some((member) => isFunction(member) && member.declaration.virtual);
  });
}

export const isEntryPoint = (decl: Decl): boolean =>
  isFunction(decl) && !decl.namespace.parent && !classOf(decl) && ENTRY_POINTS.has(decl.declaration.name);

function specializesOutside(owner: Decl): boolean {
  if (!owner.declaration.specialization) return false;
  return !sameNameDecls(owner).some(
    (other) => isClass(other) && !other.declaration.specialization && !isStandard(other),
  );
}

/** Why the symbol may have uses that a search does not find. `isNamed` says whether the search found any. */
export function unseenUse(decl: Decl, isNamed: boolean): string | undefined {
  const owner = classOf(decl);
  const { name } = decl.declaration;
  if (isEntryPoint(decl)) return 'it is an entry point of the program';
  if (overridesOutside(decl)) return 'it overrides a method that the repository does not declare';
  if (owner && specializesOutside(owner)) return 'its class specializes a template from outside the repository';
  if (PROTOCOL_NAMES.has(name) && (isFunction(decl) || decl.declaration.kind === 'alias' || isClass(decl)))
    return 'the language and the standard library look for this name';
  if (!isFunction(decl) || overriddenBy(decl).length > 0 || firstDeclarationOf(decl).declaration.static)
    return undefined;
  const bases = owner ? opaqueBasesOf(genericInstance(owner)) : [];
  const { virtual, special } = firstDeclarationOf(decl).declaration;
  // In a class that marks its overrides, a method that is only `virtual` is a new one.
  const marksOverrides = owner?.children.some((member) => isFunction(member) && member.declaration.override);
  const mayOverride = special !== 'pure' && (!isNamed || (!!virtual && !marksOverrides));
  if (bases.length > 0 && mayOverride)
    return 'it may override a method of a base class that the repository does not define';
  return ownerOf(decl).missing ? 'its class is not declared in the repository' : undefined;
}
