import { extractFacts } from '../../cpp/extract.js';
import type { MacroLookup } from '../../cpp/preprocessor/macro.js';
import { learnMacros, macrosKey } from '../../cpp/preprocessor/repository-macros.js';
import type { Parse } from '../../cpp/syntax.js';
import { interfaceOf, mentionedNames } from '../../cpp/ast/mentions.js';
import { hashOf } from '../../workspace/versions.js';
import { sharedParser } from '../grammar.js';
import type { FactsRecord } from '../snapshot.js';
import type { NewFacts, Store } from '../store/store.js';
import { receiver, type Shared } from './shared.js';

/** All that decides what a macro means in any of a tree's files. */
export interface MacroSetting {
  files: [path: string, directives: string, included: string[]][];
  /** The distinct lists of `-D` options, and the one that each translation unit has. */
  defines: string[][];
  units: [path: string, options: number][];
}

export interface ExtractTask {
  macros: Shared<MacroSetting>;
  files: { path: string; hash: string }[];
}

function learn(store: Store, { files, defines, units }: MacroSetting): (file: string) => MacroLookup {
  const directives = new Map(files.map(([path, hash]) => [path, store.directives(hash)]));
  const included = new Map(files.map(([path, , targets]) => [path, targets]));
  return learnMacros({
    directives,
    resolve: (file, include) =>
      included.get(file)?.[directives.get(file)?.includes.indexOf(include) ?? -1] || undefined,
    defines: new Map(units.map(([path, options]) => [path, defines[options] ?? []])),
  });
}

const keyOf = (hash: string, consulted: readonly string[], lookup: MacroLookup): string =>
  hashOf([hash, macrosKey(consulted, lookup)]);

function newFacts(parse: Parse, text: string, hash: string, lookup: MacroLookup): NewFacts {
  const { facts, consulted, skipped } = extractFacts(parse, text, lookup);
  const { declarations, gaps, module, imports } = facts;
  return {
    record: {
      key: keyOf(hash, consulted, lookup),
      interface: hashOf([interfaceOf(facts)]).slice(0, 16),
      ...(gaps.length > 0 && { hasGaps: true }),
      ...(module !== undefined && { module }),
      ...(imports.length > 0 && { imports }),
      ...(skipped !== undefined && { skipped }),
    },
    text: hash,
    consulted,
    declared: [...new Set(declarations.map(({ name }) => name))],
    mentioned: mentionedNames(facts),
    json: JSON.stringify(facts),
  };
}

/** Gives each file's facts: those in the store where its text and the macros that it uses are the same, else new ones. */
export function extractor(store: Store): (task: ExtractTask) => Promise<(FactsRecord | undefined)[]> {
  // ROOT and a workspace often take turns.
  const macrosIn = receiver((setting: MacroSetting) => learn(store, setting), 2);
  return async ({ macros, files }) => {
    const [lookupOf, parse] = [macrosIn(macros), await sharedParser()];
    const known: (FactsRecord | undefined)[] = [];
    const added: NewFacts[] = [];
    for (const { path, hash } of files) {
      const lookup = lookupOf(path);
      const record = store.findFacts(hash, (consulted) => keyOf(hash, consulted, lookup));
      known.push(record);
      if (!record) added.push(newFacts(parse, store.text(hash), hash, lookup));
    }
    const records = store.addFacts(added);
    return known.map((record) => record ?? records.shift());
  };
}
