// [namespace.qual], [namespace.udir] Lookup in namespaces, among the files that a place includes.
import { append } from '../../config/collections.js';
import { isHeader } from '../../workspace/file-kinds.js';
import { KEYS } from '../../cpp/ast/mentions.js';
import { distinct, memoize, memoizeBy } from '../entities/memoize.js';
import { isCompiledOut, sees } from '../entities/visibility.js';
import {
  childNamespace,
  filesWith,
  isFriend,
  isFunction,
  isInlineNamespace,
  type Namespace,
  type Decl,
  declsNamed,
  type SourceFile,
  sourceFileOf,
} from '../entities/context.js';
import { type Entity, fromDecls, MISSING, type Search } from './entities.js';
import { resolveScope } from './names.js';
import { namespaceScope } from './scopes.js';

/** A library names its inline namespaces in every file alike, so a few files show them all. */
const SAMPLED_FILES = 8;

/** The paths under which its members are indexed: a file can't tell that a namespace it reopens is inline. */
const pathsOf = memoize((namespace: Namespace): string[] => {
  const { sema, path } = namespace;
  const files = filesWith(sema, KEYS.holdsInlineNamespace(path)).slice(0, SAMPLED_FILES);
  const inlined = files
    .flatMap((file) => sourceFileOf(sema, file)?.decls ?? [])
    .filter((decl) => 'inline' in decl.declaration && decl.namespace === namespace);
  const own = namespace.parent ? pathsOf(namespace.parent).map((outer) => KEYS.member(outer, namespace.name)) : [path];
  const all = distinct([...own, ...inlined.map(({ declaration }) => KEYS.member(path, declaration.name))]);
  return all.filter((other) => other === path || filesWith(sema, KEYS.namespace(other)).length > 0);
});

function filesUnder(namespace: Namespace, key: (path: string) => string): readonly string[] {
  return distinct(pathsOf(namespace).flatMap((path) => filesWith(namespace.sema, key(path))));
}

export const namespaceFiles = memoizeBy((namespace: Namespace, name: string): readonly string[] =>
  filesUnder(namespace, (path) => KEYS.member(path, name)),
);

const filesOpening = memoizeBy((outer: Namespace, name: string): readonly string[] =>
  filesUnder(outer, (path) => KEYS.namespace(KEYS.member(path, name))),
);

/** A header may lean on what its includers include, and an include may be missing: `unseen` looks past both. */
function nestedNamespace(outer: Namespace, name: string, from: SourceFile, unseen: boolean): Namespace | undefined {
  if (isInlineNamespace(outer, name)) return outer;
  return filesOpening(outer, name).some((file) => unseen || sees(from, file)) ? childNamespace(outer, name) : undefined;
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

const visibleFiles = memoizeBy((sourceFile: SourceFile, files: readonly string[]) =>
  files.filter((file) => sees(sourceFile, file)),
);

/** A class's members see all that precedes the class's end. */
function horizonOf(decl: Decl): number {
  return decl.parent && decl.parent.declaration.kind !== 'namespace'
    ? horizonOf(decl.parent)
    : decl.declaration.endLine;
}

export function isDeclaredLater(name: string, from: Decl): boolean {
  const last = from.sourceFile.named.get(name)?.findLast((decl) => decl.isNamespaceMember);
  return !!last && last.declaration.line > horizonOf(from);
}

function namespaceMembers(namespace: Namespace, { name, from, unseen }: Search): Decl[] {
  const files = namespaceFiles(namespace, name);
  if (files.length === 0) return [];
  const { sourceFile } = from;
  if (unseen) {
    const mayBeMeant = (decl: Decl): boolean =>
      isHeader(decl.sourceFile.file) || sees(decl.sourceFile, sourceFile.file) || (isFunction(decl) && !decl.internal);
    return membersIn(namespace, files, name).filter(mayBeMeant);
  }
  const horizon = horizonOf(from);
  return membersIn(namespace, visibleFiles(sourceFile, files), name).filter(
    (decl) => decl.sourceFile !== sourceFile || decl.declaration.line <= horizon,
  );
}

export function lookupInNamespaces(namespaces: readonly Namespace[], search: Search): Entity {
  const { name, want, from, unseen } = search;
  const decls = ([] as Decl[]).concat(...namespaces.map((namespace) => namespaceMembers(namespace, search)));
  const found =
    decls.length === 0 || (!unseen && isCompiledOut(decls, from)) ? MISSING : fromDecls(decls, undefined, search);
  if (found !== MISSING || want !== 'type') return found;
  for (const outer of namespaces) {
    const namespace = nestedNamespace(outer, name, from.sourceFile, unseen);
    if (namespace) return { kind: 'namespace', namespace };
  }
  return MISSING;
}

/** The declaration that stands for a namespace, of the many that open it. */
export const openingOf = memoize((namespace: Namespace): Decl | undefined => {
  const { parent, name, sema } = namespace;
  const files = parent ? filesOpening(parent, name).slice(0, 1) : [];
  return declsNamed(sema, files, name).find(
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

const directiveFiles = memoize((namespace: Namespace) => filesUnder(namespace, KEYS.usingDirective));

const directivesWhere = (
  isInForce: (from: SourceFile, file: string) => boolean,
): ((from: SourceFile, of: Namespace) => Decl[]) =>
  memoizeBy((from: SourceFile, namespace: Namespace): Decl[] =>
    directiveFiles(namespace).flatMap((file) => {
      const sourceFile = isInForce(from, file) && sourceFileOf(from.sema, file);
      return (sourceFile && directivesIn(sourceFile).get(namespace)) || [];
    }),
  );

const directivesSeen = directivesWhere(sees);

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
export function withNominated(namespaces: Namespace[], { from, unseen }: Pick<Search, 'from' | 'unseen'>): Namespace[] {
  if (namespaces.every((namespace) => directiveFiles(namespace).length === 0)) return namespaces;
  const all = new Set(namespaces);
  for (const namespace of all) {
    for (const directive of (unseen ? directivesAround : directivesSeen)(from.sourceFile, namespace)) {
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
