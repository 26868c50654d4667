// Neither macOS nor Windows is at hand, so each test makes Linux behave as one of them does in one respect.
import assert from 'node:assert/strict';
import { closeSync, readFileSync, symlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { execa } from 'execa';
import which from 'which';
import { openOutputPipe } from '../../dist/sandbox/output-pipe.js';
import { makeFolder } from '../support/folders.js';
import { cppmend, environment, serve } from '../support/product.js';

/** An option that makes Node run this code first, with `fs` in scope and open to changes. */
function preloading(code) {
  const whole = `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module'; ${code}; syncBuiltinESMExports();`;
  return `--import=data:text/javascript,${encodeURIComponent(whole)}`;
}

/** Runs a module that sees `process.platform` as on Windows, and gives what it prints. */
async function asOnWindows(script, { before = '', ...options } = {}) {
  const preload = preloading(`Object.defineProperty(process, 'platform', { value: 'win32' }); ${before}`);
  return (await execa(process.execPath, [preload, '--input-type=module', '-e', script], options)).stdout;
}

const moduleUrl = (path) => JSON.stringify(new URL(`../../dist/${path}`, import.meta.url));

test('with no `timeout` on the machine, commands have one, and a test that hangs is stopped', async (t) => {
  const root = makeFolder({
    'CMakeLists.txt': `project(p NONE)\nenable_testing()\nadd_test(NAME hangs COMMAND sleep 600)\nadd_test(NAME ends COMMAND true)\n`,
  });
  const launcher = ['bwrap', '--dev-bind', '/', '/', '--ro-bind', '/dev/null', which.sync('timeout')];
  const { call } = await serve(t, root, { launcher });
  const CASES = {
    '0.1 sleep 600': 124,
    '-k 0.1 0.5 sh -c \'trap "" TERM; sleep 600\'': 137,
    '--signal=INT --preserve-status 0.1 sleep 600': 130,
    "1m sh -c 'exit 3'": 3,
    "0 sh -c 'kill -SEGV $$'": 139,
    '1 no-such-program': 127,
    'soon true': 125,
  };
  const lines = Object.keys(CASES).map((words) => `{ timeout ${words}; } 2>/dev/null; echo $?`);
  const { output } = await call('RunInSandbox', { command: ['type -P timeout', ...lines].join('\n') });
  assert.deepEqual(output.trim().split('\n'), ['/cppmend/bin/timeout', ...Object.values(CASES).map(String)]);
  const { tests } = await call('RunTests', { timeoutSeconds: 1 });
  assert.deepEqual(
    tests.map(({ name, status }) => `${name} ${status}`),
    ['hangs failed', 'ends passed'],
  );
});

test("a command's last output is read without waiting for the end of its FIFO", async () => {
  let output = '';
  const pipe = await openOutputPipe(makeFolder(), (chunk) => (output += chunk));
  writeSync(pipe.writer, 'x'.repeat(60_000));
  pipe.close();
  closeSync(pipe.writer);
  assert.equal(output.length, 60_000);
});

test('a root under another spelling, as on a subst drive, is not outside itself', async () => {
  const [root, alias] = [makeFolder({ 'a.h': 'int a;\n' }), join(makeFolder(), 'X')];
  symlinkSync(root, alias);
  const keepsSpelling = 'fs.realpathSync = Object.assign((path) => path, { native: fs.realpathSync.native })';
  const edits = [{ file: join(alias, 'a.h'), search: 'a;', replace: 'b;' }];
  const env = environment({ NODE_OPTIONS: preloading(keepsSpelling) });
  await cppmend(['call', 'ApplyPatch', JSON.stringify({ edits, root: alias }), '--root', alias], { env, reject: true });
  assert.equal(readFileSync(join(root, 'a.h'), 'utf8'), 'int b;\n');
});

test('disk use is measured with no `du`', async () => {
  const [cwd, env] = [makeFolder({ 'a.h': 'x'.repeat(1 << 20) }), environment({ PATH: '' })];
  await cppmend(['call', 'ApplyPatch', '--workspace', 'w', '--patch', '*** Add File: b.h\n+b'], {
    cwd,
    env,
    reject: true,
  });
  const { stdout } = await cppmend(['clean', '--force', '--json'], { cwd, env });
  assert.ok(JSON.parse(stdout).freedBytes >= 1 << 20, stdout);
});

test("on Windows, git may be git.cmd, but never the repository's own", async () => {
  const [programs, cwd] = [makeFolder({ 'git.cmd': '' }), makeFolder({ 'git.cmd': '' })];
  const script = `console.log((await import(${moduleUrl('support/programs.js')})).findProgram('git'))`;
  assert.equal(await asOnWindows(script, { cwd, env: { PATH: programs, PATHEXT: '.cmd' } }), join(programs, 'git.cmd'));
});

test('on Windows, a rename over a file that is open is tried again', async () => {
  const root = makeFolder({ 'a.h': 'old' });
  const before = `const rename = fs.renameSync; let calls = 0;
    fs.renameSync = (...paths) => { if (++calls < 4) throw Object.assign(new Error('busy'), { code: 'EPERM' }); rename(...paths); }`;
  await asOnWindows(`(await import(${moduleUrl('workspace/files.js')})).writeInside(process.cwd(), 'a.h', 'new')`, {
    before,
    cwd: root,
  });
  assert.equal(readFileSync(join(root, 'a.h'), 'utf8'), 'new');
});
