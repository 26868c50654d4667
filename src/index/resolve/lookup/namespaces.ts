// [namespace.qual], [namespace.udir] Lookup in namespaces, among the files that a place includes.
import { append } from '../../../config/collections.js';
import { isHeader } from '../../../workspace/file-kinds.js';
import { KEYS } from '../../../cpp/terms/mentions.js';
import { distinct, remembered, rememberedBy } from '../entities/memory.js';
import { isCompiledOut, sees } from '../entities/sight.js';
import {
  childNamespace,
  filesWith,
  isFriend,
  isFunction,
  isInlineNamespace,
  type Namespace,
  type Site,
  sitesNamed,
  type Unit,
  unitOf,
} from '../entities/world.js';
import { type Entity, fromSites, MISSING, type Search } from './entities.js';
import { resolveScope } from './names.js';
import { namespaceScope } from './scopes.js';

/** A library names its inline namespaces in every file alike, so a few files show them all. */
const SAMPLED_FILES = 8;

/** The paths under which its members are indexed: a file can't tell that a namespace it reopens is inline. */
const pathsOf = remembered((namespace: Namespace): string[] => {
  const { world, path } = namespace;
  const files = filesWith(world, KEYS.holdsInlineNamespace(path)).slice(0, SAMPLED_FILES);
  const inlined = files
    .flatMap((file) => unitOf(world, file)?.sites ?? [])
    .filter((site) => 'inline' in site.declaration && site.namespace === namespace);
  const own = namespace.parent ? pathsOf(namespace.parent).map((outer) => KEYS.member(outer, namespace.name)) : [path];
  const all = distinct([...own, ...inlined.map(({ declaration }) => KEYS.member(path, declaration.name))]);
  return all.filter((other) => other === path || filesWith(world, KEYS.namespace(other)).length > 0);
});

function filesUnder(namespace: Namespace, key: (path: string) => string): readonly string[] {
  return distinct(pathsOf(namespace).flatMap((path) => filesWith(namespace.world, key(path))));
}

export const namespaceFiles = rememberedBy((namespace: Namespace, name: string): readonly string[] =>
  filesUnder(namespace, (path) => KEYS.member(path, name)),
);

const filesOpening = rememberedBy((outer: Namespace, name: string): readonly string[] =>
  filesUnder(outer, (path) => KEYS.namespace(KEYS.member(path, name))),
);

/** A header may lean on what its includers include, and an include may be missing: `unseen` looks past both. */
function nestedNamespace(outer: Namespace, name: string, from: Unit, unseen: boolean): Namespace | undefined {
  if (isInlineNamespace(outer, name)) return outer;
  return filesOpening(outer, name).some((file) => unseen || sees(from, file)) ? childNamespace(outer, name) : undefined;
}

/** [namespace.memdef] Ordinary lookup finds neither friends nor the specializations of class templates. */
function membersIn(namespace: Namespace, files: readonly string[], name: string): Site[] {
  return sitesNamed(namespace.world, files, name).filter(
    (site) =>
      site.isNamespaceMember &&
      site.namespace === namespace &&
      !isFriend(site) &&
      !(site.declaration.specialization && site.declaration.kind !== 'function'),
  );
}

const visibleFiles = rememberedBy((unit: Unit, files: readonly string[]) => files.filter((file) => sees(unit, file)));

/** A class's members see all that precedes the class's end. */
function horizonOf(site: Site): number {
  return site.parent && site.parent.declaration.kind !== 'namespace'
    ? horizonOf(site.parent)
    : site.declaration.endLine;
}

export function isDeclaredLater(name: string, from: Site): boolean {
  const last = from.unit.named.get(name)?.findLast((site) => site.isNamespaceMember);
  return !!last && last.declaration.line > horizonOf(from);
}

function namespaceMembers(namespace: Namespace, { name, from, unseen }: Search): Site[] {
  const files = namespaceFiles(namespace, name);
  if (files.length === 0) return [];
  const { unit } = from;
  if (unseen) {
    const mayBeMeant = (site: Site): boolean =>
      isHeader(site.unit.file) || sees(site.unit, unit.file) || (isFunction(site) && !site.internal);
    return membersIn(namespace, files, name).filter(mayBeMeant);
  }
  const horizon = horizonOf(from);
  return membersIn(namespace, visibleFiles(unit, files), name).filter(
    (site) => site.unit !== unit || site.declaration.line <= horizon,
  );
}

export function lookupInNamespaces(namespaces: readonly Namespace[], search: Search): Entity {
  const { name, want, from, unseen } = search;
  const sites = ([] as Site[]).concat(...namespaces.map((namespace) => namespaceMembers(namespace, search)));
  const found =
    sites.length === 0 || (!unseen && isCompiledOut(sites, from)) ? MISSING : fromSites(sites, undefined, search);
  if (found !== MISSING || want !== 'type') return found;
  for (const outer of namespaces) {
    const namespace = nestedNamespace(outer, name, from.unit, unseen);
    if (namespace) return { kind: 'namespace', namespace };
  }
  return MISSING;
}

/** The declaration that stands for a namespace, of the many that open it. */
export const openingOf = remembered((namespace: Namespace): Site | undefined => {
  const { parent, name, world } = namespace;
  const files = parent ? filesOpening(parent, name).slice(0, 1) : [];
  return sitesNamed(world, files, name).find(
    (site) => site.declaration.kind === 'namespace' && site.namespace === namespace,
  );
});

const directivesIn = remembered((unit: Unit): Map<Namespace, Site[]> => {
  const directives = new Map<Namespace, Site[]>();
  for (const site of unit.named.get('') ?? []) {
    if (site.declaration.kind === 'using-namespace') append(directives, site.namespace, site);
  }
  return directives;
});

const directiveFiles = remembered((namespace: Namespace) => filesUnder(namespace, KEYS.usingDirective));

const directivesWhere = (isInForce: (from: Unit, file: string) => boolean): ((from: Unit, of: Namespace) => Site[]) =>
  rememberedBy((from: Unit, namespace: Namespace): Site[] =>
    directiveFiles(namespace).flatMap((file) => {
      const unit = isInForce(from, file) && unitOf(from.world, file);
      return (unit && directivesIn(unit).get(namespace)) || [];
    }),
  );

const directivesSeen = directivesWhere(sees);

/** A header may count on the directives that are in force where it is included, as after a precompiled header. */
const directivesAround = directivesWhere((from, file) => {
  const [includer] = from.world.source.includedBy(from.file);
  const around = includer === undefined ? undefined : unitOf(from.world, includer);
  return sees(around ?? from, file);
});

const nomineeOf = remembered(
  (site: Site): Namespace | undefined => {
    if (site.declaration.kind !== 'using-namespace') return undefined;
    const entity = resolveScope(site.declaration.target, { scope: namespaceScope(site.namespace), site });
    return entity.kind === 'namespace' ? entity.namespace : undefined;
  },
  () => undefined,
);

/** These namespaces, and all that the using-directives in them nominate, transitively. */
export function withNominated(namespaces: Namespace[], { from, unseen }: Pick<Search, 'from' | 'unseen'>): Namespace[] {
  if (namespaces.every((namespace) => directiveFiles(namespace).length === 0)) return namespaces;
  const all = new Set(namespaces);
  for (const namespace of all) {
    for (const directive of (unseen ? directivesAround : directivesSeen)(from.unit, namespace)) {
      const isLater = directive.unit === from.unit && directive.declaration.line > from.declaration.endLine;
      const nominee = isLater ? undefined : nomineeOf(directive);
      if (nominee) all.add(nominee);
    }
  }
  return [...all];
}

export function directivesBefore({ unit, declaration: { endLine } }: Site): number {
  const directives = [...directivesIn(unit).values()].flat();
  return directives.filter(({ declaration }) => declaration.line <= endLine).length;
}
