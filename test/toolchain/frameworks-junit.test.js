import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';
import { statuses, testNamed } from './projects.js';

/** `report.sh FILE CASE [EXIT]` writes a report of one case, which fails if it is named `wraps`. */
const FILES = {
  'sum.cpp': '',
  'report.sh': `[ $2 = wraps ] && inner='<failure>sum.cpp:7: Too big</failure>'
mkdir -p "$(dirname "$1")"
echo "<?xml version='1.0'?><testsuite><testcase classname='Sum' name='$2'>$inner</testcase></testsuite>" >"$1"
sleep 0.1; exit \${3:-0}`,
};

test('a JUnit file belongs to the command that wrote it, though tests run side by side', async (t) => {
  const root = makeFolder({
    ...FILES,
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.16)
project(Meter NONE)
enable_testing()
set(report \${CMAKE_SOURCE_DIR}/report.sh)
add_test(NAME bystander COMMAND sleep 0.3)
add_test(NAME unnamed COMMAND sh -c "sh \${report} new.xml appears 0")
add_test(NAME argument COMMAND sh \${report} out/a.xml wraps 1)
add_test(NAME same COMMAND sh \${report} out/a.xml adds)
add_test(NAME variable COMMAND sh -c "sh \${report} $OUT carries")
set_tests_properties(variable PROPERTIES ENVIRONMENT OUT=out/b.xml)
add_test(NAME exits COMMAND sh \${report} out/c.xml adds 3)
add_test(NAME reads COMMAND cat out/c.xml)
set_tests_properties(reads PROPERTIES DEPENDS exits)`,
  });
  const run = await (await serve(t, root)).call('RunTests');
  assert.deepEqual(statuses(run), {
    bystander: 'passed',
    'unnamed: Sum.appears': 'passed',
    'argument: Sum.wraps': 'failed',
    'same: Sum.adds': 'passed',
    'variable: Sum.carries': 'passed',
    'exits: Sum.adds': 'passed',
    exits: 'failed',
    reads: 'passed',
  });
  const { file, line } = testNamed(run, 'argument: Sum.wraps');
  assert.deepEqual([file, line], ['sum.cpp', 7]);
});

test("the reports of the repository's own command need no pattern", async (t) => {
  const command = 'sh report.sh test-results/a.xml adds; sh report.sh b.xml wraps 1';
  const root = makeFolder({
    ...FILES,
    'old.xml': '<testsuite><testcase name="stale"/></testsuite>',
    '.cppmend.json': JSON.stringify({ test: command }),
  });
  const run = await (await serve(t, root)).call('RunTests');
  assert.deepEqual(statuses(run), { 'Sum.adds': 'passed', 'Sum.wraps': 'failed' });
});
