import type { Framework } from './framework.js';

/** For frameworks that have no plain way to name cases. scripts/run-test.sh takes these arguments, and sees to it. */
export const CHOSEN_BY_SCRIPT: Pick<Framework, 'select' | 'selector'> = {
  select: (names) => names.map((name) => `--cppmend-case=${name}`),
  selector: /^--cppmend-case=/,
};
