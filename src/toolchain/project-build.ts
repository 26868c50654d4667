import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { memoizeByKey } from '../support/collections.js';
import { UserError } from '../support/errors.js';
import { parseJson } from '../support/json.js';
import { replaceEntry } from '../workspace/files.js';
import { changedFiles, type ChangedCode } from './changes/changed-files.js';
import { compilationOf } from './changes/compilation.js';
import { nearestTargets } from './changes/nearest-targets.js';
import { type NearestTests, nearestTests } from './changes/nearest-tests.js';
import { hasEmptyObjects, omitting, removeEmptyObjects } from './compiler/omitted-sources.js';
import { recipeOf } from './compiler/recipe.js';
import { adaptToSystem, noteAdaptations } from './compiler/shims.js';
import { configure, type ConfiguredBuild, type VerificationInputs } from './configuring/configure.js';
import { compileCommandOf, describeToolchain } from './configuring/describe.js';
import { isCode } from '../workspace/file-kinds.js';
import { readLinkers } from './diagnostics/readers/linker.js';
import { definitionLine } from './frameworks/definition.js';
import type {
  BuildChoices,
  BuildOutcome,
  BuildLocation,
  CompiledChanges,
  TestRequest,
  TestResult,
  TestRun,
  Toolchain,
} from './model.js';
import { runPrepareCommand } from './configuring/prepare.js';
import { linkPrograms, type Program, programsOf, wordsOfCommand } from './building/programs.js';
import { regenerate } from './building/regenerate.js';
import { readRepositoryConfig } from './configuring/repository-config.js';
import { mergeResults } from './running/results.js';
import { testFilterOf } from './running/selection.js';
import type { Driver } from './systems/system.js';
import { BuildEnvironment } from './building/environment.js';

/** A configured copy. After an edit, configure again: that regenerates, and costs little where nothing changed. */
export interface ProjectBuild {
  /** Undefined if no build system was found or none could be configured. Every build then fails, and says why. */
  system: Toolchain['system'] | undefined;
  buildEnv: BuildEnvironment;
  /** For inspecting the build. Undefined if `system` is undefined. */
  configured: ConfiguredBuild | undefined;
  /** What the user should know, such as a fixture that failed. Builds and runs add to it. */
  notes: string[];
  toolchain(): Promise<Toolchain | undefined>;
  /** Builds some targets, or everything, and goes on past errors. */
  build(targets?: string[]): Promise<BuildOutcome>;
  /** Brings up to date the libraries of `compileCommand`, those built before, and whatever `text` names. */
  updateLibraries(text?: string): Promise<BuildOutcome>;
  /** Builds, then runs. No program older than its sources is run. */
  test(request?: TestRequest): Promise<TestRun>;
  testTargets(): string[];
  programs(): Program[];
  nearestTests(edits: ChangedCode[]): NearestTests;
  /** The test targets that reach these files, nearest first. It needs no build. `focus` is the code that matters most. */
  nearestTargets(files: string[], focus: string): string[];
  compilation(files: string[]): Promise<CompiledChanges>;
}

const NOTHING_TO_BUILD: BuildOutcome = { built: true, brokenTargets: [], log: '' };

function unbuildable(buildEnv: BuildEnvironment, log: string): ProjectBuild {
  const failed = { built: false, brokenTargets: [], log };
  return {
    system: undefined,
    buildEnv,
    configured: undefined,
    notes: buildEnv.notes,
    toolchain: () => Promise.resolve(undefined),
    build: () => Promise.resolve(failed),
    updateLibraries: () => Promise.resolve(failed),
    test: () => Promise.resolve({ ...failed, tests: [] }),
    testTargets: () => [],
    programs: () => [],
    nearestTests: () => ({ targets: undefined, files: [], omitted: [] }),
    nearestTargets: () => [],
    compilation: (files) => Promise.resolve({ compiled: [], uncompiled: files.filter((file) => isCode(file)) }),
  };
}

function checkTargets(driver: Driver, names: string[]): void {
  const known = driver.targets().map(({ name }) => name);
  const offered = driver.targets().flatMap(({ name, kind }) => (kind === 'other' ? [] : name));
  const unknown = names.find((name) => (driver.knowsAllTargets ? !known.includes(name) : name.startsWith('-')));
  if (unknown === undefined) return;
  const shown = unknown.slice(0, 200);
  const nearest = offered.sort((a, b) => distance(a, shown) - distance(b, shown)).slice(0, 8);
  throw new UserError(
    `There is no target "${shown}".`,
    `The nearest are: ${nearest.join(', ') || 'none'}. \`filter\` takes a test's name.`,
  );
}

/** The targets that hold these tests, if each has one. */
function targetsOf({ only }: TestRequest): string[] | undefined {
  const targets = only?.flatMap(({ target }) => target ?? []);
  return targets?.length === only?.length ? targets && [...new Set(targets)] : undefined;
}

/** The libraries and programs that a command needs, and the libraries that were built before. */
async function targetsUsedBy(text: string, configured: ConfiguredBuild): Promise<string[]> {
  const { buildEnv } = configured.context;
  const { linked, objectsOf } = await recipeOf(configured);
  const words = wordsOfCommand(text);
  const wanted = configured.driver.targets().filter(({ name, kind, artifact, objects = [] }) => {
    if (!artifact)
      return objects.some((object) => linked.includes(object) || text.includes(object) || buildEnv.stat(object));
    const isNamed = text.includes(`/${buildEnv.shortName(artifact)}`);
    if (kind !== 'library')
      return isNamed || name === objectsOf || words.has(name) || words.has(posix.basename(artifact));
    const isLinked =
      linked.includes(artifact) || text.includes(`-l${posix.basename(artifact).replace(/^lib|\..*/g, '')}`);
    return isNamed || isLinked || buildEnv.stat(artifact) !== undefined;
  });
  return wanted.map(({ name }) => name);
}

function buildable(configured: ConfiguredBuild, changed: string[]): ProjectBuild {
  const { driver, system } = configured;
  const { buildEnv, config } = configured.context;

  const programs = (): Program[] => programsOf(driver.targets());
  const sources = { files: buildEnv.files, read: (file: string) => buildEnv.read(file) };
  linkPrograms(buildEnv, programs());

  async function build(targets?: string[]): Promise<BuildOutcome> {
    if (targets?.length === 0) return NOTHING_TO_BUILD;
    if (targets) checkTargets(driver, targets);
    removeEmptyObjects(buildEnv);
    const first = await driver.build(targets);
    const outcome = !first.built && adaptToSystem(buildEnv, first.log) ? await driver.build(targets) : first;
    noteAdaptations(buildEnv);
    linkPrograms(buildEnv, programs());
    return outcome;
  }

  /**
   * Builds without the omitted sources. If linking then fails, the wanted tests needed one of them, so it builds again
   * in full.
   */
  async function buildFor({ targets, omitted = [] }: TestRequest): Promise<BuildOutcome> {
    if (omitted.length === 0) return build(targets);
    const outcome = await omitting(buildEnv, omitted, () => build(targets));
    const doesNotLink = !outcome.built && hasEmptyObjects(buildEnv) && [...readLinkers(outcome.log)].length > 0;
    return doesNotLink ? build(targets) : outcome;
  }

  /** Results for the test targets that failed to build, since their cases can't be listed without the program. */
  function unreported(tests: TestResult[], { brokenTargets }: BuildOutcome, asked: string[] | undefined): TestResult[] {
    const reported = new Set(tests.map(({ target }) => target));
    return driver
      .targets()
      .filter(
        ({ name, isTest }) =>
          isTest && brokenTargets.includes(name) && !reported.has(name) && (asked?.includes(name) ?? true),
      )
      .map(({ name, artifact = name }) => ({
        program: buildEnv.shortName(artifact),
        name,
        status: 'not-run',
        target: name,
        message: 'Its program was not built',
      }));
  }

  function withPlaces(tests: TestResult[]): TestResult[] {
    const sources = new Map(driver.targets().map((target) => [target.name, target.sources]));
    const read = memoizeByKey((file) => buildEnv.read(file));
    return tests.map((result) => {
      if (result.status !== 'failed' || result.file) return result;
      const places = (sources.get(result.target ?? '') ?? []).map((file) => ({
        file,
        line: definitionLine(result.name, read(file)),
      }));
      return { ...result, ...places.find(({ line }) => line) };
    });
  }

  async function test(given: TestRequest = {}): Promise<TestRun> {
    const targets = given.targets ?? (system.name === 'commands' ? undefined : targetsOf(given));
    const strict = configured.context.instrumentation !== undefined;
    const request = { ...given, targets, strict, timeoutSeconds: given.timeoutSeconds ?? config.timeoutSeconds };
    const outcome = await buildFor(request);
    // After a failed build, the repository's own `test` command would run programs left by an earlier build.
    if (targets?.length === 0 || (!outcome.built && system.name === 'commands')) return { ...outcome, tests: [] };
    const { tests: all, rebuilt } = await driver.runTests(request);
    if (rebuilt && adaptToSystem(buildEnv, rebuilt.log)) return test(given);
    // A build system that starts its tests itself has run them all.
    const tests = (system.inSource || request.only ? testFilterOf(request)?.(all) : undefined) ?? all;
    const final = outcome.built ? (rebuilt ?? outcome) : outcome;
    return { ...final, tests: mergeResults([...withPlaces(tests), ...unreported(tests, final, targets)]) };
  }

  return {
    system: system.name,
    buildEnv,
    configured,
    notes: buildEnv.notes,
    toolchain: () => describeToolchain(configured),
    build,
    async updateLibraries(text = '') {
      const outcome = await build(driver.knowsAllTargets ? await targetsUsedBy(text, configured) : undefined);
      // The command may have been suggested for another copy, which alone has its response files.
      if (text.includes('.rsp')) await compileCommandOf(configured);
      return outcome;
    },
    test,
    testTargets: () => driver.targets().flatMap(({ name, isTest }) => (isTest ? name : [])),
    programs,
    nearestTests: (edits) =>
      nearestTests({ ...sources, targets: driver.targets(), tests: driver.declaredTests?.() ?? [] }, edits),
    nearestTargets: (files, focus) => nearestTargets(driver.targets(), files, sources, focus),
    compilation: (files) => compilationOf(configured, files, changed),
  };
}

const choicesSchema = z.object({ standard: z.string().optional(), options: z.array(z.string()).optional() });

/**
 * Saves and returns the given choices. If none are given, the saved ones are used, since a change would rebuild
 * everything.
 */
function choicesFor({ copy }: BuildLocation, given: BuildChoices | undefined): BuildChoices {
  const file = join(copy.state, 'choices.json');
  if (given) replaceEntry(file, (temporary) => writeFileSync(temporary, JSON.stringify(given)));
  return given ?? (existsSync(file) ? parseJson(readFileSync(file, 'utf8'), choicesSchema, file) : {});
}

/** Prepares, regenerates and configures a copy, as far as each is needed. */
export async function configureBuild(
  location: BuildLocation,
  choices?: BuildChoices,
  verificationInputs: VerificationInputs = {},
): Promise<ProjectBuild> {
  const config = readRepositoryConfig(location.project.root);
  const buildEnv = new BuildEnvironment(location);
  const isPrepared = config.prepare !== undefined && (await runPrepareCommand(buildEnv, config.prepare));
  const failure = config.regenerate && (await regenerate(buildEnv, config.regenerate));
  if (failure) return unbuildable(buildEnv, failure);
  const changed = await changedFiles(location);
  const configured = await configure(buildEnv, {
    config,
    asked: choicesFor(location, choices),
    changed,
    isPrepared,
    ...verificationInputs,
  });
  return typeof configured === 'string' ? unbuildable(buildEnv, configured) : buildable(configured, changed);
}
