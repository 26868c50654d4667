import { posix } from 'node:path';
import { withoutLibtool } from '../compiler/staleness.js';
import type { TestRequest, TestResult } from '../model.js';
import type { Outcome } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { logOf, shellLine, type BuildEnvironment } from '../building/environment.js';
import { type CommandExecution, readExecution, runFolder, secondsOf } from './execute.js';
import { executionJudge } from './judge.js';
import { resume } from './run-commands.js';
import type { TestCommand } from './test-command.js';

/** Test scripts have no time limit of their own, so the whole command gets this many times the limit of one test. */
const LIMITS_PER_COMMAND = 12;

/** The outcome of a command that starts its tests itself, such as `make check`. */
export interface ObservedRun {
  /** The command as one test. */
  whole: CommandExecution;
  /** The results of each test program that it started, by the program's short name. */
  programs: Map<string, TestResult[]>;
}

export function programCommand(
  buildEnv: BuildEnvironment,
  path: string,
  folder: string,
  words: string[] = [],
): TestCommand {
  const program = buildEnv.shortName(withoutLibtool(path));
  return {
    name: program,
    program,
    targets: [program],
    words: buildEnv.stat(path) ? [withoutLibtool(path), ...words] : [],
    folder,
    skipCode: 77,
  };
}

function endingOf({ exitCode }: Outcome): CommandExecution['ending'] {
  return exitCode === 124 ? 'timeout' : (exitCode ?? 'stopped');
}

/** Wraps `command` in a search for the JUnit files that `line` names or that appear in `cwd`. */
function withJunitFiles(buildEnv: BuildEnvironment, command: string, line: string, cwd: string): string {
  const prefix = quote(`${runFolder(buildEnv)}/whole`);
  return [
    `prefix=${prefix} journal=${prefix}.journal reads_junit=1 words=(${shellLine(line.split(/[\s"';]+/))})`,
    `source ${quote(`${buildEnv.tools}/junit-files.sh`)}`,
    `cd ${quote(cwd)} && begin_junit; cd ${quote(buildEnv.source)}`,
    `${command}; status=$?`,
    `cd ${quote(cwd)} && end_junit; exit $status`,
  ].join('\n');
}

/** Runs a shell line such as `make check`, and learns through scripts/hook.c what it ran. */
export async function runObserved(
  buildEnv: BuildEnvironment,
  { name, program, line, cwd = '.' }: Record<'name' | 'program' | 'line', string> & { cwd?: string },
  request: TestRequest,
): Promise<ObservedRun> {
  const folder = runFolder(buildEnv);
  const timeoutSeconds = secondsOf(request);
  const limit = timeoutSeconds * LIMITS_PER_COMMAND;
  buildEnv.remove(folder);
  buildEnv.write(`${folder}/all.sh`, line);
  const timed = `timeout -k 5 ${limit} bash ${quote(`${folder}/all.sh`)}`;
  const outcome = await buildEnv.run('test', withJunitFiles(buildEnv, timed, line, buildEnv.absolute(cwd)), {
    CPPMEND_HOOK: `${buildEnv.tools}/hook`,
    CPPMEND_RUN: folder,
    CPPMEND_SECONDS: String(timeoutSeconds),
    // What the command compiles is part of the build.
    CPPMEND_PHASE: '',
  });
  const judge = executionJudge(buildEnv);
  const verdicts = buildEnv
    .list(folder)
    .filter((file) => file.endsWith('.command'))
    .map((file) => {
      const [where = '', path = '', ...words] = buildEnv.read(`${folder}/${file}`).split('\0').slice(0, -1);
      const command = { ...programCommand(buildEnv, posix.normalize(path), where, words), timeoutSeconds };
      return judge(readExecution(buildEnv, `${folder}/${posix.parse(file).name}`, command));
    });
  const programs = new Map<string, TestResult[]>();
  for (const verdict of verdicts.sort((a, b) => a.command.program.localeCompare(b.command.program))) {
    const key = verdict.command.program;
    programs.set(key, [...(programs.get(key) ?? []), ...(await resume(buildEnv, verdict))]);
  }
  const command = { name, program, targets: [], words: [], folder: buildEnv.source, timeoutSeconds: limit };
  return {
    whole: {
      command,
      ending: endingOf(outcome),
      signalled: false,
      framework: undefined,
      log: logOf(outcome),
      printed: '',
      report: buildEnv.read(`${folder}/whole.report`),
    },
    programs,
  };
}

/**
 * Adds a result for the command itself if no program's result explains its outcome, as when it ran only scripts or a
 * script failed. With `checksMore`, it checks more than exit codes, so its failure is added even if a program failed
 * too.
 */
export function withCommandResult(
  buildEnv: BuildEnvironment,
  whole: CommandExecution,
  results: TestResult[],
  checksMore = false,
): TestResult[] {
  const accounted =
    whole.ending === 0 ? results.length > 0 : !checksMore && results.some(({ status }) => status === 'failed');
  return accounted ? results : [...results, ...executionJudge(buildEnv)(whole).results];
}

/** Whether a result stands for all of a `make check`, or of `ownCommand`, which is the repository's `test` command. */
export const isWholeCommand = ({ program, name }: TestResult, ownCommand?: string): boolean =>
  program === 'make' ? /^make \S+$/.test(name) : program === 'test' && name === ownCommand;
