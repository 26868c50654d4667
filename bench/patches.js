// Replays a repository's own edits through ApplyPatch's planner, written the ways that models write them.
// Usage: node bench/patches.js REPOSITORY... [--commits N] [--misses]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { structuredPatch } from 'diff';
import { UserError } from '../dist/support/errors.js';
import { planPatch } from '../dist/workspace/patch/plan.js';

const FILE = 'file.cc';
const KEEP = '// ... existing code ...\n';
const LONGEST_CHANGE = 200;

const text = (lines) => lines.map((line) => `${line}\n`).join('');
const side = ({ lines }, without) => text(lines.filter((line) => line[0] !== without).map((line) => line.slice(1)));
const diff = (hunks, start, form = (line) => line) =>
  `--- a/${FILE}\n+++ b/${FILE}\n${hunks.map((hunk) => `@@ -${start(hunk)},1 +1,1 @@${hunk.heading ?? ''}\n${text(hunk.lines.map(form))}`).join('')}`;
const wrongStart = ({ oldStart }) => oldStart + 100_000;
const halved = (line) => line.replace(/(?<=^.) +/, (spaces) => spaces.slice(spaces.length / 2));

/** As git does it: the last line above the hunk that starts with a letter. */
function withHeading(hunk, before) {
  const heading = before.split('\n', hunk.oldStart - 1).findLast((line) => /^[A-Za-z_$]/.test(line));
  return { ...hunk, heading: heading && ` ${heading.slice(0, 80)}` };
}

const FORMS = {
  'diff, wrong counts': (hunks) => diff(hunks, ({ oldStart }) => oldStart),
  'diff, wrong line numbers': (hunks) => diff(hunks, wrongStart),
  "diff, wrong line numbers and git's headings": (hunks, before) =>
    diff(
      hunks.map((hunk) => withHeading(hunk, before)),
      wrongStart,
    ),
  'diff, wrong numbers and half the indentation': (hunks) => diff(hunks, wrongStart, halved),
  'search/replace blocks': (hunks) =>
    hunks
      .map((hunk) => `${FILE}\n<<<<<<< SEARCH\n${side(hunk, '+')}=======\n${side(hunk, '-')}>>>>>>> REPLACE\n`)
      .join(''),
  edit_file: (hunks) =>
    `edit_file: ${FILE}\n\`\`\`\n${KEEP}${hunks.map((hunk) => side(hunk, '-') + KEEP).join('')}\`\`\`\n`,
};

function* editsOf(repository, commits) {
  const git = (...args) => execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 });
  const log = git(
    'log',
    `-${commits}`,
    '--no-merges',
    '--raw',
    '--no-abbrev',
    '--format=',
    '--',
    '*.h',
    '*.hpp',
    '*.cc',
    '*.cpp',
  );
  for (const [, old, fresh, path] of log.matchAll(/^:\d+ \d+ (\w+) (\w+) M\t(.*)/gm)) {
    const [before, after] = [old, fresh].map((blob) => git('cat-file', 'blob', blob));
    const { hunks } =
      structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: LONGEST_CHANGE }) ?? {};
    if (hunks?.length && before.endsWith('\n') && after.endsWith('\n'))
      yield { name: `${path} ${old} ${fresh}`, before, after, hunks };
  }
}

async function outcomeOf(folder, patch, { before, after }) {
  writeFileSync(join(folder, FILE), before);
  try {
    const result = (await planPatch(folder, patch)).changes[0]?.after.bytes.toString() ?? before;
    if (result === after) return 'exact';
    return result.replace(/\s/g, '') === after.replace(/\s/g, '') ? 'other whitespace' : 'wrong';
  } catch (error) {
    if (error instanceof UserError) return 'refused';
    throw error;
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '100' }, misses: { type: 'boolean' } },
});
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cppmend-bench-')));
const table = Object.fromEntries(
  Object.keys(FORMS).map((form) => [
    form,
    { exact: 0, 'other whitespace': 0, refused: 0, wrong: 0, 'applied twice': 0 },
  ]),
);
for (const repository of positionals) {
  for (const edit of editsOf(repository, values.commits)) {
    for (const [form, write] of Object.entries(FORMS)) {
      const patch = write(edit.hunks, edit.before);
      const outcome = await outcomeOf(folder, patch, edit);
      const again = outcome === 'exact' && (await outcomeOf(folder, patch, { before: edit.after, after: edit.after }));
      if (again === 'wrong') table[form]['applied twice']++;
      if (values.misses && again === 'wrong') console.log(`twice\t${form}\t${repository} ${edit.name}`);
      table[form][outcome]++;
      if (values.misses && outcome !== 'exact') console.log(`${outcome}\t${form}\t${repository} ${edit.name}`);
    }
  }
}
rmSync(folder, { recursive: true });
console.table(table);
