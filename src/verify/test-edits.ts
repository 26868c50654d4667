// ROOT's tests judge a candidate, so its edits to them are separated from its fix.
import type { Expectation } from '../schemas/selection.js';
import { type Change, isSameContent, withoutRenames } from '../workspace/change.js';
import { isSourceFile } from '../workspace/file-kinds.js';
import type { HunkLine } from '../workspace/patch/edit.js';
import { withoutSpaces } from '../workspace/patch/matching.js';
import { hunkBetween } from '../workspace/patch/splice.js';
import { decodeFile, encodeFile, isBlank, displayLine } from '../workspace/patch/text-file.js';
import { type RoleOf, TEST_CASE } from './file-roles.js';

/** Lines in a row that a change removes and adds. `start` is the index of the first old one. */
interface ChangedRun {
  start: number;
  lines: HunkLine[];
}

const textsOf = ({ lines }: ChangedRun, sign: string): string[] =>
  lines.filter((line) => line.sign === sign).map(({ text }) => text);

/** The whole file, as runs of changed and of unchanged lines. */
function runsBetween(olds: string[], news: string[]): ChangedRun[] {
  const runs: ChangedRun[] = [];
  let start = 0;
  for (const line of hunkBetween(olds, news, String)) {
    const last = runs.at(-1);
    if (last && (last.lines[0]?.sign === ' ') === (line.sign === ' ')) last.lines.push(line);
    else runs.push({ start, lines: [line] });
    if (line.sign !== '+') start++;
  }
  return runs;
}

/** The run's lines, and the less indented lines above it, which include the header of any enclosing test case. */
function withEnclosing(run: ChangedRun, olds: string[]): string[] {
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

/** The change without what it does to the test cases inside a file of the product's. */
function withoutCases(change: Change): Change[] {
  const { before, after } = change;
  if (!before || !after) return [change];
  const [old, fresh] = [decodeFile(before.bytes), decodeFile(after.bytes)];
  const lines = runsBetween(old.lines, fresh.lines).flatMap((run) => {
    if (run.lines[0]?.sign === ' ') return textsOf(run, ' ');
    return textsOf(run, withEnclosing(run, old.lines).some((line) => TEST_CASE.test(line)) ? '-' : '+');
  });
  const kept = { ...after, bytes: encodeFile({ ...fresh, lines }) };
  return change.from === undefined && isSameContent(before, kept) ? [] : [{ ...change, after: kept }];
}

/** A candidate's changes without those to tests. */
export function fixOf(changes: Change[], roleOf: RoleOf): Change[] {
  return changes.flatMap((change) => {
    const role = roleOf(change.from ?? change.path);
    if (role === 'test') return [];
    return role === 'code' ? withoutCases(change) : change;
  });
}

/**
 * The changes with ROOT's tests and data in place. If `ownBuild` is set, the candidate's build files stay, and so do
 * the files that it adds, since those build files may name them.
 */
export function withRootTests(changes: Change[], roleOf: RoleOf, ownBuild: boolean): Change[] {
  return changes.flatMap((change) => {
    const role = roleOf(change.from ?? change.path);
    if (role === 'build') return ownBuild ? change : [];
    if (!change.before && ownBuild) return change;
    return role === 'data' && change.before ? [] : fixOf([change], roleOf);
  });
}

/**
 * The edits in `changes` that `judged` leaves out, which are the expectations that the candidate changes. Pure
 * additions are listed only for a file that has no other edit.
 */
export function expectationsOf(changes: Change[], judged: Change[]): Expectation[] {
  const kept = new Map(withoutRenames(judged).map((change) => [change.path, change]));
  return changes.flatMap(({ path, from: file = path, before, after }) => {
    const old = kept.has(path) ? kept.get(path)?.after : before;
    if (!before || isSameContent(old, after)) return [];
    const [olds = [], news = []] = [old, after].map((content) => (content ? decodeFile(content.bytes).lines : []));
    if (olds.some((line) => line.includes('\0'))) return { file, line: 1, old: '(binary)', new: '(other bytes)' };
    const text = (run: ChangedRun, sign: string): string => textsOf(run, sign).map(displayLine).join('\n');
    const changed = runsBetween(olds, news)
      .map((run) => ({ file, line: run.start + 1, old: text(run, '-'), new: text(run, '+') }))
      .filter((edit) =>
        isSourceFile(file) ? withoutSpaces(edit.old) !== withoutSpaces(edit.new) : edit.old !== edit.new,
      );
    return changed.some((edit) => edit.old) ? changed.filter((edit) => edit.old) : changed;
  });
}
