import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { everyPath } from '../../dist/workspace/walk.js';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';
import { cppmend, environment, serve } from '../support/product.js';

async function open(t, root, options) {
  const server = await serve(t, root, options);
  return {
    ...server,
    run: async (workspace, command) => (await server.call('RunInSandbox', { workspace, command })).output.trim(),
    edit: (workspace, file, search, replace) =>
      server.call('ApplyPatch', { workspace, edits: [{ file, search, replace }] }),
    act: (action, workspace) => server.call('Workspace', { action, workspace }),
    names: async () => (await server.call('Workspace', { action: 'list' })).workspaces.map(({ name }) => name),
  };
}

const LIST = 'find . -type f | LC_ALL=C sort | xargs';

it("holds uncommitted work, and its diff only the changes to ROOT's files and what patches added", async (t) => {
  const root = commitAll(makeFolder({ 'a.cc': 'committed\n', 'b.cc': 'b\n', 'c.cc': 'c\n', '.gitignore': '*.log\n' }));
  writeFiles(root, { 'a.cc': 'uncommitted\n', 'new.cc': 'untracked\n', 'x.log': 'ignored\n' });
  const { run, edit, act, call } = await open(t, root);
  assert.equal(await run('w', LIST), './.gitignore ./a.cc ./b.cc ./c.cc ./new.cc');
  await edit('w', 'a.cc', 'uncommitted', 'edited');
  await edit('w', 'dir/added.h', '', 'added\n');
  await run('w', 'echo more >> b.cc; rm c.cc; echo object > a.o');
  assert.equal(readFileSync(join(root, 'a.cc'), 'utf8'), 'uncommitted\n');
  assert.match((await call('ReadCode', { workspace: 'w', file: 'a.cc' })).text, /edited/);

  writeFiles(root, { 'new.cc': 'the user goes on\n' });
  const { diff } = await act('diff', 'w');
  assert.deepEqual(diff.match(/(?<=^diff --git a\/)\S+/gm), ['a.cc', 'b.cc', 'c.cc', 'dir/added.h']);
  execFileSync('git', ['apply', '--check'], { cwd: root, input: diff });
  assert.deepEqual((await act('list')).workspaces, [{ name: 'w', changedFiles: 4 }]);

  await act('reset', 'w');
  assert.equal((await act('diff', 'w')).diff, '');
  assert.equal(await run('w', `${LIST}; cat new.cc`), './.gitignore ./a.cc ./b.cc ./c.cc ./new.cc\nthe user goes on');
  assert.deepEqual((await act('remove', 'w')).workspaces, []);
});

it('is made by an edit that applies, and by nothing else', async (t) => {
  const { error, call, edit, names } = await open(t, makeFolder({ 'a.cc': 'a\n' }));
  for (const action of ['diff', 'reset', 'remove'])
    assert.match(await error('Workspace', { action, workspace: 'w' }), /no workspace "w"/);
  assert.match(await error('Workspace', { action: 'diff' }), /Name one/);
  await error('ApplyPatch', { workspace: 'w', edits: [{ file: 'a.cc', search: 'absent', replace: '' }] });
  await call('ApplyPatch', { workspace: 'w', edits: [{ file: 'a.cc', search: 'a', replace: 'b' }], dryRun: true });
  assert.deepEqual(await names(), []);
  await Promise.all([edit('w', 'a.cc', 'a', 'b'), edit('w', 'b.cc', '', 'b\n'), edit('v', 'a.cc', 'a', 'c')]);
  assert.deepEqual(
    (await call('Workspace', { action: 'list' })).workspaces.map(({ changedFiles }) => changedFiles),
    [1, 2],
  );
});

it('copies git worktrees, submodules, and the ignored files that the user lists', async (t) => {
  const library = commitAll(makeFolder({ 'lib.h': 'lib\n' }));
  const main = commitAll(makeFolder({ 'a.cc': 'a\n', '.gitignore': 'deps/\nout/\n' }));
  const root = join(makeFolder(), 'tree');
  git(main, 'worktree', 'add', '-q', root);
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library, 'lib');
  writeFiles(root, { 'deps/dep.h': '', 'out/a.o': '' });
  const { run, edit, act } = await open(t, root, {
    env: environment({ settings: { workspaces: { include: ['deps'] } } }),
  });
  assert.equal(await run('w', LIST), './.gitignore ./.gitmodules ./a.cc ./deps/dep.h ./lib/lib.h');
  await edit('w', 'lib/lib.h', 'lib', 'patched');
  assert.match((await act('diff', 'w')).diff, /^\+\+\+ b\/lib\/lib.h$/m);
});

it('keeps the copy for commands in step with ROOT, and what commands wrote until a reset', async (t) => {
  const root = makeFolder({ 'a.txt': 'one\n', 'b.txt': '' });
  const { run, act } = await open(t, root);
  const path = await run(undefined, 'touch made; pwd');
  assert.equal(await run('w', 'pwd'), path);
  writeFiles(root, { 'a.txt': 'two\n' });
  rmSync(join(root, 'b.txt'));
  assert.equal(await run(undefined, `${LIST}; cat a.txt`), './a.txt ./made\ntwo');
  assert.ok(!existsSync(join(root, 'made')));
  await act('reset');
  assert.equal(await run(undefined, LIST), './a.txt');
});

it('follows no link and waits on no pipe that a command planted', async (t) => {
  const outside = makeFolder({ 'b.h': 'secret\n' });
  const { run, act, error } = await open(t, makeFolder({ 'a.h': 'a\n', 'dir/b.h': 'b\n', 'c.h': 'c\n' }));
  await run('w', `rm -r a.h dir c.h; ln -s '${outside}/b.h' a.h; ln -s '${outside}' dir; mkfifo c.h`);
  assert.doesNotMatch((await act('diff', 'w')).diff, /secret/);
  for (const file of ['a.h', 'dir/b.h', 'c.h']) {
    await error('ApplyPatch', { workspace: 'w', edits: [{ file, search: 'secret', replace: 'x' }] });
  }
  await act('remove', 'w');
  assert.equal(readFileSync(join(outside, 'b.h'), 'utf8'), 'secret\n');
});

it('gives a long diff in pages that join', async (t) => {
  const { edit, call } = await open(t, makeFolder());
  await edit('w', 'long.txt', '', `${'a "line"\n'.repeat(6000)}${'😀'.repeat(9000)}\n`);
  const ask = (more) => call('Workspace', { action: 'diff', workspace: 'w', ...more });
  const pages = [await ask()];
  while (pages.at(-1).nextCursor) pages.push(await ask({ cursor: pages.at(-1).nextCursor }));
  assert.ok(pages.length > 2 && pages.every((page) => JSON.stringify(page).length <= 25_000));
  assert.equal(pages.map(({ diff }) => diff).join(''), (await ask({ limit: 1000 })).diff);
});

it('evicts the unedited copies unused longest, and never an edited one', async (t) => {
  const root = makeFolder({ 'a.cc': 'a\n', 'data.bin': randomBytes(2 ** 20) });
  const env = environment({ settings: { workspaces: { maxGigabytes: 2.5 / 1024 } } });
  const { run, edit, names, error, act } = await open(t, root, { env });
  await edit('edited', 'a.cc', 'a', 'b');
  for (const name of ['older', 'newer', 'newest']) await run(name, 'true');
  assert.deepEqual(await names(), ['edited', 'newer', 'newest']);
  for (const name of ['newer', 'newest']) await edit(name, 'a.cc', 'a', 'b');
  assert.match(await error('RunInSandbox', { workspace: 'more', command: 'true' }), /hold edits.*maxGigabytes/);
  assert.match((await act('diff', 'edited')).diff, /^\+b$/m);
});

it('is cleaned from the command line, with edits only by force', async (t) => {
  const root = makeFolder({ 'a.cc': 'a\n', 'data.bin': randomBytes(2 ** 20) });
  const { run, edit, names, env } = await open(t, root);
  await run('unedited', 'mkdir -p locked/in; chmod 0 locked');
  await edit('edited', 'a.cc', 'a', 'b');
  assert.match((await cppmend(['clean', root], { env })).stdout, /Removed 1 copy.*\nKept edited \(edited\)/);
  assert.deepEqual(await names(), ['edited']);
  const { freedBytes } = JSON.parse((await cppmend(['clean', '--all', '--force', '--json'], { env })).stdout);
  assert.ok(freedBytes >= 2 ** 21);
  assert.deepEqual(
    everyPath(env.CPPMEND_HOME).filter((path) => /\/(workspaces|originals)\//.test(path)),
    [],
  );
});

for (const inGit of [true, false]) {
  it(`treats a file whose name is not UTF-8 as any other, ${inGit ? 'in' : 'outside'} a git repository`, async (t) => {
    const root = makeFolder({ 'a.cc': 'int a;\n' });
    const latin1 = (path) => Buffer.concat([Buffer.from(root), Buffer.from(`/${path}`, 'latin1')]);
    mkdirSync(latin1('d\xe9j\xe0'));
    // Both names would read as "caf\ufffd.h" if their bytes were replaced.
    writeFileSync(latin1('d\xe9j\xe0/caf\xe9.h'), 'struct Acute {};\n');
    writeFileSync(latin1('d\xe9j\xe0/caf\xe8.h'), 'struct Grave {};\n');
    if (inGit) commitAll(root);
    const { call, run, edit, act } = await open(t, root);
    assert.equal((await call('FindClass', { className: 'Grave' })).matches.length, 1);
    const [{ file }] = (await call('FindClass', { className: 'Acute' })).matches;
    assert.match((await call('ReadCode', { file })).text, /Acute/);

    await edit('w', file, 'Acute', 'Edited');
    assert.equal(await run('w', String.raw`touch $'\xff'; cat $'d\xe9j\xe0/caf\xe9.h'`), 'struct Edited {};');
    const { diff } = await act('diff', 'w');
    execFileSync('git', ['apply', '--check'], { cwd: root, input: diff });
    await call('ApplyPatch', { patch: diff });
    assert.equal(readFileSync(latin1('d\xe9j\xe0/caf\xe9.h'), 'utf8'), 'struct Edited {};\n');
    assert.deepEqual((await act('remove', 'w')).workspaces, []);
    execFileSync('rm', ['-rf', root]);
  });
}
