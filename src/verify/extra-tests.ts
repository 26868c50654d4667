// A generated test can be wrong, so some of the extra tests don't count.
import type { Test } from '../schemas/selection.js';
import { sum } from '../support/collections.js';
import { type CandidateRunner, ROOT } from './candidate-runner.js';
import type { Trial } from './trial.js';

const failuresOf = ({ extraTests = [] }: Trial): number[] =>
  extraTests.flatMap(({ passed }, index) => (passed ? [] : index));

/**
 * The tests that pass on ROOT, fail with most candidates and pass with some. Either such a test asserts the bug, or most
 * candidates break something, and no run can tell which. `copies` says how many candidates a trial stands for.
 */
export async function disputedTests(
  runner: CandidateRunner,
  tests: Test[],
  trials: Trial[],
  copies: (trial: Trial) => number,
): Promise<number[]> {
  const disputed = [];
  const all = sum(trials.map(copies));
  for (const [index, test] of tests.entries()) {
    const failing = sum(trials.filter((trial) => failuresOf(trial).includes(index)).map(copies));
    if (failing * 2 > all && failing < all && (await runner.test(ROOT, test)).passed) disputed.push(index);
  }
  return disputed;
}

/**
 * The extra tests that don't count: the disputed ones, and those that the best candidates fail. So extra tests never
 * eliminate every candidate.
 */
export function setAsideBy(trials: Trial[], disputed: number[]): number[] {
  const failures = trials.map((trial) => failuresOf(trial).filter((index) => !disputed.includes(index)));
  const fewest = Math.min(...failures.map(({ length }) => length));
  return [...new Set([...disputed, ...failures.filter(({ length }) => length === fewest).flat()])].sort(
    (a, b) => a - b,
  );
}
