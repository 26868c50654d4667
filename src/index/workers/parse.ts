import { extractFacts } from '../../cpp/extract.js';
import { type BodyRequest, extractBodies } from '../../cpp/extract-bodies.js';
import type { FileFacts } from '../../cpp/facts.js';
import { keyHashesOf } from '../../cpp/keys.js';
import type { Directives } from '../../cpp/preprocessor/directives.js';
import type { MacroLookup } from '../../cpp/preprocessor/macro.js';
import { learnMacros, macrosKey } from '../../cpp/preprocessor/repository-macros.js';
import type { Parse } from '../../cpp/syntax.js';
import { wordOf } from '../../cpp/scan/words.js';
import { hashOf } from '../../workspace/versions.js';
import { sharedParser } from '../grammar.js';
import type { FactsRecord } from '../snapshot.js';
import { type Row, rowOf, type Store } from '../store/store.js';
import { DIRECTIVES, FACTS, KEY_HASHES, PARSES, SCANS, TEXTS } from '../store/tables.js';
import { receiver, type Shared } from './shared.js';

/** All that decides what a macro means in any of a tree's files. */
export interface MacroInputs {
  files: [path: string, directives: string, included: string[]][];
  /** The distinct lists of `-D` options, and the one that each translation unit has. */
  defines: string[][];
  units: [path: string, options: number][];
}

export interface ParseTask<Request = object> {
  macros: Shared<MacroInputs>;
  files: (Request & { path: string; hash: string })[];
}

/** The same text can be at several paths and on several branches, with different macros in each. */
const KEPT_PARSES = 8;

function buildMacroLookup(store: Store, { files, defines, units }: MacroInputs): (file: string) => MacroLookup {
  const directives = new Map(
    files.map(([path, hash]) => [path, JSON.parse(store.get(DIRECTIVES, hash)) as Directives]),
  );
  const included = new Map(files.map(([path, , targets]) => [path, targets]));
  return learnMacros({
    directives,
    resolve: (file, include) =>
      included.get(file)?.[directives.get(file)?.includes.indexOf(include) ?? -1] || undefined,
    defines: new Map(units.map(([path, options]) => [path, defines[options] ?? []])),
  });
}

let lookupCache: ((inputs: Shared<MacroInputs>) => (file: string) => MacroLookup) | undefined;

/** Two are cached, because queries often alternate between ROOT and a workspace. */
function macrosOf(store: Store, inputs: Shared<MacroInputs>): (file: string) => MacroLookup {
  return (lookupCache ??= receiver((value: MacroInputs) => buildMacroLookup(store, value), 2))(inputs);
}

const keyOf = (hash: string, consulted: readonly string[], lookup: MacroLookup): string =>
  hashOf([hash, macrosKey(consulted, lookup)]);

function wordsBeyond(scanned: ReadonlySet<string>, { declarations }: FileFacts): string[] {
  const words = new Set(declarations.map(({ name }) => wordOf(name)));
  return [...words].filter((word) => /^\S+$/.test(word) && !scanned.has(word));
}

/** Returns the stored facts where the text and the macros that it uses are the same. Otherwise it adds to `rows`. */
function recordOf(store: Store, parse: Parse, hash: string, lookup: MacroLookup, rows: Row[]): FactsRecord {
  const parses = store.find(PARSES, hash) ?? [];
  const known = parses.find(({ consulted, record }) => record.key === keyOf(hash, consulted.split(' '), lookup));
  if (known) return known.record;
  const { text, layout } = store.get(TEXTS, hash);
  const { facts, consulted, skipped } = extractFacts(parse, text, lookup, layout);
  const expanded = wordsBeyond(new Set(store.get(SCANS, hash).names.split(' ')), facts);
  const record: FactsRecord = {
    key: keyOf(hash, consulted, lookup),
    ...(facts.gaps.length > 0 && { hasGaps: true }),
    ...(expanded.length > 0 && { expanded }),
    ...(skipped !== undefined && { skipped }),
  };
  rows.push(
    rowOf(FACTS, record.key, JSON.stringify(facts)),
    rowOf(KEY_HASHES, record.key, keyHashesOf(facts)),
    rowOf(PARSES, hash, [{ consulted: consulted.join(' '), record }, ...parses].slice(0, KEPT_PARSES)),
  );
  return record;
}

export async function declarationParser(store: Store): Promise<(task: ParseTask) => FactsRecord[]> {
  const parse = await sharedParser();
  return ({ macros, files }) => {
    const lookupOf = macrosOf(store, macros);
    const rows: Row[] = [];
    const records = files.map(({ path, hash }) => recordOf(store, parse, hash, lookupOf(path), rows));
    store.write(rows);
    return records;
  };
}

/** Returns the JSON of each body of each file. Bodies are quick to parse again, and are not stored. */
export async function bodyParser(store: Store): Promise<(task: ParseTask<BodyRequest>) => string[][]> {
  const parse = await sharedParser();
  return ({ macros, files }) => {
    const lookupOf = macrosOf(store, macros);
    return files.map(({ path, hash, ...request }) => {
      const { text, layout } = store.get(TEXTS, hash);
      return extractBodies(parse, text, lookupOf(path), layout, request).map((body) => JSON.stringify(body));
    });
  };
}
