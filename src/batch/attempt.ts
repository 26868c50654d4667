import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { digest } from '../config/digest.js';
import { describeError } from '../config/errors.js';
import { realPath } from '../config/file-system.js';
import { homeFolder, rootFolder } from '../config/places.js';
import { repairOptions } from '../repair/options.js';
import type { Spend as RunSpend } from '../repair/record/trajectory.js';
import { repairIssue } from '../repair/run.js';
import { withLock } from '../config/locks.js';
import { removeInside } from '../workspace/removal.js';
import { checkOut } from './checkout.js';
import { batchIssue } from './issues.js';
import { failure, NO_SPEND, type IssueOutcome, type TotalSpend } from './outcome.js';

/** One issue and how to repair it. It is all that travels through a queue. */
export const task = z.object({ issue: batchIssue, options: repairOptions });

export type Task = z.output<typeof task>;

/** Repairs a task's issue, here or elsewhere, and leaves the run's files in `out`. It rejects only when interrupted. */
export type Attempt = (task: Task, out: string, signal: AbortSignal) => Promise<IssueOutcome>;

const totalOf = ({ turns, tokens, cost }: RunSpend): Omit<TotalSpend, 'minutes'> => ({
  turns,
  tokens: tokens.input + tokens.output,
  cost,
});

/** Attempts on this machine. One that was interrupted keeps its workspaces, and goes on with them. */
export function attemptHere(clones: string | undefined): Attempt {
  return async ({ issue, options }, out, signal) => {
    mkdirSync(join(homeFolder(), 'checkouts'), { recursive: true });
    const home = realPath(homeFolder());
    const checkout = `checkouts/${digest(out)}`;
    const root = join(home, checkout);
    const sandbox = { ...options.sandbox, image: issue.image ?? options.sandbox.image };
    let spent = NO_SPEND;

    async function repair(): Promise<IssueOutcome> {
      removeInside(home, checkout);
      await checkOut(issue, root, clones, signal);
      const result = await repairIssue(
        { ...options, sandbox, issue: issue.text, root, out, resume: true },
        { signal, onEvent: ({ spend }) => (spent = { ...totalOf(spend), minutes: 0 }) },
      );
      const { verdict, patch, seconds, stopped } = result;
      const ended = { ...totalOf(result), minutes: seconds / 60 };
      return { ...ended, verdict, patch, cutShort: stopped !== undefined };
    }

    return withLock(`${root}.lock`, 'exclusive', { signal }, async () => {
      const ended = await repair().catch((error: unknown) => failure(describeError(error), spent));
      signal.throwIfAborted();
      removeInside(home, checkout);
      removeInside(home, relative(homeFolder(), rootFolder(root)));
      return ended;
    });
  };
}
