import { CHOSEN_BY_SCRIPT } from './case-arguments.js';
import type { Case, Framework } from './framework.js';

const SUMMARY = /^(?:OK \(\d+ tests\)|!!!FAILURES!!!)$/gm;
const DETAIL = /^ *\d+: (.+)\n {4}"([^]*?)"\n {4}in "(.*)", line (-?\d+)/gm;
const VERDICT = /(?:FAILURE|ERROR)( \(ignored\))?/g;

/** `CppUnit::TestCaller<Class>.method` becomes `Class::method`, which is what newer runners print. */
const nameOf = (text: string): string => text.replace(/^.*?TestCaller<(.*)>\./, '$1::');

interface ListedCase {
  name: string;
  /** The listing's lines for its suites and for itself. The runner matches its arguments against these. */
  path: string[];
}

/** The leaves of the tree that `-print` prints. */
function readTree(log: string): ListedCase[] {
  const path: string[] = [];
  return [...log.matchAll(/^((?: {4})*)(\S.*)/gm)].flatMap(([, indent = '', text = '']) => {
    path.splice(indent.length / 4, Infinity, text);
    return indent && /^\S+(?:::|\.)\w/.test(text) ? { name: nameOf(text), path: [...path] } : [];
  });
}

/** The cases that the runner's arguments choose, in the order in which it runs them. */
function expectedCases(report: string): string[] {
  const [first = '', ...tree] = report.split('\n');
  const [words, listed] = [first.split('\t').filter(Boolean), readTree(tree.join('\n'))];
  const chosenBy = (word: string): ListedCase[] =>
    listed.filter(({ path }) => path.some((text) => text.includes(word)));
  const chosen = words.includes('-all')
    ? listed
    : words.flatMap((word) => chosenBy(word).slice(0, word.includes('>.') ? 1 : undefined));
  return chosen.map(({ name }) => name);
}

/** Each case's `name: ` line. Older runners print the method alone, so its class comes from the listing. */
function findStarts(log: string, expected: string[]): { name: string; start: number; end: number }[] {
  const known = new Set(expected);
  const isQualified = [...log.matchAll(/^(\S+): /gm)].some(([, text = '']) => known.has(text));
  let next = 0;
  return [...log.matchAll(/^(\S+): /gm)].flatMap(({ 0: mark, 1: text = '', index }) => {
    const place = { start: index, end: index + mark.length };
    if (isQualified) return known.has(text) ? { name: text, ...place } : [];
    const at = expected.findIndex((name, position) => position >= next && name.endsWith(`::${text}`));
    if (at < 0) return [];
    next = at + 1;
    return { name: expected[at] ?? text, ...place };
  });
}

/**
 * The forks of the first CppUnit that projects bundle, whose runner takes `-all`, `-print` and names.
 * The report is a line of the runner's arguments, and then its listing.
 */
export const cppunitDriver: Framework = {
  read({ log, report }) {
    const summary = [...log.matchAll(SUMMARY)].at(-1)?.index;
    const starts = findStarts(log.slice(0, summary), expectedCases(report));
    if (starts.length === 0) return undefined;
    const details = new Map<string, Partial<Case>>();
    for (const [, test = '', message, file, line] of log.slice(summary ?? log.length).matchAll(DETAIL))
      details.set(nameOf(test), { message, ...(Number(line) > 0 && { file, line: Number(line) }) });
    const cases = starts.map(({ name, end }, index): Case => {
      const stop = starts[index + 1]?.start ?? summary;
      const output = log.slice(end, stop);
      if (stop === undefined) return { name, status: 'running', output };
      if (details.has(name)) return { name, status: 'failed', ...details.get(name) };
      const verdict = [...output.matchAll(VERDICT)].at(-1);
      if (verdict?.[1]) return { name, status: 'skipped', message: 'It failed, and the project ignores it' };
      // The word FAILURE or ERROR is trusted only if there is no summary, since the case itself might have printed it.
      if (!verdict || summary !== undefined) return { name, status: 'passed' };
      return {
        name,
        status: 'failed',
        message: 'A later case ended the program before the reason was printed. Run this case alone',
      };
    });
    return { cases, complete: summary !== undefined };
  },
  readListing: (log) => readTree(log).map(({ name }) => name),
  ...CHOSEN_BY_SCRIPT,
};
