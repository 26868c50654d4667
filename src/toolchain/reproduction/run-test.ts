import { posix } from 'node:path';
import type { Supervision } from '../../config/progress.js';
import type { Test } from '../../config/selection.js';
import type { Outcome, Sandbox } from '../../sandbox/sandbox.js';
import { readInside, writeInside } from '../../workspace/files.js';
import { entriesOf } from '../../workspace/listing.js';
import { entryAt, resolveInside } from '../../workspace/paths.js';
import { removeInside } from '../../workspace/removal.js';
import { type Reading, readOutput } from '../diagnostics/read.js';
import { withProgramsOnPath } from '../programs.js';

export const TEST_SECONDS = 180;
const OUTPUT_CHARACTERS = 4000;

export interface TestOptions extends Supervision {
  timeoutSeconds?: number | undefined;
  /** Runs after the command, while the Test's files are still in the copy. */
  inspect?: () => Promise<void>;
}

export interface TestOutcome extends Reading {
  passed: boolean;
  outcome: Outcome;
}

/** A folder's entries, each with its own where it is a folder that was looked into. */
type Inventory = Map<string, Inventory | undefined>;

function inventory(folder: string, depth: number): Inventory {
  return new Map(
    entriesOf(folder).map((entry) => [
      entry.name,
      depth > 1 && entry.isDirectory() ? inventory(posix.join(folder, entry.name), depth - 1) : undefined,
    ]),
  );
}

function removeAdditions(root: string, before: Inventory, folder = ''): void {
  for (const entry of entriesOf(posix.join(root, folder))) {
    const path = posix.join(folder, entry.name);
    const inner = before.get(entry.name);
    if (!before.has(entry.name)) removeInside(root, path);
    else if (inner && entry.isDirectory()) removeAdditions(root, inner, path);
  }
}

/**
 * The Test's files are in the copy for as long as `work` takes. Then what they replaced comes back, and what the command
 * added goes: a program left over could pass for the next run's, and a folder could make its `mkdir` fail.
 */
async function withTestFiles<T>(
  { sourceFolder, buildFolder }: Sandbox,
  test: Test,
  work: () => Promise<T>,
): Promise<T> {
  const files = test.files.map(({ path: given, content }) => {
    const path = resolveInside(sourceFolder, given);
    return { path, content, old: readInside(sourceFolder, path), mode: entryAt(posix.join(sourceFolder, path))?.mode };
  });
  const [source, build] = [inventory(sourceFolder, Infinity), inventory(buildFolder, 1)];
  try {
    for (const { path, content } of files) {
      writeInside(sourceFolder, path, content, content.startsWith('#!') ? 0o755 : 0o644);
    }
    return await work();
  } finally {
    removeAdditions(sourceFolder, source);
    removeAdditions(buildFolder, build);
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
