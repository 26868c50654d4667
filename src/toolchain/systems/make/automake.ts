import { posix } from 'node:path';
import { groupBy } from '../../../support/collections.js';
import { folderTracker, locator } from '../../diagnostics/locate.js';
import { isBuildFile, isTestName, isVendored } from '../../../workspace/file-kinds.js';
import type { TestResult, TestStatus } from '../../model.js';
import { placeCase, resultOf, unbuiltResult } from '../../running/judge.js';
import { notePassedAlone, runCommands } from '../../running/run-commands.js';
import { programCommand, runObserved, type ObservedRun, withCommandResult } from '../../running/run-observed.js';
import { readTapCases } from '../../running/tap-cases.js';
import { lastLines, type BuildEnvironment } from '../../building/environment.js';
import { buildWithMake, failedRebuild, recordedLink, withLinkedPrograms } from '../recorded.js';
import type { BuildContext, Driver, BuildTarget } from '../system.js';
import { type Makefile, makeLine, readMakefile, sourcesOf } from './database.js';

/** Automake's words for a test that did not fail. */
const STATUSES: Partial<Record<string, TestStatus>> = { PASS: 'passed', XFAIL: 'passed', SKIP: 'skipped' };

const VERDICT = /^(X?PASS|X?FAIL|SKIP|ERROR): (\S+)(.*)/gm;

const HARNESS_VARIABLES = ['XFAIL_TESTS', 'TESTS_ENVIRONMENT', 'AM_TESTS_ENVIRONMENT', 'LOG_COMPILER', 'AM_LOG_FLAGS'];

/** A checkout's times can make a committed `configure` look old, and remaking it would put it in the diff. */
function keptGenerated({ buildEnv, folder, changed }: BuildContext): string[] {
  const isKept = buildEnv.files.includes(posix.join(folder, 'configure')) && !changed.some(isBuildFile);
  return isKept ? ['ACLOCAL=:', 'AUTOCONF=:', 'AUTOMAKE=:', 'AUTOHEADER=:'] : [];
}

function testTarget(buildEnv: BuildEnvironment, makefile: Makefile, test: string): BuildTarget {
  const artifact = buildEnv.absolute(test, makefile.folder);
  // Automake names an object after its program when the program has flags of its own.
  const objects = makefile.rules
    .get(test)
    ?.prerequisites.map((object) => object.replace(`${test.replace(/\W/g, '_')}-`, ''));
  const sources = new Set([test, ...(objects ?? [])].flatMap((goal) => sourcesOf(buildEnv, makefile, goal)));
  return {
    name: buildEnv.shortName(artifact),
    kind: objects ? 'program' : 'other',
    artifact,
    sources: [...sources],
    isTest: true,
  };
}

interface Suite {
  tests: BuildTarget[];
  /**
   * What runs the tests: Automake's `TESTS`, only a `check-local` rule, or nothing, in which case the programs with
   * test names are run directly.
   */
  harness: 'tests' | 'rule' | 'none';
  /** How the tests are started and judged. */
  settings: string[];
}

async function readSuite(buildEnv: BuildEnvironment, options: string[]): Promise<Suite> {
  const lists = buildEnv.files.filter(
    (file) =>
      posix.basename(file) === 'Makefile.am' && !isVendored(file) && buildEnv.stat(file.slice(0, -'.am'.length)),
  );
  const makefiles: Makefile[] = [];
  for (const list of lists.filter((file) =>
    /TESTS|(check|noinst)_PROGRAMS|check-local|^include /m.test(buildEnv.read(file)),
  )) {
    makefiles.push(
      await readMakefile(buildEnv, posix.dirname(list), options, [
        'TESTS',
        'check_PROGRAMS',
        'noinst_PROGRAMS',
        ...HARNESS_VARIABLES,
      ]),
    );
  }
  const listedIn = (variable: string): BuildTarget[] =>
    makefiles.flatMap(
      (makefile) =>
        makefile.variables
          .get(variable)
          ?.match(/\S+/g)
          ?.map((test) => testTarget(buildEnv, makefile, test)) ?? [],
    );
  const tests = listedIn('TESTS');
  const settings = makefiles.flatMap(({ variables, rules }) => [
    ...HARNESS_VARIABLES.map((name) => `${name} = ${variables.get(name) ?? ''}`),
    ...(rules.get('check-local')?.recipe.split('\n') ?? []),
  ]);
  if (tests.length > 0) return { tests, harness: 'tests', settings };
  return {
    settings,
    tests: [...listedIn('check_PROGRAMS'), ...listedIn('noinst_PROGRAMS').filter(({ name }) => isTestName(name))],
    harness: makefiles.some(({ rules }) => rules.has('check-local')) ? 'rule' : 'none',
  };
}

/** Automake's verdict on each test, or that test's cases where it has some. */
function readResults(buildEnv: BuildEnvironment, { whole, programs }: ObservedRun): TestResult[] {
  const folderAt = folderTracker(whole.log);
  const lines = [...whole.log.matchAll(VERDICT)];
  const locate = locator(buildEnv.location.sandbox);
  // Automake's TAP driver prints a line for each point.
  const byTest = groupBy(lines, ({ 2: file = '', index }) => buildEnv.absolute(file, folderAt(index)));
  const results = [...byTest].flatMap(([path, verdicts]) => {
    // A test's own output can hold such lines too.
    if (!buildEnv.stat(path)) return [];
    const command = programCommand(buildEnv, path, posix.dirname(path));
    const words = verdicts.map(([, word = '']) => word);
    const word = words.find((one) => !STATUSES[one]) ?? words.find((one) => one !== 'SKIP') ?? 'SKIP';
    const status = STATUSES[word] ?? 'failed';
    const agrees = (own: TestResult[]): boolean =>
      own.length > 0 && own.some((result) => result.status === 'failed') === (status === 'failed');
    const own = programs.get(command.program) ?? [];
    const isTap = verdicts.some(([, , , point]) => point);
    if (agrees(own) && !isTap && !word.startsWith('X')) return own;
    const log = buildEnv.read(`${path}.log`) || buildEnv.read(path.replace(/\.\w+$/, '.log'));
    const stream = readTapCases(buildEnv, command, log.replace(VERDICT, ''), status === 'failed');
    const points = (stream?.cases ?? []).map((found) => placeCase(command, found, locate));
    if (agrees(points) && !stream?.fault) return points;
    const cause = [stream?.fault, lastLines(log)].filter(Boolean).join(': ');
    const message = word === 'XPASS' ? 'It should have failed' : cause;
    if (status === 'failed') return [...points, resultOf(command, command.name, status, message)];
    return resultOf(command, command.name, status);
  });
  return results.length > 0 ? results : [...programs.values()].flat();
}

const failingPrograms = (results: TestResult[]): string[] => [
  ...new Set(results.flatMap(({ program, status }) => (status === 'failed' ? program : []))),
];

export async function openAutomake(context: BuildContext): Promise<Driver> {
  const { buildEnv, folder } = context;
  const options = keptGenerated(context);
  const { tests: declared, harness, settings } = await readSuite(buildEnv, options);
  const makeIn = (where: string, words: string[]): string => makeLine(buildEnv, where, ['-k', ...options, ...words]);

  /** The nearest folder above a target that has a Makefile, and the target's name there. */
  function placeOf(name: string, where = posix.dirname(name)): [string, string] {
    const isTop = where === posix.dirname(where);
    return isTop || buildEnv.stat(`${where}/Makefile`)
      ? [where, posix.relative(where, name)]
      : placeOf(name, posix.dirname(where));
  }

  const runTests: Driver['runTests'] = async (request) => {
    const commands = declared
      .filter(({ name }) => request.targets?.includes(name) ?? true)
      .map(({ name }) => programCommand(buildEnv, buildEnv.absolute(name), buildEnv.absolute(placeOf(name)[0])));
    if (harness === 'none' || (harness === 'rule' && request.targets))
      return { tests: await runCommands(buildEnv, commands, request) };
    const built = commands.filter(({ words }) => words.length > 0);
    // Automake runs none of a folder's tests unless all of its programs build.
    const singly = harness === 'tests' && (request.targets !== undefined || built.length < commands.length);
    const parallel = !request.strict && harness === 'tests' && built.length > 1;
    const check = async (names: string[] | undefined, jobs: boolean): Promise<ObservedRun> => {
      const lines = [...groupBy(names?.map((name) => placeOf(name)) ?? [], ([where]) => where)].map(([where, places]) =>
        makeIn(where, ['check-TESTS', `TESTS=${places.map(([, goal]) => goal).join(' ')}`, 'check_PROGRAMS=']),
      );
      const line = [
        ...(jobs ? ['export MAKEFLAGS=-j$CPPMEND_JOBS'] : []),
        ...(names ? lines : [makeIn(folder, ['check'])]),
      ];
      return runObserved(buildEnv, { name: 'make check', program: 'make', line: line.join('\n') }, request);
    };
    let watched = await check(singly ? built.map(({ name }) => name) : undefined, parallel);
    let results = readResults(buildEnv, watched);
    const failed = failingPrograms(results);
    if (parallel && failed.length > 0) {
      watched = await check(failed, false);
      results = [...results.filter(({ program }) => !failed.includes(program)), ...readResults(buildEnv, watched)];
      const confirmed = failingPrograms(results);
      notePassedAlone(
        buildEnv,
        failed.filter((name) => !confirmed.includes(name)),
      );
    }
    const reported = new Set(results.map(({ program }) => program));
    const missing = (harness === 'tests' ? commands : [])
      .filter(({ program }) => !reported.has(program))
      .map((command) =>
        built.includes(command)
          ? resultOf(command, command.name, 'not-run', '`make check` did not reach it')
          : unbuiltResult(command),
      );
    return {
      tests: [...(!singly || built.length > 0 ? withCommandResult(buildEnv, watched.whole, results) : []), ...missing],
      rebuilt: failedRebuild(buildEnv, watched.whole),
    };
  };

  return {
    folder: buildEnv.absolute(folder),
    targets: () =>
      withLinkedPrograms(buildEnv, declared).map((target) => ({
        ...target,
        isTest: declared.some(({ name }) => name === target.name),
      })),
    knowsAllTargets: false,
    hasTests: declared.length > 0 || harness === 'rule',
    build(names) {
      const programs = (names ?? declared.filter(({ kind }) => kind === 'program').map(({ name }) => name)).map(
        (name) => placeOf(name),
      );
      const folders = [...new Set(programs.map(([where]) => where))];
      const steps = folders.map((own) =>
        makeIn(own, ['--', ...programs.flatMap(([where, goal]) => (where === own ? goal : []))]),
      );
      // A script may run any of the programs that are built for `check`.
      const hasScript = declared.some(({ name, sources }) => sources.length === 0 && (names?.includes(name) ?? true));
      const helpers = harness === 'tests' && (hasScript || !names) ? [makeIn(folder, ['check', 'TESTS='])] : [];
      // Make does not go to other folders for the libraries that a test needs, so `all` comes first.
      return buildWithMake(buildEnv, [makeIn(folder, []), ...helpers, ...steps]);
    },
    runTests,
    declaredTests: () =>
      declared
        .filter(({ name }) => buildEnv.holds(name))
        .map(({ name }) => ({ name, targets: [], goals: [name], files: [name] })),
    testRecipe: () => Promise.resolve(settings),
    linkOf: (target) => recordedLink(buildEnv, target),
  };
}
