import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import { keepLog, logId, readLog } from '../../sandbox/logs.js';
import { useSandboxAlone } from '../../sandbox/use-sandbox.js';
import { diagnosticSchema, diagnosticText } from '../../toolchain/diagnostics/diagnostic.js';
import { fitDiagnostics, readOutput } from '../../toolchain/diagnostics/read.js';
import { BUILD_SYSTEMS, TEST_STATUSES, type TestRequest, type TestStatus } from '../../toolchain/model.js';
import { defineTool, type ToolContext } from '../tool.js';

const NEAREST_TARGETS = 5;
/**
 * The time limit for a test under `nearest`. It is short because this is the quick check, and the bug may be a
 * deadlock.
 */
const NEAREST_SECONDS = 90;
const LISTED_NAMES = 40;
/** The text names the tests that pass only if there are this few. */
const NAMED_PASSES = 8;
/** `targets: []` builds this many programs. Any other is built when a command names it. */
const BUILT_PROGRAMS = 3;
const OUTPUT_CHARACTERS = 2500;
const DIAGNOSTICS_CHARACTERS = 5000;

const names = z.array(z.string());

const input = z.object({
  filter: z
    .string()
    .max(2000)
    .optional()
    .describe("Part of a test's name, a glob or a regex")
    .meta({ details: 'Runs only the tests whose names match. It is a part of a name, a glob or a regular expression' }),
  targets: names
    .optional()
    .describe('Build and run only these; [] lists them, and tells how to compile against the project')
    .meta({
      details:
        'Builds and runs only these targets. An empty list asks for the test targets, and for how to compile against the project',
    }),
  nearest: z
    .boolean()
    .optional()
    .describe('Only the tests nearest the changes')
    .meta({ details: 'Runs only the tests that are nearest to the changed code' }),
  standard: z.union([z.string(), z.int()]).optional(),
  options: names.optional().describe('NAME=VALUE or compiler flags'),
  timeoutSeconds: z.number().positive().max(86_400).optional().describe('For each test'),
});

const output = z.object({
  built: z.boolean().describe('False if anything asked for did not configure, compile or link'),
  counts: z.record(z.enum(TEST_STATUSES), z.int()).describe('How many tests of the whole run have each status'),
  tests: z
    .array(
      z.object({
        name: z.string(),
        status: z.enum(TEST_STATUSES),
        program: z.string().describe('The program that holds the test. Together with `name`, it identifies the test'),
        target: z
          .string()
          .optional()
          .describe('The target that builds and runs the test. You can pass it in `targets`'),
        file: z.string().optional().describe('The file in which the test failed'),
        line: z.int().optional(),
        message: z.string().optional(),
      }),
    )
    .describe('The tests, with the failures first'),
  targets: names
    .optional()
    .describe("The targets that were run, when only some were. With `targets: []`, the project's test targets"),
  testFiles: names.optional().describe('With `nearest`, the source files, scripts or data files whose tests were run'),
  programs: names
    .optional()
    .describe("With `targets: []`, the project's own programs. They come first on a command's PATH"),
  brokenTargets: names.optional(),
  diagnostics: z.array(diagnosticSchema).optional().describe("A failed build's errors"),
  output: z.string().optional().describe('The output of a failed build, when no error points to a file and line'),
  log: z.string().optional().describe("The id of a failed build's log. Pass it to RunInSandbox as `log` to read it"),
  nearestTargets: names.optional().describe('The test targets that depend on the changed code, nearest first'),
  uncompiled: names
    .optional()
    .describe('The changed files that no build here has compiled, and that no test has therefore covered'),
  toolchain: z
    .object({
      system: z.enum(BUILD_SYSTEMS),
      buildFolder: z.string(),
      compiler: z.string(),
      standard: z.string(),
      options: names,
      startedFrom: z
        .string()
        .optional()
        .describe("The user's build folder or preset from which the options and compilers were taken"),
      dependencies: names.optional().describe('The packages, caches and prefixes of this machine that the build reads'),
      ci: z
        .object({ standards: names, options: names })
        .describe("The other standards and options that the project's CI files use"),
      compileCommand: z
        .string()
        .describe(
          "A command that compiles `repro.cpp` the way the project's tests are compiled, and links the project's libraries",
        ),
    })
    .optional(),
  notes: names.optional(),
});

type RunTestsResult = z.output<typeof output>;

function some(list: string[]): string[] | undefined {
  if (list.length > LISTED_NAMES) return [...list.slice(0, LISTED_NAMES), `and ${list.length - LISTED_NAMES} more`];
  return list.length > 0 ? list : undefined;
}

/** Stores a text with the logs, because they outlast the process and their total size is bounded. */
const keepText = (root: string, key: string, text: string): string =>
  keepLog(root, key, { exitCode: 1, output: text, seconds: 0 });

function keptRun(root: string, key: string): RunTestsResult {
  const kept = readLog(root, logId(key));
  if (kept) return output.parse(JSON.parse(kept.output));
  throw new UserError(
    'The results of that run are no longer stored.',
    'Pass its other arguments unchanged, or leave `cursor` out to run again.',
  );
}

/** Targets that the caller names beside `nearest` are run whole. */
function withTargets(nearest: TestRequest, named: string[]): TestRequest {
  if (named.length === 0) return nearest;
  const files = [...(nearest.files ?? []), ...named.map((target) => ({ file: '', target }))];
  return { files, targets: nearest.targets && [...new Set([...named, ...nearest.targets])] };
}

async function runTests(
  request: z.output<typeof input>,
  context: ToolContext<RunTestsResult>,
  key: string,
): Promise<RunTestsResult> {
  const { configureBuild } = await import('../../toolchain/project-build.js');
  const { changedFiles, editsIn } = await import('../../toolchain/changes/changed-files.js');
  const { filter, standard, options, timeoutSeconds } = request;
  return useSandboxAlone(context, async (sandbox, copy) => {
    const place = { ...context, copy, sandbox };
    const build = await configureBuild(place, { standard: standard?.toString(), options });
    const changed = await changedFiles(place);
    const edits = await editsIn(place, changed);
    const focus = edits.map(({ code }) => code).join('\n');
    const nearest = request.nearest && build.system ? build.nearestTests(edits) : undefined;
    if (nearest?.files.length === 0)
      build.notes.push(changed.length > 0 ? 'No test is known to reach the changes.' : 'No file has changed.');
    const scope = nearest ? withTargets(nearest, request.targets ?? []) : { targets: request.targets };
    const { targets } = scope;
    const runsNone = targets?.length === 0;
    const programs = runsNone ? build.programs().map(({ name }) => name) : [];
    if (runsNone && build.system)
      build.notes.push('No test was built. Name some of the targets, or leave `targets` out to run them all.');
    const { built, brokenTargets, log, tests } = runsNone
      ? { ...(await build.updateLibraries(programs.slice(0, BUILT_PROGRAMS).join(' '))), tests: [] }
      : await build.test({ ...scope, filter, timeoutSeconds, longestSeconds: nearest && NEAREST_SECONDS });
    if (nearest && tests.some(({ message }) => message?.startsWith(`Timed out after ${NEAREST_SECONDS} s`)))
      build.notes.push(`\`nearest\` gives a test ${NEAREST_SECONDS} s. If it is only slow, raise \`timeoutSeconds\`.`);
    const tally = (status: TestStatus): number => tests.filter((test) => test.status === status).length;
    const reading = built ? undefined : readOutput(log.replace(/^\[\d+\/\d+\] .*\n/gm, ''), sandbox, OUTPUT_CHARACTERS);
    const errors = reading?.diagnostics.filter(({ severity }) => severity === 'error') ?? [];
    return {
      built,
      counts: {
        failed: tally('failed'),
        'not-run': tally('not-run'),
        skipped: tally('skipped'),
        passed: tally('passed'),
      },
      tests,
      targets: some(runsNone ? build.testTargets() : (targets ?? [])),
      testFiles: some(nearest?.files.map(({ file }) => file) ?? []),
      programs: some(programs),
      brokenTargets: some(brokenTargets),
      ...(reading && {
        diagnostics: fitDiagnostics(errors, DIAGNOSTICS_CHARACTERS),
        output:
          build.buildEnv.missing.length > 0 || errors.some(({ kind }) => kind !== 'build') ? undefined : reading.output,
        log: keepText(context.project.root, `${key} log`, log),
      }),
      nearestTargets: some(build.nearestTargets(changed, focus).slice(0, NEAREST_TARGETS)),
      uncompiled: some((await build.compilation(changed)).uncompiled),
      toolchain: await build.toolchain(),
      notes: some(build.notes),
    };
  });
}

/**
 * Lists each test that did not pass. The headline counts the others, which are named only on a later page or if there
 * are few.
 */
function testsText({ tests, counts, toolchain }: RunTestsResult, isPass: boolean): string[] {
  const namesAll = !toolchain || counts.passed + counts.skipped <= NAMED_PASSES;
  const lines: string[] = [];
  const passed: string[] = [];
  for (const { name, status, program, target = program, file, line, message } of tests) {
    const owner = target === name ? '' : ` (${target})`;
    const place = file ? ` at ${file}${line ? `:${line}` : ''}` : '';
    if (status === 'passed') passed.push(name);
    else if (namesAll || !isPass)
      lines.push(`${status}: ${name}${owner}${place}${message ? `\n${message}`.replaceAll('\n', '\n  ') : ''}`);
  }
  return namesAll && passed.length > 0 ? [...lines, `passed: ${passed.join('; ')}`] : lines;
}

function headline({ built, counts, targets, testFiles, programs, brokenTargets }: RunTestsResult): string {
  const tally = (...statuses: TestStatus[]): string =>
    statuses.flatMap((status) => (counts[status] > 0 ? `${counts[status]} ${status}` : [])).join(', ');
  const [ran, others] = [counts.passed + counts.failed, tally('not-run', 'skipped')];
  return [
    ...(built ? [] : [`BUILD FAILED${brokenTargets ? `: ${brokenTargets.join(', ')}` : ''}.`]),
    ran > 0 ? `${count(ran, 'test')} ran: ${tally('failed', 'passed')}.` : 'No test ran.',
    ...(others ? [`Other tests: ${others}.`] : []),
    ...(testFiles ? [`Nearest tests: ${testFiles.join(', ')}.`] : []),
    ...(programs ? [`Programs on PATH: ${programs.join(', ')}.`] : []),
    ...(targets && !testFiles ? [`Targets: ${targets.join(', ')}.`] : []),
  ].join(' ');
}

/** After a run of tests, only the build is named. The rest is for a caller who is about to write a test. */
function toolchainText(toolchain: NonNullable<RunTestsResult['toolchain']>, ranTests: boolean): string[] {
  const { system, buildFolder, compiler, standard, options, ci, compileCommand } = toolchain;
  const { startedFrom, dependencies } = toolchain;
  const sources = `${startedFrom ? `; started from ${startedFrom}` : ''}${dependencies ? `; reads ${dependencies.join(', ')}` : ''}`;
  const build = `Build: ${system} in ${buildFolder}; ${compiler}; ${[standard, ...options].join(' ')}${sources}`;
  const tried = [...ci.standards.map((year) => `C++${year}`), ...ci.options];
  if (ranTests) return [build];
  return [
    build,
    ...(tried.length > 0 ? [`CI tries: ${tried.join(' ')}`] : []),
    `To compile against it: ${compileCommand}`,
  ];
}

export default defineTool({
  name: 'RunTests',
  title: 'Run the tests',
  description: "Build and run the project's tests in the sandbox. Failures come first.",
  details:
    'It finds the tests of CMake, Meson, Autotools and Make projects by itself, and any other project can name its commands in `.cppmend.json`. The build keeps assertions on. A crash, a hang, a failed build or a run with no tests never counts as a pass. Use `nearest: true` as a quick check after an edit. With `targets: []`, it builds only the libraries and programs, and lists the test targets, the programs and the toolchain. When a run passes, the text names its tests only if there are at most eight, but the structured result lists them all. Asking for a further page does not run the tests again. [Testing](testing.md) has the rules.',
  effect: 'runs',
  long: true,
  pageSize: 100,
  input: input.shape,
  output,
  async run(request, context) {
    const { root } = context.project;
    const key = JSON.stringify(['RunTests', context.workspace, input.parse(request)]);
    const whole = context.continuing ? keptRun(root, key) : await runTests(request, context, key);
    if (!context.continuing) keepText(root, key, JSON.stringify(whole));
    const { built, counts, tests } = whole;
    return context.page((window) => ({
      ...(window.start === 0 ? whole : { built, counts }),
      tests: window.take(tests),
    }));
  },
  text(result) {
    const { diagnostics = [], output: printed, uncompiled, nearestTargets, notes = [], toolchain } = result;
    const { built, counts } = result;
    const isPass = built && counts.passed > 0 && counts.failed + counts['not-run'] === 0;
    return [
      headline(result),
      ...(uncompiled ? [`Changed but never compiled, so untested: ${uncompiled.join(', ')}.`] : []),
      ...diagnostics.map(diagnosticText),
      ...(printed ? [printed.trim()] : []),
      ...testsText(result, isPass),
      ...(nearestTargets && !isPass ? [`Targets nearest the changes: ${nearestTargets.join(', ')}.`] : []),
      ...notes.map((note) => `Note: ${note}`),
      ...(toolchain ? toolchainText(toolchain, result.tests.length > 0) : []),
    ].join('\n');
  },
  hint: ({ log }) => log && `Build log: RunInSandbox {"log": "${log}"}.`,
});
