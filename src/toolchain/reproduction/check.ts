import type { ReproductionCheck, Test } from '../../schemas/selection.js';
import type { Outcome, Sandbox } from '../../sandbox/sandbox.js';
import { clip } from '../diagnostics/abridge.js';
import { type Diagnostic, placeText } from '../diagnostics/diagnostic.js';
import { isCpp } from '../../workspace/file-kinds.js';
import { judgeBuildFailure } from './build-failure.js';
import {
  broken,
  type ReproductionRequest,
  isTestFile,
  issueQuotes,
  issueMentions,
  type FailureClassification,
} from './request.js';
import { runTest, type TestOptions, type TestOutcome } from './run-test.js';

const REFUSED: ReproductionCheck['kind'][] = ['passes', 'flaky', 'broken'];

/** What `timeout` exits with. */
const TIMED_OUT = 124;

/** What `alarm` and `ulimit -t` end a program with. */
const OWN_TIME_LIMITS = ['SIGALRM', 'SIGXCPU'];

const COMPILER = /^(?:cc1|clang|lto1|ld\b|as$)/;

/** What the shell, the loader and each build tool print when they can't find or start what the command names. */
const NOT_STARTED = [
  /^(?:\S*sh|timeout|env): .*(?:not found|No such file or directory|Permission denied|syntax error.*|unexpected EOF.*)$/m,
  /^\S+: error while loading shared libraries.*/m,
  /^g?make(?:\[\d+\])?: \*\*\* (?:No (?:rule|targets)|.*: No such file or directory).*/m,
  /^ninja: (?:error: |fatal: chdir).*/m,
  /^Error: (?:\S+ is not a directory|could not load cache|not a CMake build directory.*)$/m,
  /^(?:No tests were found|Failed to change working directory to ).*/m,
  /^ERROR: (?:Current directory is not a meson build directory|No such build data file).*/m,
];

function judgeCap({ cap, stopped = '', busy = [] }: Outcome, request: ReproductionRequest): FailureClassification {
  if (cap === 'memory') return { kind: 'crash', reason: `It runs out of memory. ${stopped}` };
  if (cap !== 'time' && cap !== 'output') return broken(stopped);
  if (busy.some((program) => COMPILER.test(program)) && !/compil\w* time/i.test(request.issue ?? '')) {
    return broken(`It was still compiling. ${stopped}`);
  }
  return issueMentions(request, 'hanging')
    ? { kind: 'hang', reason: `It does not end. ${stopped}` }
    : broken(
        'The test does not end, but the issue does not describe a hang. If that is the bug, have the program call `alarm`.',
      );
}

function judgeSanitizer(report: Diagnostic, request: ReproductionRequest): FailureClassification {
  const places = [report, ...(report.trace ?? []), ...(report.notes ?? [])];
  const reportText = `${placeText(report)}: ${report.message}`;
  return places.every(({ file }) => isTestFile(request.test, file)) && !issueMentions(request, 'memory')
    ? broken(`The sanitizer reports an error in the test's own code (${reportText}).`)
    : { kind: 'sanitizer', reason: `A sanitizer stops it (${reportText}).` };
}

function judge(
  { passed, outcome, diagnostics, unplaced }: TestOutcome,
  request: ReproductionRequest,
): FailureClassification {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const ofKind = (...kinds: Diagnostic['kind'][]): Diagnostic[] => errors.filter(({ kind }) => kinds.includes(kind));
  const anyOfKind = (wanted: Diagnostic['kind']): string | undefined =>
    [...errors, ...unplaced].find(({ kind }) => kind === wanted)?.message;
  if (passed) {
    const hint = anyOfKind('sanitizer') ? ' Add -fno-sanitize-recover=all, so that the report ends the program.' : '';
    return { kind: 'passes', reason: `The command exits 0; it must fail until the issue is fixed.${hint}` };
  }
  if (outcome.cap) return judgeCap(outcome, request);

  // The project may itself be a parser or a linter, whose errors about the Test's data files look like a compiler's.
  const buildErrors = ofKind('compiler', 'linker').filter(({ file }) => isCpp(file) || !isTestFile(request.test, file));
  if (buildErrors[0]) return judgeBuildFailure(buildErrors[0], buildErrors, request);
  const [report] = ofKind('sanitizer');
  if (report) return judgeSanitizer(report, request);
  const [assertion] = ofKind('assertion');
  if (assertion) {
    const kind = outcome.signal && !isTestFile(request.test, assertion.file) ? 'crash' : 'wrong-result';
    return { kind, reason: `A check fails (${placeText(assertion)}: ${assertion.message}).` };
  }
  const sanitizer = anyOfKind('sanitizer');
  if (sanitizer) return { kind: 'sanitizer', reason: `A sanitizer stops it (${sanitizer}).` };
  if (OWN_TIME_LIMITS.includes(outcome.signal ?? '')) return { kind: 'hang', reason: 'It exceeds its own time limit.' };
  if (outcome.signal) return { kind: 'crash', reason: `It crashes (${anyOfKind('crash') ?? outcome.signal}).` };
  if (outcome.exitCode === TIMED_OUT) return { kind: 'hang', reason: 'It exceeds its own timeout.' };

  const notStarted = NOT_STARTED.map((pattern) => pattern.exec(outcome.output)?.[0]).find(Boolean);
  const obstacle = anyOfKind('build') ?? anyOfKind('linker') ?? notStarted;
  if (!obstacle) return { kind: 'wrong-result', reason: `It exits ${outcome.exitCode ?? ''}.` };
  return issueQuotes(request, obstacle)
    ? { kind: 'compile-error', reason: `It does not build (${clip(obstacle, 300)}).` }
    : broken(`The command itself is at fault (${clip(obstacle, 300)}).`);
}

/** A Test reproduces an issue if it fails twice, both times in a way that the issue can be the cause of. */
export async function checkReproduction(
  sandbox: Sandbox,
  test: Test,
  options: TestOptions & { issue?: string | undefined },
): Promise<ReproductionCheck & { run: TestOutcome }> {
  const request: ReproductionRequest = { test, issue: options.issue, folder: sandbox.sourceFolder };
  const run = await runTest(sandbox, test, options);
  let classification = judge(run, request);
  if (!REFUSED.includes(classification.kind)) {
    const again = judge(await runTest(sandbox, test, options), request);
    if (REFUSED.includes(again.kind)) {
      const second = again.kind === 'passes' ? 'passed' : `behaved differently. ${again.reason.replace(/\.$/, '')}`;
      classification = { kind: 'flaky', reason: `It failed once, and then ${second}. Make it fail every time.` };
    }
  }
  return { reproduces: !REFUSED.includes(classification.kind), ...classification, output: run.output, run };
}
