import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import { CAPS, LONGEST_SECONDS } from '../../sandbox/caps/limits.js';
import { keepLog, logId, readLog } from '../../sandbox/logs.js';
import type { Outcome } from '../../sandbox/sandbox.js';
import { useSandbox, useSandboxAlone } from '../../sandbox/use-sandbox.js';
import { headOf } from '../../toolchain/diagnostics/abridge.js';
import { diagnosticSchema, diagnosticText } from '../../toolchain/diagnostics/diagnostic.js';
import { fitDiagnostics, readOutput } from '../../toolchain/diagnostics/read.js';
import { namesProgram, withProgramsOnPath } from '../../toolchain/building/programs.js';
import { defineTool, type ToolContext } from '../tool.js';

const OUTPUT_CHARACTERS = 16_000;
const DIAGNOSTICS_CHARACTERS = 7000;
const PAGE_CHARACTERS = 24_000;

const output = z.object({
  exitCode: z
    .int()
    .nullable()
    .describe("Null if a cap ended the command. If a signal ended it, 128 plus the signal's number"),
  signal: z.string().optional().describe('The signal that the exit code stands for, such as `SIGSEGV`'),
  timedOut: z.boolean(),
  cap: z.enum(CAPS).optional().describe('The cap (resource limit) that ended the command'),
  stopped: z.string().optional().describe("A message that gives that cap's size and says how to raise it"),
  output: z.string().describe('Standard output and standard error, in the order written'),
  diagnostics: z
    .array(diagnosticSchema)
    .describe('The errors and warnings found in the output, errors first. It is empty when you page through a log'),
  moreDiagnostics: z.int().optional().describe('How many further diagnostics the full log holds'),
  log: z.string().optional().describe('The id of the full log. It is present when `output` is only a part of the log'),
  nextCursor: z
    .string()
    .optional()
    .describe('Pass it as `cursor` to read the next page of the full log. The command does not run again'),
});

type RunInSandboxResult = z.output<typeof output>;

function endingOf({ exitCode, signal, cap, stopped }: Outcome): Omit<RunInSandboxResult, 'output' | 'diagnostics'> {
  return { exitCode, signal, timedOut: cap === 'time', cap, stopped };
}

/** A cursor is an offset in the log. */
function readPage(root: string, log: string, cursor = '0'): RunInSandboxResult {
  const outcome = readLog(root, log);
  if (!outcome) {
    throw new UserError('There is no such log; only the newest are kept.', 'Run the command again, without `cursor`.');
  }
  if (!/^\d+$/.test(cursor) || Number(cursor) > outcome.output.length) {
    throw new UserError('That cursor is not one that this tool gave.', 'Pass `nextCursor` unchanged.');
  }
  const page = headOf(outcome.output.slice(Number(cursor)), PAGE_CHARACTERS);
  const next = Number(cursor) + page.length;
  const nextCursor = next < outcome.output.length ? String(next) : undefined;
  return { ...endingOf(outcome), output: page, diagnostics: [], log, nextCursor };
}

/** A command that runs the project's program must get the one that the present sources make. */
async function updatePrograms(context: ToolContext<RunInSandboxResult>, command: string): Promise<void> {
  const { configureBuild } = await import('../../toolchain/project-build.js');
  await useSandboxAlone(context, async (sandbox, copy) => {
    await (await configureBuild({ ...context, copy, sandbox })).updateLibraries(command);
  });
}

export default defineTool({
  name: 'RunInSandbox',
  title: 'Run a command',
  description:
    "Run a bash command at the top of a private copy, with no network, and locate the errors it prints. The copy and $CPPMEND_BUILD (RunTests' build, whose programs are on PATH) persist; $TMPDIR does not.",
  details:
    "Files that a command writes stay in its copy and never reach the root. A long compiler or sanitizer report is shortened to its cause and the project's own frames, and the middle of any long output is left out. The result then has `log` and `nextCursor`: repeat the call with that `cursor`, or pass `log` alone, to read the full log in pages. [Security](security.md) lists what a command can reach, and the caps on its resources.",
  effect: 'runs',
  long: true,
  input: {
    command: z.string().optional(),
    timeoutSeconds: z.number().positive().max(LONGEST_SECONDS).default(600),
    log: z.string().optional().describe("Instead of command: page through a result's full log"),
    cursor: z.string().optional(),
  },
  output,
  async run({ command, timeoutSeconds, log, cursor }, context) {
    const { project, workspace, signal, onProgress } = context;
    if (log !== undefined) return readPage(project.root, log, cursor);
    if (!command?.trim()) throw new UserError('RunInSandbox needs a `command`.', 'Pass a shell line, such as `make`.');
    const key = JSON.stringify([workspace, command]);
    if (cursor !== undefined) return readPage(project.root, logId(key), cursor);
    return useSandbox(context, async (sandbox) => {
      if (namesProgram(sandbox, command)) await updatePrograms(context, command);
      const outcome = await sandbox.run({
        command: withProgramsOnPath(sandbox, command),
        timeoutSeconds,
        signal,
        onProgress,
      });
      const reading = readOutput(outcome.output, sandbox, OUTPUT_CHARACTERS);
      const diagnostics = fitDiagnostics(reading.diagnostics, DIAGNOSTICS_CHARACTERS);
      return {
        ...endingOf(outcome),
        output: reading.output,
        diagnostics,
        moreDiagnostics: reading.diagnostics.length - diagnostics.length || undefined,
        ...(reading.abridged && { log: keepLog(project.root, key, outcome), nextCursor: '0' }),
      };
    });
  },
  text({ exitCode, signal, stopped, output: printed, diagnostics, moreDiagnostics, log }) {
    const ending = stopped ?? `Exit ${exitCode ?? ''}${signal ? ` (${signal})` : ''}.`;
    // A diagnostic whose shortened report is already in the output is not listed again.
    const listed = diagnostics.map(diagnosticText).filter((text) => !printed.includes(text));
    return [
      ending + (log ? ` Full log: ${log}.` : ''),
      ...(listed.length > 0 ? ['Diagnostics:', ...listed] : []),
      ...(moreDiagnostics ? [`${count(moreDiagnostics, 'more diagnostic')} in the log.`] : []),
      printed ? `Output:\n${printed}` : 'No output.',
    ].join('\n');
  },
});
