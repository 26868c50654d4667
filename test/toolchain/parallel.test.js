import assert from 'node:assert/strict';
import { test } from 'node:test';
import { progressDescriber } from '../../dist/toolchain/building/progress.js';
import { makeFolder } from '../support/folders.js';
import { environment, serve } from '../support/product.js';
import { statuses } from './projects.js';

const shell = (name, line, properties = '') =>
  `add_test(NAME ${name} COMMAND sh -c [[${line}]])\n${properties && `set_tests_properties(${name} PROPERTIES ${properties})`}`;

async function serveTests(t, ...tests) {
  const lists = ['cmake_minimum_required(VERSION 3.16)\nproject(Order NONE)\nenable_testing()', ...tests].join('\n');
  const env = environment({ settings: { sandbox: { environment: { CPPMEND_JOBS: '3' } } } });
  return serve(t, makeFolder({ 'CMakeLists.txt': lists }), { env });
}

test('tests run side by side, but not past a lock, RUN_SERIAL or a fixture', async (t) => {
  const meets = (own, other) => shell(own, `touch ${own}; until test -e ${other}; do sleep 0.02; done`, 'TIMEOUT 20');
  const logs = (name, properties) => shell(name, `echo +${name} >>log; sleep 0.1; echo -${name} >>log`, properties);
  const server = await serveTests(
    t,
    meets('ping', 'pong'),
    meets('pong', 'ping'),
    logs('cleanup', 'FIXTURES_CLEANUP data'),
    logs('first_port', 'RESOURCE_LOCK port'),
    logs('second_port', 'RESOURCE_LOCK port'),
    logs('user', 'FIXTURES_REQUIRED data'),
    logs('alone', 'RUN_SERIAL ON'),
    logs('setup', 'FIXTURES_SETUP data'),
    logs('free'),
  );
  // The second run starts the longest first.
  for (const round of [1, 2]) {
    const { counts, notes } = await server.call('RunTests');
    assert.deepEqual([counts.passed, notes], [9, undefined], `run ${round}`);
    const { output } = await server.call('RunInSandbox', { command: 'cd $CPPMEND_BUILD/project; cat log; rm log' });
    const events = output.trim().split('\n');
    const endsBefore = (a, b) => events.indexOf(`-${a}`) < events.indexOf(`+${b}`);
    const apart = (a, b) => endsBefore(a, b) || endsBefore(b, a);
    assert.ok(endsBefore('setup', 'user') && endsBefore('user', 'cleanup'), output);
    assert.ok(apart('first_port', 'second_port'), output);
    for (const other of ['cleanup', 'first_port', 'second_port', 'user', 'setup', 'free'])
      assert.ok(apart('alone', other), output);
  }
  const text = await server.text('RunTests');
  assert.match(text, /^9 tests ran: 9 passed\.\nBuild: cmake in \/cppmend\/build\/project; .*$/);
});

test('a failure is believed only if it fails alone', async (t) => {
  const server = await serveTests(
    t,
    shell('holder', 'mkdir busy; until test -e tried; do sleep 0.02; done; rmdir busy', 'TIMEOUT 20'),
    shell(
      'clashes',
      'test -e tried || until test -d busy; do sleep 0.02; done; mkdir busy; s=$?; touch tried; exit $s',
    ),
    shell('fails', 'exit 1'),
  );
  const result = await server.call('RunTests');
  assert.deepEqual(statuses(result), { holder: 'passed', clashes: 'passed', fails: 'failed' });
  assert.match(result.notes.join(), /failed beside other tests and passed alone.*: clashes\./);
});

test('progress counts the steps, and tells the time left by the recent pace', () => {
  let seconds = 0;
  const describe = progressDescriber(
    'build',
    () => 4,
    () => seconds,
  );
  const at = (time, progress) => ((seconds = time), describe({ message: 'a.cpp:1: warning', ...progress }).message);
  assert.equal(at(0), 'compiling, 4 files so far');
  assert.equal(at(1, { done: 3, total: 75 }), 'compiling 3 of 75');
  assert.equal(at(21, { done: 13, total: 75 }), 'compiling 13 of 75, about 2 minutes left');
  assert.equal(at(22), 'compiling 13 of 75, about 2 minutes left');
  assert.equal(at(31, { done: 63, total: 75 }), 'compiling 63 of 75, about 5 seconds left');
});
