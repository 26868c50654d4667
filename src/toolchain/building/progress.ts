import type { Progress } from '../../support/progress.js';
import { count } from '../../support/text.js';

/** -Werror is removed only in the `build` phase. The `test` phase does not get the ccache of the project's builds. */
export type BuildPhase = 'configure' | 'build' | 'test';

/** Cached steps come first and take no time, so the time left is estimated from the last minute alone. */
const PACE_SECONDS = 60;
const FEWEST_SECONDS = 3;

function timeLeftText(seconds: number): string {
  if (seconds < 55) return `about ${Math.max(5, Math.round(seconds / 5) * 5)} seconds left`;
  return `about ${count(Math.round(seconds / 60), 'minute')} left`;
}

/**
 * Gives the function that turns a command's progress into a sentence such as "compiling 13 of 75, about 2 minutes left".
 * `compiled` counts the files so far, for a build system that prints no count. `clock` is in seconds.
 */
export function progressDescriber(
  phase: BuildPhase,
  compiled: () => number,
  clock = (): number => performance.now() / 1000,
): (progress: Progress) => Progress {
  let samples: { at: number; done: number; total: number }[] = [];
  return ({ done: latest, total: all }) => {
    const last = samples.at(-1);
    const [done, total] = [latest ?? last?.done, all ?? last?.total];
    if (phase === 'configure') return { message: 'configuring' };
    if (done === undefined || total === undefined)
      return { message: phase === 'test' ? 'running the tests' : `compiling, ${count(compiled(), 'file')} so far` };
    const at = clock();
    samples = [
      ...samples.filter((sample) => sample.done <= done && at - sample.at <= PACE_SECONDS),
      { at, done, total },
    ];
    const [first = { at, done }] = samples;
    const isKnown = done > first.done && at - first.at >= FEWEST_SECONDS && done < total;
    const left = isKnown ? `, ${timeLeftText(((total - done) * (at - first.at)) / (done - first.done))}` : '';
    return { message: `${phase === 'test' ? 'running test' : 'compiling'} ${done} of ${total}${left}`, done, total };
  };
}
