import type { Case, Framework } from './framework.js';

/** A case that prints no line end leaves the next mark in the middle of a line. */
const MARK = /\[ (RUN {5}| {6}OK| FAILED | SKIPPED|DISABLED) \] ([^\s,]+)/g;
const FAILURE = /^(?:(.{1,1000}):(\d+)|unknown file): (?:Failure|Skipped)\n/m;
const ENDINGS: Record<string, Case['status']> = { OK: 'passed', FAILED: 'failed', SKIPPED: 'skipped' };

function explain(printed: string): Partial<Case> {
  const found = FAILURE.exec(printed);
  if (!found) return {};
  const [message = ''] = printed.slice(found.index + found[0].length).split(FAILURE, 1);
  return { file: found[1], line: Number(found[2]) || undefined, message: message.trim() };
}

/** Read from its console output, since its XML report is written only at the end and is lost in a crash. */
export const googletest: Framework = {
  read({ log }) {
    if (!/\[==========\] Running \d+ test/.test(log)) return undefined;
    const cases: Case[] = [];
    let open: { name: string; start: number } | undefined;
    for (const { 0: mark, 1: word = '', 2: name = '', index } of log.matchAll(MARK)) {
      const status = ENDINGS[word.trim()];
      if (!open && word === 'DISABLED') cases.push({ name, status: 'skipped' });
      else if (!open && !status) open = { name, start: index + mark.length };
      else if (status && open?.name === name) {
        cases.push({ name, status, ...(status !== 'passed' && explain(log.slice(open.start, index))) });
        open = undefined;
      }
    }
    if (open) cases.push({ name: open.name, status: 'running' });
    return { cases, complete: !open && /\[==========\] \d+ tests? from .{1,40} ran/.test(log) };
  },
  readListing(log) {
    let suite = '';
    return log.split('\n').flatMap((line) => {
      suite = /^(\S+\.)(?: {2}#|$)/.exec(line)?.[1] ?? suite;
      const name = /^ {2}(\S+)/.exec(line)?.[1];
      return suite && name && !/(^|\/)DISABLED_/.test(`${suite}/${name}`) ? suite + name : [];
    });
  },
  select: (names) => [`--gtest_filter=${names.join(':')}`],
  selector: /^--gtest_filter/,
};
