import type { Progress, CallContext } from '../support/progress.js';

const PROGRESS_MS = 200;

/** Waits for work and reports its progress. Returns undefined if `deadline` comes first. The work is not cancelled. */
export function waitFor<T>(
  work: Promise<T>,
  progress: () => Progress,
  { signal, onProgress }: CallContext,
  deadline = Infinity,
): Promise<T | undefined> {
  let timer: NodeJS.Timeout;
  return new Promise<T | undefined>((resolve, reject) => {
    timer = setInterval(() => {
      if (signal?.aborted) reject(signal.reason as Error);
      else if (performance.now() > deadline) resolve(undefined);
      else onProgress?.(progress());
    }, PROGRESS_MS);
    work.then(resolve, reject);
  }).finally(() => clearInterval(timer));
}
