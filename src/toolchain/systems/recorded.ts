// Shared by Make, Autotools and custom commands. They don't describe their builds, so what is known comes from the
// records of compile.sh.
import { posix } from 'node:path';
import { projectPath } from '../../sandbox/layout.js';
import { type CompilerRecord, type CompilerInvocation, readRecords } from '../compiler/records.js';
import { LAUNCH_COMPILERS } from '../compiler/shims.js';
import { discardOutdated, linksProgram, withoutLibtool } from '../compiler/staleness.js';
import { isTranslationUnit, isTestName } from '../../workspace/file-kinds.js';
import type { BuildOutcome } from '../model.js';
import type { CommandExecution } from '../running/execute.js';
import { logOf, type BuildEnvironment } from '../building/environment.js';
import type { BuildTarget } from './system.js';

const nameOf = (buildEnv: BuildEnvironment, { output }: CompilerRecord): string =>
  buildEnv.shortName(withoutLibtool(output));

/** The programs that have been linked, after those that the build files were seen to declare. */
export function withLinkedPrograms(buildEnv: BuildEnvironment, declared: BuildTarget[]): BuildTarget[] {
  const records = readRecords(buildEnv);
  const byOutput = new Map(records.map((record) => [record.output, record]));
  const programs = records.filter(linksProgram);
  const named = programs.map((record) => nameOf(buildEnv, record)).filter((name) => isTestName(posix.basename(name)));
  // If some programs have "test" in their names, one such as `spell-check` is taken to be part of the product.
  const plain = named.filter((name) => /test/i.test(name));
  const tests = new Set(plain.length > 0 ? plain : named);
  const linked = programs.map((record): BuildTarget => {
    const parts = [record, ...record.words.flatMap((word) => byOutput.get(posix.resolve(record.folder, word)) ?? [])];
    const sources = parts.flatMap(({ words, folder }) =>
      words
        .filter(isTranslationUnit)
        .flatMap((word) => projectPath(buildEnv.location.sandbox.layout, word, folder) ?? []),
    );
    const name = nameOf(buildEnv, record);
    return {
      name,
      kind: 'program',
      artifact: withoutLibtool(record.output),
      sources: [...new Set(sources)],
      isTest: tests.has(name),
    };
  });
  const known = new Map(declared.map((target) => [target.name, target]));
  for (const target of linked)
    known.set(target.name, {
      ...known.get(target.name),
      ...target,
      isTest: known.get(target.name)?.isTest ?? target.isTest,
    });
  return [...known.values()];
}

export function recordedLink(
  buildEnv: BuildEnvironment,
  { name }: BuildTarget,
): Promise<CompilerInvocation | undefined> {
  return Promise.resolve(readRecords(buildEnv).find((record) => record.links && nameOf(buildEnv, record) === name));
}

/** A failed build, if a compiler has failed since `discardOutdated`. */
function failedCompilers(buildEnv: BuildEnvironment, log: string): BuildOutcome | undefined {
  const failed = readRecords(buildEnv).filter(({ succeeded }) => !succeeded);
  return failed.length > 0
    ? { built: false, brokenTargets: failed.map((record) => nameOf(buildEnv, record)), log }
    : undefined;
}

export async function buildRecorded(buildEnv: BuildEnvironment, line: string): Promise<BuildOutcome> {
  discardOutdated(buildEnv);
  const outcome = await buildEnv.run('build', `${LAUNCH_COMPILERS} ${line}`);
  const log = logOf(outcome);
  return outcome.exitCode === 0
    ? { built: true, brokenTargets: [], log }
    : (failedCompilers(buildEnv, log) ?? { built: false, brokenTargets: [], log });
}

/** Runs every one of some `make` lines, with as many jobs as there are processors. */
export function buildWithMake(buildEnv: BuildEnvironment, lines: string[]): Promise<BuildOutcome> {
  const steps = lines.map((line) => `${line} || status=1;`).join(' ');
  return buildRecorded(buildEnv, `export MAKEFLAGS=-j$CPPMEND_JOBS; status=0; ${steps} exit $status`);
}

/** The failed build that made a test command fail, if one did. A test that passes may well have made a compiler fail. */
export function failedRebuild(buildEnv: BuildEnvironment, { ending, log }: CommandExecution): BuildOutcome | undefined {
  return ending === 0 ? undefined : failedCompilers(buildEnv, log);
}
