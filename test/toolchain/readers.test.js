import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { nearestTargets } from '../../dist/toolchain/changes/nearest-targets.js';
import { ciOptions, ciStandard, readCi } from '../../dist/toolchain/configuring/ci-settings.js';
import { readDependencies } from '../../dist/toolchain/compiler/records.js';
import { catch2 } from '../../dist/toolchain/frameworks/catch.js';
import { definitionLine } from '../../dist/toolchain/frameworks/definition.js';
import { googletest } from '../../dist/toolchain/frameworks/googletest.js';
import { testOptions } from '../../dist/toolchain/systems/cmake/options.js';
import { testSwitchValue } from '../../dist/toolchain/systems/test-switches.js';

// Debian 12 packages only Catch2 2, so the reports of 1 and 3 are given here in the form that those write.
const CATCH_1 = `<Catch name="unit"><Group name="unit">
<TestCase name="parses"><Section name="empty">
<Expression success="false" filename="a.cc" line="9"><Original>
 size() == 0 </Original><Expanded> 1 == 0 </Expanded></Expression>
<OverallResults successes="0" failures="1"/></Section><OverallResult success="false"/></TestCase>
<TestCase name="prints"><OverallResult success="true"/></TestCase>
</Group></Catch>`;

const CATCH_3 = `<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="unit" xml-format-version="3">
<TestCase name="a &lt; b" filename="a.cc" line="1"><OverallResult success="true" skips="0"/></TestCase>
<TestCase name="later" filename="a.cc" line="2"><Skip filename="a.cc" line="3">No GPU</Skip><OverallResult success="true" skips="1"/></TestCase>
<TestCase name="gives up" filename="a.cc" line="4"><Failure filename="a.cc" line="5">Not yet</Failure><OverallResult success="false" skips="0"/></TestCase>
</Catch2TestRun>`;

const casesOf = (report) => catch2.read({ log: '', report })?.cases ?? [];
const context = ({ name, status, line, message }) => [name, status, line, message].filter(Boolean).join('|');

test('the reports of Catch 1 and Catch2 3', () => {
  assert.deepEqual(casesOf(CATCH_1).map(context), ['parses|failed|9|size() == 0 with 1 == 0', 'prints|passed']);
  assert.deepEqual(casesOf(CATCH_3).map(context), [
    'a < b|passed',
    'later|skipped|No GPU',
    'gives up|failed|5|Not yet',
  ]);
});

test('a report that is cut short anywhere is not complete, and passes no case that failed', () => {
  const log = `[==========] Running 2 tests from 1 test suite.
[ RUN      ] A.b
no line end[       OK ] A.b (0 ms)
[ RUN      ] All/A.c/0
a.cc:3: Failure
[       OK ] Other.d
[  FAILED  ] All/A.c/0, where GetParam() = 1 (0 ms)
[==========] 2 tests from 1 test suite ran`;
  const passed = (report) => (report?.cases ?? []).flatMap(({ name, status }) => (status === 'passed' ? name : []));
  for (const [framework, text, passes] of [
    [catch2, CATCH_3, 'a < b'],
    [googletest, log, 'A.b'],
  ]) {
    const read = (length) => framework.read({ log: text.slice(0, length), report: text.slice(0, length) });
    assert.deepEqual([passed(read(Infinity)), read(Infinity).complete], [[passes], true]);
    const holds = (length) => !read(length)?.complete && passed(read(length)).every((name) => name === passes);
    fc.assert(fc.property(fc.nat(text.length - 1), holds), { seed: 1, numRuns: 300 });
  }
});

test("a GoogleTest case's definition, under the names that parameters and types give it", () => {
  const source = 'TEST(A, bc) {}\nTEST_P(A, b) {}\nTYPED_TEST( T,\n c ) {}\n';
  assert.deepEqual(
    ['All/A.b/0', 'T/1.c', 'A.d'].map((name) => definitionLine(name, source)),
    [2, 3, undefined],
  );
});

test('dependency files, with escapes, continued lines and phony rules', () => {
  assert.deepEqual(readDependencies('a.o: a.cc my\\ dir/b\\#.h \\\r\n c$$.h\nc$$.h:\n'), [
    'a.cc',
    'my dir/b#.h',
    'c$.h',
  ]);
});

test('which options turn tests on', () => {
  const on = [
    'FMT_TEST',
    'JSON_BuildTests',
    'gtest_build_tests',
    'ENABLE_UNIT_TESTS',
    'MY_LIB_TESTS_ENABLED',
    'MY_LIB_TESTS',
    'tests',
    '--enable-tests',
  ];
  const neither = [
    'FMT_CUDA_TEST',
    'FUZZ_TESTS',
    'JSON_FastTests',
    'BUILD_EXTRA_TESTS',
    'TEST_DATA_DIR',
    'USE_SYSTEM_GTEST',
    'LATEST',
  ];
  assert.deepEqual(
    [...on, ...neither].filter((name) => testSwitchValue(name) === true),
    on,
  );
  assert.deepEqual(['SKIP_TESTS', 'LIB_DISABLE_TESTING'].map(testSwitchValue), [false, false]);
  const switchesOf = (...names) => testOptions(names.map((name) => ({ name, help: '', guards: [] })));
  assert.deepEqual(switchesOf('A_ENABLE_ROBOT_TESTS', 'A_ENABLE_TESTING'), ['-DA_ENABLE_TESTING=ON']);
  assert.deepEqual(switchesOf('BUILD_METER_TESTS'), ['-DBUILD_METER_TESTS=ON']);
});

test("CI's standard is taken only where it never tries the default, and its options only where most builds set them", () => {
  const ci = (text) =>
    readCi(['.gitlab-ci.yml', 'docs/ci.yml'], (file) => (file.startsWith('docs') ? 'std: 26' : text));
  const standards = [
    'std: [11, 17, 20]',
    'CXXFLAGS=-std=c++11\nCPP_STANDARD="14"',
    'cxx_standard: [23, 20]',
    '# -std=c++20',
    'STANDARD=98',
  ];
  assert.deepEqual(
    standards.map((text) => ciStandard(ci(text))),
    [undefined, '14', '20', undefined, undefined],
  );
  const builds = ci('cmake -DSSL=ON -DWERROR=ON -DX=$X\ncmake .\n  -DSSL=ON -DWERROR=ON\ncmake -DRARE=ON');
  assert.deepEqual(
    ciOptions(builds, () => true),
    ['-DSSL=ON'],
  );
  const mostlyPlain = ci('apt install cmake g++\ncmake -B a\ncmake --build a\ncmake --preset b\ncmake -D NEW=ON -B c');
  assert.deepEqual([mostlyPlain.commands.length, ciOptions(mostlyPlain, () => true)], [3, []]);
});

test('the nearest targets', () => {
  const files = {
    'lib/all.h': '#include "lexer.h"\n#include "detail/pool.h"',
    'lib/lexer.h': 'int tokenize();',
    'lib/lexer.cpp': '#include "lexer.h"',
    'lib/detail/pool.h': 'void recycle(); void reserve();',
    'tests/lexer_test.cpp': '#include <lib/all.h>\n',
    'tests/memory_test.cpp': '#include <lib/all.h>\nint main() { recycle(); }',
    'tests/alone_test.cpp': '',
  };
  const targets = [
    { name: 'lib', kind: 'library', sources: ['lib/lexer.cpp'], dependencies: [] },
    ...['alone', 'memory', 'lexer'].map((name) => ({
      name,
      kind: 'program',
      isTest: true,
      sources: [`tests/${name}_test.cpp`],
      dependencies: name === 'alone' ? [] : ['lib'],
    })),
  ];
  const nearest = (file) => nearestTargets(targets, [file], { files: Object.keys(files), read: (path) => files[path] });
  assert.deepEqual(nearest('lib/lexer.cpp'), ['lexer', 'memory']);
  assert.deepEqual(nearest('lib/detail/pool.h'), ['memory', 'lexer']);
  assert.deepEqual(nearest('tests/alone_test.cpp'), ['alone']);
  assert.deepEqual(nearest('README.md'), []);
});

test('among the tests of one large header, the nearest is the one that uses the changed names', () => {
  const files = {
    'all.h': 'int parse(); int dump();',
    'tests/a_test.cpp': '#include "../all.h"\nint main() { return parse(); }',
    'tests/b_test.cpp': '#include "../all.h"\nint main() { return dump(); }',
  };
  const targets = ['a', 'b'].map((name) => ({
    name,
    kind: 'program',
    isTest: true,
    sources: [`tests/${name}_test.cpp`],
  }));
  const nearest = (focus) =>
    nearestTargets(targets, ['all.h'], { files: Object.keys(files), read: (path) => files[path] }, focus);
  assert.deepEqual(
    [nearest('+int parse() {'), nearest('+int dump() {')],
    [
      ['a', 'b'],
      ['b', 'a'],
    ],
  );
});
