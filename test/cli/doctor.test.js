import assert from 'node:assert/strict';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { execa } from 'execa';
import { findProgram } from '../../dist/support/programs.js';
import { makeFolder } from '../support/folders.js';
import { BIN, cppmend, environment } from '../support/product.js';

const byName = ({ stdout }) => Object.fromEntries(JSON.parse(stdout).checks.map((finding) => [finding.check, finding]));

test('doctor passes a working machine, and names a key without showing it', async () => {
  const { exitCode, stdout } = await cppmend(['doctor'], { env: environment({ OPENAI_API_KEY: 'sk-not-for-show' }) });
  assert.equal(exitCode, 0, stdout);
  for (const check of ['node', 'better-sqlite3', 'compiler', 'cmake', 'ccache', 'sandbox', 'embeddings']) {
    assert.match(stdout, new RegExp(`^ok +${check} `, 'm'));
  }
  assert.match(stdout, /^ok +log .*cppmend\.log/m);
  assert.match(stdout, /^ok +keys .*OPENAI_API_KEY/m);
  assert.doesNotMatch(stdout, /not-for-show/);
});

test('doctor gives the remedy for each thing that is broken, and queries work without a sandbox', async () => {
  const broken = [findProgram('bwrap'), findProgram('ccache'), 'node_modules/onnxruntime-node/dist/index.js'];
  const masks = broken.flatMap((path) => ['--ro-bind', '/dev/null', realpathSync(path)]);
  const env = environment({
    CPPMEND_EMBEDDING_MODEL: makeFolder(),
    settings: { models: { 'openai:x': { keyVariable: 'ABSENT_KEY' } } },
  });
  const onBrokenMachine = (...args) =>
    execa('bwrap', ['--dev-bind', '/', '/', ...masks, process.execPath, BIN, ...args], { env, reject: false });

  const result = await onBrokenMachine('doctor', '--json');
  const found = byName(result);
  assert.equal(result.exitCode, 1);
  assert.match(found.sandbox.remedy, /apt-get install bubblewrap/);
  assert.match(found.ccache.remedy, /apt-get install ccache/);
  assert.match(found.onnxruntime.remedy, /npm install/);
  assert.match(found.embeddings.remedy, /CPPMEND_EMBEDDING_MODEL/);
  assert.match(found.keys.remedy, /export ABSENT_KEY=/);

  const root = makeFolder({ 'a.h': 'class Search {};\n' });
  assert.match((await onBrokenMachine('call', 'FindClass', '--className', 'Search', '--root', root)).stdout, /a\.h:1/);
});

test('doctor names a wrong setting and a home that cannot be made', async () => {
  const home = join(makeFolder({ file: '' }), 'file', 'home');
  const found = byName(
    await cppmend(['doctor', '--json'], { env: environment({ settings: { sandbx: {} }, CPPMEND_HOME: home }) }),
  );
  assert.match(found.settings.remedy, /Unrecognized key: "sandbx"/);
  assert.equal(found.home.status, 'failure');
  assert.equal(found.node.status, 'ok');
});
