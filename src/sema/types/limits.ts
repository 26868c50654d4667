// Template instantiation need not terminate. Past these limits a type is unknown.

const MAX_DEPTH = 60;
const MAX_STEPS = 2_000;

let depth = 0;
let steps = 0;

/** One step of looking through a template, an alias or an initializer. */
export function withinLimits<Answer>(work: () => Answer, otherwise: Answer): Answer {
  if (depth === 0) steps = 0;
  if (depth >= MAX_DEPTH || ++steps > MAX_STEPS) return otherwise;
  depth++;
  try {
    return work();
  } finally {
    depth--;
  }
}
