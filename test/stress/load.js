// The second tier runs the quick form of each stress test. `npm run stress` runs the full one.
import { setTimeout } from 'node:timers/promises';
import { environment } from '../support/product.js';

const FULL = process.env.CPPMEND_STRESS === 'full';

export const sized = (quick, full) => (FULL ? full : quick);

/** The cap on a test's time. */
export const CAPPED = { timeout: sized(5, 20) * 60_000 };

/** A server dies if its heap passes this cap. */
export const cappedEnvironment = (variables) => environment({ NODE_OPTIONS: '--max-old-space-size=384', ...variables });

/** Numbers from 0 up to `bound`, the same for each seed. */
export function seeded(seed) {
  let state = seed;
  return (bound) => (state = (state * 48271) % 2147483647) % bound;
}

export async function until(condition) {
  while (!(await condition())) await setTimeout(50);
}

/** `count` classes, each in its own header, derived from one base and calling one function. */
export function parts(count) {
  const header = (n) =>
    `#include "base.h"\nnamespace shop {\nstruct Part${n} : Base {\n  int weight() const override { return scale(${n}); }\n};\n}\n`;
  return {
    'base.h':
      '#pragma once\nnamespace shop {\nstruct Base { virtual int weight() const = 0; };\ninline int scale(int grams) { return grams; }\n}\n',
    ...Object.fromEntries(Array.from({ length: count }, (_, n) => [`part${n}.h`, header(n)])),
  };
}
