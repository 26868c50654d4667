// Where a symbol may be used, so that only those declarations need resolving.
import { mentionsName } from '../../cpp/ast/mentions.js';
import type { Use } from '../answers.js';
import { distinct, memoizeBy } from '../entities/memoize.js';
import { classOf } from '../entities/owners.js';
import { alikeTo, declarationsOf, definitionsOf } from '../entities/redeclarations.js';
import { filesSeeing } from '../entities/visibility.js';
import { isFunction, type Decl, type SourceFile } from '../entities/context.js';
import { openingOf } from '../lookup/namespaces.js';
import { macroUsesIn, usesAt } from './uses.js';

/** Which declarations to resolve: in these files, those that mention `name`, or all of them if there is none. */
export interface SearchScope {
  files: readonly string[];
  name?: string;
}

/** Constructors, conversions, `operator()` and rewritten comparisons are called without being named. */
function isCalledUnnamed(decl: Decl): boolean {
  const { name } = decl.declaration;
  return isFunction(decl) && (name === classOf(decl)?.declaration.name || /^(~|operator( |\(\)|==|<=>))/.test(name));
}

export function searchScopeOf(decl: Decl): SearchScope {
  const { sema } = decl.sourceFile;
  const { name } = decl.declaration;
  if (!isCalledUnnamed(decl)) return { files: sema.source.filesMentioning(name), name };
  const homes = distinct([decl, ...declarationsOf(decl)].map(({ sourceFile }) => sourceFile.file));
  const copies = sema.source.filesDeclaring(name).filter((file) => sema.source.origin(file) === 'generated');
  return { files: [...filesSeeing(sema, [...homes, ...copies])] };
}

/** Questions about namesakes, such as all the methods called `size`, go through the same declarations. */
export const usesWithin = memoizeBy((sourceFile: SourceFile, name: string | undefined): Use[] => {
  const uses = findUses(sourceFile, name);
  sourceFile.sema.weight += uses.length / USES_PER_DECL;
  return uses;
});

/** In memory. */
const USES_PER_DECL = 8;

function findUses(sourceFile: SourceFile, name: string | undefined): Use[] {
  if (name === undefined) return sourceFile.decls.flatMap(usesAt);
  const lines = sourceFile.facts.macroUses.find(([used]) => used === name)?.[1];
  const decls = sourceFile.decls.filter(({ declaration }) => mentionsName(declaration, name));
  return [...decls.flatMap(usesAt), ...(lines ? macroUsesIn(sourceFile, name, lines) : [])];
}

/** The `#if` variants and platform versions of a thing share its uses: which one is meant depends on the build. */
export function variantsOf(decl: Decl): Decl[] {
  const { kind, name, condition } = decl.declaration;
  if (kind === 'namespace') return [openingOf(decl.namespace) ?? decl];
  if (kind === 'macro')
    return (decl.sourceFile.named.get(name) ?? []).filter(({ declaration }) => declaration.kind === kind);
  const declared = isFunction(decl) ? declarationsOf(decl).flatMap(definitionsOf) : [];
  const branches = condition === undefined ? [] : alikeTo(decl).filter((other) => other.sourceFile === decl.sourceFile);
  return distinct([decl, ...declared, ...branches]);
}
