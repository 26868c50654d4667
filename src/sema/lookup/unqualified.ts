// [basic.lookup.unqual] From the innermost scope outwards.
import { getOrAdd } from '../../support/collections.js';
import { blockEntity, blockNamespaces } from '../calls/frames.js';
import { type Memoizing, memoize, memoizeBy } from '../entities/memoize.js';
import { isFunction, type Namespace, type Decl, type SourceFile } from '../entities/context.js';
import { resolveType } from '../types/written.js';
import { type Entity, fromDecls, MISSING, type LookupRequest } from './entities.js';
import { declaredMembers, lookupMember } from './members.js';
import { directivesBefore, isDeclaredLater, lookupInNamespaces, withNominated } from './namespaces.js';
import type { Scope } from './scopes.js';

/** The places of one file that see the same namespaces: those in one `#if` branch, after the same using-directives. */
type LookupRegion = Memoizing;

const regionsOf = memoize<SourceFile, Map<string, LookupRegion>>(() => new Map());

const regionOf = memoize((from: Decl): LookupRegion => {
  const { kind, condition = '' } = from.declaration;
  const region = { memo: [] };
  // A directive's own target is looked up while the directive is not in force yet.
  if (kind === 'using-namespace') return region;
  return getOrAdd(regionsOf(from.sourceFile), `${directivesBefore(from)} ${condition}`, () => region);
});

function encloses(outer: Namespace, inner: Namespace | undefined): boolean {
  return inner !== undefined && (inner === outer || encloses(outer, inner.parent));
}

/** [namespace.udir] Nominated names appear in the nearest namespace that holds both the directive and them. */
function layersAround(namespace: Namespace | undefined, nominated: Namespace[], search: LookupRequest): Namespace[][] {
  if (!namespace) return [];
  const reached = withNominated([namespace, ...nominated], search);
  const further = reached.filter((other) => !encloses(namespace, other));
  return [reached.filter((other) => encloses(namespace, other)), ...layersAround(namespace.parent, further, search)];
}

function lookupInLayers(layers: Namespace[][], search: LookupRequest): Entity {
  for (const layer of layers) {
    const found = lookupInNamespaces(layer, search);
    if (found !== MISSING) return found;
  }
  return MISSING;
}

type Lookup = (search: LookupRequest) => Entity;

function cached(lookup: Lookup): Lookup {
  const caches: (Map<string, Entity> | undefined)[] = [];
  return (search) => {
    if (isDeclaredLater(search.name, search.from)) return lookup(search);
    const known = (caches[(search.want === 'type' ? 2 : 0) + Number(search.relaxed)] ??= new Map<string, Entity>());
    return getOrAdd(known, search.name, () => lookup(search));
  };
}

const lookupsOf = memoizeBy((_: LookupRegion, namespace: Namespace): Record<'inside' | 'outwards', Lookup> => {
  const layers: (Namespace[][] | undefined)[] = [];
  return {
    inside: cached((search) => lookupInNamespaces([namespace], search)),
    outwards: cached((search) =>
      lookupInLayers((layers[Number(search.relaxed)] ??= layersAround(namespace, [], search)), search),
    ),
  };
});

/** In this namespace alone, whatever its using-directives nominate. */
export function lookupInNamespace(namespace: Namespace, search: LookupRequest): Entity {
  return lookupsOf(regionOf(search.from), namespace).inside(search);
}

function lookupFromNamespace(namespace: Namespace, nominated: Namespace[], search: LookupRequest): Entity {
  if (nominated.length > 0) return lookupInLayers(layersAround(namespace, nominated, search), search);
  return lookupsOf(regionOf(search.from), namespace).outwards(search);
}

function lookupLocal({ decl, parent }: Scope & { kind: 'local' }, search: LookupRequest): Entity {
  const { name, want } = search;
  const parameter =
    want === 'any' && isFunction(decl) && decl.declaration.parameters.find((each) => each.name === name);
  if (parameter && parent) return { kind: 'parameter', type: resolveType(parameter.type, { scope: parent, decl }) };
  return decl.children.length > 0 ? fromDecls(declaredMembers(decl).get(name) ?? [], undefined, search) : MISSING;
}

/** [over.match.oper] The search for a non-member operator passes over classes. */
export function lookupOutwards(start: Scope, search: LookupRequest, skipsClasses = false): Entity {
  const nominated: Namespace[] = [];
  let open = MISSING;
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
    let found = MISSING;
    switch (scope.kind) {
      case 'template': {
        const type = scope.bound.get(search.name);
        if (type) return { kind: 'type', type };
        break;
      }
      case 'class':
        if (!skipsClasses) found = lookupMember(scope.instance, search, !search.relaxed);
        break;
      case 'local':
        found = lookupLocal(scope, search);
        break;
      case 'block':
        found = blockEntity(scope.frame, search.name, search.want);
        if (scope.frame.body.usingNamespaces) nominated.push(...blockNamespaces(scope.frame));
        break;
      case 'namespace':
        found = lookupFromNamespace(scope.namespace, nominated, search);
        return found === MISSING ? open : found;
    }
    if (found.kind !== 'missing' || (found !== MISSING && scope.kind !== 'class')) return found;
    if (open === MISSING) open = found;
  }
  return open;
}
