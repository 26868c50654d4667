// A function's body is parsed only when a query needs it.
import { getOrAdd } from '../../support/collections.js';
import type { Body } from '../../cpp/ast/nodes.js';
import type { BodyFacts } from '../../cpp/facts.js';
import { type Decl, type FunctionDecl, isFunction, type SourceFile } from './context.js';
import { memoize } from './memoize.js';

/** A parsed body takes as much memory as one declaration does for this many characters of its text. */
const CHARACTERS_PER_WEIGHT = 100;

export const isDeferred = (decl: Decl): decl is FunctionDecl =>
  isFunction(decl) && decl.declaration.deferred !== undefined;

const loadedIn = memoize<SourceFile, Map<Decl, BodyFacts>>(() => new Map());

/** Parses the deferred bodies of these declarations. Batching them means that the file's directives are read once. */
export function bodiesOf(sourceFile: SourceFile, decls: readonly Decl[]): BodyFacts[] {
  const { sema, file } = sourceFile;
  const loaded = loadedIn(sourceFile);
  const missing = decls.filter(isDeferred).filter((decl) => !loaded.has(decl));
  const functions = missing.map(({ declaration }) => declaration);
  const bodies = missing.length > 0 ? sema.source.bodies(file, functions) : [];
  missing.forEach((decl, index) => {
    const { body: eager, deferred: [start, end] = [0, 0] } = decl.declaration;
    const facts = bodies[index];
    if (facts) loaded.set(decl, { ...facts, body: { ...eager, ...facts.body } });
    sema.weight += (end - start) / CHARACTERS_PER_WEIGHT;
  });
  return decls.flatMap((decl) => loaded.get(decl) ?? []);
}

export function bodyOf(decl: Decl): Body | undefined {
  if (isDeferred(decl)) return bodiesOf(decl.sourceFile, [decl])[0]?.body;
  return isFunction(decl) ? decl.declaration.body : undefined;
}

const patterns = new WeakMap<readonly string[], RegExp>();

function patternOf(words: readonly string[]): RegExp {
  const alternatives = words.map((word) => word.replace(/\W/g, '\\$&')).join('|');
  return new RegExp(`(?<!\\w)(?:${alternatives})(?!\\w)`, 'g');
}

/** The functions whose deferred bodies have a match of the pattern, which must be global, in their text. */
export function bodiesMatching({ sema, file, decls }: SourceFile, pattern: RegExp): FunctionDecl[] {
  const deferred = decls.filter(isDeferred);
  const text = deferred.length > 0 ? (sema.source.text(file) ?? '') : '';
  // No match starts between `searched` and `found`.
  let [searched, found] = [0, -1];
  return deferred.filter(({ declaration: { deferred: [start, end] = [0, 0] } }) => {
    if (start < searched || start > found) {
      pattern.lastIndex = searched = start;
      found = pattern.exec(text)?.index ?? Infinity;
    }
    return found < end;
  });
}

export function bodiesSpelling(sourceFile: SourceFile, words: readonly string[]): FunctionDecl[] {
  return words.length > 0
    ? bodiesMatching(
        sourceFile,
        getOrAdd(patterns, words, () => patternOf(words)),
      )
    : [];
}
