// The results of one build, one run of the project's tests and one run of a Test, as plain data.
import type { CallContext } from '../support/progress.js';
import type { ReproductionCheck, Test } from '../schemas/selection.js';
import type { BuildEnvironment } from '../toolchain/building/environment.js';
import { readRecords } from '../toolchain/compiler/records.js';
import { strictWarnings, type Warning } from '../toolchain/compiler/warnings.js';
import { type LineCounts, readCounters, resetCounters } from '../toolchain/coverage/counters.js';
import { type Exit, takeExits } from '../toolchain/coverage/exits.js';
import { TRACING_FOLDER, traceable } from '../toolchain/coverage/instrument.js';
import { type Diagnostic, diagnosticText } from '../toolchain/diagnostics/diagnostic.js';
import { type ParsedOutput, readOutput } from '../toolchain/diagnostics/read.js';
import { type BuildModel, buildModelOf, EMPTY_MODEL } from '../toolchain/inspection/build-model.js';
import type { BuildOutcome, CompiledChanges, TestRequest, TestResult } from '../toolchain/model.js';
import type { ProjectBuild } from '../toolchain/project-build.js';
import { readRepositoryConfig } from '../toolchain/configuring/repository-config.js';
import { isWholeCommand } from '../toolchain/running/run-observed.js';
import { checkReproduction } from '../toolchain/reproduction/check.js';
import { runTest } from '../toolchain/reproduction/run-test.js';
import { hitLimit } from '../toolchain/running/judge.js';
import type { BuildTree, Variant } from './build-tree.js';
import type { Cacheable } from './result-cache.js';

const OUTPUT_CHARACTERS = 3000;
const SHOWN_ERRORS = 3;
/** What `timeout` exits with. */
const TIMED_OUT = 124;

interface RunOutput {
  /** Compiler and linker errors. */
  errors: Pick<Diagnostic, 'file' | 'message'>[];
  output: string;
}

/** For each file that was counted, its lines that hold code, and those of them that ran. */
export type ExecutedLines = { file: string; code: number[]; executed: number[] }[];

export interface BuildRun extends RunOutput, Cacheable {
  built: boolean;
  brokenTargets: string[];
  warnings: Warning[];
  model: BuildModel;
}

export interface SuiteRun extends BuildRun {
  tests: TestResult[];
  /** About how long they took, without their build. */
  seconds: number;
  /** The name of a result that stands for a whole test command, if it failed though everything built. */
  failedCommand?: string | undefined;
  exits: Exit[];
  /** The lines that passing tests executed. Empty unless the variant has `counting`. */
  lines: ExecutedLines;
  /** Which of the changed files were compiled. */
  compilation: CompiledChanges;
  notes: string;
  toolchain?: string | undefined;
}

export interface OwnTestRun<Found = undefined> extends RunOutput, Cacheable {
  passed: boolean;
  librariesBuilt: boolean;
  exits: Exit[];
  lines: ExecutedLines;
  found?: Found | undefined;
}

export interface ReproductionRun extends Cacheable {
  test: Test;
  check: ReproductionCheck;
  librariesBuilt: boolean;
}

function runOutputOf({ diagnostics, output }: ParsedOutput): RunOutput {
  const errors = diagnostics.filter(
    ({ kind, severity }) => severity === 'error' && (kind === 'compiler' || kind === 'linker'),
  );
  return {
    errors: errors.map(({ file, message }) => ({ file, message })),
    output: errors.slice(0, SHOWN_ERRORS).map(diagnosticText).join('\n') || output,
  };
}

export const testText = ({ command, files }: Test): string =>
  [command, ...files.map(({ content }) => content)].join('\n');

export async function buildRunOf({ buildEnv, configured }: ProjectBuild, outcome: BuildOutcome): Promise<BuildRun> {
  const { built, brokenTargets, log } = outcome;
  return {
    built,
    brokenTargets,
    ...runOutputOf(readOutput(built ? '' : log, buildEnv.location.sandbox, OUTPUT_CHARACTERS)),
    warnings: strictWarnings(buildEnv),
    model: configured ? await buildModelOf(configured) : EMPTY_MODEL,
    hitLimit: buildEnv.hitLimit,
  };
}

function countsIn(buildEnv: BuildEnvironment): Promise<LineCounts> {
  return readCounters(buildEnv.location.sandbox, buildEnv.location, readRecords(buildEnv)[0]?.words[0]);
}

function executedLines(counts: LineCounts, without?: LineCounts): ExecutedLines {
  return [...counts].map(([file, lines]) => ({
    file,
    code: [...lines.keys()],
    executed: [...lines].flatMap(([line, count]) => (count > (without?.get(file)?.get(line) ?? 0) ? line : [])),
  }));
}

/** The failures that can run without any test that passed. Where the build system starts its tests, those are programs. */
function separableFailures({ configured, system }: ProjectBuild, tests: TestResult[]): TestResult[] {
  const failed = tests.filter((test) => test.status === 'failed' && !hitLimit(test));
  if (configured?.driver.testCommands) return failed;
  const passing = new Set(tests.flatMap(({ program, status }) => (status === 'passed' ? program : [])));
  return system === 'commands' ? [] : failed.filter(({ target, program }) => target && !passing.has(program));
}

/** The lines that passing tests executed. The failing tests are run once more, and their counts are subtracted. */
async function linesOfPasses(build: ProjectBuild, tests: TestResult[]): Promise<ExecutedLines> {
  const { buildEnv } = build;
  const counts = await countsIn(buildEnv);
  const failed = separableFailures(build, tests);
  if (failed.length === 0) return executedLines(counts);
  resetCounters(buildEnv.location.sandbox);
  await build.test({ only: failed });
  return executedLines(counts, await countsIn(buildEnv));
}

export async function runSuite({ build }: BuildTree, variant: Variant, request: TestRequest): Promise<SuiteRun> {
  const { buildEnv } = build;
  const askedMs = Date.now();
  const { tests, ...outcome } = await build.test(request);
  const builtMs = readRecords(buildEnv).reduce((last, { startedMs }) => Math.max(last, startedMs), askedMs);
  const seconds = (Date.now() - builtMs) / 1000;
  const run = await buildRunOf(build, outcome);
  const used = request.targets || request.only ? undefined : await build.toolchain();
  const ownCommand = readRepositoryConfig(buildEnv.location.project.root).test;
  const failed = run.built ? tests.filter(({ status }) => status === 'failed') : [];
  return {
    ...run,
    tests,
    seconds,
    failedCommand: failed.find((test) => isWholeCommand(test, ownCommand))?.name,
    exits: await takeExits(buildEnv),
    compilation: await build.compilation(variant.changes.flatMap(({ path, after }) => (after ? path : []))),
    lines: variant.counting ? await linesOfPasses(build, tests) : [],
    notes: build.notes.join(' '),
    toolchain: used && [used.system, used.compiler, used.standard, used.options.join(' ')].filter(Boolean).join('; '),
    hitLimit: buildEnv.hitLimit || tests.some(hitLimit),
  };
}

/** Brings the libraries up to date for a Test, and forgets what earlier commands in this tree did. */
async function prepareFor({ build, sandbox }: BuildTree, test: Test): Promise<BuildOutcome> {
  const outcome = await build.updateLibraries(testText(test));
  const tracing = `${sandbox.layout.build}/${TRACING_FOLDER}`;
  for (const name of ['exits', 'records']) build.buildEnv.remove(`${tracing}/${name}`);
  build.buildEnv.write(`${tracing}/records/.keep`, '');
  resetCounters(sandbox);
  return outcome;
}

export async function checkOnRoot(
  tree: BuildTree,
  test: Test,
  issue: string | undefined,
  { signal }: CallContext,
): Promise<ReproductionRun> {
  const { built } = await prepareFor(tree, test);
  const { run, ...check } = await checkReproduction(tree.sandbox, traceable(test), { issue, signal });
  const isCut = run.outcome.cap !== undefined || run.outcome.exitCode === TIMED_OUT;
  return { test, check, librariesBuilt: built, hitLimit: isCut || tree.build.buildEnv.hitLimit };
}

/** `inspect` runs while the Test's files are in the tree, and gives `found`. */
export async function runOwnTest<Found>(
  tree: BuildTree,
  { counting }: Variant,
  test: Test,
  inspect?: (buildEnv: BuildEnvironment) => Promise<Found>,
): Promise<OwnTestRun<Found>> {
  const { buildEnv } = tree.build;
  const { signal } = buildEnv.location;
  const { built, log } = await prepareFor(tree, test);
  const seen: Pick<OwnTestRun<Found>, 'exits' | 'lines' | 'found'> = { exits: [], lines: [] };
  const run = await runTest(tree.sandbox, traceable(test), {
    signal,
    async inspect() {
      seen.exits = await takeExits(buildEnv);
      if (counting) seen.lines = executedLines(await countsIn(buildEnv));
      seen.found = await inspect?.(buildEnv);
    },
  });
  const ofLibraries = runOutputOf(readOutput(built ? '' : log, tree.sandbox, OUTPUT_CHARACTERS));
  const { errors, output } = ofLibraries.errors.length > 0 ? ofLibraries : runOutputOf(run);
  const { stopped, cap, exitCode } = run.outcome;
  return {
    ...seen,
    passed: run.passed,
    librariesBuilt: built,
    errors,
    output: [stopped, output].filter(Boolean).join('\n'),
    hitLimit: cap !== undefined || exitCode === TIMED_OUT || buildEnv.hitLimit,
  };
}
