import { setTimeout } from 'node:timers/promises';
import { aborted } from 'node:util';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { describeError } from '../../support/errors.js';
import type { IssueRunner, IssueTask } from '../attempt.js';
import { failure, type IssueOutcome } from '../outcome.js';
import { delivery, type QueuedIssue, pack, unpack } from './delivery.js';
import { QUEUE } from './redis.js';

const POLL_MS = 500;

/**
 * Sends issues to workers. A job's id is made of the batch's id and the issue's, so a job is never added twice, and a
 * second run collects the jobs that finished in the meantime. Jobs are polled because a restart of Redis can lose both
 * events and jobs.
 */
export function attemptThroughQueue(redis: Redis, batchId: string, onNotice: (text: string) => void): IssueRunner {
  const queue = new Queue<QueuedIssue, unknown>(QUEUE, { connection: redis });
  queue.on('error', () => undefined);
  void queue.getWorkersCount().then(
    (workers) => workers === 0 && onNotice('No worker is connected yet: start `cppmend worker --redis URL`.'),
    () => undefined,
  );

  async function collect(task: IssueTask, out: string, signal: AbortSignal): Promise<IssueOutcome> {
    const jobId = `${batchId}-${task.issue.id}`;
    while (true) {
      const state = await queue.getJobState(jobId);
      const ended = state === 'completed' || state === 'failed' ? await queue.getJob(jobId) : undefined;
      if (ended) {
        const { outcome, files } =
          state === 'completed'
            ? delivery.parse(ended.returnvalue)
            : { outcome: failure(`No worker could finish it: ${ended.failedReason}.`), files: {} };
        unpack(files, out);
        await ended.remove();
        return outcome;
      }
      if (state === 'unknown') await queue.add('repair', { ...task, files: pack(out) }, { jobId });
      await setTimeout(POLL_MS, undefined, { signal });
    }
  }

  return async (task, out, signal) => {
    const collected = collect(task, out, signal).catch((error: unknown) => failure(describeError(error)));
    // While Redis is unreachable a command waits forever, but Ctrl-C must still end the wait.
    await Promise.race([collected, aborted(signal, collected)]);
    signal.throwIfAborted();
    return collected;
  };
}
