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
  issueSpeaksOf,
  type FailureClassification,
} from './claim.js';
import { runTest, type TestOptions, type TestOutcome } from './run-test.js';

const REFUSED: ReproductionCheck['kind'][] = ['passes', 'flaky', 'broken'];

/** What `timeout` exits with. */
const TIMED_OUT = 124;

/** What `alarm` and `ulimit -t` end a program with. */
const OWN_TIME_LIMITS = ['SIGALRM', 'SIGXCPU'];

const COMPILER = /^(?:cc1|clang|lto1|ld\b|as$)/;

/** The shell, the loader or the build tool could not start what the command names. */
const NOT_STARTED =
  /^(?:(?:\S*sh|timeout|env): .*(?:not found|No such file or directory|Permission denied|syntax error.*|unexpected EOF.*)|\S+: error while loading shared libraries.*|g?make(?:\[\d+\])?: \*\*\* No (?:rule|targets).*|ninja: error: .*|No tests were found.*|Error: \S+ is not a directory)$/m;

function judgeCap({ cap, stopped = '', busy = [] }: Outcome, claim: ReproductionRequest): FailureClassification {
  if (cap === 'memory') return { kind: 'crash', reason: `It runs out of memory. ${stopped}` };
  if (cap !== 'time' && cap !== 'output') return broken(stopped);
  if (busy.some((program) => COMPILER.test(program)) && !/compil\w* time/i.test(claim.issue ?? '')) {
    return broken(`It was still compiling. ${stopped}`);
  }
  return issueSpeaksOf(claim, 'hanging')
    ? { kind: 'hang', reason: `It does not end. ${stopped}` }
    : broken(
        'The test does not end, while the issue tells of no hang. If that is the bug, have the program call `alarm`.',
      );
}

function judgeSanitizer(report: Diagnostic, claim: ReproductionRequest): FailureClassification {
  const places = [report, ...(report.trace ?? []), ...(report.notes ?? [])];
  const said = `${placeText(report)}: ${report.message}`;
  return places.every(({ file }) => isTestFile(claim.test, file)) && !issueSpeaksOf(claim, 'memory')
    ? broken(`The sanitizer faults the test's own code (${said}).`)
    : { kind: 'sanitizer', reason: `A sanitizer stops it (${said}).` };
}

function judge(
  { passed, outcome, diagnostics, unplaced }: TestOutcome,
  claim: ReproductionRequest,
): FailureClassification {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const ofKind = (...kinds: Diagnostic['kind'][]): Diagnostic[] => errors.filter(({ kind }) => kinds.includes(kind));
  const anyOfKind = (wanted: Diagnostic['kind']): string | undefined =>
    [...errors, ...unplaced].find(({ kind }) => kind === wanted)?.message;
  if (passed) {
    const hint = anyOfKind('sanitizer') ? ' Add -fno-sanitize-recover=all, so that the report ends the program.' : '';
    return { kind: 'passes', reason: `The command exits 0; it must fail until the issue is fixed.${hint}` };
  }
  if (outcome.cap) return judgeCap(outcome, claim);

  // The project may itself be a parser or a linter, and fault the Test's data in a compiler's words.
  const unbuilt = ofKind('compiler', 'linker').filter(({ file }) => isCpp(file) || !isTestFile(claim.test, file));
  if (unbuilt[0]) return judgeBuildFailure(unbuilt[0], unbuilt, claim);
  const [report] = ofKind('sanitizer');
  if (report) return judgeSanitizer(report, claim);
  const [assertion] = ofKind('assertion');
  if (assertion) {
    const kind = outcome.signal && !isTestFile(claim.test, assertion.file) ? 'crash' : 'wrong-result';
    return { kind, reason: `A check fails (${placeText(assertion)}: ${assertion.message}).` };
  }
  const sanitizer = anyOfKind('sanitizer');
  if (sanitizer) return { kind: 'sanitizer', reason: `A sanitizer stops it (${sanitizer}).` };
  if (OWN_TIME_LIMITS.includes(outcome.signal ?? ''))
    return { kind: 'hang', reason: 'It outlasts its own time limit.' };
  if (outcome.signal) return { kind: 'crash', reason: `It crashes (${anyOfKind('crash') ?? outcome.signal}).` };
  if (outcome.exitCode === TIMED_OUT) return { kind: 'hang', reason: 'It outlasts its own timeout.' };

  const obstacle = anyOfKind('build') ?? anyOfKind('linker') ?? NOT_STARTED.exec(outcome.output)?.[0];
  if (!obstacle) return { kind: 'wrong-result', reason: `It exits ${outcome.exitCode ?? ''}.` };
  return issueQuotes(claim, obstacle)
    ? { kind: 'compile-error', reason: `It does not build (${clip(obstacle, 300)}).` }
    : broken(`The command itself is at fault (${clip(obstacle, 300)}).`);
}

/** A Test reproduces an issue if it fails twice, both times in a way that the issue can be the cause of. */
export async function checkReproduction(
  sandbox: Sandbox,
  test: Test,
  options: TestOptions & { issue?: string | undefined },
): Promise<ReproductionCheck & { run: TestOutcome }> {
  const claim: ReproductionRequest = { test, issue: options.issue, folder: sandbox.sourceFolder };
  const run = await runTest(sandbox, test, options);
  let judgement = judge(run, claim);
  if (!REFUSED.includes(judgement.kind)) {
    const again = judge(await runTest(sandbox, test, options), claim);
    if (REFUSED.includes(again.kind)) {
      const second = again.kind === 'passes' ? 'passed' : `went otherwise. ${again.reason.replace(/\.$/, '')}`;
      judgement = { kind: 'flaky', reason: `It failed once, and then ${second}. Make it fail every time.` };
    }
  }
  return { reproduces: !REFUSED.includes(judgement.kind), ...judgement, output: run.output, run };
}
