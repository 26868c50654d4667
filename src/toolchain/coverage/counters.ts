import { posix } from 'node:path';
import { z } from 'zod';
import { getOrAdd } from '../../support/collections.js';
import type { CallContext } from '../../support/progress.js';
import { decodeText } from '../../support/text.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { tryReadInside, writeInside } from '../../workspace/files.js';
import { removeInside } from '../../workspace/removal.js';
import { everyPath } from '../../workspace/walk.js';
import type { StackFrame } from '../diagnostics/diagnostic.js';
import { locator } from '../diagnostics/locate.js';
import { TRACING_FOLDER } from './instrument.js';

/** The lines that ran, by file. A line is listed once, however many instantiations and translation units contain it. */
export type Coverage = { file: string; lines: number[] }[];

export interface ExecutionProfile {
  coverage: Coverage;
  /** The project's frames of the last program that died, innermost first. */
  stack: StackFrame[];
}

const COUNTS = `${TRACING_FOLDER}/counts`;
const READ_SECONDS = 900;
const LARGEST_REPORT = 256 << 20;

/** For each file, how often each line that holds code was executed. */
export type LineCounts = Map<string, Map<number, number>>;

const gccLine = z.object({ line_number: z.int(), count: z.number(), function_name: z.string().default('') });

const gccReport = z.object({
  current_working_directory: z.string().optional(),
  files: z.array(z.object({ file: z.string(), lines: z.array(gccLine) })),
});

/** These run in any program that is linked with the file, whether or not it uses it. */
const STATIC_INITIALIZER = /^_GLOBAL__sub_|__static_initialization_and_destruction/;

interface FileLines {
  file: string;
  cwd?: string | undefined;
  lines: [line: number, count: number][];
}

function readGcc(text: string): FileLines[] {
  try {
    const { current_working_directory: cwd, files } = gccReport.parse(JSON.parse(text));
    return files.map(({ file, lines }) => ({
      file,
      cwd,
      lines: lines
        .filter(({ function_name }) => !STATIC_INITIALIZER.test(function_name))
        .map(({ line_number, count }) => [line_number, count]),
    }));
  } catch {
    // A program that died while writing its counters leaves none that gcov can read.
    return [];
  }
}

function readClang(text: string): FileLines[] {
  return text
    .split(/^file:/m)
    .slice(1)
    .map((section) => ({
      file: section.slice(0, section.indexOf('\n')),
      lines: [...section.matchAll(/^lcount:(\d+),(\d+)/gm)].map(([, line, count]) => [Number(line), Number(count)]),
    }));
}

const textOf = ({ buildFolder }: Sandbox, path: string): string =>
  decodeText(tryReadInside(buildFolder, path, LARGEST_REPORT) ?? new Uint8Array());

export function resetCounters({ buildFolder }: Sandbox): void {
  removeInside(buildFolder, COUNTS);
  writeInside(buildFolder, `${COUNTS}/stack`, '');
}

/**
 * The line counts since `resetCounters`. `compiler` is the one that built the programs, and defaults to the last that a
 * wrapper ran.
 */
export async function readCounters(sandbox: Sandbox, { signal }: CallContext, compiler = ''): Promise<LineCounts> {
  const command = `"$CPPMEND_BUILD"/${TRACING_FOLDER}/read-counters.sh ${quote(compiler)}`;
  await sandbox.run({ command, timeoutSeconds: READ_SECONDS, signal });
  const locate = locator(sandbox);
  const merged: LineCounts = new Map();
  for (const path of everyPath(sandbox.buildFolder, COUNTS).filter((name) => posix.extname(name) === '.report')) {
    const text = textOf(sandbox, path);
    for (const { file: printed, cwd, lines } of text.startsWith('{') ? readGcc(text) : readClang(text)) {
      const file = lines.length > 0 && locate(printed, cwd);
      if (!file) continue;
      const counts = getOrAdd(merged, file, () => new Map<number, number>());
      for (const [line, count] of lines) counts.set(line, (counts.get(line) ?? 0) + count);
    }
  }
  return merged;
}

/**
 * Runs `work` in an instrumented sandbox, and records the lines that its programs execute and the stack of any crash.
 */
export async function recordExecution<T>(
  sandbox: Sandbox,
  callContext: CallContext,
  work: () => Promise<T>,
): Promise<ExecutionProfile & { result: T }> {
  resetCounters(sandbox);
  const result = await work();
  const coverage = [...(await readCounters(sandbox, callContext))]
    .map(([file, counts]) => ({ file, lines: [...counts].flatMap(([line, count]) => (count > 0 ? line : [])) }))
    .filter(({ lines }) => lines.length > 0);
  const locate = locator(sandbox);
  const frames = textOf(sandbox, `${COUNTS}/stack`).matchAll(
    /^(?: \(inlined by\) )?(.*) at (.+):(\d+)(?: \(discriminator \d+\))?$/gm,
  );
  const stack = [...frames].flatMap(([, name, printed = '', line]) => {
    const file = locate(printed);
    return file ? { file, line: Number(line), function: name } : [];
  });
  return { coverage, stack, result };
}
