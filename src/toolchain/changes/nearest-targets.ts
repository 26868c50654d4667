import { posix } from 'node:path';
import { memoizeByKey } from '../../support/collections.js';
import { isTranslationUnit, isTestName, stemOf, wordsOfFileName } from '../../workspace/file-kinds.js';
import type { BuildTarget } from '../systems/system.js';
import { distancesFrom, includeReader, type Sources } from './includes.js';

/** Linking a file counts as this many levels of `#include`. */
const LINK_DISTANCE = 6;
/** Words are compared by this many letters, so that `serializer` matches `serialization`. */
const STEM_LETTERS = 7;
/** Every test may include a large header, so the names near the change weigh more than those of the whole file. */
const FOCUS_WEIGHT = 4;

export const identifiersOf = (code: string): Set<string> => new Set(code.match(/[A-Za-z_]\w{3,}/g));

/** A target's test sources, without any code under test that it also compiles. */
export function ownSources(target: BuildTarget | undefined): string[] {
  const all = target?.sources.filter(isTranslationUnit) ?? [];
  return all.some(isTestName) ? all.filter(isTestName) : all;
}

export const topicOf = (name: string): Set<string> =>
  new Set(
    wordsOfFileName(name)
      .filter((word) => !isTestName(word) && word !== 'cpp')
      .map((word) => word.replace(/s$/, '').slice(0, STEM_LETTERS)),
  );

/** 1 for `parser.h` and `test_parser`, less for `parser_errors_test`, 0 where they share no word. */
export function nameSimilarity(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / Math.max(1, a.size + b.size - shared);
}

/**
 * The test targets that reach the changed files, nearest first: by whether they hold a changed file, are named after
 * one or its folder, include it in few steps, and use its rarer names, above all those in `focus`. The smaller of two
 * equals comes first.
 */
export function nearestTargets(targets: BuildTarget[], changed: string[], sources: Sources, focus = ''): string[] {
  const read = memoizeByKey((file) => sources.read(file));
  const includesOf = includeReader({ files: sources.files, read });
  const namesIn = memoizeByKey((file) => identifiersOf(read(file)));
  const byName = new Map(targets.map((target) => [target.name, target]));
  const reachOf = memoizeByKey((name) =>
    distancesFrom(byName.get(name)?.sources.filter(isTranslationUnit) ?? [], includesOf),
  );
  const libraries = targets.filter(({ kind }) => kind !== 'program').map(({ name }) => name);
  const tests = targets.filter(({ isTest }) => isTest);
  const namesUsedBy = memoizeByKey(
    (name) => new Set(ownSources(byName.get(name)).flatMap((file) => [...namesIn(file)])),
  );
  const usersOf = memoizeByKey((name) => tests.filter((test) => namesUsedBy(test.name).has(name)).length);

  function distance(test: BuildTarget, file: string): number {
    const reach = reachOf(test.name);
    const linked = test.dependencies ?? libraries;
    const isLinked = linked.some((name) => reachOf(name).has(file));
    // A test also reaches a source file by including the header of the same name, if it links that file or the build
    // lists no libraries.
    const headers =
      isTranslationUnit(file) && (isLinked || libraries.length === 0)
        ? includesOf(file).filter((header) => stemOf(header) === stemOf(file))
        : [];
    return Math.min(
      reach.get(file) ?? Infinity,
      ...headers.map((header) => reach.get(header) ?? Infinity),
      isLinked ? LINK_DISTANCE : Infinity,
    );
  }

  /** The share of some names that the test uses, each weighed by how few tests do. */
  function sharedNames(test: BuildTarget, names: Set<string>): number {
    let [shared, all] = [0, 0];
    for (const name of names) {
      const weight = usersOf(name) && 1 / usersOf(name);
      all += weight;
      if (namesUsedBy(test.name).has(name)) shared += weight;
    }
    return all && shared / all;
  }

  function nearness(test: BuildTarget, file: string): number {
    const steps = distance(test, file);
    if (steps === Infinity) return 0;
    const names = [test.name, ...ownSources(test).map(stemOf)];
    const likenessTo = (own: string): number =>
      Math.max(...names.map((name) => nameSimilarity(topicOf(name), topicOf(own))));
    const named = 2 * likenessTo(stemOf(file)) + likenessTo(posix.basename(posix.dirname(file)));
    return (steps === 0 && isTestName(file) ? 4 : 0) + named + 1 / (1 + steps) + sharedNames(test, namesIn(file));
  }

  const code = changed.filter((file) => tests.some((test) => distance(test, file) < Infinity));
  const focusNames = identifiersOf(focus);
  function score(test: BuildTarget): number {
    const sum = code.reduce((total, file) => total + nearness(test, file), 0);
    return sum && sum / code.length + FOCUS_WEIGHT * sharedNames(test, focusNames);
  }
  const size = (test: BuildTarget): number =>
    test.sources.filter(isTranslationUnit).reduce((sum, file) => sum + read(file).length, 0);
  return tests
    .map((test) => ({ name: test.name, size: size(test), score: score(test) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || a.size - b.size || a.name.localeCompare(b.name))
    .map(({ name }) => name);
}
