import { readSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { decodeText } from '../../support/text.js';
import { quote } from '../../sandbox/shell.js';
import { withFile } from '../../workspace/files.js';
import type { Framework } from '../frameworks/framework.js';
import { FRAMEWORKS } from '../frameworks/registry.js';
import { shellLine, type BuildEnvironment } from '../building/environment.js';
import { keepDurations, planOf } from './schedule.js';
import type { TestCommand } from './test-command.js';

const DEFAULT_TEST_SECONDS = 300;
const LOG_BYTES = 64 << 20;

/** What scripts/run-test.sh recorded about one command. */
export interface CommandExecution {
  command: TestCommand;
  /** `stopped` if a cap ended the whole run while it ran, and `unreached` if that happened before. */
  ending: number | 'timeout' | 'stopped' | 'unreached';
  /** True if `ending` stands for a signal. */
  signalled: boolean;
  framework: Framework | undefined;
  log: string;
  /** The log with its colour codes, which a test's patterns may look for. */
  printed: string;
  report: string;
}

export const runFolder = ({ tools }: BuildEnvironment): string => `${tools}/run`;

export const secondsOf = ({ timeoutSeconds = DEFAULT_TEST_SECONDS }: Pick<TestCommand, 'timeoutSeconds'>): number =>
  Math.ceil(timeoutSeconds);

/** The end of the log, if it is very long. */
function readLog(buildEnv: BuildEnvironment, path: string): string {
  const hostPath = buildEnv.stat(path)?.isFile() && buildEnv.onHost(path);
  if (!hostPath) return '';
  const bytes = withFile(...hostPath, (descriptor, { size }) => {
    const buffer = Buffer.alloc(Math.min(size, LOG_BYTES));
    return buffer.subarray(0, readSync(descriptor, buffer, { position: size - buffer.length }));
  });
  return decodeText(bytes).replaceAll('\r\n', '\n');
}

export function readExecution(buildEnv: BuildEnvironment, prefix: string, command: TestCommand): CommandExecution {
  const status = buildEnv.read(`${prefix}.status`).trim();
  const unfinished = buildEnv.stat(`${prefix}.log`) ? 'stopped' : 'unreached';
  const printed = readLog(buildEnv, `${prefix}.log`);
  return {
    command,
    ending: status === 'timeout' ? status : status ? Number(status) : unfinished,
    signalled: buildEnv.read(`${prefix}.signal`) !== '',
    framework: FRAMEWORKS[buildEnv.read(`${prefix}.framework`).trim()],
    log: stripVTControlCharacters(printed),
    printed,
    report: stripVTControlCharacters(readLog(buildEnv, `${prefix}.report`)),
  };
}

/**
 * Whether a command must run unmodified, since asking for a report would change the output or exit code that decides
 * its result.
 */
const isJudgedWhole = ({ shouldFail, passPatterns = [] }: TestCommand): boolean =>
  shouldFail === true || passPatterns.length > 0;

/** Runs commands in their order or, if `parallel`, side by side. `read` gets each in turn, so that only one log is in memory. */
export async function execute<T>(
  buildEnv: BuildEnvironment,
  commands: TestCommand[],
  mode: 'cases' | 'list',
  read: (execution: CommandExecution) => T,
  parallel = mode === 'list',
): Promise<T[]> {
  if (commands.length === 0) return [];
  const folder = runFolder(buildEnv);
  const lines = commands.map((command, index) => {
    const { words, setUp = [] } = command;
    if (mode === 'list' && isJudgedWhole(command)) return '';
    const wrapper = [
      `${buildEnv.tools}/run-test.sh`,
      `${folder}/${index}`,
      String(secondsOf(command)),
      isJudgedWhole(command) ? 'whole' : mode,
    ];
    const steps = [
      `cd ${quote(command.folder)} 2>/dev/null || { mkdir -p ${quote(command.folder)} && cd ${quote(command.folder)}; }`,
      ...setUp,
      `exec ${shellLine([...wrapper, ...words])}`,
    ];
    return steps.join('; ');
  });
  buildEnv.remove(folder);
  buildEnv.write(`${folder}/plan.sh`, planOf(buildEnv, commands, lines, parallel));
  const runAll = shellLine([`${buildEnv.tools}/run-all.sh`, folder]);
  const { stopped } = await buildEnv.run('test', `${runAll} ${parallel ? '"$CPPMEND_JOBS"' : 1}`);
  if (parallel && mode === 'cases') {
    const timeOf = (index: number, file: string): number => buildEnv.stat(`${folder}/${index}.${file}`)?.mtimeMs ?? 0;
    keepDurations(
      buildEnv,
      commands.map(({ name }, at) => [name, Math.max(0, timeOf(at, 'status') - timeOf(at, 'framework'))]),
    );
  }
  if (stopped) buildEnv.note(`The tests did not finish. ${stopped}`);
  return commands.map((command, index) => read(readExecution(buildEnv, `${folder}/${index}`, command)));
}
