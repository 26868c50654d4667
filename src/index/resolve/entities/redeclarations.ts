// [basic.def.odr] Which declarations are one entity. Each definition is its own, and a declaration joins the nearest.
import { isHeader } from '../../../workspace/file-kinds.js';
import { KEYS, withoutLines } from '../../../cpp/terms/mentions.js';
import { declaredMembers, memberOf } from '../lookup/members.js';
import { namespaceFiles } from '../lookup/namespaces.js';
import { ownHead } from '../lookup/scopes.js';
import { parameterTypes } from '../calls/signatures.js';
import { layoutOf } from '../types/instances.js';
import { keyOf, keysOf, sameTypes } from '../types/model.js';
import { distinct, lowest, preferring, remembered } from './memory.js';
import { classOf, ownerOf } from './owners.js';
import { nearest, sees } from './sight.js';
import { filesWith, type FunctionSite, isClass, isFriend, isFunction, type Site, sitesNamed } from './world.js';

export function hasBody({ declaration }: Site): boolean {
  return 'hasBody' in declaration ? declaration.hasBody : 'body' in declaration || declaration.kind === 'namespace';
}

function isDefinition(site: Site): boolean {
  const { declaration } = site;
  if ('parameters' in declaration) return hasBody(site) || (!!declaration.special && declaration.special !== 'pure');
  if (declaration.kind !== 'variable') return !('hasBody' in declaration) || declaration.hasBody;
  return 'initializer' in declaration || !(declaration.extern ?? (declaration.static && !site.isNamespaceMember));
}

/** Everything of this name that belongs to the site's class or namespace, wherever it is written. */
export function namesakesOf(site: Site): Site[] {
  const { name } = site.declaration;
  const { world } = site.unit;
  const owner = classOf(site);
  if (!owner && !site.isNamespaceMember && !site.declaration.qualifier) return [site];
  const { namespace } = ownerOf(site);
  const ownerName = owner?.declaration.name ?? namespace.name;
  const outOfLine = filesWith(world, KEYS.outOfLine(ownerName, name));
  const files = distinct([site.unit.file, ...outOfLine, ...(owner ? [] : namespaceFiles(namespace, name))]);
  const elsewhere = sitesNamed(world, files, name).filter((other) => {
    const { qualifier } = other.declaration;
    if (!qualifier) return !owner && other.isNamespaceMember && other.namespace === namespace;
    // Looking a qualifier up can lead back here, as from a class to its constructor, so the names are compared first.
    if (qualifier.at(-1)?.name !== ownerName && !(owner && other.unit === site.unit && isFunction(other))) return false;
    return classOf(other) === owner && ownerOf(other).namespace === namespace;
  });
  return owner ? [...(declaredMembers(owner).get(name) ?? []), ...elsewhere] : elsewhere;
}

/** With the types that the class's own template parameters have in the other declaration's qualifier. */
function parametersBeside(site: FunctionSite, other: FunctionSite): ReturnType<typeof parameterTypes> {
  const { instance } = site.declaration.qualifier ? {} : ownerOf(other);
  return parameterTypes(memberOf(site, instance && layoutOf(instance).site === site.parent ? instance : undefined));
}

const spelledParameters = remembered(({ declaration }: FunctionSite): string =>
  withoutLines(declaration.parameters.map(({ type }) => type)),
);

/** 0 where the parameters agree, 1 where they may, and 2 where they do not. */
function mismatch(a: FunctionSite, b: FunctionSite): number {
  if (spelledParameters(a) === spelledParameters(b) && a.declaration.parameters.length === 0) return 0;
  const [first, second] = [parametersBeside(a, b), parametersBeside(b, a)];
  if (keysOf(first) === keysOf(second)) return 0;
  if (spelledParameters(a) === spelledParameters(b) && first.some((type) => keyOf(type).includes('?'))) return 0;
  return sameTypes(first, second) === false ? 2 : 1;
}

function hasSameShape(a: FunctionSite, b: FunctionSite): boolean {
  const [x, y] = [a.declaration, b.declaration];
  return (
    x.parameters.length === y.parameters.length &&
    x.const === y.const &&
    x.reference === y.reference &&
    x.variadic === y.variadic &&
    ownHead(a)?.length === ownHead(b)?.length
  );
}

function sameFunctions(site: FunctionSite, namesakes: Site[]): readonly Site[] {
  const shaped = namesakes.filter(isFunction).filter((other) => hasSameShape(site, other));
  // A qualified definition must match some declaration, so the closest will do. Nothing else gets that benefit.
  const isBound = (other: Site): boolean => !!site.declaration.qualifier && !other.declaration.qualifier;
  const declared = lowest(shaped.filter(isBound), (other) => mismatch(site, other));
  const alike = [...declared, ...shaped.filter((other) => !isBound(other) && mismatch(site, other) === 0)];
  if (!ownHead(site)) return alike;
  // [temp.over.link] Templates may differ in nothing but their return types or constraints.
  const rest = ({ declaration }: FunctionSite): string =>
    withoutLines([declaration.returns, declaration.constraint, declaration.specialization]);
  return preferring(
    alike.filter((other) => other !== site),
    (other) => rest(other) === rest(site),
  );
}

function sharesLinkage(a: Site, b: Site): boolean {
  return !(a.internal || b.internal) || sees(a.unit, b.unit.file) || sees(b.unit, a.unit.file);
}

/** The other declarations of the same thing, rival definitions included. */
export const alikeTo: (site: Site) => readonly Site[] = remembered(
  (site: Site): readonly Site[] => {
    const { kind, name, specialization } = site.declaration;
    if (!name || kind === 'test' || !(isFunction(site) || isClass(site) || kind === 'enum' || kind === 'variable'))
      return [];
    const namesakes = namesakesOf(site).filter((other) => other !== site && sharesLinkage(site, other));
    if (isFunction(site)) return sameFunctions(site, namesakes);
    const written = withoutLines(specialization);
    return namesakes.filter(
      (other) =>
        (isClass(site) ? isClass(other) : other.declaration.kind === kind) &&
        withoutLines(other.declaration.specialization) === written,
    );
  },
  () => [],
);

/** The declarations that are no definitions, those in headers first. */
export const declarationsOf = remembered(
  (site: Site): Site[] => {
    const declarations = [site, ...alikeTo(site)].filter((other) => !isDefinition(other));
    const rank = (other: Site): number => 2 * Number(isFriend(other)) + Number(!isHeader(other.unit.file));
    const byPlace = (a: Site, b: Site): number =>
      a.unit === b.unit ? a.declaration.line - b.declaration.line : a.unit.file < b.unit.file ? -1 : 1;
    return declarations.sort((a, b) => rank(a) - rank(b) || byPlace(a, b));
  },
  () => [],
);

/** One for each `#if` variant, platform or program. */
export const definitionsOf = remembered(
  (site: Site): readonly Site[] => {
    if (isDefinition(site)) return [site];
    const alike = alikeTo(site).filter(isDefinition);
    if (alike.length > 0 || !isFunction(site) || !classOf(site)) return alike;
    return namesakesOf(site).filter((other) => isDefinition(other) && alikeTo(other).includes(site));
  },
  () => [],
);

/** The declaration that stands for the entity: its nearest definition, or else its first declaration. */
export const entityOf: (site: Site) => Site = remembered(
  (site: Site): Site => {
    if (isDefinition(site)) return site;
    const definitions = definitionsOf(site);
    // Another program's class of the same name is no definition of this one.
    const reachable = isFunction(site)
      ? definitions
      : preferring(definitions, (other) => other.unit === site.unit || isHeader(other.unit.file));
    return nearest(reachable, site) ?? declarationsOf(site)[0] ?? site;
  },
  (site) => site,
);

/** The declaration that a function's callers see, which holds `static`, `virtual` and the default arguments. */
export function firstDeclarationOf(site: FunctionSite): FunctionSite {
  const declared = preferring(declarationsOf(site), (other) => sees(site.unit, other.unit.file));
  return declared.find(isFunction) ?? site;
}
