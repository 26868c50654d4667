import { posix } from 'node:path';
import { groupBy } from '../../support/collections.js';
import { isCaseName } from '../changes/test-cases.js';
import type { Framework } from '../frameworks/framework.js';
import type { TestFile, TestRequest, TestResult } from '../model.js';
import type { BuildEnvironment } from '../building/environment.js';
import { execute, secondsOf } from './execute.js';
import { executionJudge, type CommandVerdict, resultOf, unbuiltResult } from './judge.js';
import { type TestFilter, testFilterOf } from './selection.js';
import type { TestCommand } from './test-command.js';
import { mayReport } from './unlisted-cases.js';

/** How often a program is started again after one of its cases has ended it. */
const RESTARTS = 5;
/** Linux takes 128 kB in one argument. */
const SELECTION_BYTES = 100_000;

/** The command that runs only these cases. Undefined if it chooses cases itself, or if there are too many to name. */
function narrowed(command: TestCommand, framework: Framework, names: string[]): TestCommand | undefined {
  const selection = framework.select(names);
  const choosesItself = command.words.slice(1).some((word) => framework.selector.test(word));
  if (choosesItself || Buffer.byteLength(selection.join(' ')) > SELECTION_BYTES) return undefined;
  return { ...command, words: [...command.words, ...selection] };
}

/**
 * The chosen commands with their set-up and clean-up fixtures, each once, and otherwise in the build system's order.
 */
function withFixtures(chosen: TestCommand[], all: TestCommand[]): TestCommand[] {
  const byName = new Map(all.map((command) => [command.name, command]));
  const own = new Map(chosen.map((command) => [command.name, command]));
  const seen = new Set<TestCommand>();
  const cleanups = new Set<string>();
  const named = (name: string): TestCommand[] => [own.get(name) ?? byName.get(name) ?? []].flat();
  function visit(command: TestCommand): TestCommand[] {
    if (seen.has(command)) return [];
    seen.add(command);
    for (const name of command.fixtures?.after ?? []) cleanups.add(name);
    const earlier = [
      ...(command.fixtures?.before ?? []).flatMap(named),
      ...(command.follows ?? []).flatMap((name) => own.get(name) ?? []),
    ];
    return [...earlier.flatMap(visit), command];
  }
  const isCleanup = new Set(all.flatMap(({ fixtures }) => fixtures?.after ?? []));
  const first = chosen.filter(({ name }) => !isCleanup.has(name)).flatMap(visit);
  return [...first, ...[...chosen, ...[...cleanups].flatMap(named)].flatMap(visit)];
}

/** Runs the cases that a crash or a hang kept from running, so that one bad case does not hide the rest. */
export async function resume(
  buildEnv: BuildEnvironment,
  { command, results, cutShort }: CommandVerdict,
  wanted?: string[],
): Promise<TestResult[]> {
  if (!cutShort) return results;
  const [listed = []] = wanted
    ? [wanted]
    : await execute(buildEnv, [command], 'list', ({ log }) => cutShort.readListing(log));
  const all = [...results];
  let left = listed;
  for (let restarts = 0; ; restarts++) {
    const done = new Set(all.map(({ name }) => name));
    const before = left.length;
    left = left.filter((name) => !done.has(name));
    const goesOn = left.length > 0 && left.length < before && restarts < RESTARTS;
    const rest = goesOn ? narrowed(command, cutShort, left) : undefined;
    if (!rest) break;
    all.push(
      ...(await execute(buildEnv, [rest], 'cases', executionJudge(buildEnv))).flatMap((verdict) => verdict.results),
    );
  }
  return [...all, ...left.map((name) => resultOf(command, name, 'not-run', 'Its program ended before it'))];
}

interface ChosenCommand {
  /** `original` is the build system's command, and `command` is the one that runs, perhaps narrowed to some cases. */
  original: TestCommand;
  command: TestCommand;
  /** Set if only some of its cases are wanted. */
  names?: string[];
}

/** The cases of those commands that run a framework's program. */
export async function listCases(
  buildEnv: BuildEnvironment,
  commands: TestCommand[],
): Promise<Map<TestCommand, { framework: Framework; names: string[] }>> {
  // CTest names a test that it discovered after its case, so that one needs no listing.
  const namesItsCase = ({ name, words }: TestCommand): boolean =>
    words.slice(1).some((word) => word === name || word.endsWith(`=${name}`));
  const unlisted = commands.filter(
    (command) => command.words.length > 0 && command.targets.length > 0 && !command.disabled && !namesItsCase(command),
  );
  const listings = await execute(buildEnv, unlisted, 'list', ({ command, framework, log }) => {
    const names = framework?.readListing(log) ?? [];
    return framework && names.length > 0 ? [[command, { framework, names }] as const] : [];
  });
  return new Map(listings.flat());
}

async function choose(
  buildEnv: BuildEnvironment,
  commands: TestCommand[],
  select: TestFilter,
): Promise<ChosenCommand[]> {
  const whole = new Set(select(commands));
  const listings = await listCases(
    buildEnv,
    commands.filter((command) => !whole.has(command)),
  );
  const partial = [...listings].flatMap(([command, { framework, names: all }]): ChosenCommand | [] => {
    const names = select(all.map((name) => ({ name, program: command.program }))).map(({ name }) => name);
    return names.length > 0
      ? { original: command, command: narrowed(command, framework, names) ?? command, names }
      : [];
  });
  const unlisted = commands.filter((command) => !whole.has(command) && !listings.has(command));
  const reporting = mayReport(buildEnv, unlisted, select);
  return [...[...whole, ...reporting].map((command) => ({ original: command, command })), ...partial];
}

/** A command that is given this many files of one kind treats each as tests of its own. */
const MANY_FILES = 5;

/** The command without the other data files of the kinds of `files`, if it is given many. */
function withOnlyFiles(buildEnv: BuildEnvironment, command: TestCommand, files: string[]): TestCommand {
  const wanted = new Set(files.map((file) => buildEnv.absolute(file)));
  const pathOf = (word: string): string => buildEnv.absolute(word, command.folder);
  const [program = '', ...words] = command.words;
  const kinds = new Set(words.filter((word) => wanted.has(pathOf(word))).map((word) => posix.extname(word)));
  const alike = words.filter((word) => kinds.has(posix.extname(word)) && buildEnv.stat(pathOf(word))?.isFile());
  const others = new Set(alike.filter((word) => !wanted.has(pathOf(word))));
  return alike.length < MANY_FILES
    ? command
    : { ...command, words: [program, ...words.filter((word) => !others.has(word))] };
}

async function chooseByFiles(
  buildEnv: BuildEnvironment,
  commands: TestCommand[],
  files: TestFile[],
): Promise<ChosenCommand[]> {
  const choices = commands.flatMap((command): ChosenCommand | [] => {
    const naming = files.filter(({ tests }) => tests?.includes(command.name)).map(({ file }) => file);
    const narrow = withOnlyFiles(buildEnv, command, naming);
    return naming.length > 0 ? { original: narrow, command: narrow } : [];
  });
  const sources = files.filter(({ tests }) => !tests);
  for (const [target, own] of groupBy(sources, (file) => file.target)) {
    const running = commands.filter(
      (command) =>
        isForTargets(command, [target ?? '']) && !choices.some(({ original }) => original.name === command.name),
    );
    const wanted = own.every(({ cases }) => cases) ? own.flatMap(({ cases = [] }) => cases) : undefined;
    const select: TestFilter = (tests) => tests.filter(({ name }) => wanted?.some((key) => isCaseName(key, name)));
    const found = wanted ? await choose(buildEnv, running, select) : [];
    choices.push(...(found.length > 0 ? found : running.map((command) => ({ original: command, command }))));
  }
  return choices;
}

export function isForTargets(command: TestCommand, targets: string[] | undefined): boolean {
  return !targets || targets.some((target) => command.targets.includes(target) || command.name === target);
}

function noteFailedFixtures(buildEnv: BuildEnvironment, verdicts: CommandVerdict[]): void {
  const fixtures = new Set(verdicts.flatMap(({ command }) => command.fixtures?.before ?? []));
  for (const { command, results } of verdicts) {
    if (fixtures.has(command.name) && results.some(({ status }) => status === 'failed')) {
      buildEnv.note(
        `${command.name} failed, and the tests that wait for it ran without it. If it downloads, make it a \`prepare\` command.`,
      );
    }
  }
}

export function notePassedAlone(buildEnv: BuildEnvironment, names: string[]): void {
  if (names.length > 0)
    buildEnv.note(`These failed beside other tests and passed alone, so they count as passed: ${names.join(', ')}.`);
}

const hasFailed = ({ results }: CommandVerdict): boolean => results.some(({ status }) => status === 'failed');

/**
 * Tests that were never run side by side may share a file or a port, so a failure is believed only if it fails alone.
 * A `strict` run keeps its failures, and repeats only the commands whose JUnit files are in doubt.
 */
async function rerunFailuresAlone(
  buildEnv: BuildEnvironment,
  verdicts: CommandVerdict[],
  all: TestCommand[],
  strict = false,
): Promise<CommandVerdict[]> {
  const failed = new Set(verdicts.filter(hasFailed).map(({ command }) => command));
  const doubted = verdicts
    .filter(({ command, contested }) => contested || (!strict && failed.has(command)))
    .map(({ command }) => command);
  const again = await execute(
    buildEnv,
    withFixtures(doubted, all).filter(isRunnable),
    'cases',
    executionJudge(buildEnv),
  );
  const recovered = (own: CommandVerdict): boolean => failed.has(own.command) && !hasFailed(own);
  const repeated = new Map(
    again
      .filter((own) => doubted.includes(own.command) && !(strict && recovered(own)))
      .map((own) => [own.command, own]),
  );
  notePassedAlone(
    buildEnv,
    [...repeated.values()].filter(recovered).map(({ command }) => command.name),
  );
  return verdicts.map((verdict) => repeated.get(verdict.command) ?? verdict);
}

const isRunnable = (command: TestCommand): boolean => command.words.length > 0 && !command.disabled;

/**
 * Runs those of a build system's test commands that the request asks for. `isParallelSafe` says that the project itself
 * expects them to run in parallel.
 */
export async function runCommands(
  buildEnv: BuildEnvironment,
  given: TestCommand[],
  request: TestRequest,
  isParallelSafe = false,
): Promise<TestResult[]> {
  const all = given.map((command) => ({
    ...command,
    timeoutSeconds: request.timeoutSeconds ?? Math.min(secondsOf(command), request.longestSeconds ?? Infinity),
  }));
  const select = testFilterOf(request);
  const commands = all.filter((command) => isForTargets(command, request.targets));
  let choices = commands.map((command): ChosenCommand => ({ original: command, command }));
  if (select) choices = await choose(buildEnv, commands, select);
  else if (request.files) choices = await chooseByFiles(buildEnv, all, request.files);
  const choiceOf = new Map(choices.map((choice) => [choice.command, choice]));
  const ordered = withFixtures([...choiceOf.keys()], all);
  const runnable = ordered.filter(isRunnable);
  const parallel = runnable.length > 1 && (isParallelSafe || !request.strict);
  const first = await execute(buildEnv, runnable, 'cases', executionJudge(buildEnv), parallel);
  const verdicts = parallel ? await rerunFailuresAlone(buildEnv, first, all, request.strict) : first;
  noteFailedFixtures(buildEnv, verdicts);

  const results = [
    ordered
      .filter((command) => !isRunnable(command))
      .map((command) =>
        command.disabled ? resultOf(command, command.name, 'skipped', 'Disabled') : unbuiltResult(command),
      ),
  ];
  for (const verdict of verdicts) {
    const { original = verdict.command, names } = choiceOf.get(verdict.command) ?? {};
    const found = await resume(buildEnv, { ...verdict, command: original }, names);
    const wanted = names && new Set([...names, original.name]);
    results.push(found.filter(({ name }) => wanted?.has(name) ?? true));
  }
  return results.flat();
}
