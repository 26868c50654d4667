// Where a symbol may be used, so that only those declarations are parsed and resolved.
import { mentionsName } from '../../cpp/ast/mentions.js';
import type { Use } from '../answers.js';
import { focusOnName } from '../calls/focus.js';
import { bodiesOf, bodiesSpelling, bodyOf } from '../entities/bodies.js';
import { type Decl, isFunction, type SourceFile } from '../entities/context.js';
import { distinct } from '../entities/memoize.js';
import { redeclarationsOf, declarationsOf, definitionsOf } from '../entities/redeclarations.js';
import { openingOf } from '../lookup/namespaces.js';
import type { FactSource } from '../model.js';
import { classOf } from '../entities/owners.js';
import { idOf } from '../entities/symbols.js';
import { isCalledUnnamed, unnamedCallScope } from './unnamed-calls.js';
import { macroUsesIn, usesAt } from './uses.js';

/** It refers to no `Decl`, so a search can outlive the `SemaContext` that it began in. */
export interface SearchScope {
  files: readonly string[];
  usesIn(sourceFile: SourceFile): Use[];
}

function macroScope(source: FactSource, name: string): SearchScope {
  const usesIn = (sourceFile: SourceFile): Use[] =>
    [sourceFile.facts, ...bodiesOf(sourceFile, bodiesSpelling(sourceFile, [name]))]
      .flatMap(({ macroUses }) => macroUses)
      .flatMap(([used, lines]) => (used === name ? macroUsesIn(sourceFile, name, lines) : []));
  return { files: source.spellings(name).files, usesIn };
}

function namedScope(source: FactSource, name: string): SearchScope {
  const { files, words } = source.spellings(name);
  const usesIn = (sourceFile: SourceFile): Use[] => {
    const spelling = bodiesSpelling(sourceFile, words);
    bodiesOf(sourceFile, spelling);
    const inBodies = spelling.filter((decl) => mentionsName(bodyOf(decl), name));
    const inHeads = sourceFile.decls.filter(({ declaration }) => mentionsName(declaration, name));
    return distinct([...inHeads, ...inBodies]).flatMap((decl) => usesAt(decl, name, focusOnName(decl, name)));
  };
  return { files, usesIn };
}

/** Symbols with the same key have the same scope, as all the methods called `size` do. */
export function searchKeyOf(decl: Decl): string {
  const { kind, name } = decl.declaration;
  if (kind === 'macro') return `#${name}`;
  return isCalledUnnamed(decl) ? `${name} ${idOf(classOf(decl) ?? decl)}` : name;
}

export function searchScopeOf(decl: Decl): SearchScope {
  const { kind, name } = decl.declaration;
  const { source } = decl.sourceFile.sema;
  if (kind === 'macro') return macroScope(source, name);
  return isCalledUnnamed(decl) ? unnamedCallScope(decl) : namedScope(source, name);
}

/** The `#if` variants and platform versions of a thing share its uses: which one is meant depends on the build. */
export function variantsOf(decl: Decl): Decl[] {
  const { kind, name, condition } = decl.declaration;
  if (kind === 'namespace') return [openingOf(decl.namespace) ?? decl];
  if (kind === 'macro')
    return (decl.sourceFile.named.get(name) ?? []).filter(({ declaration }) => declaration.kind === kind);
  const declared = isFunction(decl) ? declarationsOf(decl).flatMap(definitionsOf) : [];
  const branches =
    condition === undefined ? [] : redeclarationsOf(decl).filter((other) => other.sourceFile === decl.sourceFile);
  return distinct([decl, ...declared, ...branches]);
}
