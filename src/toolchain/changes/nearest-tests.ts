// The tests nearest to some edits: first the files that hold them, and then the cases in those files. It needs no build.
import { posix } from 'node:path';
import { memoizeByKey, sum } from '../../support/collections.js';
import {
  isBuildFile,
  isCode,
  isDocument,
  isInProductFolder,
  isInTestFolder,
  isTestName,
  stemOf,
  wordsOfFileName,
} from '../../workspace/file-kinds.js';
import type { TestFile, TestRequest } from '../model.js';
import type { DeclaredTest, BuildTarget } from '../systems/system.js';
import type { ChangedCode } from './changed-files.js';
import type { Sources } from './includes.js';
import { nameSimilarity, identifiersOf, nearestTargets, ownSources, topicOf } from './nearest-targets.js';
import { type CaseDefinition, casesIn, isCaseName } from './test-cases.js';

/** The most test files that are chosen, since a helper that every test names would otherwise select them all. */
const MOST_FILES = 12;
/** Scripts and data tell less about what they test than sources do, so several are taken. */
const NEAREST_SCRIPTS = 3;
/** A file with more cases than this is narrowed to those that use the changed names. */
const MANY_CASES = 100;
const NEAREST_CASES = 30;

const MAIN = /\b(main|\w+_MAIN)\s*\(|#\s*define\s+\w+_(MAIN|RUNNER|IMPLEMENT|MODULE)\b/;
/** Macros and calls by which a test file sets something up for the whole program. */
const GLOBAL_SET_UP = /AddGlobalTestEnvironment|GLOBAL_(FIXTURE|CONFIGURATION)|REGISTER_(LISTENER|REPORTER)/;

export interface TestLayout extends Sources {
  targets: BuildTarget[];
  tests: DeclaredTest[];
}

export interface NearestTests extends TestRequest {
  files: TestFile[];
}

/** The cases that contain an edit. Undefined if part of the edit is above the first case, as in a fixture. */
function editedCases(cases: CaseDefinition[], { lines }: ChangedCode): CaseDefinition[] | undefined {
  const holders = lines.map((line) => cases.findLast((own) => own.line <= line));
  return lines.length > 0 && holders.every((own) => own !== undefined) ? [...new Set(holders)] : undefined;
}

/** The cases that use most of the names in `code`, each name weighed by how few cases use it. */
function casesUsing(cases: CaseDefinition[], code: string): CaseDefinition[] | undefined {
  const used = cases.map(({ text }) => identifiersOf(text));
  const weights = [...identifiersOf(code)].map((name) => ({
    name,
    weight: 1 / used.filter((own) => own.has(name)).length,
  }));
  const scored = cases.map((own, at) => ({
    own,
    score: sum(weights.flatMap(({ name, weight }) => (used[at]?.has(name) ? weight : []))),
  }));
  const best = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return best.length > 0 ? best.slice(0, NEAREST_CASES).map(({ own }) => own) : undefined;
}

/** Of the tests that run one program, those that are named after a source of it, as `net.http.server` is. */
function testsNamedAfter(file: string, tests: DeclaredTest[]): string[] {
  const plain = (text: string): string[] => wordsOfFileName(text).filter((word) => !isTestName(word));
  const [path, stem] = [new Set(plain(file)), plain(stemOf(file))];
  const matches = tests
    .map(({ name }) => ({ name, words: plain(name) }))
    .filter(({ words }) => words.every((word) => path.has(word)) && stem.every((word) => words.includes(word)));
  const longest = Math.max(...matches.map(({ words }) => words.length));
  return stem.length > 0 ? matches.filter(({ words }) => words.length === longest).map(({ name }) => name) : [];
}

class NearestTestFinder {
  readonly #read: Sources['read'];
  readonly #casesOf: (file: string) => CaseDefinition[];
  /** Maps each test source to its program. */
  readonly #sources = new Map<string, BuildTarget>();
  /** The scripts and data that test commands name. */
  readonly #scripts: string[];

  constructor(private readonly layout: TestLayout) {
    this.#read = memoizeByKey(layout.read);
    this.#casesOf = memoizeByKey((file) => casesIn(this.#read(file)));
    for (const target of layout.targets.filter(({ isTest }) => isTest).toReversed()) {
      // A product program that test scripts only run is not a test program, so only sources with test names count.
      const isDriven =
        !isTestName(target.name) &&
        layout.tests.some((test) => test.targets.includes(target.name) && test.files.length > 0);
      for (const file of ownSources(target)) if (isTestName(file) || !isDriven) this.#sources.set(file, target);
    }
    this.#scripts = [...new Set(layout.tests.flatMap(({ files }) => files))].filter((file) => !this.#sources.has(file));
  }

  isTestFile(file: string): boolean {
    return this.#sources.has(file) || this.#scripts.includes(file);
  }

  /**
   * The test files that use a data file or a script: those that name it, or else those that name its folder, or else
   * the most similar ones.
   */
  usersOf(file: string): string[] {
    const all = [...this.#scripts, ...this.#sources.keys()];
    const naming = (name: string): string[] => all.filter((own) => this.#read(own).includes(name));
    const text = this.#read(file);
    // A test that is a link to a shared script has the same text as that script.
    const links = this.#scripts.filter((own) => text !== '' && this.#read(own) === text);
    const byName = [...new Set([...links, ...naming(posix.basename(file))])];
    // A test that is given the product's whole folder, as a style check is, says nothing about one file there.
    const holders = this.#scripts.filter((own) => file.startsWith(`${own}/`) && !isInProductFolder(`${own}/`));
    if (byName.length > 0) return byName;
    if (holders.length > 0 || !isInTestFolder(file)) return holders;
    const folder = posix.dirname(file);
    const byFolder = isTestName(posix.basename(folder)) ? [] : naming(posix.basename(folder));
    return byFolder.length > 0 ? byFolder : this.#likeliest(all, [{ file, lines: [], code: '' }]);
  }

  /** The files that are most like the edits in their names, folders and words. */
  #likeliest(files: string[], edits: ChangedCode[]): string[] {
    const words = topicOf(edits.map(({ code }) => code).join('\n'));
    const score = (own: string): number =>
      sum(
        edits.map(({ file }) => {
          const named = nameSimilarity(topicOf(stemOf(own)), topicOf(stemOf(file)));
          return 2 * named + nameSimilarity(topicOf(own), topicOf(file));
        }),
      ) + nameSimilarity(topicOf(`${stemOf(own)} ${this.#read(own).slice(0, 20_000)}`), words);
    const scored = files.map((file) => ({ file, score: score(file) })).sort((a, b) => b.score - a.score);
    return scored.slice(0, NEAREST_SCRIPTS).map(({ file }) => file);
  }

  /** The one source of tests that is nearest to edited code, or else the scripts that drive a program which holds it. */
  nearestTo(edits: ChangedCode[]): string[] {
    const { targets, tests } = this.layout;
    const sources = { files: this.layout.files, read: this.#read };
    const [files, focus] = [edits.map(({ file }) => file), edits.map(({ code }) => code).join('\n')];
    const [name] = nearestTargets(targets, files, sources, focus);
    const own = [...this.#sources].flatMap(([file, target]) => (target.name === name ? file : []));
    const target = targets.find((other) => other.name === name);
    if (!target || own.length === 0) {
      const driving = tests.filter((test) => (name ? test.targets.includes(name) : test.targets.length === 0));
      return this.#likeliest([...new Set(driving.flatMap((test) => test.files))], edits);
    }
    // To rank the target's sources, each is treated as a program of its own that links the rest of the target.
    const rest = { ...target, kind: 'library' as const, isTest: false };
    const dependencies = target.dependencies && [...target.dependencies, rest.name];
    const withCases = own.filter((file) => this.#casesOf(file).length > 0);
    const parts = (withCases.length > 0 ? withCases : own).map((file) => ({
      ...target,
      name: file,
      sources: [file],
      dependencies,
    }));
    const libraries = targets.filter(({ kind }) => kind !== 'program');
    return [...nearestTargets([...libraries, rest, ...parts], files, sources, focus), ...own].slice(0, 1);
  }

  /** `choose` may narrow a source to some of its cases. */
  testFileOf(file: string, choose: (cases: CaseDefinition[]) => CaseDefinition[] | undefined): TestFile {
    const target = this.#sources.get(file);
    if (!target)
      return { file, tests: this.layout.tests.flatMap(({ name, files }) => (files.includes(file) ? name : [])) };
    const all = this.#casesOf(file);
    const chosen = choose(all) ?? all;
    const cases = chosen.map(({ name }) => name);
    if (cases.length === 0 || (chosen === all && ownSources(target).length === 1)) return { file, target: target.name };
    const running = this.layout.tests.filter(({ targets }) => targets[0] === target.name);
    const byCase = running.flatMap(({ name }) => (cases.some((key) => isCaseName(key, name)) ? name : []));
    const tests = running.length < 2 ? [] : byCase.length > 0 ? byCase : testsNamedAfter(file, running);
    return { file, target: target.name, ...(tests.length > 0 ? { tests } : { cases }) };
  }

  /** The targets that these tests need. Undefined, which means all targets, if some script's needs are unknown. */
  targetsFor(files: TestFile[]): string[] | undefined {
    const needs = files.flatMap(({ target, tests = [] }) =>
      target
        ? [[target]]
        : this.layout.tests.filter(({ name }) => tests.includes(name)).map((test) => test.goals ?? test.targets),
    );
    return needs.some(({ length }) => length === 0) ? undefined : [...new Set(needs.flat())];
  }

  /** Cases register themselves, so a program can be linked without the sources of those that are not wanted. */
  omittedFor(files: TestFile[]): string[] {
    const isSeparable = ({ target, tests, cases }: TestFile): boolean =>
      tests !== undefined ||
      (cases !== undefined && this.layout.tests.filter(({ targets }) => targets[0] === target).length < 2);
    const whole = new Set(files.filter((own) => !isSeparable(own)).map(({ target }) => target));
    const programs = new Set(files.flatMap(({ target }) => (whole.has(target) ? [] : (target ?? []))));
    const holders = (file: string): number =>
      this.layout.targets.filter(({ sources }) => sources.includes(file)).length;
    return [...this.#sources].flatMap(([file, { name }]) => {
      if (!programs.has(name) || files.some((own) => own.file === file) || holders(file) > 1) return [];
      const text = this.#read(file);
      const registersItself = this.#casesOf(file).some(({ text: own }) => !/^\s*void/.test(own));
      return registersItself && !MAIN.test(text) && !GLOBAL_SET_UP.test(text) ? file : [];
    });
  }
}

/** The edited tests, and those that read edited data. Where there are none, the tests nearest to the edited code. */
export function nearestTests(layout: TestLayout, edits: ChangedCode[]): NearestTests {
  const finder = new NearestTestFinder(layout);
  const others = edits.filter(({ file }) => !finder.isTestFile(file) && !isBuildFile(file) && !isDocument(file));
  const code = others.filter(({ file }) => isCode(file, layout.read(file)));
  const edited = edits.filter(({ file }) => finder.isTestFile(file)).map(({ file }) => file);
  const users = others.filter((edit) => !code.includes(edit)).flatMap(({ file }) => finder.usersOf(file));
  const direct = [...new Set([...edited, ...users])];
  const unplaced = code.length > 0 ? code : others;
  const chosen = direct.length > 0 || unplaced.length === 0 ? direct : finder.nearestTo(unplaced);
  const focus = edits.map((edit) => edit.code).join('\n');
  const files = chosen.slice(0, Math.max(MOST_FILES, edited.length)).map((file) =>
    finder.testFileOf(file, (cases) => {
      const edit = edits.find((own) => own.file === file);
      const own = edit && editedCases(cases, edit);
      if (others.length === 0 || (edit && !own)) return own;
      const using = cases.length > MANY_CASES ? casesUsing(cases, focus) : undefined;
      return using && [...new Set([...(own ?? []), ...using])];
    }),
  );
  return { targets: finder.targetsFor(files), files, omitted: finder.omittedFor(files) };
}
