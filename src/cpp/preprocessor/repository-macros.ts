// Decides which definition of a macro a file sees: the one on its command line, then in its includes, then the
// compiler's. Failing those, a definition from any header in the repository is assumed, because many headers rely on
// what was included before them.
import { digest } from '../../support/digest.js';
import { isCFile, isHeader } from '../../workspace/file-kinds.js';
import type { Directives, IncludedPath } from './directives.js';
import { ENCLOSURES } from './enclosures.js';
import { findEnclosedFiles, linkFiles, type LinkedFile } from './include-order.js';
import { MacroState } from './macro-state.js';
import { type Macro, type MacroLookup, macroTable, mayAssume } from './macro.js';
import { predefinedMacro } from './predefined.js';

export interface MacroSources {
  directives: ReadonlyMap<string, Directives>;
  /** The repository's file that an `#include` in `file` names. */
  resolve(file: string, included: IncludedPath): string | undefined;
  /** Each translation unit's `-D` options, as `NAME` or `NAME=VALUE`. */
  defines?: ReadonlyMap<string, readonly string[]>;
}

interface EvaluatedFile {
  /** Its bit in the `visible` bit sets, if it defines any macro. */
  bit: bigint;
  outcome: DirectiveOutcome;
}

type MacroSourceFile = LinkedFile<EvaluatedFile>;

/** The macros that a file's `host`, and that file's hosts, have defined at the `#include`. Null stands for `#undef`. */
type IncluderMacros = ReadonlyMap<string, Macro | null>;

/** A file's directives, followed as a default build would. */
interface DirectiveOutcome {
  state: MacroState;
  /** A bit set of this file and of the files with macros that it includes, directly or not. */
  visible: bigint;
  inherited: IncluderMacros;
}

const NO_INCLUDER_MACROS: IncluderMacros = new Map();
/** A limit is needed because the macros are copied for each included file. */
const MAX_INCLUDER_MACROS = 500;

export function commandLineMacros(options: readonly string[]): Map<string, Macro> {
  return macroTable(options.map((option) => (option.includes('=') ? option.replace('=', ' ') : `${option} 1`)));
}

/** A header has no command line, so it gets the options that most translation units share. */
function sharedOptions(defines: ReadonlyMap<string, readonly string[]>): string[] {
  const counts = new Map<string, number>();
  for (const options of defines.values()) {
    for (const option of new Set(options)) counts.set(option, (counts.get(option) ?? 0) + 1);
  }
  return [...counts.keys()].filter((option) => (counts.get(option) ?? 0) * 2 > defines.size).sort();
}

function sharedPrefixLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

export function learnMacros(sources: MacroSources): (file: string) => MacroLookup {
  const ranked = linkFiles<EvaluatedFile>(sources.directives, (file, included) => sources.resolve(file, included));
  const files = new Map(ranked.map((file) => [file.path, file]));
  /** Highest rank first, because a later definition replaces an earlier one. */
  const definers = new Map<string, MacroSourceFile[]>();
  let bits = 0n;
  for (const file of ranked.toReversed()) {
    for (const step of file.directives.steps) {
      if (step.kind !== 'define') continue;
      file.bit ??= bits++;
      const known = definers.get(step.name);
      if (!known) definers.set(step.name, [file]);
      else if (known.at(-1) !== file) known.push(file);
    }
  }
  const fragments = findEnclosedFiles(ranked);
  const shared = commandLineMacros(sources.defines ? sharedOptions(sources.defines) : []);

  function commandLine(path: string): ReadonlyMap<string, Macro> {
    const options = sources.defines?.get(path);
    return options ? commandLineMacros(options) : shared;
  }

  function includedMacro(name: string, file: MacroSourceFile, visible: bigint): Macro | undefined {
    for (const definer of definers.get(name) ?? []) {
      if (definer.rank >= file.rank || BigInt.asUintN(1, visible >> (definer.bit ?? 0n)) === 0n) continue;
      const macro = definer.outcome?.state.defined.get(name);
      if (macro) return macro;
    }
    return undefined;
  }

  /** Evaluates a file's directives. A file with a `host` starts from what the host has defined and included so far. */
  function follow(file: MacroSourceFile, inherited = NO_INCLUDER_MACROS, seen = 0n): DirectiveOutcome {
    const options = commandLine(file.path);
    let visible = file.bit === undefined ? seen : seen | (1n << file.bit);
    const state = new MacroState(
      (name) =>
        options.get(name) ??
        inherited.get(name) ??
        includedMacro(name, file, visible) ??
        predefinedMacro(name, isCFile(file.path)),
    );
    let includes = 0;
    let passedOn: IncluderMacros | undefined;
    for (const step of file.directives.steps) {
      state.follow(step);
      if (step.kind !== 'include') passedOn = undefined;
      const included = step.kind === 'include' ? file.included[includes++] : undefined;
      if (included?.host === file) {
        passedOn ??=
          inherited.size + state.defined.size > MAX_INCLUDER_MACROS
            ? inherited
            : new Map([...inherited, ...state.defined]);
        included.outcome = follow(included, passedOn, visible);
      }
      if (included?.outcome && included.rank < file.rank && state.branch.active) visible |= included.outcome.visible;
    }
    return { state, visible, inherited };
  }

  /** Follows what the file includes first, without recursion: a chain of includes can be long. */
  function outcomeOf(file: MacroSourceFile): DirectiveOutcome {
    if (file.outcome) return file.outcome;
    let top = file;
    while (top.host) top = top.host;
    const needed = new Set([top]);
    for (const { included, rank } of needed) {
      for (const each of included) if (each && each.rank < rank && !each.outcome) needed.add(each);
    }
    const whole = [...needed].filter(({ host }) => !host);
    for (const each of whole.sort((a, b) => a.rank - b.rank)) each.outcome = follow(each);
    return outcomeOf(file);
  }

  const assumptions = new Map<string, { path: string; macro: Macro }[]>();

  function assumedMacro(name: string, path: string): Macro | undefined {
    let candidates = assumptions.get(name);
    if (!candidates) {
      const headers = (definers.get(name) ?? []).filter((definer) => isHeader(definer.path));
      const certain = headers.filter((header) => outcomeOf(header).state.defined.get(name));
      candidates = (certain.length > 0 ? certain : headers).flatMap((header) => {
        const { state } = outcomeOf(header);
        const macro = state.defined.get(name) ?? state.assumed.get(name);
        return macro && mayAssume(name, macro) ? [{ path: header.path, macro: { ...macro, assumed: true } }] : [];
      });
      assumptions.set(name, candidates);
    }
    let nearest: Macro | undefined;
    let longest = -1;
    for (const candidate of candidates) {
      const length = sharedPrefixLength(path, candidate.path);
      if (length > longest && candidate.path !== path) [nearest, longest] = [candidate.macro, length];
    }
    return nearest;
  }

  return (path) => {
    const [file, options, isC] = [files.get(path), commandLine(path), isCFile(path)];
    return (name) => {
      if (name === ENCLOSURES) return fragments.get(path);
      if (!definers.has(name)) return options.get(name) ?? predefinedMacro(name, isC);
      const included =
        options.get(name) ??
        (file && (outcomeOf(file).inherited.get(name) ?? includedMacro(name, file, outcomeOf(file).visible)));
      return included ?? predefinedMacro(name, isC) ?? assumedMacro(name, path);
    };
  };
}

/** A digest that changes when the definition of any of these macros does. */
export function macrosKey(consulted: readonly string[], lookup: MacroLookup): string {
  const answers: [string, Macro][] = [];
  for (const name of consulted) {
    const macro = lookup(name);
    if (macro) answers.push([name, macro]);
  }
  return digest(JSON.stringify(answers));
}
