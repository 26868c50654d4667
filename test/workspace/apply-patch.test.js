import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { execa, execaSync } from 'execa';
import { everyPath } from '../../dist/workspace/walk.js';
import { makeFolder, writeFiles } from '../support/folders.js';
import { BIN, cppmend, environment, serve } from '../support/product.js';

const read = (root, path) => readFileSync(join(root, path), 'utf8');
const contents = (root) => Object.fromEntries(everyPath(root).map((path) => [path, read(root, path)]));
const create = (file, replace = 'x\n') => ({ edits: [{ file, search: '', replace }] });

describe('ApplyPatch', () => {
  const root = makeFolder({ '.git/config': '' });
  const outside = makeFolder({ 'secret.h': 'secret\n' });
  let server;
  before(async () => (server = await serve(null, root)));
  after(() => server.close());

  it('edits ROOT, keeps the mode, and the next query sees it', async () => {
    writeFiles(root, { 'a.cc': 'int a;\n' });
    chmodSync(join(root, 'a.cc'), 0o750);
    const edits = [{ file: 'a.cc', search: 'a;', replace: 'b;' }];
    const dry = await server.call('ApplyPatch', { edits, dryRun: true });
    assert.equal(read(root, 'a.cc'), 'int a;\n');
    const { files, diff } = await server.call('ApplyPatch', { edits });
    assert.deepEqual(files, [{ file: 'a.cc', action: 'changed', added: 1, removed: 1 }]);
    assert.match(diff, /^-int a;\n\+int b;$/m);
    assert.equal(diff, dry.diff);
    assert.equal(statSync(join(root, 'a.cc')).mode & 0o777, 0o750);
    assert.match(await server.text('ReadCode', { file: 'a.cc' }), /int b;/);
  });

  it('changes a mode, and keeps the permissions of a renamed file', async () => {
    writeFiles(root, { 'run.sh': 'true\n' });
    chmodSync(join(root, 'run.sh'), 0o640);
    const patch =
      'diff --git a/run.sh b/go.sh\nold mode 100644\nnew mode 100755\nrename from run.sh\nrename to go.sh\n';
    assert.equal((await server.call('ApplyPatch', { patch })).files[0].action, 'renamed');
    assert.equal(statSync(join(root, 'go.sh')).mode & 0o777, 0o750);
  });

  it('changes nothing when a later edit misses', async () => {
    const edits = [...create('fresh/new.h').edits, { file: 'go.sh', search: 'absent', replace: '' }];
    assert.match(await server.error('ApplyPatch', { edits }), /go.sh \(edit 2 of 2\).*not found/);
    assert.ok(!existsSync(join(root, 'fresh')));
  });

  it('refuses paths that leave the root, and .git', async () => {
    symlinkSync(outside, join(root, 'out'));
    symlinkSync(join(outside, 'secret.h'), join(root, 'secret.h'));
    symlinkSync(join(outside, 'absent.h'), join(root, 'dangling.h'));
    symlinkSync('.git', join(root, 'hidden'));
    execaSync('mkfifo', [join(root, 'pipe')]);
    for (const [file, cause] of [
      ['../x.h', /outside the root/],
      [join(outside, 'x.h'), /absolute/],
      ['out/x.h', /link that leads outside/],
      ['secret.h', /link that leads outside/],
      ['dangling.h', /link that leads nowhere/],
      ['.git/hooks/x', /inside \.git/],
      ['sub/.GIT/x', /inside \.git/],
      ['hidden/x', /inside \.git/],
      ['pipe', /not a regular file/],
    ]) {
      assert.match(await server.error('ApplyPatch', create(file)), cause);
      assert.match(
        await server.error('ApplyPatch', { patch: `--- a/${file}\n+++ b/${file}\n@@ -0,0 +1 @@\n+x\n` }),
        cause,
      );
    }
    const link = (target) =>
      `diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+${target}\n\\ No newline\n`;
    for (const target of ['..', outside, 'out/secret.h', '.git'])
      await server.error('ApplyPatch', { patch: link(target) });
    assert.deepEqual(contents(outside), { 'secret.h': 'secret\n' });
  });

  it('edits through a link inside the root, and deletes the link itself', async () => {
    writeFiles(root, { 'real.h': 'int r;\n' });
    symlinkSync('real.h', join(root, 'alias.h'));
    await server.call('ApplyPatch', { edits: [{ file: 'alias.h', search: 'r;', replace: 's;' }] });
    assert.equal(readlinkSync(join(root, 'alias.h')), 'real.h');
    await server.call('ApplyPatch', { patch: '*** Begin Patch\n*** Delete File: alias.h\n*** End Patch' });
    assert.equal(read(root, 'real.h'), 'int s;\n');
  });

  it('warns of a new syntax error, and not of an old one', async () => {
    writeFiles(root, { 'b.cc': 'int f() {\n  return 1;\n}\n\nint g() {\n  return 2;\n}\n' });
    const warned = async (search, replace) =>
      (await server.call('ApplyPatch', { edits: [{ file: 'b.cc', search, replace }] })).warnings;
    assert.match((await warned('return 2;', 'return (2;')).join(), /b.cc:6: .*syntax error/);
    assert.deepEqual(await warned('return 1;', 'int one = 1;\n  return one;'), []);
  });

  it('warns of an edit to a generated file, naming its source', async () => {
    const part = (name) => `inline int ${name}(int a, int b) {\n  return ${name}_impl(a, b);\n}\n`;
    writeFiles(root, {
      'include/lib/add.hpp': part('add'),
      'include/lib/sub.hpp': part('sub'),
      'single_include/lib.hpp': `// #include <lib/add.hpp>\n${part('add')}// #include <lib/sub.hpp>\n${part('sub')}`,
    });
    const change = (file) => ({ file, search: 'sub_impl(a, b)', replace: 'sub_impl(b, a)' });
    const warned = async (...files) =>
      (await server.call('ApplyPatch', { edits: files.map(change), dryRun: true })).warnings;
    assert.match((await warned('single_include/lib.hpp')).join(), /generated from include\/lib\/sub.hpp/);
    assert.deepEqual(await warned('single_include/lib.hpp', 'include/lib/sub.hpp'), []);
  });

  it('says what it leaves out of a long diff', async () => {
    const { diff, omitted } = await server.call('ApplyPatch', create('long.txt', 'a line\n'.repeat(20_000)));
    assert.ok(diff.length < 25_000);
    assert.match(omitted, /characters of the diff/);
  });

  it('loses no edit when two servers patch one file at once', async (t) => {
    const numbers = [...Array(24).keys()];
    writeFiles(root, { 'many.txt': numbers.map((number) => `old ${number};\n`).join('') });
    const servers = [server, await serve(t, root, { env: server.env })];
    const change = (number) => ({ edits: [{ file: 'many.txt', search: `old ${number};`, replace: `new ${number};` }] });
    await Promise.all(numbers.map((number) => servers[number % 2].call('ApplyPatch', change(number))));
    assert.equal(read(root, 'many.txt'), numbers.map((number) => `new ${number};\n`).join(''));
  });
});

describe('a patch that is cut off', () => {
  const OLD = { 'a.h': 'a\n', 'b.h': 'b\n', 'gone.h': 'g\n' };
  const patch = `*** Update File: a.h\n-a\n+A\n*** Add File: new/c.h\n+c\n*** Delete File: gone.h\n*** Update File: b.h\n-b\n+B\n`;
  const call = (root, tool, input) => ['call', tool, JSON.stringify(input), '--root', root];

  /** Makes the product's nth rename end in `failure`. The renames are the journal's two, three files, and the journal's last. */
  function failingRename(nth, failure) {
    const code = `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
      const rename = fs.renameSync; let calls = 0;
      fs.renameSync = (...args) => { if (++calls === ${nth}) ${failure}; rename(...args); };
      syncBuiltinESMExports();`;
    return `--import=data:text/javascript,${encodeURIComponent(code)}`;
  }

  /** With no PATH no shell can stand by, as after a power cut. */
  async function killedAt(nth, PATH = '/nonexistent') {
    const [root, env] = [makeFolder(OLD), environment()];
    const NODE_OPTIONS = failingRename(nth, "process.kill(process.pid, 'SIGKILL')");
    const { signal } = await cppmend(call(root, 'ApplyPatch', { patch }), { env: { ...env, NODE_OPTIONS, PATH } });
    const nextCall = () => cppmend(call(root, 'ReadCode', { file: 'a.h' }), { env });
    return { root, signal, nextCall };
  }

  for (const nth of [2, 4, 6]) {
    it(`by a kill at rename ${nth} is undone for the next call`, async () => {
      const { root, signal, nextCall } = await killedAt(nth);
      assert.equal(signal, 'SIGKILL');
      assert.match((await nextCall()).stdout, /\ba$/m);
      assert.deepEqual(contents(root), OLD);
      assert.ok(!existsSync(join(root, 'new')));
    });
  }

  it('by a kill is undone with no further call', { timeout: 120_000 }, async () => {
    const { root } = await killedAt(5, process.env.PATH);
    while (existsSync(join(root, 'new'))) await setTimeout(50);
    assert.deepEqual(contents(root), OLD);
  });

  it('is not undone over what the user wrote since', async () => {
    const { root, nextCall } = await killedAt(5);
    writeFiles(root, { 'a.h': 'mine\n' });
    await nextCall();
    assert.deepEqual(contents(root), { ...OLD, 'a.h': 'mine\n' });
  });

  it('by a failed rename is undone at once', async () => {
    const root = makeFolder(OLD);
    const NODE_OPTIONS = failingRename(5, "throw Object.assign(new Error('EIO: i/o error'), { code: 'EIO' })");
    const { stderr } = await cppmend(call(root, 'ApplyPatch', { patch }), { env: environment({ NODE_OPTIONS }) });
    assert.match(stderr, /No file was changed/);
    assert.deepEqual(contents(root), OLD);
  });

  it('by a full disk changes nothing', async () => {
    const root = makeFolder(OLD);
    const tooLarge = call(root, 'ApplyPatch', { patch: `${patch}*** Add File: big.h\n+${'x'.repeat(50_000)}\n` });
    const limited = ['-c', 'ulimit -f 32; exec "$@"', 'bash', process.execPath, BIN, ...tooLarge];
    const { stderr } = await execa('bash', limited, { env: environment(), reject: false });
    assert.match(stderr, /No file was changed.*disk space/);
    assert.deepEqual(contents(root), OLD);
  });
});
