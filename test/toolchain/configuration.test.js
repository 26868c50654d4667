import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { readRepositoryConfig } from '../../dist/toolchain/configuring/repository-config.js';
import { makeFolder, writeFiles } from '../support/folders.js';
import { serve } from '../support/product.js';
import { cmakeLists, statuses } from './projects.js';

const configFile = (config) => ({ '.cppmend.json': JSON.stringify(config, null, 2) });

test('the file reads the same however it is saved, and a fault is named', () => {
  const read = (content) => readRepositoryConfig(makeFolder({ '.cppmend.json': content }));
  const text = JSON.stringify({ test: 'echo é', standard: 20, folder: 'a\\b' }, null, 2);
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}\r\n\r\n`;
  const expected = { test: 'echo é', standard: '20', folder: 'a/b' };
  for (const saved of [text, windows, Buffer.from(windows, 'utf16le')]) assert.deepEqual(read(saved), expected);
  assert.throws(() => read('{"tset": "make"}'), /\.cppmend\.json: .*"tset"/);
  assert.throws(() => read('{"sandbox": {"readOnlyPaths": ["/"]}}'), /"sandbox"/);
  assert.throws(() => read('{"standard": 19}'), /standard: use a standard such as/);
  assert.throws(() => read('{"test": '), /not valid JSON/);
});

test("commands come from ROOT, get the targets, and are read through this run's JUnit reports", async (t) => {
  const report = (inner) => `<testsuite><testcase classname="Sum" name="adds"/>${inner}</testsuite>`;
  const root = makeFolder({
    ...configFile({ build: 'test ! -e broken', test: 'sh run.sh "$@"', reports: 'logs/**/*.xml' }),
    'run.sh': 'mkdir -p logs; for name in ${*:-a b}; do cp -r --remove-destination $name logs; done',
    'a/test.xml': report('<testcase name="wraps"><failure>sum.cpp:7\nToo big</failure></testcase>'),
    'b/test.xml': report('<testcase name="later"><skipped/></testcase>'),
    'sum.cpp': '',
  });
  const server = await serve(t, root);
  const workspace = 'work';
  await server.call('ApplyPatch', {
    workspace,
    edits: [{ file: '.cppmend.json', search: 'sh run.sh', replace: 'true' }],
  });
  const all = await server.call('RunTests', { workspace });
  assert.deepEqual(all.counts, { failed: 1, 'not-run': 0, skipped: 1, passed: 2 });
  assert.deepEqual([all.tests[0].file, all.tests[0].line], ['sum.cpp', 7]);
  assert.match(
    await server.text('RunTests', { workspace }),
    /^3 tests ran: 1 failed, 2 passed\. Other tests: 1 skipped\./,
  );
  assert.deepEqual(statuses(await server.call('RunTests', { workspace, targets: ['b'] })), {
    later: 'skipped',
    'Sum.adds': 'passed',
  });
  await server.call('RunInSandbox', { workspace, command: 'touch broken' });
  const { built, tests } = await server.call('RunTests', { workspace });
  assert.deepEqual([built, tests], [false, []]);
});

test('a change that reaches the tests only through a generated file', async (t) => {
  const part = '#pragma once\n// The answer.\ninline int answer() { return 41; }\n';
  const root = makeFolder({
    'parts/answer.h': part,
    'single/all.h': 'inline int answer() { return 41; }\n',
    'limit.h.in': '#define NAME "@PROJECT_NAME@"\nconst int LIMIT = 1;\n',
    'check.cpp': '#include "single/all.h"\n#include "limit.h"\nint main() { return answer() != 42; }\n',
    'CMakeLists.txt': cmakeLists(`enable_testing()
configure_file(limit.h.in limit.h)
add_executable(check check.cpp)
target_include_directories(check PRIVATE \${CMAKE_BINARY_DIR})
add_test(check check)`),
  });
  const server = await serve(t, root);
  const workspace = 'work';
  const edits = [
    { file: 'parts/answer.h', search: '41', replace: '42' },
    { file: 'limit.h.in', search: '= 1', replace: '= 2' },
  ];
  await server.call('ApplyPatch', { workspace, edits });
  const unseen = await server.call('RunTests', { workspace });
  assert.deepEqual([statuses(unseen), unseen.uncompiled], [{ check: 'failed' }, ['parts/answer.h']]);

  writeFiles(root, configFile({ regenerate: 'grep inline parts/answer.h >single/all.h; echo >single/new.h' }));
  const seen = await server.call('RunTests', { workspace });
  assert.deepEqual([statuses(seen), seen.uncompiled], [{ check: 'passed' }, ['single/new.h']]);
  assert.match(
    (await server.call('Workspace', { workspace, action: 'diff' })).diff,
    /b\/single\/all\.h[^]*b\/single\/new\.h/,
  );

  writeFiles(root, configFile({ regenerate: 'echo no generator; false' }));
  assert.match(
    await server.text('RunTests', { workspace }),
    /^BUILD FAILED[^]*`regenerate` command failed:\nno generator/,
  );
});

test('prepare gets the network only if the user allows it, once, and with none of a patch', async (t) => {
  const requests = [];
  const listener = createServer((request, response) => {
    requests.push(request.url);
    response.end('data');
  });
  await new Promise((resolve) => listener.listen(0, '127.0.0.1', resolve));
  t.after(() => listener.close());
  const download = (path) =>
    `exec 3<>/dev/tcp/127.0.0.1/${listener.address().port} && printf 'GET ${path} HTTP/1.0\\r\\n\\r\\n' >&3 && cat <&3`;
  const root = makeFolder({
    ...configFile({
      prepare: 'bash fetch.sh',
      test: `grep -q data got && test -f $CPPMEND_BUILD/too && ! (${download('/test')})`,
    }),
    'fetch.sh': `${download('/data')} >got && touch $CPPMEND_BUILD/too\n`,
  });
  const refused = await (await serve(t, root)).call('RunTests');
  assert.deepEqual([refused.counts.failed, requests], [1, []]);
  assert.match(refused.notes[0], /--allow-prepare-network/);

  const server = await serve(t, root, { args: ['--allow-prepare-network'] });
  await server.call('ApplyPatch', {
    workspace: 'one',
    edits: [{ file: 'fetch.sh', search: '/data', replace: '/patched' }],
  });
  for (const workspace of ['one', 'two']) assert.equal((await server.call('RunTests', { workspace })).counts.passed, 1);
  assert.deepEqual(requests, ['/data']);
});

test('FetchContent uses what prepare has fetched', async (t) => {
  const root = makeFolder({
    ...configFile({ prepare: 'tar -cf /tmp/widget.tar upstream && cmake -B $CPPMEND_BUILD/fetch' }),
    'upstream/CMakeLists.txt': 'add_test(NAME fetched COMMAND true)',
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.24)
project(Fetches NONE)
enable_testing()
include(FetchContent)
FetchContent_Declare(widget URL /tmp/widget.tar)
FetchContent_MakeAvailable(widget)`,
  });
  assert.deepEqual(statuses(await (await serve(t, root)).call('RunTests')), { fetched: 'passed' });
});
