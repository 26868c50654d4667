import { LRUCache } from 'lru-cache';
import { getOrAdd } from '../config/collections.js';
import { FileSearch } from './queries/file-search.js';
import type { CodeSymbol, FactSource } from './model.js';
import type { CallEdge, Semantics, Use } from './answers.js';
import { qualifiedNameOf } from './entities/owners.js';
import { entityOf } from './entities/redeclarations.js';
import { idOf, declWithId, symbolAt } from './entities/symbols.js';
import {
  isClass,
  isFunction,
  newContext,
  type Decl,
  type SourceFile,
  sourceFileOf,
  type SemaContext,
} from './entities/context.js';
import { edgesOf, referencesOf, surestFirst } from './queries/edges.js';
import { allOverriddenBy, basesAt, derivedFrom, overriddenBy, overridersOf, shownFrom } from './queries/hierarchy.js';
import { enclosingAt, membersOf, outlineOf } from './queries/outline.js';
import { searchKeyOf, searchScopeOf, variantsOf } from './queries/search-scope.js';
import { findDecls } from './queries/search.js';
import { usesAt, usesInFile } from './queries/uses.js';

/** The weight at which all that was worked out is dropped, between two steps. It stands for some 300 MB. */
const MAX_WEIGHT = 200_000;
/** How many items of finished answers are kept. They are plain data, and outlive the context. */
const MAX_KEPT = 200_000;
/** Unfinished searches. The next call for the same name goes on where the last one stopped. */
const MAX_SEARCHES = 64;

/** [class.dtor] A class that declares no destructor has one all the same. */
function implicitDestructor(owner: Decl): CodeSymbol {
  const name = `~${owner.declaration.name}`;
  const symbol = symbolAt(owner);
  return {
    ...symbol,
    qualifiedName: `${qualifiedNameOf(owner)}::${name}`,
    kind: 'method',
    endLine: symbol.line,
    hasBody: false,
    signature: `${name}()`,
  };
}

function newSemantics(source: FactSource): Semantics {
  let current = newContext(source);
  const sema = (): SemaContext => (current.weight > MAX_WEIGHT ? (current = newContext(source)) : current);
  const kept = new Map<string, readonly unknown[]>();
  let keptItems = 0;
  const searches = new LRUCache<string, FileSearch<Use>>({ max: MAX_SEARCHES });

  function keep<Item>(question: string, answer: () => readonly Item[]): readonly Item[] {
    const known = kept.get(question) as readonly Item[] | undefined;
    if (known) return known;
    const items = answer();
    if (source.pending > 0) return items;
    if ((keptItems += items.length + 1) > MAX_KEPT) {
      kept.clear();
      keptItems = items.length;
    }
    kept.set(question, items);
    return items;
  }
  function inFile<Item>(file: string, answer: (sourceFile: SourceFile) => Item[]): Item[] {
    const sourceFile = sourceFileOf(sema(), file);
    return sourceFile ? answer(sourceFile) : [];
  }
  function withId<Item>(id: string, answer: (decl: Decl) => readonly Item[]): readonly Item[] {
    const decl = declWithId(sema(), id);
    return decl ? answer(decl) : [];
  }
  const about =
    <Item>(topic: string, answer: (decl: Decl) => readonly Item[]) =>
    ({ id }: CodeSymbol) =>
      keep(`${topic} ${id}`, () => withId(id, answer));
  const symbolOf = (id: string): CodeSymbol[] => [
    ...keep(`symbol ${id}`, () => withId(id, (decl) => [symbolAt(decl)])),
  ];
  const sourcesFirst = <Item extends { file: string; line: number }>(a: Item, b: Item): number =>
    Number(!!source.origin(a.file)) - Number(!!source.origin(b.file)) ||
    (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);

  /** The uses of all that has the declaration's name, in the files where it may be used. */
  function usesOfNamesakes(decl: Decl): readonly Use[] {
    const key = searchKeyOf(decl);
    return keep(`uses ${key}`, () => {
      const search = getOrAdd(searches, key, () => {
        const scope = searchScopeOf(decl);
        return new FileSearch(source, scope.files, (file) => inFile(file, (sourceFile) => scope.usesIn(sourceFile)));
      });
      const uses = search.resume();
      if (search.isFinished) searches.delete(key);
      return uses;
    });
  }

  function usesOf(decl: Decl): Use[] {
    const variants = new Map(variantsOf(decl).map((variant) => [idOf(variant), variant]));
    // A call that has its own file's definition at hand does not mean that of another file.
    const isMeant = ({ target, candidates }: Use): boolean => {
      const variant = variants.get(target);
      return (
        !!variant && (variant.sourceFile === decl.sourceFile || !isFunction(decl) || !!candidates?.includes(idOf(decl)))
      );
    };
    return usesOfNamesakes(decl).filter(isMeant).sort(sourcesFirst);
  }

  function callersOf(decl: Decl): CallEdge[] {
    const direct = edgesOf(usesOf(decl), 'from', symbolOf);
    const known = new Set(direct.map(({ symbol }) => symbol.id));
    const dispatched = allOverriddenBy(decl)
      .map(entityOf)
      .flatMap((base) =>
        edgesOf(
          usesOf(base).filter(({ virtual }) => virtual),
          'from',
          symbolOf,
        )
          .filter(({ symbol }) => !known.has(symbol.id) && known.add(symbol.id))
          .map((edge) => ({ ...edge, through: symbolAt(base) })),
      );
    return [...direct.sort(surestFirst), ...dispatched.sort(surestFirst)];
  }

  const shown = (decls: Decl[], from: Decl): CodeSymbol[] =>
    decls.map((decl) => symbolAt(shownFrom(entityOf(decl), from)));
  return {
    find: (name, search = {}) =>
      keep(JSON.stringify([name, search]), () => findDecls(sema(), name, search).map(symbolAt)),
    symbolsIn: (file) => inFile(file, outlineOf),
    enclosing: (file, line) => inFile(file, (sourceFile) => [enclosingAt(sourceFile, line)])[0],
    members: about('members', membersOf),
    bases: about('bases', basesAt),
    derived: about('derived', (decl) => derivedFrom(decl).map(symbolAt).sort(sourcesFirst)),
    overrides: about('overrides', (decl) =>
      overriddenBy(decl).flatMap((base) => (isClass(base) ? [implicitDestructor(base)] : shown([base], decl))),
    ),
    overriders: about('overriders', (decl) =>
      overridersOf(decl)
        .map((method) => symbolAt(entityOf(method)))
        .sort(sourcesFirst),
    ),
    callees: about('callees', (decl) =>
      edgesOf(
        usesAt(decl).filter(({ forwarded }) => !forwarded),
        'target',
        symbolOf,
      ),
    ),
    callers: about('callers', callersOf),
    references: about('references', (decl) => referencesOf(usesOf(decl))),
    usesIn: (file) => inFile(file, usesInFile),
  };
}

const instances = new WeakMap<FactSource, Semantics>();

/** The same source gives the same program, which remembers what it has worked out. */
export function semanticsOf(source: FactSource): Semantics {
  const semantics = instances.get(source) ?? newSemantics(source);
  instances.set(source, semantics);
  return semantics;
}
