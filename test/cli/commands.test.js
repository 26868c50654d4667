import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { commitAll, makeFolder } from '../support/folders.js';
import { cppmend, environment } from '../support/product.js';

const root = makeFolder({ 'a.h': 'class Search {};\n' });
const env = environment();
const call = (args, options) => cppmend(['call', ...args, '--root', root], { env, ...options });

test('call takes JSON, flags and stdin alike', async () => {
  const { stdout } = await call(['FindClass', '{"className":"Search"}', '--json']);
  assert.equal(JSON.parse(stdout).matches[0].qualifiedName, 'Search');
  assert.equal((await call(['FindClass', '--className', 'Search', '--limit', '5', '--json'])).stdout, stdout);
  assert.equal(
    (await call(['FindClass', '-', '--json'], { input: '\ufeff{"className":"Search"}\r\n' })).stdout,
    stdout,
  );
});

test('call takes a diff as a flag, though it starts with dashes', async () => {
  const patch = '--- a/a.h\n+++ b/a.h\n@@ -1 +1 @@\n-class Search {};\n+class Found {};\n';
  const { stdout } = await call(['ApplyPatch', '--dryRun', 'true', '--patch', patch, '--json']);
  assert.match(JSON.parse(stdout).diff, /\+class Found/);
  assert.equal(readFileSync(join(root, 'a.h'), 'utf8'), 'class Search {};\n');
});

test("call --help lists the tools, and a tool's arguments", async () => {
  assert.match((await call(['--help'])).stdout, /GetFunctionCalls/);
  assert.match((await call(['GetFunctionCalls', '--help'])).stdout, /--functionName <string> .*\(required\)/);
});

test('bad input gets one line with the cause and the next step, and the right exit status', async () => {
  const cases = [
    [['call', 'FindClass', '--className', 'A', '--root', join(root, 'absent')], 1, /absent is not a folder. Give/],
    [['call', 'FindClass', '--className', 'A', '--root', '/'], 1, /too broad/],
    [['call', 'FindKlass'], 1, /nearest is FindClass/],
    [['call', 'FindClass', '{"className":'], 1, /not valid JSON/],
    [['call', 'FindClass', '--name', 'A'], 2, /no argument --name. It takes: className/],
    [['call', 'FindClass', 'Search'], 2, /neither a JSON object nor a flag/],
    [['call', 'ReadCode', '--file', '../secret'], 1, /outside/],
    [['serve', join(root, 'absent')], 1, /not a folder/],
    [['serve', '--http', 'eighty'], 2, /Give a port/],
    [['locate', '-'], 1, /issue is empty/],
    [['mend'], 2, /unknown command/],
  ];
  for (const [args, status, message] of cases) {
    const { exitCode, stdout, stderr } = await cppmend(args, { env, cwd: root, input: '' });
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^\s+at /m);
    assert.deepEqual({ exitCode, stdout }, { exitCode: status, stdout: '' }, args.join(' '));
  }
  assert.deepEqual(readdirSync(root), ['a.h']);
});

test('the settings file reads as Windows saves it, and a wrong key is named', async () => {
  const own = environment();
  writeFileSync(own.CPPMEND_CONFIG, Buffer.from('\ufeff{\r\n"sandbox": {"imgae": "gcc"}\r\n}\r\n', 'utf16le'));
  const { exitCode, stderr } = await call(['FindClass', '--className', 'Search'], { env: own });
  assert.equal(exitCode, 1);
  assert.match(stderr, /config.json: sandbox: Unrecognized key: "imgae"/);
});

test("call takes git's diff of a file in a legacy encoding, byte for byte", async () => {
  // Shift-JIS, in which the second byte of one character is a backslash.
  const [before, after] = ['// \x95\x5c\x8e\xa6\nint a;\n', '// \x93\xfa\x96\x7b\nint b;\n'].map((text) =>
    Buffer.from(text, 'latin1'),
  );
  const cwd = commitAll(makeFolder({ 'a.cc': before }));
  writeFileSync(join(cwd, 'a.cc'), after);
  const input = execFileSync('git', ['diff'], { cwd });
  writeFileSync(join(cwd, 'a.cc'), before);
  await cppmend(['call', 'ApplyPatch', '--patch', '-'], { cwd, input, reject: true });
  assert.deepEqual(readFileSync(join(cwd, 'a.cc')), after);
});
