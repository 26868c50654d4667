// [basic.def.odr] Decides which declarations are one entity. Each definition is a separate entity, and a declaration
// belongs to the nearest definition.
import { isHeader } from '../../workspace/file-kinds.js';
import { withoutLines } from '../../cpp/ast/mentions.js';
import { KEYS } from '../../cpp/keys.js';
import { declaredMembers, memberOf } from '../lookup/members.js';
import { namespaceFiles } from '../lookup/namespaces.js';
import { ownHead } from '../lookup/scopes.js';
import { parameterTypes } from '../calls/signatures.js';
import { chosenDefinitionOf } from '../types/instances.js';
import { keyOf, keysOf, sameTypes } from '../types/model.js';
import { distinct, lowest, preferring, memoize } from './memoize.js';
import { classOf, ownerOf } from './owners.js';
import { nearest, sees } from './visibility.js';
import { filesWith, type FunctionDecl, isClass, isFriend, isFunction, type Decl, declsNamed } from './context.js';

export function hasBody({ declaration }: Decl): boolean {
  return 'hasBody' in declaration ? declaration.hasBody : 'body' in declaration || declaration.kind === 'namespace';
}

export function isDefinition(decl: Decl): boolean {
  const { declaration } = decl;
  if ('parameters' in declaration) return hasBody(decl) || (!!declaration.special && declaration.special !== 'pure');
  if (declaration.kind !== 'variable') return !('hasBody' in declaration) || declaration.hasBody;
  return 'initializer' in declaration || !(declaration.extern ?? (declaration.static && !decl.isNamespaceMember));
}

/** Every declaration with the same name in the same class or namespace, wherever it is written. */
export function sameNameDecls(decl: Decl): Decl[] {
  const { name } = decl.declaration;
  const { sema } = decl.sourceFile;
  const owner = classOf(decl);
  if (!owner && !decl.isNamespaceMember && !decl.declaration.qualifier) return [decl];
  const { namespace } = ownerOf(decl);
  const ownerName = owner?.declaration.name ?? namespace.name;
  const outOfLine = filesWith(sema, KEYS.outOfLine(ownerName, name));
  const files = distinct([decl.sourceFile.file, ...outOfLine, ...(owner ? [] : namespaceFiles(namespace, name))]);
  const elsewhere = declsNamed(sema, files, name).filter((other) => {
    const { qualifier } = other.declaration;
    if (!qualifier) return !owner && other.isNamespaceMember && other.namespace === namespace;
    // Looking a qualifier up can lead back here, as from a class to its constructor, so the names are compared first.
    if (qualifier.at(-1)?.name !== ownerName && !(owner && other.sourceFile === decl.sourceFile && isFunction(other)))
      return false;
    return classOf(other) === owner && ownerOf(other).namespace === namespace;
  });
  return owner ? [...(declaredMembers(owner).get(name) ?? []), ...elsewhere] : elsewhere;
}

/** The parameter types of `decl`, with its class's template parameters bound as in the qualifier of `other`. */
function parametersForComparison(decl: FunctionDecl, other: FunctionDecl): ReturnType<typeof parameterTypes> {
  const { instance } = decl.declaration.qualifier ? {} : ownerOf(other);
  return parameterTypes(
    memberOf(decl, instance && chosenDefinitionOf(instance).decl === decl.parent ? instance : undefined),
  );
}

const spelledParameters = memoize(({ declaration }: FunctionDecl): string =>
  withoutLines(declaration.parameters.map(({ type }) => type)),
);

/** 0 where the parameters agree, 1 where they may, and 2 where they do not. */
function mismatch(a: FunctionDecl, b: FunctionDecl): number {
  if (spelledParameters(a) === spelledParameters(b) && a.declaration.parameters.length === 0) return 0;
  const [first, second] = [parametersForComparison(a, b), parametersForComparison(b, a)];
  if (keysOf(first) === keysOf(second)) return 0;
  if (spelledParameters(a) === spelledParameters(b) && first.some((type) => keyOf(type).includes('?'))) return 0;
  return sameTypes(first, second) === false ? 2 : 1;
}

function hasSameShape(a: FunctionDecl, b: FunctionDecl): boolean {
  const [x, y] = [a.declaration, b.declaration];
  return (
    x.parameters.length === y.parameters.length &&
    x.const === y.const &&
    x.reference === y.reference &&
    x.variadic === y.variadic &&
    ownHead(a)?.length === ownHead(b)?.length
  );
}

function sameFunctions(decl: FunctionDecl, namesakes: Decl[]): readonly Decl[] {
  const shaped = namesakes.filter(isFunction).filter((other) => hasSameShape(decl, other));
  // [class.mfct] Within a class, parameters that are spelled alike have the same types, so they need no lookup.
  const isRepeated = (other: FunctionDecl): boolean =>
    !other.declaration.qualifier !== !decl.declaration.qualifier &&
    spelledParameters(other) === spelledParameters(decl);
  const isPlainMethod = !decl.declaration.templates && decl.declaration.condition === undefined && !!classOf(decl);
  if (
    isPlainMethod &&
    shaped.filter(isRepeated).length === 1 &&
    shaped.every(({ declaration }) => declaration.condition === undefined)
  )
    return shaped.filter(isRepeated);
  // A qualified definition must match some declaration, so the closest is accepted. All others must match exactly.
  const isBound = (other: Decl): boolean => !!decl.declaration.qualifier && !other.declaration.qualifier;
  const declared = lowest(shaped.filter(isBound), (other) => mismatch(decl, other));
  const alike = [...declared, ...shaped.filter((other) => !isBound(other) && mismatch(decl, other) === 0)];
  if (!ownHead(decl)) return alike;
  // [temp.over.link] Templates may differ in nothing but their return types or constraints.
  const rest = ({ declaration }: FunctionDecl): string =>
    withoutLines([declaration.returns, declaration.constraint, declaration.specialization]);
  return preferring(
    alike.filter((other) => other !== decl),
    (other) => rest(other) === rest(decl),
  );
}

function sharesLinkage(a: Decl, b: Decl): boolean {
  return !(a.internal || b.internal) || sees(a.sourceFile, b.sourceFile.file) || sees(b.sourceFile, a.sourceFile.file);
}

/** The other declarations of the same entity, including alternative definitions for other builds. */
export const redeclarationsOf: (decl: Decl) => readonly Decl[] = memoize(
  (decl: Decl): readonly Decl[] => {
    const { kind, name, specialization } = decl.declaration;
    if (!name || kind === 'test' || !(isFunction(decl) || isClass(decl) || kind === 'enum' || kind === 'variable'))
      return [];
    const namesakes = sameNameDecls(decl).filter((other) => other !== decl && sharesLinkage(decl, other));
    if (isFunction(decl)) return sameFunctions(decl, namesakes);
    const written = withoutLines(specialization);
    return namesakes.filter(
      (other) =>
        (isClass(decl) ? isClass(other) : other.declaration.kind === kind) &&
        withoutLines(other.declaration.specialization) === written,
    );
  },
  () => [],
);

/** The declarations that are not definitions, those in headers first. */
export const declarationsOf = memoize(
  (decl: Decl): Decl[] => {
    const declarations = [decl, ...redeclarationsOf(decl)].filter((other) => !isDefinition(other));
    const rank = (other: Decl): number => 2 * Number(isFriend(other)) + Number(!isHeader(other.sourceFile.file));
    const byPlace = (a: Decl, b: Decl): number =>
      a.sourceFile === b.sourceFile
        ? a.declaration.line - b.declaration.line
        : a.sourceFile.file < b.sourceFile.file
          ? -1
          : 1;
    return declarations.sort((a, b) => rank(a) - rank(b) || byPlace(a, b));
  },
  () => [],
);

/** One for each `#if` variant, platform or program. */
export const definitionsOf = memoize(
  (decl: Decl): readonly Decl[] => {
    if (isDefinition(decl)) return [decl];
    const alike = redeclarationsOf(decl).filter(isDefinition);
    if (alike.length > 0 || !isFunction(decl) || !classOf(decl)) return alike;
    return sameNameDecls(decl).filter((other) => isDefinition(other) && redeclarationsOf(other).includes(decl));
  },
  () => [],
);

/** The declaration that stands for the entity: its nearest definition, or else its first declaration. */
export const entityOf: (decl: Decl) => Decl = memoize(
  (decl: Decl): Decl => {
    if (isDefinition(decl)) return decl;
    const definitions = definitionsOf(decl);
    // Another program's class of the same name is not a definition of this one.
    const reachable = isFunction(decl)
      ? definitions
      : preferring(definitions, (other) => other.sourceFile === decl.sourceFile || isHeader(other.sourceFile.file));
    return nearest(reachable, decl) ?? declarationsOf(decl)[0] ?? decl;
  },
  (decl) => decl,
);

/** The declaration that a function's callers see, which holds `static`, `virtual` and the default arguments. */
export function firstDeclarationOf(decl: FunctionDecl): FunctionDecl {
  const declared = preferring(declarationsOf(decl), (other) => sees(decl.sourceFile, other.sourceFile.file));
  return declared.find(isFunction) ?? decl;
}
