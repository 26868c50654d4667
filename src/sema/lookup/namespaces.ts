// [namespace.qual], [namespace.udir] Lookup in namespaces, among the files that a place includes.
import { append } from '../../support/collections.js';
import { isHeader } from '../../workspace/file-kinds.js';
import { type Key, KEYS, pathTo } from '../../cpp/keys.js';
import { distinct, memoize, memoizeBy } from '../entities/memoize.js';
import { isCompiledOut, sees } from '../entities/visibility.js';
import {
  type Candidates,
  candidatesFor,
  childNamespace,
  firstFileWithKeyAmong,
  filesWithKeyAmong,
  sampledFilesWith,
  isFriend,
  isFunction,
  isInlineNamespace,
  type Namespace,
  type Decl,
  declsNamed,
  type SourceFile,
  sourceFileOf,
} from '../entities/context.js';
import { type Entity, fromDecls, MISSING, type LookupRequest, usedEnumerator } from './entities.js';
import { resolveScope } from './names.js';
import { namespaceScope } from './scopes.js';

/**
 * The paths that its members are indexed under. There are several if a file reopens an inline namespace without
 * `inline`, since that file alone cannot tell that it is inline.
 */
const pathsOf = memoize((namespace: Namespace): string[] => {
  const { sema, path } = namespace;
  const inlined = sampledFilesWith(sema, KEYS.holdsInlineNamespace(path))
    .flatMap((file) => sourceFileOf(sema, file)?.decls ?? [])
    .filter((decl) => 'inline' in decl.declaration && decl.namespace === namespace);
  const own = namespace.parent ? pathsOf(namespace.parent).map((outer) => pathTo(outer, namespace.name)) : [path];
  return distinct([...own, ...inlined.map(({ declaration }) => pathTo(path, declaration.name))]);
});

const candidatesUnder = (namespace: Namespace, key: (path: string) => Key): Candidates =>
  candidatesFor(namespace.sema, pathsOf(namespace).map(key));

const memberCandidates = memoizeBy((namespace: Namespace, name: string) =>
  candidatesUnder(namespace, (path) => KEYS.member(path, name)),
);

export const namespaceFiles = memoizeBy((namespace: Namespace, name: string): readonly string[] => {
  const candidates = memberCandidates(namespace, name);
  return filesWithKeyAmong(candidates, candidates.files);
});

const openingCandidates = memoizeBy((outer: Namespace, name: string) =>
  candidatesUnder(outer, (path) => KEYS.namespace(pathTo(path, name))),
);

const seenFrom = (from: SourceFile, { files }: Candidates): string[] => files.filter((file) => sees(from, file));

/** A header may rely on what its includers include, and an include may be unresolved. `relaxed` covers both cases. */
function nestedNamespace(outer: Namespace, name: string, from: SourceFile, relaxed: boolean): Namespace | undefined {
  if (isInlineNamespace(outer, name)) return outer;
  const candidates = openingCandidates(outer, name);
  const opening = firstFileWithKeyAmong(candidates, relaxed ? candidates.files : seenFrom(from, candidates));
  return opening === undefined ? undefined : childNamespace(outer, name);
}

/** [namespace.memdef] Ordinary lookup finds neither friends nor the specializations of class templates. */
function membersIn(namespace: Namespace, files: readonly string[], name: string): Decl[] {
  return declsNamed(namespace.sema, files, name).filter(
    (decl) =>
      decl.isNamespaceMember &&
      decl.namespace === namespace &&
      !isFriend(decl) &&
      !(decl.declaration.specialization && decl.declaration.kind !== 'function'),
  );
}

const visibleFiles = memoizeBy((from: SourceFile, candidates: Candidates) =>
  filesWithKeyAmong(candidates, seenFrom(from, candidates)),
);

/** A class's members see all that precedes the class's end. */
function lastVisibleLine(decl: Decl): number {
  return decl.parent && decl.parent.declaration.kind !== 'namespace'
    ? lastVisibleLine(decl.parent)
    : decl.declaration.endLine;
}

export function isDeclaredLater(name: string, from: Decl): boolean {
  const last = from.sourceFile.named.get(name)?.findLast((decl) => decl.isNamespaceMember);
  return !!last && last.declaration.line > lastVisibleLine(from);
}

function namespaceMembers(namespace: Namespace, { name, from, relaxed }: LookupRequest): Decl[] {
  const candidates = memberCandidates(namespace, name);
  if (candidates.files.length === 0) return [];
  const { sourceFile } = from;
  if (relaxed) {
    const mayBeMeant = (decl: Decl): boolean =>
      isHeader(decl.sourceFile.file) || sees(decl.sourceFile, sourceFile.file) || (isFunction(decl) && !decl.internal);
    return membersIn(namespace, namespaceFiles(namespace, name), name).filter(mayBeMeant);
  }
  const lastLine = lastVisibleLine(from);
  return membersIn(namespace, visibleFiles(sourceFile, candidates), name).filter(
    (decl) => decl.sourceFile !== sourceFile || decl.declaration.line <= lastLine,
  );
}

export function lookupInNamespaces(namespaces: readonly Namespace[], search: LookupRequest): Entity {
  const { name, want, from, relaxed } = search;
  const decls = ([] as Decl[]).concat(...namespaces.map((namespace) => namespaceMembers(namespace, search)));
  const found =
    decls.length === 0 || (!relaxed && isCompiledOut(decls, from)) ? MISSING : fromDecls(decls, undefined, search);
  if (found !== MISSING) return found;
  if (want !== 'type')
    return usedEnumerator(
      namespaces.flatMap((namespace) => usingEnumsSeen(from.sourceFile, namespace)),
      undefined,
      search,
    );
  for (const outer of namespaces) {
    const namespace = nestedNamespace(outer, name, from.sourceFile, relaxed);
    if (namespace) return { kind: 'namespace', namespace };
  }
  return MISSING;
}

/** The declaration that stands for a namespace, of the many that open it. */
export const openingOf = memoize((namespace: Namespace): Decl | undefined => {
  const { parent, name, sema } = namespace;
  const candidates = parent && openingCandidates(parent, name);
  const file = candidates && firstFileWithKeyAmong(candidates, candidates.files);
  return declsNamed(sema, file === undefined ? [] : [file], name).find(
    (decl) => decl.declaration.kind === 'namespace' && decl.namespace === namespace,
  );
});

const directivesIn = memoize((sourceFile: SourceFile): Map<Namespace, Decl[]> => {
  const directives = new Map<Namespace, Decl[]>();
  for (const decl of sourceFile.named.get('') ?? []) {
    if (decl.declaration.kind === 'using-namespace') append(directives, decl.namespace, decl);
  }
  return directives;
});

const directiveCandidates = memoize((namespace: Namespace) => candidatesUnder(namespace, KEYS.usingDirective));

const directivesWhere = (
  isInForce: (from: SourceFile, file: string) => boolean,
): ((from: SourceFile, of: Namespace) => Decl[]) =>
  memoizeBy((from: SourceFile, namespace: Namespace): Decl[] => {
    const candidates = directiveCandidates(namespace);
    const inForce = candidates.files.filter((file) => isInForce(from, file));
    return filesWithKeyAmong(candidates, inForce).flatMap((file) => {
      const sourceFile = sourceFileOf(from.sema, file);
      return (sourceFile && directivesIn(sourceFile).get(namespace)) ?? [];
    });
  });

const directivesSeen = directivesWhere(sees);

const usingEnumsSeen = memoizeBy((from: SourceFile, namespace: Namespace): Decl[] =>
  directivesSeen(from, namespace).filter(
    ({ declaration, parent }) => 'enum' in declaration && (!parent || parent.declaration.kind === 'namespace'),
  ),
);

/** A header may count on the directives that are in force where it is included, as after a precompiled header. */
const directivesAround = directivesWhere((from, file) => {
  const [includer] = from.sema.source.includedBy(from.file);
  const around = includer === undefined ? undefined : sourceFileOf(from.sema, includer);
  return sees(around ?? from, file);
});

const nomineeOf = memoize(
  (decl: Decl): Namespace | undefined => {
    if (decl.declaration.kind !== 'using-namespace') return undefined;
    const entity = resolveScope(decl.declaration.target, { scope: namespaceScope(decl.namespace), decl });
    return entity.kind === 'namespace' ? entity.namespace : undefined;
  },
  () => undefined,
);

/** These namespaces, and all that the using-directives in them nominate, transitively. */
export function withNominated(
  namespaces: Namespace[],
  { from, relaxed }: Pick<LookupRequest, 'from' | 'relaxed'>,
): Namespace[] {
  if (namespaces.every((namespace) => directiveCandidates(namespace).files.length === 0)) return namespaces;
  const all = new Set(namespaces);
  for (const namespace of all) {
    for (const directive of (relaxed ? directivesAround : directivesSeen)(from.sourceFile, namespace)) {
      const isLater = directive.sourceFile === from.sourceFile && directive.declaration.line > from.declaration.endLine;
      const nominee = isLater ? undefined : nomineeOf(directive);
      if (nominee) all.add(nominee);
    }
  }
  return [...all];
}

export function directivesBefore({ sourceFile, declaration: { endLine } }: Decl): number {
  const directives = [...directivesIn(sourceFile).values()].flat();
  return directives.filter(({ declaration }) => declaration.line <= endLine).length;
}
