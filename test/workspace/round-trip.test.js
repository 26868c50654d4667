import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import fc from 'fast-check';
import { contentAt, isSameContent } from '../../dist/workspace/change.js';
import { diffOf } from '../../dist/workspace/patch/diff.js';
import { planPatch } from '../../dist/workspace/patch/plan.js';
import { decodeExactly } from '../../dist/workspace/patch/text-file.js';
import { commit } from '../../dist/workspace/transaction.js';
import { everyPath } from '../../dist/workspace/walk.js';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';

const SEED = 5;
const NAMES = ['a.cc', 'a/b.h', 'src/my file.cc', 'é/"q".h', 'b/tab\t.c'];
const [PLAIN, EXECUTABLE, LINK] = [0o100644, 0o100755, 0o120000];

/** Few distinct lines, so that hunks repeat, and among them the ones that look like a patch's own syntax. */
const text = fc.constantFrom(
  ...[
    '',
    ' ',
    '}',
    '}',
    '\tint x;',
    'int y;',
    'é',
    '\uFEFFx',
    '\uFFFD',
    '\r',
    '-- x',
    '++ y',
    '- ',
    '@@ -1 +1 @@',
    '\\ x',
    '```',
  ],
  ...['diff --git a/a b/a', '<<<<<<< SEARCH', '*** End Patch', '// ... existing code ...'],
);
const line = fc
  .tuple(text, fc.constantFrom('\n', '\n', '\n', '\r\n'))
  .map(([content, end]) => Buffer.from(content + end));
const oddLine = fc.constantFrom(Buffer.from('caf\xe9\n', 'latin1'), Buffer.from([0, 255, 10]), Buffer.from('open'));
const lines = (maxLength) => fc.array(fc.oneof({ arbitrary: line, weight: 25 }, oddLine), { maxLength, size: 'max' });

/** A file before and after, which share most of their lines. */
const versions = fc
  .tuple(fc.array(fc.tuple(lines(8), lines(2), lines(2)), { maxLength: 3 }), fc.nat(9), fc.nat(9))
  .map(([parts, ...kinds]) =>
    kinds.map((kind, side) => {
      if (kind === 9) return undefined;
      if (kind === 8) return { bytes: Buffer.from(`target${side}`), mode: LINK };
      const bytes = Buffer.concat(parts.flatMap(([shared, ...own]) => [...shared, ...own[side]]));
      return { bytes: kind === 7 ? bytes.subarray(0, -1) : bytes, mode: kind === 6 ? EXECUTABLE : PLAIN };
    }),
  );

const changeSets = fc
  .tuple(...NAMES.map(() => versions))
  .map((all) => all.map(([before, after], index) => ({ path: NAMES[index], before, after })))
  .filter((all) => all.some(({ before, after }) => !isSameContent(before, after)));

function write(folder, changes, side) {
  for (const { path, [side]: content } of changes) {
    rmSync(join(folder, path), { force: true });
    if (!content) continue;
    writeFiles(folder, { [path]: content.bytes });
    chmodSync(join(folder, path), content.mode & 0o777);
    if (content.mode !== LINK) continue;
    rmSync(join(folder, path));
    symlinkSync(content.bytes, join(folder, path));
  }
  return folder;
}

function assertChanged(folder, changes) {
  const present = changes.filter(({ after }) => after).map(({ path }) => path);
  assert.deepEqual(
    everyPath(folder)
      .filter((path) => !path.startsWith('.git/'))
      .sort(),
    present.sort(),
  );
  for (const { path, after } of changes) assert.deepEqual(contentAt(folder, path), after, path);
}

/** Through UTF-8, as a patch travels. */
const ourDiff = (changes) =>
  Buffer.from(diffOf(changes.filter(({ before, after }) => !isSameContent(before, after)))).toString();

async function apply(folder, patch) {
  commit(folder, join(makeFolder(), 'journal'), (await planPatch(folder, patch)).changes);
  return folder;
}

const holds = (numRuns, property) =>
  fc.assert(fc.asyncProperty(changeSets, property), { seed: SEED, numRuns, endOnFailure: true });

it('gives back the exact bytes and modes from its own diff', async () => {
  await holds(150, async (changes) =>
    assertChanged(await apply(write(makeFolder(), changes, 'before'), ourDiff(changes)), changes),
  );
});

it('writes diffs that git apply takes', async () => {
  await holds(80, async (changes) => {
    const folder = write(makeFolder(), changes, 'before');
    execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: folder, input: ourDiff(changes) });
    assertChanged(folder, changes);
  });
});

it("gives back the exact bytes from git's diff, with its renames, binary deltas, colours and other encodings", () => {
  holds(40, async (changes) => {
    const repository = commitAll(write(makeFolder(), changes, 'before'));
    git(write(repository, changes, 'after'), 'add', '-A');
    const colour = `--color=${changes[0].before ? 'always' : 'never'}`;
    const diff = execFileSync('git', ['diff', '--cached', '--binary', '-M', colour], { cwd: repository });
    assertChanged(await apply(write(makeFolder(), changes, 'before'), decodeExactly(diff)), changes);
  });
});

it('gives back the exact bytes from a context diff', async () => {
  const isText = (content) => content?.mode === PLAIN && !content.bytes.includes(0);
  const edited = versions.filter(([before, after]) => isText(before) && isText(after) && !isSameContent(before, after));
  const property = fc.asyncProperty(edited, async ([before, after]) => {
    const cwd = makeFolder({ 'a/x.cc': before.bytes, 'b/x.cc': after.bytes });
    const { stdout } = spawnSync('diff', ['-c', 'a/x.cc', 'b/x.cc'], { cwd });
    assertChanged(await apply(join(cwd, 'a'), decodeExactly(stdout)), [{ path: 'x.cc', after }]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 60, endOnFailure: true });
});
