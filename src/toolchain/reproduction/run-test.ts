import { posix } from 'node:path';
import { UserError } from '../../support/errors.js';
import type { CallContext } from '../../support/progress.js';
import type { Test } from '../../schemas/selection.js';
import type { Outcome, Sandbox } from '../../sandbox/sandbox.js';
import { readInside, writeInside } from '../../workspace/files.js';
import { entryAt, resolveInside } from '../../workspace/paths.js';
import { removeInside } from '../../workspace/removal.js';
import { walk } from '../../workspace/walk.js';
import { type ParsedOutput, readOutput } from '../diagnostics/read.js';
import { withProgramsOnPath } from '../building/programs.js';

export const TEST_SECONDS = 180;
const OUTPUT_CHARACTERS = 4000;

export interface TestOptions extends CallContext {
  timeoutSeconds?: number | undefined;
  /** Runs after the command, while the Test's files are still in the copy. */
  inspect?: () => Promise<void>;
}

export interface TestOutcome extends ParsedOutput {
  passed: boolean;
  outcome: Outcome;
}

/** The paths in a folder, down to `depth` levels. */
const pathsIn = (folder: string, depth: number): string[] =>
  Array.from(
    walk(folder, '', ({ path }) => path.split('/').length <= depth),
    ({ path }) => path,
  );

/** Gives a function that removes what has been added to a folder since, down to `depth` levels. */
function additionsRemover(folder: string, depth: number): () => void {
  const before = new Set(pathsIn(folder, depth));
  return () => {
    for (const path of pathsIn(folder, depth)) if (!before.has(path)) removeInside(folder, path);
  };
}

/**
 * Puts the Test's files in the copy while `work` runs. Afterwards it restores the files that they replaced and removes
 * what the command added: a leftover program could be mistaken for the next run's, and a leftover folder could make
 * `mkdir` fail.
 */
async function withTestFiles<T>(
  { sourceFolder, buildFolder }: Sandbox,
  test: Test,
  work: () => Promise<T>,
): Promise<T> {
  const files = test.files.map(({ path: given, content, append }) => {
    const path = resolveInside(sourceFolder, given);
    const [old, mode] = [readInside(sourceFolder, path), entryAt(posix.join(sourceFolder, path))?.mode];
    if (!append) return { path, old, mode, bytes: content, newMode: content.startsWith('#!') ? 0o755 : 0o644 };
    if (!old)
      throw new UserError(`There is no ${path} to append to.`, 'Name a file of the project, or leave `append` out.');
    return { path, old, mode, bytes: Buffer.concat([old, Buffer.from(`\n${content}`)]), newMode: mode };
  });
  const removers = [additionsRemover(sourceFolder, Infinity), additionsRemover(buildFolder, 1)];
  try {
    for (const { path, bytes, newMode } of files) writeInside(sourceFolder, path, bytes, newMode);
    return await work();
  } finally {
    for (const removeAdditions of removers) removeAdditions();
    for (const { path, old, mode } of files) if (old) writeInside(sourceFolder, path, old, mode);
  }
}

/** Runs a Test once. The caller has brought the project's libraries up to date. */
export function runTest(sandbox: Sandbox, test: Test, options: TestOptions): Promise<TestOutcome> {
  const { timeoutSeconds = TEST_SECONDS, signal, onProgress } = options;
  return withTestFiles(sandbox, test, async () => {
    const outcome = await sandbox.run({
      command: withProgramsOnPath(sandbox, test.command),
      timeoutSeconds,
      signal,
      onProgress,
    });
    await options.inspect?.();
    return { passed: outcome.exitCode === 0, outcome, ...readOutput(outcome.output, sandbox, OUTPUT_CHARACTERS) };
  });
}
