import { CHOSEN_BY_SCRIPT } from './case-arguments.js';
import type { Case, Framework } from './framework.js';

/**
 * CppUnit and UnitTest++ name only the cases that fail, and a project's own `main` decides what they print. They are
 * read from the events that a preloaded library writes: see scripts/case-events.h.
 */
export const observed: Framework = {
  read({ report, log }) {
    if (!report) return undefined;
    const cases: Case[] = [];
    let open: Case | undefined;
    for (const event of report.split('\n')) {
      const [kind, file, line, ...rest] = event.split('\t');
      const text = rest.join('\t').replaceAll('\x1e', '\n').trim();
      const place = Number(line) > 0 && { file, line: Number(line) };
      if (kind === 'start') {
        cases.push((open = { name: text, status: 'running', ...place }));
      } else if (open && kind === 'failure' && open.message === undefined) {
        Object.assign(open, place, { message: text });
      } else if (open && kind === 'end') {
        open.status = open.message === undefined ? 'passed' : 'failed';
        open = undefined;
      }
    }
    // UnitTest++ prints the failures of earlier cases as a compiler prints errors.
    if (open) open.output = log.split(/^.*: error: Failure in .*/m).at(-1);
    return { cases, complete: !open };
  },
  readListing: (log) => [...log.matchAll(/^cppmend-case (.+)/gm)].map(([, name = '']) => name),
  ...CHOSEN_BY_SCRIPT,
};
