// The order in which a preprocessor would come upon a repository's files, and the places where each is included.
import type { Directives, IncludedPath } from './directives.js';
import { MAX_ENCLOSURES } from './enclosures.js';
import type { Macro } from './macro.js';

/** `Notes` is what its user comes to know of it. */
export type LinkedFile<Notes> = Partial<Notes> & {
  path: string;
  directives: Directives;
  /** What each `#include` names, in their order. */
  included: (LinkedFile<Notes> | undefined)[];
  /** A file ranks after what it includes. It consults only lower ranks, so no answer depends on what was asked before. */
  rank: number;
  /** The file with the only `#include` of it, as in a unity build, or with one inside a class. It is a part of that file. */
  host?: LinkedFile<Notes>;
};

const UNRANKED = -2;
const RANKING = -1;
/** GCC's limit. */
const MAX_INCLUDE_DEPTH = 200;
const MAX_ENCLOSURE_LENGTH = 1000;

/** A list of members is often included again inside functions, with other macros. The class's own decide what it declares. */
const IN_TYPE = /\b(?:class|struct|union|enum)\b/;

function includeSteps({ steps }: Directives): { within?: string | null }[] {
  return steps.filter((step) => step.kind === 'include');
}

/** The files by their ranks. */
export function linkFiles<Notes>(
  all: ReadonlyMap<string, Directives>,
  resolve: (file: string, included: IncludedPath) => string | undefined,
): LinkedFile<Notes>[] {
  type File = LinkedFile<Notes>;
  const files = new Map<string, File>();
  for (const [path, directives] of [...all].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const notes: Partial<Notes> = {};
    files.set(path, { ...notes, path, directives, included: [], rank: UNRANKED });
  }
  const uses = new Map<File | undefined, number>();
  for (const file of files.values()) {
    file.included = file.directives.includes.map((included) => files.get(resolve(file.path, included) ?? ''));
    for (const included of file.included) uses.set(included, (uses.get(included) ?? 0) + 1);
  }
  const ranked: File[] = [];
  const visit = (file: File, depth: number): void => {
    file.rank = RANKING;
    includeSteps(file.directives).forEach(({ within }, index) => {
      const included = file.included[index];
      if (included?.rank !== UNRANKED || depth >= MAX_INCLUDE_DEPTH) return;
      // What is included inside a function is read by itself, where its host's macros would make statements of it.
      if ((uses.get(included) === 1 && within !== null) || IN_TYPE.test(within ?? '')) included.host = file;
      visit(included, depth + 1);
    });
    file.rank = ranked.push(file) - 1;
  };
  const roots = [...files.values()].filter((file) => !uses.has(file));
  for (const file of [...roots, ...files.values()]) if (file.rank === UNRANKED) visit(file, 0);
  return ranked;
}

/** A file that is anywhere included at the top level of a file that is no fragment is no fragment either. */
export function findFragments(ranked: readonly LinkedFile<object>[]): Map<string, Macro> {
  const fragments = new Map<string, Macro>();
  const places = new Map<LinkedFile<object>, Set<string>>();
  for (const file of ranked.toReversed()) {
    const own = places.get(file);
    const outers = !own || own.has('') ? [''] : [...own].sort().slice(0, MAX_ENCLOSURES);
    if (outers[0]) fragments.set(file.path, { body: outers.join('\n') });
    for (const [index, step] of includeSteps(file.directives).entries()) {
      const included = file.included[index];
      if (!included || step.within === null) continue;
      const known = places.get(included) ?? new Set();
      for (const outer of outers) known.add(outer.length < MAX_ENCLOSURE_LENGTH ? outer + (step.within ?? '') : outer);
      places.set(included, known);
    }
  }
  return fragments;
}
