// Finds every identifier in the tree that spells a symbol's name, and resolves it through templates and macros.
import { append } from '../../support/collections.js';
import { weakest } from '../calls/values.js';
import type { Decl } from '../entities/context.js';
import type { FactSource } from '../model.js';
import { occurrencesInFiles } from './file-occurrences.js';
import { type Binding, OTHER, spellingKey } from './bindings.js';
import {
  type FileSelection,
  type InstantiatedReadings,
  InstantiationSearch,
  isUndecided,
  templatesAround,
} from './instantiations.js';
import type { Occurrence, NameSite } from './sites.js';

const isSettled = (binding: Binding): boolean => binding.kind !== 'unresolved';

/** The bindings of an identifier in a site's instantiations. It also stays unresolved unless all of them were found. */
function instantiatedBindings(site: NameSite, key: string, ways: InstantiatedReadings[]): Binding[] {
  const asWritten = site.asWritten.table.get(key)?.bindings ?? [];
  const bindingsOf = ({ readings }: InstantiatedReadings): Binding[] =>
    readings.flatMap(({ table }) => table.get(key)?.bindings ?? []);
  const isDecided = (binding: Binding): boolean =>
    isSettled(binding) && (binding.kind !== 'use' || binding.rivals.length === 0);
  const all = ways.flatMap(bindingsOf);
  const found = all.some(isDecided) ? all.filter(isDecided) : all.filter(isSettled);
  if (ways.some((way) => way.isComplete && bindingsOf(way).every(isDecided)))
    return found.length > 0 ? found : asWritten.map((binding) => (isSettled(binding) ? binding : OTHER));
  if (found.length === 0) return asWritten;
  const unsettled = asWritten.map((binding): Binding =>
    binding.kind === 'use' && binding.rivals.length > 0
      ? { kind: 'unresolved', among: [binding.target, ...binding.rivals] }
      : binding,
  );
  return [...found, ...unsettled];
}

const inTemplate = ({ sites }: Occurrence): boolean => sites.some(({ decl }) => templatesAround(decl).length > 0);

/** Whether templates or macros must be followed to tell if the occurrence means one of these declarations. */
export function needsFollowing(occurrence: Occurrence, decls: readonly Decl[]): boolean {
  const { bindings, expandsAs, spelling } = occurrence;
  return (
    !!expandsAs ||
    spelling.macro !== undefined ||
    (bindings.some((binding) => decls.some((decl) => isUndecided(binding, occurrence, decl))) && inTemplate(occurrence))
  );
}

/** Resolves undecided names in the instantiations of their templates. The returned function is resumable. */
export function instantiating(
  source: FactSource,
  occurrences: readonly Occurrence[],
  isWanted: (binding: Binding, occurrence: Occurrence) => boolean,
  select?: FileSelection,
): () => Occurrence[] {
  const dependent = new Set(
    occurrences.filter((each) => each.bindings.some((binding) => isWanted(binding, each)) && inTemplate(each)),
  );
  const search = new InstantiationSearch(source, new Set([...dependent].flatMap(({ sites }) => sites)), select);
  return () => {
    const instantiated = search.resume();
    return occurrences.map((occurrence) => {
      if (!dependent.has(occurrence)) return occurrence;
      const key = spellingKey(occurrence.spelling);
      const bindings = occurrence.sites.flatMap((site) =>
        instantiatedBindings(site, key, instantiated.get(site) ?? []),
      );
      return {
        ...occurrence,
        bindings: [...occurrence.bindings.filter(({ kind }) => kind === 'declaration'), ...bindings],
      };
    });
  };
}

/** A name in a `#define` means what it does where the macro is used. Only an unused macro is read by itself. */
function withExpansions(occurrences: readonly Occurrence[]): Occurrence[] {
  const expansions = new Map<string, Occurrence[]>();
  for (const occurrence of occurrences) {
    const { macro } = occurrence.spelling;
    if (macro !== undefined) append(expansions, macro, occurrence);
  }
  return occurrences.map((occurrence) => {
    const { expandsAs, bindings } = occurrence;
    if (!expandsAs || bindings.some((binding) => binding.kind === 'use' && binding.target.declaration.kind === 'macro'))
      return occurrence;
    const all = expansions.get(expandsAs.macro ?? '') ?? [];
    const own = all.filter(({ spelling }) => (spelling.nth ?? 0) === expandsAs.nth);
    // The macro may have other definitions, in other `#if` branches, and this may be one of those.
    const expanded = (own.length > 0 ? own : all).flatMap((each) => each.bindings);
    if (expanded.length > 0) return { ...occurrence, bindings: expanded };
    const isLocal = bindings.every(({ kind }) => kind === 'other');
    const weakened = bindings.map((binding) =>
      binding.kind === 'use' ? { ...binding, certainty: weakest(binding.certainty, 'likely') } : binding,
    );
    return isLocal ? occurrence : { ...occurrence, bindings: weakened };
  });
}

/** The files that may spell a name, themselves or through a macro. */
export function filesSpelling(source: FactSource, name: string): string[] {
  const unparsed = [...source.unparsedTexts()].flatMap(([file, text]) => (text.includes(name) ? file : []));
  return [...source.spellings(name).files, ...unparsed];
}

/**
 * The occurrences of the name of `decls` in these files, with templates followed as far as they affect `decls`. The
 * returned function is resumable: each call continues where the last one stopped.
 */
export function occurrenceSearch(
  decls: readonly [Decl, ...Decl[]],
  files: readonly string[],
  select?: FileSelection,
): () => Occurrence[] {
  const [
    {
      sourceFile: { sema },
      declaration: { name },
    },
  ] = decls;
  let resume: (() => Occurrence[]) | undefined;
  return () => {
    if (!resume) {
      const all = occurrencesInFiles(sema, name, files).flatMap(({ occurrences }) => occurrences);
      if (sema.source.pending > 0) return all;
      resume = instantiating(
        sema.source,
        all,
        (binding, each) => decls.some((decl) => isUndecided(binding, each, decl)),
        select,
      );
    }
    return withExpansions(resume());
  };
}
