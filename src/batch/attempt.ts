import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { digest } from '../support/digest.js';
import { describeError } from '../support/errors.js';
import { realPath } from '../support/file-system.js';
import { homeFolder, rootFolder } from '../support/folders.js';
import { loadSettings } from '../config/settings.js';
import { type RepairOptions, repairOptions } from '../repair/options.js';
import type { Spend as RunSpend } from '../repair/record/trajectory.js';
import { repairIssue } from '../repair/run.js';
import { withLock } from '../support/locks.js';
import { ensureImage } from '../sandbox/backends/choose.js';
import { removeInside } from '../workspace/removal.js';
import { checkOut } from './checkout.js';
import { batchIssue } from './issues.js';
import { failure, NO_SPEND, type IssueOutcome, type TotalSpend } from './outcome.js';

/** One issue, and the options for repairing it. A worker needs nothing else. */
export const task = z.object({ issue: batchIssue, options: repairOptions });

export type IssueTask = z.output<typeof task>;

/** Repairs a task's issue, here or elsewhere, and leaves the run's files in `out`. It rejects only when interrupted. */
export type IssueRunner = (task: IssueTask, out: string, signal: AbortSignal) => Promise<IssueOutcome>;

const totalOf = ({ turns, tokens, cost }: RunSpend): Omit<TotalSpend, 'minutes'> => ({
  turns,
  tokens: tokens.input + tokens.output,
  cost,
});

/** The sandbox options for a task. An image that the issue names takes precedence over the batch's. */
const sandboxOf = ({ issue, options }: IssueTask): RepairOptions['sandbox'] => ({
  ...options.sandbox,
  image: issue.image ?? options.sandbox.image,
});

/**
 * Pulls the task's image, checks out its base commit in a new folder, and runs `work` there. The checkout and its
 * builds are then removed, unless the work was interrupted. `key` distinguishes it from other checkouts.
 */
export function withCheckout<T>(
  given: IssueTask,
  { key, clones, signal }: { key: string; clones: string | undefined; signal: AbortSignal },
  work: (root: string, sandbox: RepairOptions['sandbox']) => Promise<T>,
): Promise<T> {
  mkdirSync(join(homeFolder(), 'checkouts'), { recursive: true });
  const home = realPath(homeFolder());
  const checkout = `checkouts/${digest(key)}`;
  const root = join(home, checkout);
  return withLock(`${root}.lock`, 'exclusive', { signal }, async () => {
    try {
      if (given.issue.image) await ensureImage(loadSettings(sandboxOf(given)).sandbox, signal);
      removeInside(home, checkout);
      await checkOut(given.issue, root, clones, signal);
      return await work(root, sandboxOf(given));
    } finally {
      if (!signal.aborted)
        for (const path of [checkout, relative(homeFolder(), rootFolder(root))]) removeInside(home, path);
    }
  });
}

/** Repairs issues on this machine. An interrupted attempt keeps its workspaces, and uses them when it resumes. */
export function attemptHere(clones: string | undefined): IssueRunner {
  return async (given, out, signal) => {
    let spent = NO_SPEND;

    async function repair(root: string, sandbox: RepairOptions['sandbox']): Promise<IssueOutcome> {
      const result = await repairIssue(
        { ...given.options, sandbox, issue: given.issue.text, root, out, resume: true },
        { signal, onEvent: ({ spend }) => (spent = { ...totalOf(spend), minutes: 0 }) },
      );
      const { verdict, patch, seconds, stopped } = result;
      return { ...totalOf(result), minutes: seconds / 60, verdict, patch, cutShort: stopped !== undefined };
    }

    const ended = await withCheckout(given, { key: out, clones, signal }, repair).catch((error: unknown) =>
      failure(describeError(error), spent),
    );
    signal.throwIfAborted();
    return ended;
  };
}
