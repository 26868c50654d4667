import type { Framework } from './framework.js';

/**
 * For frameworks that have no argument for selecting cases. scripts/run-test.sh takes these arguments and does the
 * selecting.
 */
export const CHOSEN_BY_SCRIPT: Pick<Framework, 'select' | 'selector'> = {
  select: (names) => names.map((name) => `--cppmend-case=${name}`),
  selector: /^--cppmend-case=/,
};
