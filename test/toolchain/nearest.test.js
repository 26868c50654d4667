import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { nearestTests } from '../../dist/toolchain/changes/nearest-tests.js';
import { casesIn, isCaseName } from '../../dist/toolchain/changes/test-cases.js';
import { commitAll, makeFolder, writeFiles } from '../support/folders.js';
import { serve } from '../support/product.js';
import { cmakeLists, statuses } from './projects.js';

test("a source's cases are matched to the names that frameworks give them", () => {
  for (const [definition, name, other] of [
    ['TEST_F(Lexer, Reads) {', 'Each/Lexer.Reads/0', 'Parser.Reads'],
    ['TEST_CASE("reads \\"a\\" (quoted)", "[lexer]")\r\n{', 'reads "a" (quoted) - int', 'reads'],
    ['BOOST_FIXTURE_TEST_CASE(reads, Fixture) {', 'lexer/reads', 'lexer/reads_more'],
    ['void LexerTest::reads()\n{', 'LexerTest::reads', 'LexerTest::skips'],
  ]) {
    const [found, ...more] = casesIn(`int helper() {\n  TEST_ASSERT(true);\n}\n${definition}\n}\n`);
    assert.deepEqual([found.line, more], [4, []], definition);
    assert.deepEqual([isCaseName(found.name, name), isCaseName(found.name, other)], [true, false], definition);
  }
});

const FILES = {
  'lib/lexer.h': 'int tokenize();',
  'lib/lexer.cpp': '#include "lexer.h"',
  'lib/pool.h': 'void recycle();',
  'tests/main.cpp': 'int main() {}',
  'tests/lexer_test.cpp': '#include "../lib/lexer.h"\nTEST(Lexer, Words) {\n}\nTEST(Lexer, Numbers) {\n}\n',
  'tests/pool_test.cpp': '#include "../lib/pool.h"\nTEST(Pool, Grows) {\n  load("big.bin");\n}\n',
  'tests/data/big.bin': '1',
};
const TARGETS = [
  { name: 'lib', kind: 'library', sources: ['lib/lexer.cpp'], dependencies: [] },
  {
    name: 'unit',
    kind: 'program',
    isTest: true,
    sources: ['tests/main.cpp', 'tests/lexer_test.cpp', 'tests/pool_test.cpp'],
    dependencies: ['lib'],
  },
];

function nearest(edits, names = ['unit']) {
  const tests = names.map((name) => ({ name, targets: ['unit'], files: [] }));
  const layout = { files: Object.keys(FILES), read: (file) => FILES[file] ?? '', targets: TARGETS, tests };
  return nearestTests(
    layout,
    Object.entries(edits).map(([file, lines]) => ({ file, lines, code: '' })),
  );
}
const casesOf = ({ files }) => files.flatMap(({ cases }) => cases.map(({ words }) => words.join('.')));

test('the nearest tests are those of one file, and the other files need not be compiled', () => {
  const result = nearest({ 'lib/lexer.cpp': [1] });
  assert.deepEqual(casesOf(result), ['Lexer.Words', 'Lexer.Numbers']);
  assert.deepEqual([result.targets, result.omitted], [['unit'], ['tests/pool_test.cpp']]);
});

test('an edit inside a case selects that case, and one above the cases or in the product selects the file', () => {
  assert.deepEqual(casesOf(nearest({ 'tests/lexer_test.cpp': [5] })), ['Lexer.Numbers']);
  assert.equal(casesOf(nearest({ 'tests/lexer_test.cpp': [1, 5] })).length, 2);
  assert.equal(casesOf(nearest({ 'tests/lexer_test.cpp': [5], 'lib/lexer.cpp': [1] })).length, 2);
});

test('edited data selects the tests that name it, and a document selects none', () => {
  assert.deepEqual(casesOf(nearest({ 'tests/data/big.bin': [] })), ['Pool.Grows']);
  assert.deepEqual(nearest({ 'README.md': [] }).files, []);
});

test('a test that is given a folder is selected by its data, but not by the product in it', () => {
  const files = ['src/tables.py', 'corpus/a.txt'];
  const tests = ['src', 'corpus'].map((name) => ({ name, targets: [], files: [name] }));
  const testsFor = (...edited) =>
    nearestTests(
      { files, read: () => '', targets: [], tests },
      edited.map((file) => ({ file, lines: [], code: '' })),
    ).files.flatMap((own) => own.tests);
  assert.deepEqual(testsFor(...files), ['corpus']);
});

test('where a program is run once for each file, the test that is named after the file is chosen', () => {
  assert.deepEqual(nearest({ 'lib/pool.h': [1] }, ['lexer', 'pool']).files[0].tests, ['pool']);
  const unknown = nearest({ 'lib/pool.h': [1] }, ['first', 'second']);
  assert.deepEqual([unknown.files[0].tests, unknown.omitted], [undefined, []]);
});

test('a program is linked without the other test files, and whole again for the next run', async (t) => {
  const cases = (name, body) => `#include "frame.h"\nTEST(${name}) {\n  ${body}\n}\n`;
  const root = commitAll(
    makeFolder({
      'CMakeLists.txt': cmakeLists(`enable_testing()
add_executable(unit tests/main.cpp tests/area_test.cpp tests/volume_test.cpp tests/weight_test.cpp)
foreach(name area volume weight)
  add_test(NAME \${name} COMMAND unit \${name})
endforeach()`),
      'tests/frame.h': `bool add(const char *, int (*)());
#define TEST(name) static int run(); static bool added = add(#name, run); static int run()\n`,
      'tests/main.cpp': `#include <string.h>
static const char *names[9]; static int (*bodies[9])(), count;
bool add(const char *name, int (*body)()) { names[count] = name; bodies[count++] = body; return true; }
int main(int, char **words) {
  for (int i = 0; i < count; i++) if (!strcmp(names[i], words[1])) return bodies[i]();
  return 9;
}\n`,
      'tests/area_test.cpp': cases('area', 'return 0;'),
      'tests/volume_test.cpp': `${cases('volume', 'return 0;')}int shared() { return 0; }\n`,
      'tests/weight_test.cpp': cases('weight', 'int shared(); return shared();'),
    }),
  );
  const server = await serve(t, root);
  const edit = (workspace, file, search) =>
    server.call('ApplyPatch', { workspace, edits: [{ file, search, replace: 'return 1;' }] });
  await edit('area', 'tests/area_test.cpp', 'return 0;');
  const first = await server.call('RunTests', { workspace: 'area', nearest: true });
  assert.deepEqual([statuses(first), first.testFiles], [{ area: 'failed' }, ['tests/area_test.cpp']]);
  const command = '$CPPMEND_BUILD/project/unit volume';
  assert.equal((await server.call('RunInSandbox', { workspace: 'area', command })).exitCode, 9);
  const all = await server.call('RunTests', { workspace: 'area' });
  assert.deepEqual(statuses(all), { area: 'failed', volume: 'passed', weight: 'passed' });

  await edit('weight', 'tests/weight_test.cpp', 'return shared();');
  await server.call('ApplyPatch', {
    workspace: 'weight',
    edits: [{ file: 'tests/weight_test.cpp', search: 'return 1;', replace: 'return 2 * shared();' }],
  });
  const needy = await server.call('RunTests', { workspace: 'weight', nearest: true });
  assert.deepEqual([needy.built, statuses(needy)], [true, { weight: 'passed' }]);
});

const TOOL = '#include <stdio.h>\nint main(int, char **words) { return puts(words[1]) < 0; }\n';

test('a script that is given many data files gets only the edited one, under Meson', async (t) => {
  const names = [...'abcdef'].map((name) => `tests/${name}.case`);
  const root = commitAll(
    makeFolder({
      'meson.build': `project('echo', 'cpp')
tool = executable('say', 'say.cpp')
executable('unused', 'unused.cpp')
test('cases', find_program('sh'), args: [files('tests/run.sh'), tool, files(${names.map((name) => `'${name}'`)})])`,
      'say.cpp': TOOL,
      'unused.cpp': 'broken',
      'tests/run.sh': 'tool=$1; shift; for file; do "$tool" "$(cat "$file")"; done; exit 1\n',
      ...Object.fromEntries(names.map((name) => [name, `from ${name}\n`])),
    }),
  );
  writeFiles(root, { 'tests/c.case': 'edited\n' });
  const { built, tests } = await (await serve(t, root)).call('RunTests', { nearest: true });
  assert.deepEqual([built, tests.map(({ message }) => message)], [true, ['Exited with 1: edited']]);
});

test('under Automake, an edited script selects the tests that are links to it, and edited code the likeliest', async (t) => {
  const root = makeFolder({
    'configure.ac': 'AC_INIT([say], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n',
    'Makefile.am': 'TESTS = bold.test colour.test left.test right.test scroll.test\n',
    'scroll.cpp': 'int scroll();\n',
  });
  const script = (path, text) => writeFileSync(join(root, path), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  for (const name of ['attributes', 'left', 'right', 'scroll']) script(`${name}.test`, `: ${name}`);
  for (const name of ['bold', 'colour']) symlinkSync('attributes.test', join(root, `${name}.test`));
  const server = await serve(t, commitAll(root));
  script('attributes.test', 'test "${0##*/}" = bold.test');
  assert.deepEqual(statuses(await server.call('RunTests', { nearest: true })), {
    'bold.test': 'passed',
    'colour.test': 'failed',
  });
  commitAll(root);
  writeFiles(root, { 'scroll.cpp': 'int scroll(int lines);\n' });
  assert.equal((await server.call('RunTests', { nearest: true })).testFiles[0], 'scroll.test');
});
