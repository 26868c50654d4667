import { TEST_STATUSES, type TestResult } from '../model.js';

/** Two programs can hold cases of one name. */
export function testKey({ program, name }: Pick<TestResult, 'program' | 'name'>): string {
  return `${program}\n${name}`;
}

/** If several commands run the same case, the status that comes first in this list wins. */
const PRECEDENCE = ['failed', 'not-run', 'passed', 'skipped'];

/** One result for each key, failures first. */
export function mergeResults(results: TestResult[]): TestResult[] {
  const byKey = new Map<string, TestResult>();
  for (const result of results) {
    const known = byKey.get(testKey(result));
    if (!known || PRECEDENCE.indexOf(result.status) < PRECEDENCE.indexOf(known.status))
      byKey.set(testKey(result), result);
  }
  return [...byKey.values()].sort((a, b) => TEST_STATUSES.indexOf(a.status) - TEST_STATUSES.indexOf(b.status));
}
