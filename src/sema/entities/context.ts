import { append, getOrAdd } from '../../support/collections.js';
import type { ClassDeclaration, Declaration, FileFacts, FunctionDeclaration } from '../../cpp/facts.js';
import { isNamespaceMember } from '../../cpp/ast/mentions.js';
import { type Key, KEYS, pathTo } from '../../cpp/keys.js';
import { type FactSource, type Origin, STANDARD_LIBRARY } from '../model.js';
import { distinct, memoizeBy, type Memoizing } from './memoize.js';

/** The files read so far, and everything memoized about them. It is dropped whole when its `weight` is too great. */
export interface SemaContext extends Memoizing {
  source: FactSource;
  sourceFiles: Map<string, SourceFile>;
  global: Namespace;
  /** Roughly, how many declarations and class instances it holds. */
  weight: number;
}

export interface Namespace extends Memoizing {
  sema: SemaContext;
  name: string;
  /** As in `KEYS`. */
  path: string;
  parent: Namespace | undefined;
  children: Map<string, Namespace>;
}

export interface SourceFile extends Memoizing {
  sema: SemaContext;
  file: string;
  origin: Origin | undefined;
  facts: FileFacts;
  decls: Decl[];
  named: Map<string, Decl[]>;
}

/** One declaration. A symbol may have several. */
export interface Decl<Declared extends Declaration = Declaration> extends Memoizing {
  declaration: Declared;
  sourceFile: SourceFile;
  parent: Decl | undefined;
  children: Decl[];
  /** The innermost namespace that it is written in, or that it opens. */
  namespace: Namespace;
  /** These are copied from `declaration`, whose many object shapes make property access slow. */
  category: 'class' | 'function' | 'other';
  friend: boolean;
  isNamespaceMember: boolean;
  /** [basic.link] No other translation unit can mean it. */
  internal: boolean;
}

export type ClassDecl = Decl<ClassDeclaration>;
export type FunctionDecl = Decl<FunctionDeclaration>;

export function isClass(decl: Decl): decl is ClassDecl {
  return decl.category === 'class';
}

export function isFunction(decl: Decl): decl is FunctionDecl {
  return decl.category === 'function';
}

export function isFriend(decl: Decl): boolean {
  return decl.friend;
}

export function isStandard(decl: Decl): boolean {
  return decl.sourceFile.file === STANDARD_LIBRARY;
}

export function newContext(source: FactSource): SemaContext {
  const sema: SemaContext = {
    source,
    sourceFiles: new Map(),
    weight: 0,
    memo: [],
    get global() {
      return global;
    },
  };
  const global: Namespace = { sema, name: '', path: '', parent: undefined, children: new Map(), memo: [] };
  return sema;
}

export function childNamespace(parent: Namespace, name: string): Namespace {
  return getOrAdd(parent.children, name, () => {
    return { sema: parent.sema, name, path: pathTo(parent.path, name), parent, children: new Map(), memo: [] };
  });
}

/** The files that may hold one of some keys, found with nothing parsed. The model of the standard library is last. */
export interface Candidates {
  sema: SemaContext;
  keys: readonly Key[];
  files: readonly string[];
}

export function candidatesFor(sema: SemaContext, keys: readonly Key[]): Candidates {
  const { source } = sema;
  const [only, ...others] = keys.map((key) => source.candidates(key));
  const own = others.every((files) => files === only) ? (only ?? []) : distinct([only ?? [], ...others].flat());
  const isModelled = keys.some((key) => source.holds(STANDARD_LIBRARY, key));
  return { sema, keys, files: isModelled ? [...own, STANDARD_LIBRARY] : own };
}

/** Parses `files`, a subset of the candidates, and returns those that really have one of the keys. */
export function filesWithKeyAmong({ sema: { source }, keys }: Candidates, files: readonly string[]): string[] {
  source.load(files);
  return files.filter((file) => keys.some((key) => source.holds(file, key)));
}

const FIRST_BATCH = 8;

/** Thousands of files may open a namespace, and few need be parsed to find the first. */
export function firstFileWithKeyAmong(candidates: Candidates, files: readonly string[]): string | undefined {
  for (let from = 0, to = FIRST_BATCH; from < files.length; from = to, to *= 4) {
    const [first] = filesWithKeyAmong(candidates, files.slice(from, to));
    if (first !== undefined) return first;
  }
  return undefined;
}

export function filesWith(sema: SemaContext, key: Key): string[] {
  const candidates = candidatesFor(sema, [key]);
  return filesWithKeyAmong(candidates, candidates.files);
}

const SAMPLED_FILES = 24;

/** Checks only a sample of the candidates. A library uses the same inline namespaces everywhere, so that is enough. */
export function sampledFilesWith(sema: SemaContext, key: Key): string[] {
  const candidates = candidatesFor(sema, [key]);
  const { files } = candidates;
  const step = Math.ceil(files.length / SAMPLED_FILES);
  const sample = files.filter((file, index) => index % step === 0 || file === STANDARD_LIBRARY);
  return filesWithKeyAmong(candidates, sample);
}

/** [namespace.def] One `inline` is enough: the namespace may be reopened without it. */
export const isInlineNamespace = memoizeBy((outer: Namespace, name: string): boolean => {
  return sampledFilesWith(outer.sema, KEYS.inlineNamespace(pathTo(outer.path, name))).length > 0;
});

/** [dcl.stc] A definition need not repeat the `static` of its declaration. */
function isStatic(declaration: Declaration, { named }: SourceFile): boolean {
  const earlier = named.get(declaration.name)?.at(-1)?.declaration;
  const isRepeated = earlier?.kind === 'function' && earlier.parent === declaration.parent && !('body' in earlier);
  return 'static' in declaration || (isRepeated && !!earlier.static);
}

function addDecl(sourceFile: SourceFile, declaration: Declaration): void {
  const { kind, name } = declaration;
  const parent = declaration.parent === undefined ? undefined : sourceFile.decls[declaration.parent];
  const outer = parent?.namespace ?? sourceFile.sema.global;
  const opens = kind === 'namespace' && name !== '' && !declaration.inline && !isInlineNamespace(outer, name);
  const atNamespaceScope = isNamespaceMember(declaration, sourceFile.facts.declarations);
  const decl: Decl = {
    declaration,
    sourceFile,
    parent,
    children: [],
    namespace: opens ? childNamespace(outer, name) : outer,
    category: 'bases' in declaration ? 'class' : 'parameters' in declaration ? 'function' : 'other',
    friend: 'friend' in declaration,
    isNamespaceMember: atNamespaceScope && kind !== 'namespace',
    internal:
      !!parent?.internal ||
      (kind === 'namespace' ? name === '' : atNamespaceScope && isStatic(declaration, sourceFile)),
    memo: [],
  };
  sourceFile.decls.push(decl);
  parent?.children.push(decl);
  append(sourceFile.named, name, decl);
}

export function sourceFileOf(sema: SemaContext, file: string): SourceFile | undefined {
  const known = sema.sourceFiles.get(file);
  if (known) return known;
  const facts = sema.source.facts(file);
  if (!facts) return undefined;
  const sourceFile: SourceFile = {
    sema,
    file,
    origin: sema.source.origin(file),
    facts,
    decls: [],
    named: new Map(),
    memo: [],
  };
  for (const declaration of facts.declarations) addDecl(sourceFile, declaration);
  sema.sourceFiles.set(file, sourceFile);
  sema.weight += sourceFile.decls.length;
  return sourceFile;
}

/** Every declaration of an unqualified name in the tree. */
export const allDeclsNamed = memoizeBy((sema: SemaContext, name: string): readonly Decl[] =>
  declsNamed(sema, filesWith(sema, KEYS.declaration(name)), name).filter((decl) => !isStandard(decl)),
);

/** Every declaration of an unqualified name in these files. */
export function declsNamed(sema: SemaContext, files: readonly string[], name: string): Decl[] {
  const decls: Decl[] = [];
  for (const file of files) for (const decl of sourceFileOf(sema, file)?.named.get(name) ?? []) decls.push(decl);
  return decls;
}
