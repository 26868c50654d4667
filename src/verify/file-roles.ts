// Classifies files as product code, tests, build files or data. The build says which files a compiler read, and for
// which library or program. Names decide only what the build leaves open, such as whether a header that only tests
// include belongs to them or to a header-only library. Taking product code for a test is the safer mistake: at worst,
// the candidate is sent for review.
import { posix } from 'node:path';
import { groupBy, memoizeByKey } from '../support/collections.js';
import { type BuildModel, EMPTY_MODEL } from '../toolchain/inspection/build-model.js';
import type { CompiledChanges } from '../toolchain/model.js';
import {
  isBuildFile,
  isCode,
  isDocument,
  isInProductFolder,
  isInTestFolder,
  isTestName,
  isTestPath,
  isTranslationUnit,
  stemOf,
  wordsOfFileName,
} from '../workspace/file-kinds.js';

/** A `resource` is data that only the product's code names. Any other `data` may hold what a test expects. */
export type FileRole = 'code' | 'resource' | 'build' | 'test' | 'data' | 'document';

export type RoleOf = (file: string) => FileRole;

export interface RoleEvidence {
  /** ROOT's text of a file, or the candidate's where ROOT has none. */
  read: (file: string) => string;
  /** ROOT's files. Without them, no data or document is looked for in other files. */
  files?: string[];
  /** ROOT's build and the candidate's, as far as they were made. A file is a test if it is one in any of them. */
  models?: BuildModel[];
  compiled?: CompiledChanges['compiled'];
  /** The targets that a test runs with no argument, and judges by the exit code alone. */
  selfChecking?: string[] | undefined;
  /** The command and the files of the reproduction. */
  reproduction?: string | undefined;
  /** The files whose `main` the candidate leaves with fewer ways to fail, while it changes other code too. */
  failingLess?: string[];
}

export const TEST_CASE = /^[ \t]*((TYPED_)?TEST(_[FP])?|([A-Z]+_){0,3}(TEST_CASE|SCENARIO)(_[A-Z]+)?)\s*\(/m;
const MAIN = /\b(main|QTEST_\w*MAIN)\s*\(/;
/** A function, a type, or a header of the project's that may hold either. */
const MORE_THAN_VALUES = /\w\(|\b(class|struct|template)\b|#\s*include\s*("|<.*\/)/;

/** How many statements from a file's `main` on can end the program with a failure. */
export function failingExits(text: string): number {
  const start = text.search(MAIN);
  return start < 0 ? 0 : [...text.slice(start).matchAll(/\b(return|exit)\b(?![\s(]*(0|EXIT_SUCCESS)[\s)]*;)/g)].length;
}

type ModelTarget = BuildModel['targets'][number];

const isForTests = ({ isTest, onlyForTests = false }: ModelTarget): boolean => isTest || onlyForTests;
const isPublicHeader = (file: string): boolean =>
  /(^|\/)include\//.test(file) && !isInTestFolder(file.replace(/include\/.*/, ''));

/** Gives the function that says, by one build, whether a file of code belongs to the tests. */
function testCodeIn(model: BuildModel, evidence: RoleEvidence): (file: string) => boolean {
  const { read, selfChecking = [], failingLess = [], reproduction } = evidence;
  const owners = groupBy(
    model.targets.flatMap((target) => target.sources.filter(isTranslationUnit).map((source) => ({ source, target }))),
    ({ source }) => source,
  );
  const ownersOf = (source: string): ModelTarget[] => owners.get(source)?.map(({ target }) => target) ?? [];
  const readers = new Map(model.readers);
  const named = new Set(reproduction?.match(/[\w.+-]+/g));
  const isReproduced = (...names: string[]): boolean =>
    reproduction === undefined || names.some((name) => named.has(posix.basename(name)));

  /** Such as `test_support`. A library called `hit_test` is the product's if the reproduction uses it. */
  const isTestLibrary = ({ name, kind, sources }: ModelTarget): boolean =>
    kind === 'library' &&
    wordsOfFileName(name).some((word) => word.startsWith('test')) &&
    !sources.some(isInProductFolder) &&
    !isReproduced(name, `-l${name}`, `lib${name}.a`, `lib${name}.so`, ...sources);

  /** A library, or a program that no test runs, unless all of it lies among the tests. */
  const isProduct = (target: ModelTarget): boolean =>
    !isForTests(target) && !isTestLibrary(target) && !target.sources.filter(isTranslationUnit).every(isInTestFolder);

  /** A program that a test runs is either the test itself or the product that it tests. */
  function isTestProgram(source: string, programs: ModelTarget[]): boolean {
    const checksItself = programs.some(
      ({ name, onlyForTests }) => onlyForTests === true || selfChecking.includes(name),
    );
    const isUsed = isReproduced(source, ...programs.map(({ name }) => name));
    // Its exit code decides those tests, so removing a way to fail is an edit to a test.
    if (failingLess.includes(source)) return true;
    return isTestName(source) || !isUsed || (checksItself && !isInProductFolder(source));
  }

  const isTestUnit = memoizeByKey((source): boolean => {
    const targets = ownersOf(source);
    if (targets.some((target) => isProduct(target) && target.kind !== 'program')) return false;
    if (isInTestFolder(source) || targets.some(isTestLibrary)) return true;
    const text = read(source);
    const [hasMain, hasCases] = [MAIN.test(text), TEST_CASE.test(text)];
    if (targets.length === 0 || targets.some(isProduct)) {
      if (hasMain || hasCases) return isTestName(source) && (targets.length === 0 || isTestPath(source));
      return targets.length === 0 && isTestPath(source) && !isInProductFolder(source);
    }
    if (hasCases) return true;
    if (hasMain) return isTestProgram(source, targets);
    // `hit_test.cpp` is the product's if the reproduction compiles it, and `test_support.cpp` never is.
    return isTestPath(source) ? /^te?st/i.test(stemOf(source)) || !isReproduced(source) : isBesideTests(source);
  });

  /**
   * Whether the file shares a folder with tests whose names don't say "test". Everything in such a folder counts as a
   * test.
   */
  function isBesideTests(file: string): boolean {
    const folder = posix.dirname(file);
    if (folder === '.' || isInProductFolder(file)) return false;
    const beside = [...owners.keys()].filter((source) => posix.dirname(source) === folder && !isTestName(source));
    return beside.some((source) => (MAIN.test(read(source)) || TEST_CASE.test(read(source))) && isTestUnit(source));
  }

  function isTestHeader(file: string): boolean {
    const sources = readers.get(file)?.flatMap((index) => model.units[index]?.source ?? []) ?? [];
    const isInProduct = (source: string): boolean =>
      !isTestUnit(source) && (ownersOf(source).length === 0 || ownersOf(source).some(isProduct));
    if (sources.some(isInProduct) || isPublicHeader(file)) return false;
    if (isInTestFolder(file)) return true;
    if (isTestPath(file)) return sources.length > 0 || !isInProductFolder(file);
    return isBesideTests(file) || (sources.length > 0 && sources.every(isTestUnit) && holdsExpectations(file));
  }

  /**
   * Whether a header that only tests read holds expected values: it has no code, and neither the reproduction nor a
   * product header names it.
   */
  function holdsExpectations(file: string): boolean {
    if (posix.isAbsolute(file) || isInProductFolder(file) || isReproduced(file) || MORE_THAN_VALUES.test(read(file)))
      return false;
    const name = posix.basename(file);
    return ![...readers.keys()].some(
      (other) => !isTranslationUnit(other) && !isTestPath(other) && other !== file && read(other).includes(name),
    );
  }

  return (file) => (isTranslationUnit(file) ? isTestUnit(file) : isTestHeader(file));
}

export function fileRoles(evidence: RoleEvidence): RoleOf {
  const { read, files = [], models = [], compiled = [] } = evidence;
  const wasRead = new Set(models.flatMap(({ readers }) => readers.map(([file]) => file)));
  const views = (models.length > 0 ? models : [EMPTY_MODEL]).map((model) => ({
    knows: new Set([...model.readers.map(([file]) => file), ...model.targets.flatMap(({ sources }) => sources)]),
    isTest: testCodeIn(model, evidence),
  }));

  function isTestCode(file: string): boolean {
    const informed = views.filter(({ knows }) => knows.has(file));
    return (informed.length > 0 ? informed : views).some(({ isTest }) => isTest(file));
  }

  function roleOfOther(file: string): FileRole {
    if (isInTestFolder(file)) return 'test';
    const name = posix.basename(file);
    const isScriptOrTest = (other: string): boolean =>
      isBuildFile(other) || isTestName(other) || /\.(sh|py)$/.test(other);
    const naming = files.filter(
      (other) => other !== file && (wasRead.has(other) || isScriptOrTest(other)) && read(other).includes(name),
    );
    const byProduct = naming.filter((other) => wasRead.has(other) && !isTestCode(other));
    if (naming.length > byProduct.length) return 'data';
    if (naming.length > 0) return 'resource';
    return isDocument(file) ? 'document' : 'data';
  }

  return memoizeByKey((file): FileRole => {
    const generatedFile = compiled.find((entry) => entry.file === file)?.through;
    if (generatedFile !== undefined) return isTestCode(generatedFile) || isInTestFolder(file) ? 'test' : 'code';
    if (wasRead.has(file) || isCode(file, read(file))) return isTestCode(file) ? 'test' : 'code';
    return isBuildFile(file) ? 'build' : roleOfOther(file);
  });
}
