// ROOT's tests judge a candidate, so its edits to them are told apart from its fix. Taking code for a test is the
// safer mistake: the candidate is also run as it was submitted, and at worst is sent for review.
import { posix } from 'node:path';
import type { Expectation } from '../config/selection.js';
import { decodeText } from '../config/text.js';
import { isBuildFile, isCode, wordsOf, isSourceFile } from '../workspace/file-kinds.js';
import { type Change, isSameContent } from '../workspace/change.js';
import type { HunkLine } from '../workspace/patch/edit.js';
import { squeezed } from '../workspace/patch/matching.js';
import { hunkBetween } from '../workspace/patch/splice.js';
import { decodeFile, encodeFile, isBlank, shown } from '../workspace/patch/text-file.js';

const TEST_FOLDER = /(^|\/)((unit|self|auto)?[-_]?test(s|ing|suite|data)?|[\w-]{1,60}[-_]tests?|fixtures)\//i;
const PRODUCT_FOLDER = /(^|\/)(src|source|include|lib)\//i;
const TEST_WORD = /^((unit|run|self)?tests?|tst)$/;
const CHECK_WORD = /^(checks?|spec|verify|regression|smoke|expected|golden|approved|baselines?)$/;
const REGISTERS_TESTS = /(?<![a-z])([cg]|unit)?test(s|ing)?(?![a-z])|^check(?!\w)|^check_(PROGRAMS|SCRIPTS)/i;
const TEST_CASE = /^\s*((TYPED_)?TEST(_[FP])?|([A-Z]+_){0,3}(TEST_CASE|SCENARIO)(_[A-Z]+)?)\s*\(/;
const MAIN = /\b(main|QTEST_\w*MAIN)\s*\(/;
const DOCUMENT = /\.(md|rst|adoc)$|(^|\/)(changelog|changes|news|readme|authors)[^/]*$/i;

/** Lines in a row that a change removes and adds. `start` is the index of the first old one. */
interface Run {
  start: number;
  lines: HunkLine[];
}

const textsOf = ({ lines }: Run, sign: string): string[] =>
  lines.filter((line) => line.sign === sign).map(({ text }) => text);

/** The whole file, as runs of changed and of unchanged lines. */
function runsBetween(olds: string[], news: string[]): Run[] {
  const runs: Run[] = [];
  let start = 0;
  for (const line of hunkBetween(olds, news, String)) {
    const last = runs.at(-1);
    if (last && (last.lines[0]?.sign === ' ') === (line.sign === ' ')) last.lines.push(line);
    else runs.push({ start, lines: [line] });
    if (line.sign !== '+') start++;
  }
  return runs;
}

/** The run's lines, and those above it that are indented less: its test case, command or make rule. */
function withEnclosing(run: Run, olds: string[]): string[] {
  const indentOf = (line = ''): number => line.search(/\S/);
  const found = run.lines.map(({ text }) => text);
  let indent = indentOf(found.find((line) => !isBlank(line)));
  for (let index = run.start - 1; index >= 0 && indent > 0; index--) {
    const line = olds[index] ?? '';
    if (/^\s*([{#]|$)/.test(line) || indentOf(line) >= indent) continue;
    found.push(line);
    indent = indentOf(line);
  }
  return found;
}

/** The change without its runs that have a line of `testing` in or around them. */
function withoutRuns(change: Change, testing: RegExp): Change[] {
  const { before, after } = change;
  if (!before || !after) return [change];
  const [old, fresh] = [decodeFile(before.bytes), decodeFile(after.bytes)];
  const lines = runsBetween(old.lines, fresh.lines).flatMap((run) => {
    if (run.lines[0]?.sign === ' ') return textsOf(run, ' ');
    return textsOf(run, withEnclosing(run, old.lines).some((line) => testing.test(line)) ? '-' : '+');
  });
  const kept = { ...after, bytes: encodeFile({ ...fresh, lines }) };
  return change.from === undefined && isSameContent(before, kept) ? [] : [{ ...change, after: kept }];
}

export const isDocument = ({ path }: Change): boolean => DOCUMENT.test(path);

/** A name alone is not enough for code among the product's: test frameworks have files such as `test_registry.cpp`. */
function isTestFile({ path, from = path, before }: Change): boolean {
  if (TEST_FOLDER.test(from)) return true;
  const has = (word: RegExp, name: string): boolean => wordsOf(name).some((own) => word.test(own));
  if (!isCode(from)) return has(TEST_WORD, from) || has(CHECK_WORD, from);
  const name = posix.basename(from);
  if (has(TEST_WORD, name) && !PRODUCT_FOLDER.test(from)) return true;
  const lines = before && (has(TEST_WORD, name) || has(CHECK_WORD, name)) ? decodeText(before.bytes).split('\n') : [];
  return lines.some((line) => TEST_CASE.test(line) || MAIN.test(line));
}

/** A candidate's changes, without those to ROOT's tests and to the lines of its build files that register them. */
export function fixOf(changes: Change[]): Change[] {
  return changes.flatMap((change) => {
    if (isTestFile(change)) return [];
    if (isBuildFile(change.path)) return withoutRuns(change, REGISTERS_TESTS);
    return isSourceFile(change.path) ? withoutRuns(change, TEST_CASE) : change;
  });
}

/** What ROOT's tests are run on. Any file that is neither code nor a document may hold what they expect, so it stays ROOT's. */
export function withRootTests(changes: Change[]): Change[] {
  const isData = (change: Change): boolean => !isCode(change.path) && !isBuildFile(change.path) && !isDocument(change);
  return fixOf(changes).filter((change) => !change.before || !isData(change));
}

/** For a fix that ROOT's tests can't be built with otherwise, as when a test program must link a new source file. */
export function withRootTestsAndOwnBuild(changes: Change[]): Change[] {
  return changes.flatMap((change) => (!change.before || isBuildFile(change.path) ? change : fixOf([change])));
}

/** What the candidate makes of the lines of ROOT's tests. Lines that it only adds count where it changes no other. */
export function expectationsOf(changes: Change[]): Expectation[] {
  return changes.flatMap((change) => {
    const [fix] = withRootTests([change]);
    const [olds = [], news = []] = [fix ? fix.after : change.before, change.after].map((content) =>
      content ? decodeFile(content.bytes).lines : [],
    );
    if (!change.before || isSameContent(fix?.after ?? change.before, change.after)) return [];
    const file = change.from ?? change.path;
    if (olds.some((line) => line.includes('\0'))) return { file, line: 1, old: '(binary)', new: '(other bytes)' };
    const text = (run: Run, sign: string): string => textsOf(run, sign).map(shown).join('\n');
    const changed = runsBetween(olds, news)
      .map((run) => ({ file, line: run.start + 1, old: text(run, '-'), new: text(run, '+') }))
      .filter((edit) => (isSourceFile(file) ? squeezed(edit.old) !== squeezed(edit.new) : edit.old !== edit.new));
    return changed.some(({ old }) => old) ? changed.filter(({ old }) => old) : changed;
  });
}
