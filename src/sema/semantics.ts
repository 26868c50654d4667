import { LRUCache } from 'lru-cache';
import { getOrAdd } from '../support/collections.js';
import { FileSearch } from './queries/file-search.js';
import type { CodeSymbol, FactSource } from './model.js';
import type { CallEdge, Reference, Semantics, Use } from './answers.js';
import { classOf, qualifiedNameOf } from './entities/owners.js';
import { declarationsOf, entityOf } from './entities/redeclarations.js';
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
import {
  allOverriddenBy,
  basesAt,
  derivedFrom,
  overriddenBy,
  overrideFamilyOf,
  overridersOf,
  shownFrom,
} from './queries/hierarchy.js';
import { declaredAt, enclosingAt, forwardDeclarationsOf, membersOf, outlineOf } from './queries/outline.js';
import { searchKeyOf, searchScopeOf, variantsOf } from './queries/search-scope.js';
import { findDecls } from './queries/search.js';
import { isCalledUnnamed } from './queries/unnamed-calls.js';
import { usesAt, usesInFile } from './queries/uses.js';
import { extentAt } from './queries/extents.js';
import { connectedTo } from './references/connections.js';
import { lineSearch } from './references/definitions.js';
import { groupByRelation } from './references/identity.js';
import { referenceSearch } from './references/references.js';
import { unseenUse } from './references/unseen-uses.js';
import { isConstructor } from './rename/family.js';
import { renameSearch } from './rename/plan.js';

/** Above this weight, about 350 MB, the `SemaContext` is replaced by an empty one between two steps of a query. */
const MAX_WEIGHT = 120_000;
/** How many items of finished results are cached. They are plain data, and outlive the context. */
const MAX_CACHED_ITEMS = 200_000;
/** How many unfinished searches are kept. The next call for the same name resumes where the last one stopped. */
const MAX_SEARCHES = 64;
/** The limit for unfinished searches that each keep a `SemaContext` alive. */
const MAX_RESUMABLE = 16;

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
  const cache = new Map<string, readonly unknown[]>();
  let cachedItems = 0;
  const searches = new LRUCache<string, FileSearch<Use>>({ max: MAX_SEARCHES });
  const unfinished = new LRUCache<string, object>({ max: MAX_RESUMABLE });

  function cached<Item>(key: string, answer: () => readonly Item[]): readonly Item[] {
    const known = cache.get(key) as readonly Item[] | undefined;
    if (known) return known;
    const items = answer();
    if (source.pending > 0) return items;
    if ((cachedItems += items.length + 1) > MAX_CACHED_ITEMS) {
      cache.clear();
      cachedItems = items.length;
    }
    cache.set(key, items);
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
  const symbolQuery =
    <Item>(topic: string, answer: (decl: Decl) => readonly Item[]) =>
    ({ id }: CodeSymbol) =>
      cached(`${topic} ${id}`, () => withId(id, answer));
  const symbolOf = (id: string): CodeSymbol[] => [
    ...cached(`symbol ${id}`, () => withId(id, (decl) => [symbolAt(decl)])),
  ];
  const sourcesFirst = <Item extends { file: string; line: number }>(a: Item, b: Item): number =>
    Number(!!source.origin(a.file)) - Number(!!source.origin(b.file)) ||
    (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);

  /** The uses of every symbol with the declaration's name, in the files where it may be used. */
  function usesOfName(decl: Decl): readonly Use[] {
    const key = searchKeyOf(decl);
    return cached(`uses ${key}`, () => {
      const search = getOrAdd(searches, key, () => {
        const scope = searchScopeOf(decl);
        return new FileSearch(source, scope.files, (file) => inFile(file, (sourceFile) => scope.usesIn(sourceFile)));
      });
      const uses = search.resume();
      if (search.isFinished) searches.delete(key);
      return uses;
    });
  }

  /** Runs a search that keeps its progress and its context when `NOT_READY` restarts the computation around it. */
  function resumed<Args extends unknown[], Answer>(
    key: string,
    start: () => (...args: Args) => Answer,
    ...args: Args
  ): Answer {
    const answer = (getOrAdd(unfinished, key, start) as (...args: Args) => Answer)(...args);
    if (source.pending === 0) unfinished.delete(key);
    return answer;
  }

  function allReferencesOf(decl: Decl): Reference[] {
    const { name } = decl.declaration;
    const id = idOf(decl);
    if (!isCalledUnnamed(decl) && !/^operator\b/.test(name))
      return resumed(`references ${id}`, () => referenceSearch(source, name, () => declWithId(sema(), id)));
    const declarations = [decl, ...declarationsOf(decl)].map(
      ({ sourceFile: { file }, declaration: { line } }): Reference => {
        return { file, line, role: 'declaration', certainty: 'certain' };
      },
    );
    return [...usesOf(decl), ...declarations];
  }
  const allReferences = symbolQuery('references', allReferencesOf);

  function declsOf(symbols: readonly CodeSymbol[]): Decl[] {
    const context = sema();
    return symbols.flatMap(({ id }) => declWithId(context, id) ?? []);
  }

  function usesOf(decl: Decl): Use[] {
    const variants = new Map(variantsOf(decl).map((variant) => [idOf(variant), variant]));
    // A call in a file that defines the function itself does not refer to another file's definition.
    const isMeant = ({ target, candidates }: Use): boolean => {
      const variant = variants.get(target);
      return (
        !!variant && (variant.sourceFile === decl.sourceFile || !isFunction(decl) || !!candidates?.includes(idOf(decl)))
      );
    };
    return usesOfName(decl).filter(isMeant).sort(sourcesFirst);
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
    return [...direct.sort(surestFirst), ...dispatched.sort(surestFirst), ...connectedTo(decl, 'slot')];
  }

  const shown = (decls: Decl[], from: Decl): CodeSymbol[] =>
    decls.map((decl) => symbolAt(shownFrom(entityOf(decl), from)));
  return {
    find: (name, search = {}) =>
      cached(JSON.stringify([name, search]), () => findDecls(sema(), name, search).map(symbolAt)),
    symbolsIn: (file, withForwardDeclarations) =>
      inFile(file, (sourceFile) =>
        withForwardDeclarations
          ? [...outlineOf(sourceFile), ...forwardDeclarationsOf(sourceFile)].sort((a, b) => a.startLine - b.startLine)
          : outlineOf(sourceFile),
      ),
    enclosing: (file, line) => inFile(file, (sourceFile) => [enclosingAt(sourceFile, line)])[0],
    declaredAt: (file, line, name) => inFile(file, (sourceFile) => [declaredAt(sourceFile, line, name)])[0],
    members: symbolQuery('members', membersOf),
    bases: symbolQuery('bases', basesAt),
    derived: symbolQuery('derived', (decl) => derivedFrom(decl).map(symbolAt).sort(sourcesFirst)),
    overrides: symbolQuery('overrides', (decl) =>
      overriddenBy(decl).flatMap((base) => (isClass(base) ? [implicitDestructor(base)] : shown([base], decl))),
    ),
    overriders: symbolQuery('overriders', (decl) =>
      overridersOf(decl)
        .map((method) => symbolAt(entityOf(method)))
        .sort(sourcesFirst),
    ),
    callees: symbolQuery('callees', (decl) => [
      ...edgesOf(
        usesAt(decl).filter(({ forwarded }) => !forwarded),
        'target',
        symbolOf,
      ),
      ...connectedTo(decl, 'signal'),
    ]),
    callers: symbolQuery('callers', callersOf),
    references: (symbol, withDeclarations = false) =>
      cached(`lines ${symbol.id} ${withDeclarations}`, () =>
        referencesOf(allReferences(symbol).filter(({ role }) => withDeclarations || role !== 'declaration')).sort(
          sourcesFirst,
        ),
      ),
    overrideFamily: symbolQuery('family', (decl) => overrideFamilyOf(decl).map(symbolAt)),
    unseenUse: ({ id }, isNamed) => withId(id, (decl) => [unseenUse(decl, isNamed)])[0],
    groupByRelation: (symbols) => groupByRelation(declsOf(symbols)).map((group) => group.map(symbolAt)),
    meaningOfLine(file, line) {
      const sourceFile = sourceFileOf(sema(), file);
      const key = `line ${file}:${line}`;
      const [meaning] = sourceFile ? cached(key, () => [resumed(key, () => lineSearch(sourceFile, line))]) : [];
      return meaning ?? { referents: [], deduced: [], unresolved: [] };
    },
    planRename(symbols, newName, decide) {
      const [decl, ...overloads] = declsOf(symbols);
      const key = `rename ${newName} ${symbols.map(({ id }) => id).join()}`;
      return decl
        ? resumed(key, () => renameSearch(decl, overloads, newName), decide)
        : { edits: [], undecided: [], obstacles: [] };
    },
    classOfConstructor: ({ id }) =>
      withId(id, (decl) => [isConstructor(decl) ? classOf(decl) : undefined]).map(
        (owner) => owner && symbolAt(owner),
      )[0],
    extentOf: (symbol) => inFile(symbol.file, (sourceFile) => [extentAt(sourceFile, symbol)])[0],
    usesIn: (file) => inFile(file, usesInFile),
  };
}

const instances = new WeakMap<FactSource, Semantics>();

/** One instance for each source, so that memoized results are shared. */
export function semanticsOf(source: FactSource): Semantics {
  const semantics = instances.get(source) ?? newSemantics(source);
  instances.set(source, semantics);
  return semantics;
}
