import { constants } from 'node:os';
import { posix } from 'node:path';
import { clip } from '../diagnostics/abridge.js';
import { type Locate, locator } from '../diagnostics/locate.js';
import { readOutput } from '../diagnostics/read.js';
import type { Case, Framework } from '../frameworks/framework.js';
import { readJunit } from '../frameworks/junit.js';
import type { TestResult, TestStatus } from '../model.js';
import { lastLines, type BuildEnvironment } from '../building/environment.js';
import { type CommandExecution, secondsOf } from './execute.js';
import { readTapCases } from './tap-cases.js';
import type { TestCommand } from './test-command.js';
import { caseName, type UnlistedReport } from './unlisted-cases.js';

const MESSAGE_CHARACTERS = 800;
/** A crash's own report is at the end of the log. */
const SCANNED_CHARACTERS = 200_000;

/** What the frameworks' consoles, and CTest's, say after running nothing. */
const RAN_NOTHING =
  /No tests ran|No test cases matched|No tests were found|test cases: +0 \||Running 0 tests|OK \(0 tests\)/;

export interface CommandVerdict {
  command: TestCommand;
  results: TestResult[];
  /** Set if the program ended before its last case. */
  cutShort?: Framework | undefined;
  /**
   * True if a JUnit file appeared that either this command or a concurrent one may have written. It must then be run
   * again alone.
   */
  contested: boolean;
}

export function resultOf(
  { program, targets: [target] }: TestCommand,
  name: string,
  status: TestStatus,
  message?: string,
): TestResult {
  return {
    program,
    name,
    status,
    ...(target && { target }),
    ...(message && { message: clip(message, MESSAGE_CHARACTERS) }),
  };
}

export const unbuiltResult = (command: TestCommand): TestResult =>
  resultOf(command, command.name, 'not-run', 'Its program was not built');

/**
 * The signal that ended the command. A script reports its program's crash as an exit code over 128, but Catch2 also
 * exits with its number of tests or failures, so only crash signals are inferred from a code.
 */
function signalOf({ ending, signalled }: CommandExecution): string | undefined {
  const name = Object.entries(constants.signals).find(([, number]) => number + 128 === ending)?.[0];
  return signalled || /^SIG(ABRT|SEGV|BUS|FPE|ILL)$/.test(name ?? '') ? name : undefined;
}

function describeEnding(execution: CommandExecution): string {
  const { ending, command } = execution;
  if (ending === 'timeout') return `Timed out after ${secondsOf(command)} s`;
  if (typeof ending === 'string') return "Stopped by one of the sandbox's caps";
  const signal = signalOf(execution);
  return signal ? `Crashed with ${signal}` : `Exited with ${ending}`;
}

/** Whether a limit ended the test, which can happen just because the machine is busy. */
export const hitLimit = ({ message = '' }: { message?: string | undefined }): boolean =>
  /^(Timed out after|Stopped by one of|The run ended before)/.test(message);

/** Whether the shell or the loader could not start the test. */
export const didNotStart = ({ message = '' }: TestResult): boolean => /^Exited with 12[67]\b/.test(message);

/** The command's status by its build system's rules, with a reason if the way that it ended does not explain that. */
function statusOf(execution: CommandExecution): [TestStatus, string?] {
  const { command, ending, signalled, printed } = execution;
  const { shouldFail = false, skipCode, passPatterns = [], failPatterns = [], skipPatterns = [] } = command;
  const matching = (patterns: RegExp[]): RegExp | undefined => patterns.find((pattern) => pattern.test(printed));
  if (ending === 'unreached') return ['not-run', 'The run ended before it'];
  // No rule turns a hang, a crash or a program that could not start into a pass.
  if (typeof ending === 'string' || signalled) return ['failed'];
  if (shouldFail && (ending === 126 || ending === 127 || signalOf(execution))) return ['failed'];
  if (ending === skipCode) return ['skipped'];
  const forbidden = matching(failPatterns);
  const succeeded = !forbidden && (passPatterns.length > 0 ? matching(passPatterns) !== undefined : ending === 0);
  if (succeeded !== shouldFail) return [matching(skipPatterns) ? 'skipped' : 'passed'];
  if (shouldFail) return ['failed', 'It should have failed'];
  if (forbidden) return ['failed', `Its output matches ${String(forbidden)}`];
  if (passPatterns.length > 0) return ['failed', `Its output does not match ${passPatterns.join(' or ')}`];
  return [matching(skipPatterns) ? 'skipped' : 'failed'];
}

/** Turns a framework's case into a result, with its file relative to ROOT. */
export function placeCase(
  command: TestCommand,
  { name, status, file, line, message }: Case,
  locate: Locate,
): TestResult {
  const result = resultOf(command, name, status === 'running' ? 'failed' : status, message);
  if (!file || result.status !== 'failed') return result;
  return { ...result, file: locate(file, command.folder) ?? posix.normalize(file), ...(line && { line }) };
}

/** The cases of the JUnit files that scripts/junit-files.sh found. */
function readJunitCases({ command, report }: CommandExecution): UnlistedReport | undefined {
  const cases = readJunit(report).map((found) => ({ ...found, name: caseName(command, found.name) }));
  return cases.length > 0 ? { cases } : undefined;
}

/** Gives the function that turns a command's execution into test results. */
export function executionJudge(buildEnv: BuildEnvironment): (execution: CommandExecution) => CommandVerdict {
  const { sandbox } = buildEnv.location;
  const locate = locator(sandbox);

  /**
   * Takes the location and message from a failed assertion or a sanitizer, or else quotes the last lines of the log.
   */
  function explain(execution: CommandExecution, reason = describeEnding(execution)): Partial<Case> {
    const { diagnostics, unplaced } = readOutput(execution.log.slice(-SCANNED_CHARACTERS), sandbox);
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    const cause =
      errors.findLast(({ kind }) => kind === 'sanitizer') ?? (execution.framework ? errors.at(-1) : errors[0]);
    const detail = (cause ?? unplaced[0])?.message ?? lastLines(execution.log);
    return { ...(cause && { file: cause.file, line: cause.line }), message: detail ? `${reason}: ${detail}` : reason };
  }

  return (execution) => {
    const { command, framework, ending, log } = execution;
    const [ruled, rule] = statusOf(execution);
    const judgedByExit = !command.shouldFail && !command.passPatterns?.length;
    const report = framework?.read(execution);
    const isReadable = !report && judgedByExit && ruled !== 'not-run';
    const unlisted = isReadable
      ? (readTapCases(buildEnv, command, log, ruled === 'failed') ?? readJunitCases(execution))
      : undefined;
    const fault = ruled === 'skipped' ? undefined : unlisted?.fault;
    const [status, reason] = fault
      ? (['failed', ending === 0 ? fault : `${describeEnding(execution)}. ${fault}`] as const)
      : [ruled, rule];
    const cases = (report?.cases ?? []).map((found) => {
      if (found.status === 'running') {
        const own = found.output ?? log.slice(Math.max(0, log.lastIndexOf('[ RUN      ]'))).replace(/^\[ RUN.*/, '');
        return { ...found, ...explain({ ...execution, log: own }) };
      }
      const signalled = found.status === 'failed' && /\bSIG[A-Z]{3,4}\b/.test(found.message ?? '');
      return signalled
        ? {
            ...found,
            ...explain({ ...execution, log: found.output ?? log }, ending === 'timeout' ? undefined : found.message),
          }
        : found;
    });
    const results = [...cases, ...(unlisted?.cases ?? [])].map((found) => placeCase(command, found, locate));
    const cutShort = report && (!report.complete || typeof ending === 'string') ? framework : undefined;
    const ranNothing =
      (report ?? unlisted)
        ? results.every((result) => result.status === 'skipped')
        : judgedByExit && RAN_NOTHING.test(log);
    // If a TAP stream ended early, that is reported as well as any failed test point.
    const endedEarly = unlisted && (fault !== undefined || typeof ending === 'string' || execution.signalled);
    if (status === 'failed' && (endedEarly || !results.some((result) => result.status === 'failed'))) {
      results.push(placeCase(command, { name: command.name, status, ...explain(execution, reason) }, locate));
    } else if (results.length === 0) {
      const empty = status === 'passed' && ranNothing;
      results.push(resultOf(command, command.name, empty ? 'skipped' : status, empty ? 'It ran no case' : reason));
    }
    return { command, results, cutShort, contested: execution.report === 'contested' };
  };
}
