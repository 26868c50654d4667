// The order in which a preprocessor would come upon a repository's files, and the places where each is included.
import type { Directives, IncludedPath } from './directives.js';
import { MAX_ENCLOSURES } from './enclosures.js';
import type { Macro } from './macro.js';

/** A file in the include graph. `Extra` holds the fields that the caller fills in later. */
export type LinkedFile<Extra> = Partial<Extra> & {
  path: string;
  directives: Directives;
  /** What each `#include` names, in their order. */
  included: (LinkedFile<Extra> | undefined)[];
  /**
   * A file ranks after the files that it includes. It consults only lower ranks, so results do not depend on the order
   * of queries.
   */
  rank: number;
  /**
   * The includer that this file is read as a part of: its only includer, as in a unity build, or one that includes it
   * inside a class.
   */
  host?: LinkedFile<Extra>;
};

const UNRANKED = -2;
const RANKING = -1;
/** GCC's limit. */
const MAX_INCLUDE_DEPTH = 200;
const MAX_ENCLOSURE_LENGTH = 1000;

/**
 * An X-macro list of members is often included again in functions, with other macros. The `#include` in the class
 * decides what it declares.
 */
const IN_TYPE = /\b(?:class|struct|union|enum)\b/;

function includeSteps({ steps }: Directives): { within?: string | null }[] {
  return steps.filter((step) => step.kind === 'include');
}

/** Resolves the includes, and returns the files in the order of their ranks. */
export function linkFiles<Extra>(
  all: ReadonlyMap<string, Directives>,
  resolve: (file: string, included: IncludedPath) => string | undefined,
): LinkedFile<Extra>[] {
  type File = LinkedFile<Extra>;
  const files = new Map<string, File>();
  for (const [path, directives] of [...all].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const extra: Partial<Extra> = {};
    files.set(path, { ...extra, path, directives, included: [], rank: UNRANKED });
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
      // A file that is included inside a function is read by itself: the includer's macros would turn it into
      // statements.
      if ((uses.get(included) === 1 && within !== null) || IN_TYPE.test(within ?? '')) included.host = file;
      visit(included, depth + 1);
    });
    file.rank = ranked.push(file) - 1;
  };
  const roots = [...files.values()].filter((file) => !uses.has(file));
  for (const file of [...roots, ...files.values()]) if (file.rank === UNRANKED) visit(file, 0);
  return ranked;
}

/**
 * The value of `ENCLOSURES` for each file that is only ever included inside a namespace or a class, directly or through
 * other files.
 */
export function findEnclosedFiles(ranked: readonly LinkedFile<object>[]): Map<string, Macro> {
  const enclosed = new Map<string, Macro>();
  const places = new Map<LinkedFile<object>, Set<string>>();
  for (const file of ranked.toReversed()) {
    const own = places.get(file);
    const outers = !own || own.has('') ? [''] : [...own].sort().slice(0, MAX_ENCLOSURES);
    if (outers[0]) enclosed.set(file.path, { body: outers.join('\n') });
    for (const [index, step] of includeSteps(file.directives).entries()) {
      const included = file.included[index];
      if (!included || step.within === null) continue;
      const known = places.get(included) ?? new Set();
      for (const outer of outers) known.add(outer.length < MAX_ENCLOSURE_LENGTH ? outer + (step.within ?? '') : outer);
      places.set(included, known);
    }
  }
  return enclosed;
}
