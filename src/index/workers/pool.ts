import { once } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { errorCode } from '../../support/errors.js';
import type { Message, Reply, WorkerTask } from './task.js';

const THREAD_MEGABYTES = 2000;
/** Each thread evaluates the tree's macros for itself, so more threads would cost more than they save. */
const MAX_THREADS = 8;
const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
/** One for each core and half gigabyte of memory. At least two, so a query never waits behind background work. */
export const THREADS = Math.max(2, Math.min(MAX_THREADS, availableParallelism(), Math.floor(memory / 5e8)));
const TASK_SECONDS = 120;
/** A query sends its tasks in quick succession. Background work waits this long after one, so as not to get between them. */
const PAUSE_MS = 30;
/** Idle threads end after this long, except for one that stays for the next query. */
const IDLE_MS = 60_000;
/** Ending a thread inside a call to SQLite can abort the process, so a task is given time to finish. */
const CLOSING_MS = 3000;

/** A task hung or brought its thread down, and its input is to blame. */
export class TaskFailure extends Error {}

export interface RunOptions {
  /** It starts only when nothing else is waiting for a thread. */
  background?: boolean;
  /** Ends the task's thread. Only for a task that does not use the store. */
  signal?: AbortSignal;
}

export const isPoolClosed = (error: unknown): boolean => errorCode(error) === 'POOL_CLOSED';

/** The threads of one store, started as they are needed. */
export class Pool {
  readonly #workers = new Set<Worker>();
  readonly #idle: Worker[] = [];
  readonly #running = new Set<Promise<unknown>>();
  readonly #waiting: Record<'foreground' | 'background', (() => void)[]> = { foreground: [], background: [] };
  readonly #idleTimer = setTimeout(() => void this.#endIdleWorkers(), IDLE_MS).unref();
  #free = THREADS;
  #closed = false;
  #foregroundTasks = 0;
  #foregroundEnded = 0;

  /** `entry` is a module that calls `serveTasks`. */
  constructor(
    private readonly entry: URL,
    private readonly storeFolder: string,
  ) {}

  async run<Input, Output>(task: WorkerTask<Input, Output>, input: Input, options: RunOptions = {}): Promise<Output> {
    while (true) {
      const message = { load: [task.name], input };
      const reply = await (options.background
        ? this.#inBackground(message, options)
        : this.#inForeground(message, options));
      if ('result' in reply) return reply.result as Output;
      if (reply.code === undefined) throw new TaskFailure(reply.error);
      if (!reply.code.startsWith('SQLITE_BUSY')) throw Object.assign(new Error(reply.error), { code: reply.code });
    }
  }

  /**
   * Warms up two threads by loading the code of these tasks. A failure is ignored, since it recurs when a task runs.
   */
  prepare(tasks: readonly WorkerTask<never, unknown>[]): void {
    for (let thread = 0; thread < 2; thread++)
      this.#schedule({ load: tasks.map(({ name }) => name) }, {}).catch(() => undefined);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#idleTimer);
    await Promise.race([Promise.allSettled(this.#running), sleep(CLOSING_MS, undefined, { ref: false })]);
    await Promise.all([...this.#workers].map((worker) => this.#end(worker)));
  }

  async #inForeground(message: Message, options: RunOptions): Promise<Reply> {
    this.#foregroundTasks++;
    try {
      return await this.#schedule(message, options);
    } finally {
      this.#foregroundTasks--;
      this.#foregroundEnded = performance.now();
    }
  }

  async #inBackground(message: Message, options: RunOptions): Promise<Reply> {
    while (!this.#closed && (this.#foregroundTasks > 0 || performance.now() - this.#foregroundEnded < PAUSE_MS))
      await sleep(PAUSE_MS, undefined, { ref: false });
    return this.#schedule(message, options);
  }

  async #schedule(message: Message, { background, signal }: RunOptions): Promise<Reply> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((start) => this.#waiting[background ? 'background' : 'foreground'].push(start));
    try {
      if (this.#closed) throw Object.assign(new Error('The index was closed'), { code: 'POOL_CLOSED' });
      signal?.throwIfAborted();
      const sent = this.#send(message, signal);
      this.#running.add(sent);
      return await sent.finally(() => this.#running.delete(sent));
    } finally {
      const next = this.#waiting.foreground.shift() ?? this.#waiting.background.shift();
      if (next) next();
      else this.#free++;
    }
  }

  async #send(message: Message, signal: AbortSignal | undefined): Promise<Reply> {
    const worker = this.#idle.pop() ?? this.#start();
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), TASK_SECONDS * 1000).unref();
    try {
      worker.ref();
      worker.postMessage(message);
      const ending = signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal;
      const [reply] = (await once(worker, 'message', { signal: ending })) as [Reply];
      worker.unref();
      this.#idle.push(worker);
      this.#idleTimer.refresh();
      return reply;
    } catch (error) {
      await this.#end(worker);
      if (timeout.signal.aborted) throw new TaskFailure(`took more than ${TASK_SECONDS} seconds`);
      if (errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY')
        throw new TaskFailure(`took more than ${THREAD_MEGABYTES} MB`);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  #start(): Worker {
    // Each thread compiles its own copy of the code and runs it for seconds. With inlining, compiling was a third of all the work.
    setFlagsFromString('--no-turbo-inlining');
    // By default a heap may grow to four times what is alive before it is collected, and each thread has a heap.
    setFlagsFromString('--heap-growing-percent=50');
    const worker = new Worker(this.entry, {
      workerData: this.storeFolder,
      resourceLimits: { maxOldGenerationSizeMb: THREAD_MEGABYTES },
    });
    this.#workers.add(worker);
    return worker;
  }

  async #endIdleWorkers(): Promise<void> {
    await Promise.all(this.#idle.splice(0, this.#idle.length - 1).map((worker) => this.#end(worker)));
  }

  async #end(worker: Worker): Promise<void> {
    this.#workers.delete(worker);
    await worker.terminate();
  }
}
