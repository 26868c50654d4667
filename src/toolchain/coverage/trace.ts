import type { Test } from '../../schemas/selection.js';
import { count } from '../../support/text.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { BuildLocation } from '../model.js';
import { configureBuild, type ProjectBuild } from '../project-build.js';
import { updateLibrariesFor } from '../reproduction/libraries.js';
import { runTest, TEST_SECONDS } from '../reproduction/run-test.js';
import { type Coverage, type ExecutionProfile, recordExecution } from './counters.js';
import { configureWrappers, installWrappers, tracingFolder, traceable, withWrappers } from './instrument.js';

interface TraceRequest {
  reproduction: Test;
  /** Whether it fails by never ending. */
  hangs: boolean;
  /** What to compare it with. Without these, the project's tests nearest to what it executes are taken. */
  passing: Test[] | undefined;
  timeoutSeconds: number | undefined;
}

/** What a failing run executed, and what some passing runs did. */
export interface Trace extends ExecutionProfile {
  passing: { name: string; coverage: Coverage }[];
  notes: string[];
}

/** How long each program of a reproduction that hangs may run. */
const HANG_SECONDS = 5;
/** Counters and the lack of optimization cost time. */
const SLOWDOWN = 2;
/** Each target is compiled anew, which for a template library can take minutes. */
const NEAREST_TARGETS = 1;
const NEAREST_FILES = 3;

export const untraced = (...notes: string[]): Trace => ({ coverage: [], stack: [], passing: [], notes });

/** The same sandbox, in which everything that is compiled counts the lines that it executes. Undefined with no compiler. */
async function instrumented({ sandbox, signal }: BuildLocation): Promise<Sandbox | undefined> {
  if (!(await installWrappers(sandbox, 'crash-handler.c', { signal }))) return undefined;
  const tracing = tracingFolder(sandbox);
  const flags = ['--coverage', '-gdwarf-4', '-O0', '-fno-inline', '-U_FORTIFY_SOURCE'];
  configureWrappers(sandbox, { flags, linked: [`${tracing}/crash-handler.o`] });
  return withWrappers(sandbox, {
    GCOV_PREFIX: `${tracing}/counts`,
    CPPMEND_STACK: `${tracing}/counts/stack`,
    // ccache would not know which flags the wrapper adds.
    CCACHE_DISABLE: '1',
    // With ASan, GCC's UBSan is a separate library that does not run the death callback, so it must abort instead of
    // exiting.
    UBSAN_OPTIONS: 'abort_on_error=1',
  });
}

async function traceProjectTests(location: BuildLocation, build: ProjectBuild, trace: Trace, own: Test): Promise<void> {
  const busiest = trace.coverage
    .filter(({ file }) => !own.files.some(({ path }) => path === file))
    .sort((a, b) => b.lines.length - a.lines.length)
    .slice(0, NEAREST_FILES);
  const code = own.files.map(({ content }) => content).join('\n');
  const nearest = build.nearestTargets(
    busiest.map(({ file }) => file),
    code,
  );
  for (const target of nearest.slice(0, NEAREST_TARGETS)) {
    // The build itself can run programs, and their lines must not count.
    if (!(await build.build([target])).built) continue;
    const first = await recordExecution(location.sandbox, location, () => build.test({ targets: [target] }));
    const only = first.result.tests.filter(({ status }) => status === 'passed');
    if (only.length === 0) continue;
    const { coverage } = first.result.tests.some(({ status }) => status === 'failed')
      ? await recordExecution(location.sandbox, location, () => build.test({ only }))
      : first;
    trace.passing.push({ name: `${target} (${count(only.length, 'test')})`, coverage });
  }
  if (trace.passing.length === 0) {
    trace.notes.push("None of the project's tests could be run for comparison; give Tests of your own in `passing`.");
  }
}

/** Builds everything anew with counters, so `plain` must be a copy that is kept for tracing. */
export async function traceReproduction(plain: BuildLocation, request: TraceRequest): Promise<Trace> {
  const { reproduction, passing } = request;
  const timeoutSeconds = SLOWDOWN * Math.max(request.timeoutSeconds ?? 0, TEST_SECONDS);
  const sandbox = await instrumented(plain);
  if (!sandbox) return untraced('Nothing was traced, because the sandbox has neither GCC nor Clang.');
  const location = { ...plain, sandbox };
  const build = await configureBuild(location, { flags: ['--coverage'] });

  async function record(test: Test, alarm?: number): Promise<ExecutionProfile & { passed: boolean }> {
    await updateLibrariesFor(build, test);
    const run = (): Promise<{ passed: boolean }> =>
      runTest(location.sandbox, traceable(test, alarm), { ...location, timeoutSeconds });
    const { result, ...execution } = await recordExecution(location.sandbox, location, run);
    return { ...execution, passed: result.passed };
  }

  const { passed, ...failing } = await record(reproduction, request.hangs ? HANG_SECONDS : undefined);
  const trace: Trace = { ...untraced(), ...failing };
  if (passed)
    trace.notes.push('It passes when built unoptimized and with counters, which hints at undefined behaviour.');
  if (failing.coverage.length === 0) {
    trace.notes.push(
      'No executed line was recorded: the command must build what it runs with GCC or Clang, and gcov or llvm-cov must be installed.',
    );
    return trace;
  }
  for (const [index, test] of (passing ?? []).entries()) {
    const { passed: usable, coverage } = await record(test);
    if (usable) trace.passing.push({ name: `passing[${index}]`, coverage });
    else trace.notes.push(`passing[${index}] fails, and was left out.`);
  }
  if (!passing) await traceProjectTests(location, build, trace, reproduction);
  return trace;
}
