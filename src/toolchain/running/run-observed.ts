import { posix } from 'node:path';
import { withoutLibtool } from '../compiler/staleness.js';
import type { TestRequest, TestResult } from '../model.js';
import type { Outcome } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { logOf, shellLine, type BuildEnvironment } from '../building/environment.js';
import { type CommandExecution, readExecution, runFolder, secondsOf } from './execute.js';
import { judgeIn } from './judge.js';
import { resume } from './run-commands.js';
import type { TestCommand } from './test-command.js';

/** Scripts among the tests have no limit of their own, so the command has that of this many tests. */
const LIMITS_PER_COMMAND = 12;

/** A command that runs tests in a way of its own. */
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

/** `command`, and around it the search for the JUnit files that `line` names or that appear in `cwd`. */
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
export async function runWatched(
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
  const judge = judgeIn(buildEnv);
  const judgements = buildEnv
    .list(folder)
    .filter((file) => file.endsWith('.command'))
    .map((file) => {
      const [where = '', path = '', ...words] = buildEnv.read(`${folder}/${file}`).split('\0').slice(0, -1);
      const command = { ...programCommand(buildEnv, posix.normalize(path), where, words), timeoutSeconds };
      return judge(readExecution(buildEnv, `${folder}/${posix.parse(file).name}`, command));
    });
  const programs = new Map<string, TestResult[]>();
  for (const judgement of judgements.sort((a, b) => a.command.program.localeCompare(b.command.program))) {
    const key = judgement.command.program;
    programs.set(key, [...(programs.get(key) ?? []), ...(await resume(buildEnv, judgement))]);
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
 * Adds the command's own result where nothing else accounts for it: it ran only scripts, or failed in one. If it
 * `checksMore` than its programs' exit codes, a program's failure does not account for its own.
 */
export function withWhole(
  buildEnv: BuildEnvironment,
  whole: CommandExecution,
  results: TestResult[],
  checksMore = false,
): TestResult[] {
  const accounted =
    whole.ending === 0 ? results.length > 0 : !checksMore && results.some(({ status }) => status === 'failed');
  return accounted ? results : [...results, ...judgeIn(buildEnv)(whole).results];
}

/** Whether a result stands for all of a `make check`, or of `ownCommand`, which is the repository's `test` command. */
export const isWholeCommand = ({ program, name }: TestResult, ownCommand?: string): boolean =>
  program === 'make' ? /^make \S+$/.test(name) : program === 'test' && name === ownCommand;
