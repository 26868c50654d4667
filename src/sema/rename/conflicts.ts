// Where a new name would collide with a declaration, or change what some name means.
import { KEYWORDS } from '../../cpp/lexer.js';
import type { RenameProblem } from '../answers.js';
import { type Decl, allDeclsNamed, isClass, type SemaContext } from '../entities/context.js';
import { classOf, ownerOf, qualifiedNameOf } from '../entities/owners.js';
import { filesSeeing } from '../entities/visibility.js';
import { type Entity, MISSING } from '../lookup/entities.js';
import { lookupInType } from '../lookup/names.js';
import { type Context, ownHead, type Scope } from '../lookup/scopes.js';
import { lookupInNamespace, lookupOutwards } from '../lookup/unqualified.js';
import { spellingKey } from '../references/bindings.js';
import { isSameSymbol, shareIncluder } from '../references/identity.js';
import { frameAt, localsAt } from '../references/recovery.js';
import type { FileOccurrences } from '../references/file-occurrences.js';
import { type Occurrence, readSite, type NameSite } from '../references/sites.js';
import { ancestorsOf, chosenDefinitionOf, genericInstance } from '../types/instances.js';

export const isReserved = (name: string): boolean => KEYWORDS.has(name) || RESERVED.test(name);

const RESERVED =
  /^(?:and|or|not|xor|compl|bitand|bitor|(?:and|or|not|xor)_eq|alignas|NULL|defined|assert|errno|offsetof)$/;

/** The new name, and its existing occurrences. */
export interface NewName {
  name: string;
  files: readonly FileOccurrences[];
}

const problemAt = ({ sourceFile, declaration }: Decl, reason: string): RenameProblem => ({
  file: sourceFile.file,
  line: declaration.line,
  reason,
});

/** The class, function or scoped enum that it is a member of. Unnamed unions and unscoped enums are transparent. */
function containerOf(decl: Decl): Decl | undefined {
  const outer =
    classOf(decl) ??
    (decl.isNamespaceMember || decl.parent?.declaration.kind === 'namespace' ? undefined : decl.parent);
  const isTransparent =
    outer && (outer.declaration.kind === 'enum' ? !outer.declaration.scoped : !outer.declaration.name);
  return isTransparent ? containerOf(outer) : outer;
}

function derivesFrom(derived: Decl, base: Decl): boolean {
  return (
    isClass(derived) &&
    [...ancestorsOf(genericInstance(derived)).keys()].some((each) => chosenDefinitionOf(each).decl === base)
  );
}

function collides(decl: Decl, other: Decl): boolean {
  if (decl.declaration.kind === 'macro' || other.declaration.kind === 'macro') return shareIncluder(decl, other);
  const [own, its] = [containerOf(decl), containerOf(other)];
  // [class.mem] No member has the name of its class.
  if (own === other || its === decl) return isClass(own === other ? other : decl);
  if (own && its) return own === its || derivesFrom(own, its) || derivesFrom(its, own);
  const outerOf = (each: Decl): object | undefined =>
    each.declaration.kind === 'namespace' ? each.namespace.parent : ownerOf(each).namespace;
  if (own ?? its ?? outerOf(decl) !== outerOf(other)) return false;
  const isLinked = (each: Decl): boolean => !each.internal && ['function', 'variable'].includes(each.declaration.kind);
  return (
    shareIncluder(decl, other) ||
    (isLinked(decl) && isLinked(other)) ||
    (isClass(decl) && isClass(other) && !decl.internal && !other.internal)
  );
}

function clashes(sema: SemaContext, family: readonly Decl[], newName: string): RenameProblem[] {
  const others = allDeclsNamed(sema, newName);
  const templates = family.flatMap((decl) => [decl, classOf(decl) ?? decl]);
  return [
    ...others
      .filter((other) => family.some((decl) => collides(decl, other)))
      .map((other) => problemAt(other, `${qualifiedNameOf(other)} has that name already`)),
    ...templates
      .filter((decl) => ownHead(decl)?.some(({ name }) => name === newName))
      .map((decl) => problemAt(decl, 'a template parameter has that name')),
  ];
}

/** The depth of a name that a using-directive brings in: further out than any scope. */
const USING_DIRECTIVE_DEPTH = 1000;

/** What unqualified lookup finds, and how many scopes it passes on the way. */
function lookupWithDepth(name: string, { scope: start, decl: from }: Context): { entity: Entity; depth: number } {
  const find = (lookup: (want: 'any' | 'type') => Entity): Entity => {
    const entity = lookup('any');
    return entity.kind === 'missing' ? lookup('type') : entity;
  };
  let depth = 0;
  for (let scope: Scope | undefined = start; scope; scope = scope.parent, depth++) {
    const alone = { ...scope, parent: undefined };
    const entity = find((want) => {
      const search = { name, want, from, relaxed: false };
      return alone.kind === 'namespace' ? lookupInNamespace(alone.namespace, search) : lookupOutwards(alone, search);
    });
    if (entity.kind !== 'missing') return { entity, depth };
  }
  const entity = find((want) => lookupOutwards(start, { name, want, from, relaxed: false }));
  return entity.kind === 'missing' ? { entity: MISSING, depth: Infinity } : { entity, depth: USING_DIRECTIVE_DEPTH };
}

/** The uses of the old name that would find something else under the new one. */
function capturedUses(renamed: readonly Occurrence[], oldName: string, newName: string): RenameProblem[] {
  const keys = new Set(renamed.map(({ file, spelling }) => `${file} ${spellingKey(spelling)}`));
  return [...new Set(renamed.flatMap(({ sites }) => sites))].flatMap((site) => {
    const { file } = site.decl.sourceFile;
    const { lookups, frames } = readSite(site).trace;
    return lookups.flatMap(({ part, outer, context }) => {
      const { line } = part;
      // The name in a constructor's initializer is looked up in the class, whatever the parameters are called.
      const seesLocals = context.scope.kind === 'block';
      if (outer ?? !keys.has(`${file} ${spellingKey(part)}`)) return [];
      const isLocal = seesLocals && localsAt(frameAt(frames, line), line)(newName) !== undefined;
      const { depth } = lookupWithDepth(newName, context);
      if (!isLocal && (depth === Infinity || depth > lookupWithDepth(oldName, context).depth)) return [];
      return {
        file,
        line,
        reason: `here ${newName} means ${isLocal ? 'a local variable or a parameter' : 'something else'}`,
      };
    });
  });
}

/** The uses of the new name, as they are now, that would find the renamed symbol instead. */
function capturingUses(
  sema: SemaContext,
  family: readonly Decl[],
  oldName: string,
  { name: newName, files }: NewName,
): RenameProblem[] {
  const isRenamed = (entity: Entity): boolean => {
    const injected = entity.kind === 'type' && entity.injected && entity.type.kind === 'class' && entity.type.instance;
    const found =
      entity.kind === 'declared' ? entity.members.map(({ decl }) => decl) : injected ? [injected.template] : [];
    return found.some((each) => family.some((decl) => isSameSymbol(decl, each)));
  };
  const reason = `this ${newName} means something else now, and would mean the renamed symbol`;
  const inSite = (site: NameSite): number[] =>
    readSite(site).trace.lookups.flatMap(({ part, entity, outer, context }) => {
      if (outer) {
        const isInherited = outer.kind === 'type' && entity.kind === 'missing';
        return isInherited && isRenamed(lookupInType(outer.type, oldName, 'any', context.decl)) ? part.line : [];
      }
      const old = lookupWithDepth(oldName, context);
      return isRenamed(old.entity) && old.depth <= lookupWithDepth(newName, context).depth ? part.line : [];
    });
  const macros = family.filter(({ declaration }) => declaration.kind === 'macro');
  const expanding = filesSeeing(
    sema,
    macros.map(({ sourceFile }) => sourceFile.file),
  );
  return files.flatMap(({ sites, occurrences }) => {
    const file = occurrences[0]?.file ?? '';
    // A macro replaces every identifier of its name.
    const lines = expanding.has(file) ? occurrences.map(({ spelling }) => spelling.line) : sites.flatMap(inSite);
    return lines.map((line) => ({ file, line, reason }));
  });
}

export function conflictsOf(
  family: readonly Decl[],
  renamed: readonly Occurrence[],
  newName: NewName,
): RenameProblem[] {
  const [first] = family;
  if (!first) return [];
  const { sema } = first.sourceFile;
  const { name } = first.declaration;
  return [
    ...clashes(sema, family, newName.name),
    ...capturedUses(renamed, name, newName.name),
    ...capturingUses(sema, family, name, newName),
  ];
}
