import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { execa } from 'execa';
import { makeFolder } from '../support/folders.js';
import { environment } from '../support/product.js';

const SQLITE = 'node_modules/better-sqlite3';

async function pack() {
  // Packing rebuilds dist/, which the other tests are using.
  const copy = makeFolder();
  for (const entry of [
    'package.json',
    'LICENSE',
    'NOTICE.md',
    'README.md',
    'agents',
    'examples',
    'grammars',
    'scripts',
    'src',
  ]) {
    cpSync(entry, join(copy, entry), { recursive: true });
  }
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  const { stdout } = await execa('npm', ['pack', '--silent'], { cwd: copy });
  return join(copy, stdout.split('\n').at(-1));
}

test('the packed tarball installs outside the checkout', async (t) => {
  const cwd = makeFolder({ 'package.json': '{}' });
  // SQLite takes minutes to compile, so the checkout's build of the same version stands in for its install script.
  const sqlite = `better-sqlite3@${JSON.parse(readFileSync(`${SQLITE}/package.json`, 'utf8')).version}`;
  await execa('npm', ['install', '--ignore-scripts', '--prefer-offline', '--no-audit', await pack(), sqlite], { cwd });
  const binding = `${SQLITE}/build/Release/better_sqlite3.node`;
  cpSync(binding, join(cwd, binding));

  const installed = join(cwd, 'node_modules/cppmend');
  const env = environment({ CPPMEND_EMBEDDING_MODEL: '' });
  const cppmend = (...args) => execa(join(cwd, 'node_modules/.bin/cppmend'), args, { cwd, env });

  await t.test('with its licences, and no tool of its build', () => {
    assert.ok(existsSync(join(installed, 'LICENSE')));
    assert.match(readFileSync(join(installed, 'dist/vendor/NOTICES.txt'), 'utf8'), /tree-sitter-cpp[^]*Apache License/);
    for (const name of ['esbuild', 'sharp', 'tree-sitter-cpp'])
      assert.ok(!existsSync(join(cwd, 'node_modules', name)), name);
  });

  await t.test('and doctor finds the native modules, the sandbox and the embeddings working', async () => {
    const { checks } = JSON.parse((await cppmend('doctor', '--json')).stdout);
    assert.deepEqual(
      checks.filter(({ check, status }) => status !== 'ok' && check !== 'keys'),
      [],
    );
    assert.match(checks.find(({ check }) => check === 'embeddings').detail, /\d+ dimensions/);
  });

  await t.test('and fixes the example through its own server, grammar and prompts', async () => {
    const { stdout } = await execa(process.execPath, [join(installed, 'examples/demo.js')], { cwd, env });
    assert.match(stdout, /\bverified\b/i);
  });
});
