import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { readTap } from '../../dist/toolchain/frameworks/tap.js';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';
import { cmakeLists, statuses, testNamed } from './projects.js';

describe('a TAP stream', () => {
  const read = (log, failed = false) => readTap(log, failed, () => undefined);
  const points = (log) => read(log).points.map(({ name, status }) => `${status} ${name}`);

  test('has directives', () => {
    const log = '1..5\nok 1 - a \\# b\nnot ok 2 c # TODO later\nok 3 - d # SKIP no disk\nnot ok 4\nnot ok 5 - e # skip';
    assert.deepEqual(points(log), ['passed a # b', 'passed c', 'skipped d', 'failed 4', 'failed e']);
  });

  test('has subtests, of which the last may be unfinished', () => {
    const log = 'TAP version 14\n    ok 1 - a\n    not ok 2\n    1..2\nnot ok 1 - b\n# Subtest: c\n    ok 1 - a\n';
    assert.deepEqual(points(log), ['passed b/a', 'failed b/2', 'failed b', 'passed c/a']);
  });

  test('fails as a whole', () => {
    const logs = ['1..2\nok 1', '1..2\nok 1\nBail out! No disk', 'TAP version 13\nok 1', '1..1\nok 1\n1..1\nok 1'];
    assert.deepEqual(
      logs.map((log) => read(log).fault),
      ['It planned 2 cases and ran 1', 'Bail out! No disk', 'It printed no plan', undefined],
    );
  });

  test('says where a point failed', () => {
    for (const failure of [
      'not ok 1 /a\n  ---\n  at:\n    file: t/a.c\n    line: 7\n  log: |\n    ok 2\n  ...',
      "not ok 1 - /a\n#   Failed test 'a'\n#   at t/a.c line 7.",
      'not ok 1 - /a\n#     Failed test (t/a.c:main() at line 7)',
      'not ok /a - ERROR:t/a.c:7:check: assertion failed\nBail out!',
    ]) {
      const found = read(`1..1\n${failure}`).points.map(({ name, file, line }) => [name, file, line]);
      assert.deepEqual(found, [['/a', 't/a.c', 7]]);
    }
  });

  test('is more than a line that says ok', () => assert.equal(read('ok\nok 1 file\n'), undefined));

  test('may be long', () => {
    const log = `    ok 1 - a\n`.repeat(50_000) + 'ok 1 - b\n'.repeat(50_000);
    assert.equal(read(`${log}1..50000`).points.length, 100_000);
  });
});

/** Each line of a data file is a point, which passes if it is listed in `known`. */
const DATA_SCRIPT = `cd "\${0%/*}"; n=0
for file; do
  echo "# Running tests in $file"
  while read -r word; do
    n=$((n + 1))
    if grep -qx $word known; then echo "ok $n - $PWD/known $word"; else
      echo "not ok $n - $PWD/known $word"; echo "# Failed to find it in $PWD/known"; fi
  done <$file
done
echo 1..$n`;

test('CTest: points are named by their command or their data file', async (t) => {
  const root = makeFolder({
    'run.sh': DATA_SCRIPT,
    known: 'one\n',
    'data/first.txt': 'two\none\none\n',
    'data/second.txt': 'one\n',
    'crash.cpp': '#include <stdio.h>\nint main() { puts("1..3\\nok 1 - a\\nnot ok 2 - b"); __builtin_trap(); }',
    'CMakeLists.txt': cmakeLists(`enable_testing()
set(here \${CMAKE_SOURCE_DIR})
add_test(NAME words COMMAND sh \${here}/run.sh \${here}/data/first.txt \${here}/data/second.txt)
add_executable(crash crash.cpp)
add_test(NAME crash COMMAND crash)
add_test(NAME exits COMMAND sh -c "echo 1..1; echo ok 1 - a; exit 3")
add_test(NAME short COMMAND sh -c "echo 1..2; echo ok 1 - a")
add_test(NAME none COMMAND sh -c "echo '1..0 # SKIP'")
add_test(NAME refuses COMMAND sh -c "echo 1..1; echo not ok 1 - a; exit 1")
set_tests_properties(refuses PROPERTIES WILL_FAIL ON)`),
  });
  const server = await serve(t, root);
  const words = {
    'data/first.txt: known two': 'failed',
    'data/first.txt: known one': 'passed',
    'data/first.txt: known one (2)': 'passed',
    'data/second.txt: known one': 'passed',
  };
  const run = await server.call('RunTests');
  assert.deepEqual(statuses(run), {
    ...words,
    ...{ 'crash: a': 'passed', 'crash: b': 'failed', crash: 'failed' },
    ...{ 'exits: a': 'passed', exits: 'failed', 'short: a': 'passed', short: 'failed' },
    ...{ none: 'skipped', refuses: 'passed' },
  });
  assert.equal(testNamed(run, 'data/first.txt: known two').file, 'data/first.txt');
  assert.match(testNamed(run, 'short').message, /planned 2 cases and ran 1/);

  await server.call('ApplyPatch', { workspace: 'w', edits: [{ file: 'known', search: 'one', replace: 'one\ntwo' }] });
  const fixed = await server.call('RunTests', { workspace: 'w', filter: 'first.txt' });
  assert.deepEqual(statuses(fixed), { ...words, 'data/first.txt: known two': 'passed' });
});

test("Automake: its TAP driver's points have no numbers in their names", async (t) => {
  const root = makeFolder({
    'configure.ac': `AC_INIT([meter], [1])
AM_INIT_AUTOMAKE([foreign])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT\n`,
    'Makefile.am': `TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/tap-driver.sh
TEST_LOG_COMPILER = sh
TESTS = sums.test exits.test\n`,
    'sums.test': 'echo 1..2; echo ok 1 - adds; echo not ok 2 - wraps; echo "# at sums.test line 1"',
    'exits.test': 'echo 1..1; echo ok 1 - adds; exit 3',
  });
  const run = await (await serve(t, root)).call('RunTests');
  assert.deepEqual(statuses(run), {
    'sums.test: adds': 'passed',
    'sums.test: wraps': 'failed',
    'exits.test: adds': 'passed',
    'exits.test': 'failed',
  });
  assert.equal(testNamed(run, 'sums.test: wraps').line, 1);
});

test("the repository's own command may print a long stream", async (t) => {
  const root = makeFolder({
    '.cppmend.json': JSON.stringify({ test: 'seq -f "ok - the point that is number %g" 20000; echo 1..20000' }),
  });
  const { counts } = await (await serve(t, root)).call('RunTests');
  assert.deepEqual([counts.passed, counts.failed], [20000, 0]);
});
