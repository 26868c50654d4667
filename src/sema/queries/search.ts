// Symbols by the name that a user gives.
import { KEYS } from '../../cpp/keys.js';
import type { SymbolFilter } from '../answers.js';
import { STANDARD_LIBRARY } from '../model.js';
import { distinct } from '../entities/memoize.js';
import { pathOf } from '../entities/owners.js';
import { declarationsOf, entityOf, hasBody } from '../entities/redeclarations.js';
import { kindOf, declWithId } from '../entities/symbols.js';
import {
  candidatesFor,
  filesWithKeyAmong,
  isClass,
  isFunction,
  isStandard,
  type Decl,
  declsNamed,
  type SemaContext,
} from '../entities/context.js';
import { lookupInType } from '../lookup/names.js';
import { genericScope } from '../lookup/scopes.js';
import { genericInstance } from '../types/instances.js';
import { classType } from '../types/model.js';
import { resolveType } from '../types/written.js';
import { parameterTokens, readWrittenName, type WrittenName } from './written-name.js';

/** A qualified name may leave out a plain enum, and may spell out inline namespaces. */
function spellings(decl: Decl): string[][] {
  const path = pathOf(decl);
  const enumeration = decl.declaration.kind === 'enumerator' ? decl.parent?.declaration : undefined;
  return enumeration?.name && !('scoped' in enumeration) ? [path, path.toSpliced(-2, 1)] : [path];
}

function inlineNames({ parent }: Decl): string[] {
  return parent
    ? [
        ...inlineNames(parent),
        ...(parent.declaration.kind === 'namespace' && parent.namespace.name !== parent.declaration.name
          ? [parent.declaration.name]
          : []),
      ]
    : [];
}

/** 0 for the whole qualified name, 1 for its end, 2 for a name further inside the scope, and undefined for no match. */
function closeness(decl: Decl, parts: string[], absolute: boolean, nested: boolean): number | undefined {
  const inlined = inlineNames(decl);
  const wanted = parts.filter((part) => !inlined.includes(part));
  for (const path of spellings(decl)) {
    const endsAt = (end: number, names: string[]): boolean =>
      names.length <= end && names.every((name, index) => path[end - names.length + index] === name);
    if (endsAt(path.length, wanted) && (!absolute || wanted.length === path.length))
      return Number(wanted.length < path.length);
    if (nested && path.some((_, end) => end > 0 && end < path.length - 1 && endsAt(end, wanted.slice(0, -1)))) return 2;
  }
  return undefined;
}

function takesParameters(decl: Decl, { parameters = '', suffix }: WrittenName, loosely: boolean): boolean {
  if (!isFunction(decl)) return false;
  const wanted = parameterTokens(parameters);
  return [decl, ...declarationsOf(decl)].filter(isFunction).some(({ declaration }) => {
    const { signature, name } = declaration;
    const own = parameterTokens(parameterText(signature, name));
    if (own.length !== wanted.length || (!loosely && /\bconst\b/.test(suffix) !== !!declaration.const)) return false;
    return own.every((tokens, index) => {
      const key = (list: string[]): string =>
        (loosely ? list.filter((token) => token !== 'const' && token !== '&') : list).toSorted().join();
      const unnamed = tokens.filter((token, at) => token !== declaration.parameters[index]?.name || at === 0);
      const given = wanted[index] ?? [];
      return [given, given.slice(0, -1)].some(
        (list, cut) =>
          key(list) === key(unnamed) &&
          (cut === 0 || (/^\w+$/.test(given.at(-1) ?? '') && !KEYWORD.test(given.at(-1) ?? ''))),
      );
    });
  });
}

const KEYWORD = /^(const|int|long|short|char|double|unsigned)$/;

/** The parameter list of a signature as it is written. */
function parameterText(signature: string, name: string): string {
  const at = name.startsWith('operator')
    ? signature.indexOf('operator')
    : signature.search(new RegExp(`(?<!\\w)${name.replace(/\W/g, '.')}\\s*(<[^()]*>)?\\s*\\(`));
  const open = signature.indexOf('(', name === 'operator()' ? signature.indexOf(')', at) : at);
  for (let [index, depth] = [open, 0]; open >= 0 && index < signature.length; index++) {
    depth += Number(signature[index] === '(') - Number(signature[index] === ')');
    if (depth === 0) return signature.slice(open + 1, index);
  }
  return '';
}

function withParameters(decls: readonly Decl[], name: WrittenName): readonly Decl[] {
  if (name.parameters === undefined) return decls;
  const exact = decls.filter((decl) => takesParameters(decl, name, false));
  const loose = exact.length > 0 ? exact : decls.filter((decl) => takesParameters(decl, name, true));
  // `size()` is also how people write the name of any function.
  return loose.length > 0 || name.parameters.trim() ? loose : decls.filter(isFunction);
}

/** `Derived::name` where a base declares it, or `Alias::name`, `ns::name` where a using-declaration brings it in. */
function lookedUp(sema: SemaContext, parts: string[]): Decl[] {
  const name = parts.at(-1) ?? '';
  return named(sema, parts.slice(0, -1), false, false).flatMap((scope) => {
    const { declaration } = scope;
    const context = { scope: genericScope(scope), decl: scope };
    const type = isClass(scope)
      ? classType(genericInstance(scope))
      : declaration.kind === 'alias'
        ? resolveType(declaration.type, context)
        : undefined;
    const entity = type && lookupInType(type, name, 'any', scope);
    return entity?.kind === 'declared' ? entity.members.map(({ decl }) => entityOf(decl)) : [];
  });
}

function named(
  sema: SemaContext,
  parts: string[],
  absolute: boolean,
  nested: boolean,
  kinds?: SymbolFilter['kinds'],
): Decl[] {
  const name = parts.at(-1) ?? '';
  const scope = parts.at(-2);
  const candidates = candidatesFor(sema, [KEYS.declaration(name)]);
  let files = candidates.files.filter((file) => file !== STANDARD_LIBRARY);
  if (scope !== undefined && files.length > MANY_FILES && !nested) {
    // Whatever is in a scope is in a file that declares the scope's name or mentions it.
    const near = new Set(sema.source.candidates(KEYS.mention(scope)));
    files = files.filter((file) => near.has(file));
  }
  files = filesWithKeyAmong(candidates, files);
  const ranked = declsNamed(sema, files, name).flatMap((decl) => {
    const rank = mayBe(decl, kinds) && kindOf(decl) ? closeness(decl, parts, absolute, nested) : undefined;
    return rank === undefined ? [] : [{ decl: entityOf(decl), rank }];
  });
  const namespaces = new Set<object>();
  const score = ({ decl, rank }: (typeof ranked)[number]): number =>
    (decl.sourceFile.origin ? 16 : 0) + 4 * rank + 2 * Number(!hasBody(decl)) + Number(!!decl.declaration.inactive);
  const decls = distinct(ranked.sort((a, b) => score(a) - score(b)).map(({ decl }) => decl));
  // A namespace is opened many times, and is one symbol.
  return decls.filter(
    (decl) =>
      !isStandard(decl) &&
      (decl.declaration.kind !== 'namespace' || (!namespaces.has(decl.namespace) && namespaces.add(decl.namespace))),
  );
}

/** A cheap filter that avoids resolving a function's kind and entity when no function is wanted. */
function mayBe(decl: Decl, kinds: SymbolFilter['kinds']): boolean {
  return (
    !kinds || !isFunction(decl) || kinds.some((kind) => kind === 'function' || kind === 'method' || kind === 'test')
  );
}

const MANY_FILES = 8;

function isUnder(decl: Decl, path: string): boolean {
  const folder = path.replaceAll('\\', '/').replace(/^\.(\/|$)|\/$/g, '');
  return [decl, ...declarationsOf(decl)].some(
    ({ sourceFile }) => !folder || `/${sourceFile.file}/`.includes(`/${folder}/`),
  );
}

export function findDecls(sema: SemaContext, query: string, { kinds, within }: SymbolFilter): readonly Decl[] {
  const ofKind = (decls: readonly Decl[]): readonly Decl[] =>
    decls.filter((decl) => !kinds || kinds.some((kind) => kind === kindOf(decl)));
  const identified = declWithId(sema, query.trim());
  if (identified) return ofKind([entityOf(identified)]);
  const name = readWrittenName(query);
  if (name.parts.length === 0) return [];
  const owner = within === undefined ? undefined : declWithId(sema, within.trim());
  const scope = owner ? { parts: pathOf(owner), absolute: true } : readWrittenName(within ?? '');
  // The name may repeat the scope: `Foo::bar` within `Foo`.
  const overlap = scope.parts.findIndex((_, start) =>
    scope.parts.slice(start).every((part, index) => index < name.parts.length - 1 && part === name.parts[index]),
  );
  const parts = [...scope.parts.slice(0, overlap < 0 ? undefined : overlap), ...name.parts];
  const absolute = within === undefined ? name.absolute : scope.absolute;
  const attempts = [
    () => named(sema, parts, absolute, false, kinds),
    () => (parts.length > 1 ? distinct(lookedUp(sema, parts)).filter((decl) => !isStandard(decl)) : []),
    () => (within === undefined ? [] : named(sema, parts, absolute, true)),
    () =>
      within === undefined ? [] : named(sema, name.parts, name.absolute, false).filter((decl) => isUnder(decl, within)),
    // A test's name, `Suite.Name`, is one part, and users also write a method that way.
    () =>
      within === undefined && /^\w+(\.|->|#)\w+$/.test(query) ? named(sema, query.split(/\.|->|#/), false, false) : [],
    () => (parts.length === 2 ? named(sema, [parts.join('.')], false, false) : []),
  ];
  for (const attempt of attempts) {
    const decls = withParameters(ofKind(attempt()), name);
    if (decls.length > 0) return decls;
  }
  return [];
}
