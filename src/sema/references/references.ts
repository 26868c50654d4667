// The lines that use a symbol, or may.
import type { Reference } from '../answers.js';
import { weakest } from '../calls/values.js';
import { type Decl, isClass, isFunction } from '../entities/context.js';
import { qualifiedNameOf } from '../entities/owners.js';
import { allOverriddenBy } from '../queries/hierarchy.js';
import { linkedDefinitions } from '../queries/uses.js';
import { genericInstance } from '../types/instances.js';
import type { Binding, UseBinding } from './bindings.js';
import { compiledWith, mayMean } from './candidates.js';
import { isSameSymbol, isTypedefOf, shareIncluder } from './identity.js';
import { filesSpelling, needsFollowing, occurrenceSearch } from './occurrences.js';
import { occurrencesOfFile } from './file-occurrences.js';
import { memoize } from '../entities/memoize.js';
import type { FactSource } from '../model.js';
import { FileSearch } from '../queries/file-search.js';
import type { Occurrence } from './sites.js';

type ReferenceKind = Omit<Reference, 'file' | 'line'>;

/** A call in a file that defines the function itself does not refer to another file's definition. */
function isLinkedElsewhere({ target, from }: UseBinding, decl: Decl): boolean {
  if (!isFunction(decl) || decl.sourceFile === from.sourceFile) return false;
  const [best] = linkedDefinitions(target, from);
  return best?.sourceFile === from.sourceFile && 'body' in best.declaration && !best.sourceFile.origin;
}

function meaningOf(
  binding: Binding,
  occurrence: Occurrence,
  decl: Decl,
  overridden: readonly Decl[],
): ReferenceKind | undefined {
  if (binding.kind === 'other') return undefined;
  if (binding.kind === 'declaration')
    return isSameSymbol(decl, binding.decl) ? { role: 'declaration', certainty: 'certain' } : undefined;
  const access = decl.declaration.kind === 'variable' && ({ access: binding.write ? 'write' : 'read' } as const);
  if (binding.kind === 'unresolved') {
    const role = isFunction(decl) && occurrence.shape?.argumentCount !== undefined ? 'call' : 'use';
    return mayMean(binding, occurrence, decl) ? { role, certainty: 'guess', ...access } : undefined;
  }
  const { target, from, role, rivals, dispatches } = binding;
  if (isSameSymbol(decl, target)) {
    if (isLinkedElsewhere(binding, decl)) return undefined;
    return {
      role,
      certainty: weakest(binding.certainty, linkedDefinitions(target, from).length > 1 ? 'likely' : undefined),
      ...access,
    };
  }
  if (isTypedefOf(target, decl) && shareIncluder(target, decl))
    return { role, certainty: 'guess', through: `typedef ${qualifiedNameOf(target)}` };
  if (rivals.some((rival) => isSameSymbol(decl, rival))) return { role, certainty: 'guess' };
  const base = (dispatches ?? role === 'use') && overridden.find((method) => isSameSymbol(method, target));
  return base ? { role, certainty: 'guess', through: qualifiedNameOf(base) } : undefined;
}

/** Code names the template, whichever of its specializations that turns out to mean. */
const asNamed = (decl: Decl): Decl => (isClass(decl) ? genericInstance(decl).template : decl);

const overriddenOf = memoize(allOverriddenBy);

function referencesAt(occurrence: Occurrence, decl: Decl): Reference[] {
  const meanings = occurrence.bindings.flatMap(
    (binding) => meaningOf(binding, occurrence, decl, overriddenOf(decl)) ?? [],
  );
  return meanings.map((meaning) => ({ file: occurrence.file, line: occurrence.spelling.line, ...meaning }));
}

/**
 * Returns a resumable search for a symbol's uses and declarations. Most files are finished one at a time, so the
 * `SemaContext` may be dropped in between: `current` looks the symbol up again for each file.
 */
export function referenceSearch(source: FactSource, name: string, current: () => Decl | undefined): () => Reference[] {
  const search = new FileSearch(source, filesSpelling(source, name), (file): (Reference | string)[] => {
    const named = current();
    if (!named) return [];
    const decl = asNamed(named);
    const occurrences = occurrencesOfFile(decl.sourceFile.sema, file, name).occurrences;
    if (occurrences.some((occurrence) => needsFollowing(occurrence, [decl]))) return [file];
    return occurrences.flatMap((occurrence) => referencesAt(occurrence, decl));
  });
  let following: { decl: Decl; resume: () => Occurrence[] } | undefined;
  return () => {
    const found = search.resume();
    const references = found.filter((item) => typeof item !== 'string');
    const named = following?.decl ?? current();
    if (!named || !search.isFinished) return references;
    const decl = asNamed(named);
    following ??= {
      decl,
      resume: occurrenceSearch([decl], found.filter((item) => typeof item === 'string').sort(), (files) =>
        compiledWith(decl, files),
      ),
    };
    return [...references, ...following.resume().flatMap((occurrence) => referencesAt(occurrence, decl))];
  };
}
