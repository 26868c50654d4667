import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { aborted } from 'node:util';
import { type Job, WaitingError, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { digest } from '../../support/digest.js';
import { describeError, UserError } from '../../support/errors.js';
import { openModels } from '../../models/providers.js';
import { homeFolder } from '../../support/folders.js';
import { loadSettings } from '../../config/settings.js';
import type { RepairOptions } from '../../repair/options.js';
import type { IssueRunner } from '../attempt.js';
import { failure, type IssueOutcome } from '../outcome.js';
import { type Delivery, queuedIssue, pack, unpack } from './delivery.js';
import { QUEUE } from './redis.js';

/** If this many workers have died while holding an issue, the issue is probably the cause. */
const MOST_LOST_WORKERS = 3;

const HAND_BACK_MS = 10_000;

export interface WorkerSettings extends Pick<RepairOptions, 'baseUrl' | 'sandbox'> {
  jobs: number;
  /** How long a silent worker keeps its issues. */
  leaseSeconds: number;
  attempt: IssueRunner;
  onStart: (id: string) => void;
  onOutcome: (id: string, outcome: IssueOutcome) => void;
}

/** Whoever can write to the queue must not choose how this machine confines code, or where its keys are sent. */
function ownOptions(queued: RepairOptions, { baseUrl, sandbox }: WorkerSettings): RepairOptions {
  if (baseUrl === undefined && queued.baseUrl !== undefined) {
    if (openModels(queued.models, loadSettings().models, queued.baseUrl).some(({ keyed }) => keyed)) {
      throw new UserError(
        'A worker does not send its API key to an endpoint that the queue names.',
        'Give --base-url to `cppmend worker`.',
      );
    }
  }
  return { ...queued, baseUrl: baseUrl ?? queued.baseUrl, sandbox };
}

const runFolder = (job: Job): string => join(homeFolder(), 'queued-runs', digest(job.id ?? ''));

/** Takes issues from the queue until `signal` fires, and then hands back those that it holds. */
export async function work(redis: Redis, settings: WorkerSettings, signal: AbortSignal): Promise<void> {
  async function repair(job: Job): Promise<IssueOutcome> {
    const { issue, options, files } = queuedIssue.parse(job.data);
    if (!existsSync(runFolder(job))) unpack(files, runFolder(job));
    settings.onStart(issue.id);
    const outcome = await settings.attempt({ issue, options: ownOptions(options, settings) }, runFolder(job), signal);
    settings.onOutcome(issue.id, outcome);
    return outcome;
  }

  async function deliver(job: Job, token?: string): Promise<Delivery> {
    const outcome = await repair(job).catch((error: unknown) => failure(describeError(error)));
    if (!signal.aborted) return { outcome, files: pack(runFolder(job)) };
    await job.moveToWait(token);
    throw new WaitingError();
  }

  const lease = settings.leaseSeconds * 1000;
  const worker = new Worker(QUEUE, deliver, {
    connection: redis,
    concurrency: settings.jobs,
    lockDuration: lease,
    stalledInterval: lease,
    maxStalledCount: MOST_LOST_WORKERS,
  });
  // The run's files are kept until Redis has the result. If the issue comes back to this worker, no model call is
  // repeated.
  worker.on('completed', (job) => rmSync(runFolder(job), { recursive: true, force: true }));
  worker.on('error', () => undefined);
  await aborted(signal, worker);
  await Promise.race([worker.close(), setTimeout(HAND_BACK_MS, undefined, { ref: false })]);
  await worker.disconnect();
}
