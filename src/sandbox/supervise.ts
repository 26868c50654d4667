import { closeSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { UserError } from '../support/errors.js';
import type { Progress, CallContext } from '../support/progress.js';
import type { Backend, Confinement } from './backends/backend.js';
import { DiskMeter } from './caps/disk.js';
import { type Cap, describeCap } from './caps/limits.js';
import { killQuietly, listProcesses, ProcessTree } from './caps/process-tree.js';
import { openOutputPipe } from './output-pipe.js';
import { START_MARK } from './shell.js';

export interface CommandOutcome {
  /** Null when a cap ended the command. A program that a signal ended gives 128 plus its number, as in a shell. */
  exitCode: number | null;
  /** The signal that the exit code stands for, such as `SIGSEGV`. */
  signal?: string;
  cap?: Cap;
  /** A sentence that gives the cap's size, and what raises it. */
  stopped?: string;
  /** The programs that were running when a cap ended it. */
  busy?: string[];
  /** All of standard output and standard error, in the order written. */
  output: string;
  seconds: number;
}

const POLL_MILLISECONDS = 100;
const PROGRESS_MILLISECONDS = 1000;
const ERROR_CHARACTERS = 600;

function signalOf(exitCode: number): string | undefined {
  return Object.entries(constants.signals).find(([, number]) => number === exitCode - 128)?.[0];
}

/** The last line printed, and the last count that Ninja (`[3/40]`) or Make (`[ 7%]`) put before a line. */
function progressOf(printed: Buffer): Progress {
  const text = stripVTControlCharacters(printed.subarray(-20_000).toString()).trim();
  const message =
    text
      .split(/[\r\n]/)
      .at(-1)
      ?.slice(0, 160) || 'running';
  const [, done, total = 100] = [...text.matchAll(/^\[ *(\d+)(?:%|\/(\d+))\]/gm)].at(-1) ?? [];
  return done === undefined ? { message } : { message, done: Number(done), total: Number(total) };
}

/** The server must get CPU time to enforce the caps, even when the command uses every core. */
function lowerPriority(pid: number): void {
  try {
    setPriority(pid, Math.min(getPriority() + 5, constants.priority.PRIORITY_LOW));
  } catch {
    // It has ended already.
  }
}

/** Runs `check` again and again until `signal` aborts. */
async function repeat(milliseconds: number, signal: AbortSignal, check: () => unknown): Promise<void> {
  while (await sleep(milliseconds, true, { signal }).catch(() => false)) await check();
}

function backendFailure({ name }: Backend, what: string, output: string): UserError {
  const said = stripVTControlCharacters(output).trim().slice(-ERROR_CHARACTERS) || 'it gave no reason';
  return new UserError(
    `The sandbox (${name}) ${what}: ${said.replace(/\.$/, '')}.`,
    'The sandbox failed, not the command. Run `cppmend doctor`, with the same --image if you gave one.',
  );
}

/** Runs a confined command to its end, or to the first cap that it hits. No process of its tree outlives this. */
export async function supervise(
  backend: Backend,
  confinement: Confinement,
  caller: CallContext,
): Promise<CommandOutcome> {
  const { limits, scratch } = confinement;
  const folders = confinement.writable.map(({ host }) => host);
  const { file, args, env } = backend.commandLine(confinement);
  const over = new AbortController();
  let cap: Cap | undefined;
  const hit = (reached: Cap): void => {
    cap ??= reached;
    over.abort();
  };
  // It grows on demand, because allocating the whole cap would start a full garbage collection for every command.
  let printed = Buffer.alloc(0);
  let length = 0;
  const shell = { started: false };
  const pipe = await openOutputPipe(scratch, (chunk) => {
    if (length + chunk.length > limits.output) hit('output');
    if (length + chunk.length > printed.length && printed.length < limits.output)
      printed = Buffer.concat([printed], Math.min(2 * (length + chunk.length), limits.output));
    length += chunk.copy(printed, length);
    const mark = shell.started ? -1 : printed.subarray(0, length).indexOf(START_MARK);
    if (mark < 0) return;
    printed.copyWithin(mark, mark + START_MARK.length, length);
    length -= START_MARK.length;
    shell.started = true;
  });
  const disk = new DiskMeter(scratch, folders, limits.disk);
  const began = performance.now();
  const seconds = (): number => (performance.now() - began) / 1000;
  const earlier = listProcesses();
  const child = execa(file, args, {
    cwd: backend.remaps ? '/' : confinement.cwd,
    env,
    extendEnv: false,
    // execa's types allow only a few descriptors, by number.
    stdio: ['pipe', pipe.writer as 1, pipe.writer as 2],
    detached: true,
    reject: false,
  });
  closeSync(pipe.writer);
  const { pid } = child;
  if (pid === undefined) {
    pipe.close();
    throw new Error(`${file} could not be started: ${(await child).code ?? 'no reason was given'}`);
  }
  lowerPriority(pid);

  const tree = new ProcessTree(pid, earlier);

  const watchers = [
    repeat(POLL_MILLISECONDS, over.signal, async () => {
      if (caller.signal?.aborted) over.abort();
      else if (seconds() > limits.time) hit('time');
      if (over.signal.aborted) return;
      const usage = await tree.measure(limits.memory);
      if (usage.processes > limits.processes) hit('processes');
      if (usage.memory > limits.memory) hit('memory');
    }),
    repeat(POLL_MILLISECONDS, over.signal, async () => {
      if (await disk.isOver()) hit('disk');
    }),
    repeat(PROGRESS_MILLISECONDS, over.signal, () => caller.onProgress?.(progressOf(printed.subarray(0, length)))),
  ];
  try {
    await Promise.race([child, ...watchers]);
  } finally {
    over.abort();
    if (child.exitCode === null) await backend.engine?.stop(confinement);
    await tree.measure(Infinity);
    killQuietly(-pid);
    tree.kill();
    child.stdin.destroy();
    await Promise.allSettled([child, ...watchers]);
    pipe.close();
  }
  caller.signal?.throwIfAborted();

  const ending = await child;
  const exitCode = ending.exitCode ?? 128 + constants.signals[ending.signal ?? 'SIGKILL'];
  const signal = signalOf(exitCode);
  cap ??= signal === 'SIGXFSZ' || (await disk.isOver()) ? 'disk' : backend.engine?.capHit(confinement);
  const output = printed.toString('utf8', 0, length);
  // Only a container can be slow to start. With other back ends, a cap that is hit before the shell starts was just too
  // small.
  if (!shell.started && (cap ? backend.engine : exitCode !== 0))
    throw backendFailure(backend, 'could not start the command', output);
  if (!cap && backend.engine?.lostCommand(confinement, exitCode))
    throw backendFailure(backend, 'failed while the command ran', output);
  if (cap)
    return { exitCode: null, cap, stopped: describeCap(cap, limits), busy: tree.programs, output, seconds: seconds() };
  return { exitCode, ...(signal && { signal }), output, seconds: seconds() };
}
