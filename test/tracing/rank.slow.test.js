import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';

const TWICE = `template <class T> T twice(T value) {
  if (value < 0)
    return value;
  return value + value;
}
`;

const root = makeFolder({
  'CMakeLists.txt': `cmake_minimum_required(VERSION 3.16)
project(till CXX)
add_library(till src/till.cpp)
target_include_directories(till PUBLIC include)
enable_testing()
add_executable(till_test tests/till_test.cpp)
target_link_libraries(till_test till)
add_test(NAME till_test COMMAND till_test)`,
  'include/till.h':
    'int total(int cents, int items);\nint peek(int* drawer);\nint drain(int cents);\nint descend(int depth);\nint await(int cents);\n',
  'include/twice.h': TWICE,
  'single_include/all.h': `// Generated from include/: do not edit.\n\n${TWICE}`,
  'include/weigh.h':
    'template <class T> int grams(T item) { return item.grams; }\ntemplate <class T> int weigh(T item) { return grams(item); }\n',
  'src/till.cpp': `#include "till.h"
static int tax(int cents) {
  int rate = 10;
  return cents / rate;
}
static int discount(int cents, int items) {
  if (items > 9)
    return -cents;
  return 0;
}
int total(int cents, int items) { return cents + tax(cents) - discount(cents, items); }
int printReceipt(int copies) { return copies; }
static int read(int* slot) {
  int cents = *slot;
  return cents;
}
int peek(int* drawer) { return tax(10) + read(drawer + 1); }
int drain(int cents) {
  for (volatile int left = cents; left != 0;) left = left | 1;
  return 0;
}
int descend(int depth) { return descend(depth + 1) + tax(depth); }
#include <unistd.h>
int await(int cents) { return pause() + cents; }
`,
  'tests/till_test.cpp': '#include "till.h"\nint main() { return total(100, 1) != 110; }\n',
});

let server;
before(async () => (server = await serve(null, root)));
after(() => server.close());

const program = (body, { header = 'till.h', compiler = 'g++', inputs = 'src/till.cpp', start = '' } = {}) => ({
  files: [{ path: 'repro.cpp', content: `#include "${header}"\nint main() { ${body} }\n` }],
  command: `${compiler} -Iinclude repro.cpp ${inputs} -o /tmp/repro && ${start} /tmp/repro`,
});

async function trace(reproduction, more = { passing: [] }) {
  const result = await server.call('TraceReproduction', { reproduction, ...more });
  assert.ok(result.reproduces, result.reason);
  const evidence = Object.fromEntries(result.functions.map((symbol) => [symbol.qualifiedName, symbol.evidence]));
  return { ...result, evidence, names: Object.keys(evidence) };
}

const BULK = 'return total(100, 10) > 110;';

test("ranks first the line of the project's library that its passing tests never run", async () => {
  const linked = program(BULK, { compiler: '/usr/bin/c++', inputs: '"$CPPMEND_BUILD"/project/libtill.a' });
  const { names, evidence, comparedWith } = await trace(linked, {});
  assert.deepEqual(comparedWith, ['till_test (1 test)']);
  assert.deepEqual(names, ['discount', 'tax', 'total']);
  assert.equal(evidence.discount, 'ran 3 lines, no passing test runs 8');
});

test("compares with the caller's passing Tests, under Clang too, and joins the issue's ranking", async () => {
  const clang = { compiler: 'clang++-16' };
  const input = {
    passing: [program('return total(100, 9) > 110;', clang), { command: 'false' }],
    issue: 'The receipt that is printed shows too high a total for ten items',
  };
  const { names, evidence, notes } = await trace(program(BULK, clang), input);
  assert.match(evidence.discount, /no passing test runs 8/);
  assert.match(evidence.printReceipt, /^rank \d+ by the issue's text$/);
  assert.ok(names.indexOf('discount') < names.indexOf('printReceipt'), names.join());
  assert.ok(notes.includes('passing[1] fails, and was left out.'));

  const first = await trace(program(BULK, clang), { ...input, limit: 1, cursor: '0' });
  const second = await trace(program(BULK, clang), { ...input, limit: 1, cursor: first.nextCursor });
  assert.deepEqual([...first.names, ...second.names], names.slice(0, 2));
});

test('a crash still gives its counters, and its stack', async () => {
  const { kind, evidence, names } = await trace(program('return peek((int*)0);'));
  assert.equal(kind, 'crash');
  assert.equal(names[0], 'read');
  assert.match(evidence.read, /^frame 0 at line 14/);
  assert.match(evidence.peek, /^frame 1 at line 17/);
  assert.equal(evidence.tax, 'ran 3 lines');
});

test("so does a sanitizer's report", async () => {
  const { kind, evidence } = await trace(program('return peek(new int);', { compiler: 'g++ -g -fsanitize=address' }));
  assert.equal(kind, 'sanitizer');
  assert.match(evidence.read, /^frame 0 at line 14/);
  assert.equal(evidence.tax, 'ran 3 lines');
});

test('so does a stack overflow', async () => {
  const { evidence } = await trace(program('return total(1, 1) + descend(0);'));
  assert.match(evidence.descend, /^frame 0/);
  assert.equal(evidence.tax, 'ran 3 lines');
});

test('so does a loop that `timeout` ends', async () => {
  const { kind, evidence } = await trace(program('return drain(total(1, 1));', { start: 'timeout 2' }));
  assert.equal(kind, 'hang');
  assert.match(evidence.drain, /^frame 0 at line 19/);
  assert.equal(evidence.tax, 'ran 3 lines');
});

test('so does a program that waits for ever', async () => {
  // The untraced runs report the hang at once, which spares a timeout long enough for a loaded machine's compiler.
  const start = '{ test "$CPPMEND_ALARM" || exit 124; } &&';
  const { evidence } = await trace(program('return await(total(1, 1));', { start }));
  assert.match(evidence.await, /^frame 0/);
  assert.equal(evidence.tax, 'ran 3 lines');
});

test("a template's instantiations count as one, and an amalgamated copy as its source", async () => {
  const options = { header: 'single_include/all.h', inputs: '' };
  const { functions } = await trace(program('return twice(-1) + twice(2.0) + twice(3L);', options));
  assert.deepEqual(
    functions.map(({ file, evidence }) => [file, evidence]),
    [['include/twice.h', 'ran 4 lines']],
  );
});

test('a compile error is ranked by its instantiation trace', async () => {
  const { kind, names } = await trace(program('return weigh(1);', { header: 'weigh.h', inputs: '' }));
  assert.equal(kind, 'compile-error');
  assert.deepEqual(names, ['grams', 'weigh']);
});

test("a workspace's files are traced, and stay as they were", async () => {
  const edits = [{ file: 'src/till.cpp', search: 'return -cents;', replace: 'return cents / 10;' }];
  await server.call('ApplyPatch', { edits, workspace: 'fixed' });
  const text = await server.text('TraceReproduction', { reproduction: program(BULK), workspace: 'fixed' });
  assert.match(text, /^The test passes\. The command exits 0 with this workspace's changes/);
  assert.doesNotMatch((await server.call('RunInSandbox', { command: 'ls', workspace: 'fixed' })).output, /repro/);
});
