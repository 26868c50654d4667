import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { describeFaults, UserError } from '../support/errors.js';
import type { Progress, CallContext } from '../support/progress.js';
import { parseArguments } from '../tools/arguments.js';
import type { Answer } from '../tools/invoke.js';

/** Hosts give up on a call after 60 seconds, and the contract promises an answer within 45. */
const WAIT_SECONDS = Number(process.env.CPPMEND_JOB_WAIT_SECONDS) || 40;
const ABANDONED_SECONDS = 15 * WAIT_SECONDS;
const RUNNING_JOBS = 32;
const KEPT_RESULTS = 64;

export const jobArguments = {
  job: z.string().optional().describe('The id of a job to wait for again'),
  cancel: z.boolean().optional().describe('Stops the job that `job` names'),
};

export const jobFields = {
  running: z.boolean().optional().describe('True while the job is still running'),
  job: z.string().optional().describe('The id to pass as `job` in the next call'),
  progress: z.string().optional().describe('What the job is doing'),
  cancelled: z.boolean().optional().describe('True once the job has been stopped'),
};

const jobRequest = z.looseObject(jobArguments);

interface Job {
  id: string;
  tool: string;
  controller: AbortController;
  answer: Promise<Answer>;
  settled: boolean;
  began: number;
  latest?: Progress;
  /** A notice that the caller has not seen yet, and that the next answer includes. */
  notice?: string | undefined;
  listeners: Set<CallContext>;
  expiry?: NodeJS.Timeout;
}

/** Calls that take longer than a host will wait. They keep running between calls, and end when the server stops. */
export class Jobs {
  readonly #jobs = new Map<string, Job>();

  /**
   * Set `expires` if a client can disconnect unnoticed, as over HTTP. A running job that nobody asks about is then
   * stopped.
   */
  constructor(private readonly expires: boolean) {}

  /** Starts `work` on the call's own arguments, or waits again for the job that they name, or stops it. */
  async call(
    tool: string,
    given: unknown,
    caller: CallContext,
    work: (input: unknown, callContext: CallContext) => Promise<Answer>,
  ): Promise<Answer> {
    const request = parseArguments(jobRequest, given);
    if (!request.success)
      throw new UserError(
        `Wrong arguments for ${tool}: ${describeFaults(request.error)}.`,
        'Pass `job` exactly as the earlier result gave it.',
      );
    const { job: id, cancel, ...input } = request.data;
    if (id === undefined) {
      if (cancel) throw new UserError('`cancel` needs a job.', 'Pass the `job` of the call to stop.');
      return this.#wait(
        this.#start(tool, (callContext) => work(input, callContext)),
        caller,
      );
    }
    const job = this.#jobs.get(id);
    if (!job)
      throw new UserError(
        `There is no job "${id.slice(0, 64)}"; a job ends when its server stops, or when nobody waits for it.`,
        `Call ${tool} again with the first arguments.`,
      );
    if (job.tool !== tool) throw new UserError(`Job ${id} belongs to ${job.tool}.`, `Call ${job.tool} with it.`);
    if (!cancel) return this.#wait(job, caller);
    await this.#stop(job);
    return { structured: { running: false, job: id, cancelled: true }, text: `Job ${id} is stopped.` };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#jobs.values()].map((job) => this.#stop(job)));
  }

  #start(tool: string, work: (callContext: CallContext) => Promise<Answer>): Job {
    const finished = [...this.#jobs.values()].filter(({ settled }) => settled);
    if (this.#jobs.size - finished.length >= RUNNING_JOBS) {
      throw new UserError(`${RUNNING_JOBS} jobs are running already.`, 'Wait for one, or cancel it.');
    }
    for (const { id } of finished.slice(0, -KEPT_RESULTS)) this.#jobs.delete(id);

    const controller = new AbortController();
    const onProgress = (progress: Progress): void => {
      job.latest = progress;
      job.notice = progress.notice ?? job.notice;
      for (const listener of job.listeners) listener.onProgress?.({ ...progress, message: progressText(job) });
    };
    const answer = Promise.resolve().then(() => work({ signal: controller.signal, onProgress }));
    const job: Job = {
      id: randomBytes(4).toString('hex'),
      tool,
      controller,
      answer,
      settled: false,
      began: performance.now(),
      listeners: new Set(),
    };
    const settle = (): void => void (job.settled = true);
    answer.then(settle, settle);
    this.#jobs.set(job.id, job);
    return job;
  }

  async #wait(job: Job, caller: CallContext): Promise<Answer> {
    const abandon = (): void => job.controller.abort();
    caller.signal?.addEventListener('abort', abandon);
    job.listeners.add(caller);
    clearTimeout(job.expiry);
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<undefined>(
      (resolve) => (timer = setTimeout(() => resolve(undefined), WAIT_SECONDS * 1000)),
    );
    try {
      return (await Promise.race([job.answer, timeout])) ?? stillRunning(job);
    } finally {
      clearTimeout(timer);
      job.listeners.delete(caller);
      if (this.expires && job.listeners.size === 0 && !job.settled) {
        job.expiry = setTimeout(() => void (job.settled || this.#stop(job)), ABANDONED_SECONDS * 1000).unref();
      }
      caller.signal?.removeEventListener('abort', abandon);
    }
  }

  async #stop(job: Job): Promise<void> {
    job.controller.abort();
    this.#jobs.delete(job.id);
    await Promise.allSettled([job.answer]);
  }
}

/** What the job is doing, and its age. */
function progressText({ latest, began }: Job): string {
  return `${latest?.message ?? 'starting'} (${Math.round((performance.now() - began) / 1000)} s)`;
}

function stillRunning(job: Job): Answer {
  const { id, tool } = job;
  const progress = job.notice ? `${progressText(job)}. ${job.notice.replace(/\.$/, '')}` : progressText(job);
  job.notice = undefined;
  const hint = `Call ${tool} with {"job":"${id}"} to wait again; add "cancel":true to stop it.`;
  return { structured: { running: true, job: id, progress, hint }, text: `Still running: ${progress}.\n${hint}` };
}
