import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';
import { environment, serve } from '../support/product.js';
import { BREAK_SCALE, cmakeLists, LIBRARY, LIBRARY_TARGETS, statuses, TEST_TARGETS, testNamed } from './projects.js';

const PASSING = { scale_test: 'passed', clamp_test: 'passed' };

describe('a CMake project whose tests are off by default', () => {
  const root = makeFolder({
    ...LIBRARY,
    'src/unused.cpp': 'int unused() { return 1; }\n',
    'README.md': 'A meter.\n',
    'CMakeLists.txt': cmakeLists(`set(CMAKE_BUILD_TYPE Release)
add_compile_options(-Wall -Werror)
${LIBRARY_TARGETS}
target_sources(meter PRIVATE src/warns.cpp)
option(METER_BUILD_TESTS "Build the tests" OFF)
option(METER_FUZZ_TESTS "Needs libFuzzer" OFF)
if(METER_FUZZ_TESTS)
  message(FATAL_ERROR "No libFuzzer")
endif()
if(METER_BUILD_TESTS)
${TEST_TARGETS}
  set_target_properties(clamp_test PROPERTIES EXCLUDE_FROM_ALL ON)
endif()`),
    'src/warns.cpp': 'void warns() { int unused; }\n',
  });
  let server;
  before(async () => (server = await serve(null, commitAll(root))));
  after(() => server.close());

  test('runs with no configuration, past -Werror, and leaves the checkout alone', async () => {
    const result = await server.call('RunTests');
    assert.equal(result.built, true);
    assert.deepEqual(statuses(result), PASSING);
    assert.equal(result.toolchain.system, 'cmake');
    assert.ok(result.toolchain.options.includes('-DMETER_BUILD_TESTS=ON'));
    assert.match(result.toolchain.compiler, /\d+\.\d+/);
    assert.equal(git(root, 'status', '--porcelain', '--ignored'), '');
  });

  test('the compile command links a reproduction to the library', async () => {
    const { toolchain, targets, tests } = await server.call('RunTests', { targets: [] });
    assert.deepEqual([targets.toSorted(), tests], [['clamp_test', 'scale_test'], []]);
    const write = `echo '#include "scale.h"\nint main() { return scale(21); }' >repro.cpp`;
    const command = `${write} && ${toolchain.compileCommand} && $CPPMEND_BUILD/repro`;
    assert.equal((await server.call('RunInSandbox', { command })).exitCode, 42);
  });

  test('after a header edit, only the nearest target is built, and its assertion fails in a release build', async () => {
    const workspace = 'header';
    await server.call('ApplyPatch', { workspace, edits: [BREAK_SCALE] });
    const result = await server.call('RunTests', { workspace, nearest: true });
    assert.deepEqual(statuses(result), { scale_test: 'failed' });
    assert.equal(result.nearestTargets[0], 'scale_test');
    const { file, line, message } = result.tests[0];
    assert.deepEqual([file, line], ['tests/scale_test.cpp', 4]);
    assert.match(message, /SIGABRT.*scale\(2\) == 4/);
    const { exitCode } = await server.call('RunInSandbox', {
      workspace,
      command: 'ls $CPPMEND_BUILD/project/clamp_test',
    });
    assert.notEqual(exitCode, 0);
  });

  test('workspaces share compiled objects', async () => {
    const cache = `${server.env.CPPMEND_HOME}/roots`;
    const results = () => readdirSync(cache, { recursive: true }).filter((path) => /ccache\/builds\/.*R$/.test(path));
    const known = results();
    assert.ok(known.length >= 5);
    assert.deepEqual(statuses(await server.call('RunTests', { workspace: 'broken' })), PASSING);
    assert.deepEqual(results(), known);
  });

  test('a target that no longer builds is not run from its old binary, and hides no other', async () => {
    const workspace = 'broken';
    await server.call('RunTests', { workspace });
    const edits = [{ file: 'tests/scale_test.cpp', search: 'scale(2)', replace: 'scael(2)' }];
    await server.call('ApplyPatch', { workspace, edits });
    const result = await server.call('RunTests', { workspace });
    assert.equal(result.built, false);
    assert.deepEqual(statuses(result), { scale_test: 'not-run', clamp_test: 'passed' });
    assert.deepEqual(result.brokenTargets, ['scale_test']);
    assert.deepEqual([result.diagnostics[0].file, result.diagnostics[0].line], ['tests/scale_test.cpp', 4]);
    assert.match((await server.call('RunInSandbox', { log: result.log })).output, /scael/);
    assert.match(await server.text('RunTests', { workspace }), /^BUILD FAILED: scale_test/);

    await server.call('ApplyPatch', {
      workspace,
      edits: [{ file: 'src/clamp.cpp', search: 'return', replace: 'retrun' }],
    });
    assert.deepEqual(statuses(await server.call('RunTests', { workspace })), {
      scale_test: 'not-run',
      clamp_test: 'not-run',
    });
  });

  test('a build file that no longer configures is a failed build', async () => {
    const workspace = 'broken';
    await server.call('ApplyPatch', {
      workspace,
      edits: [{ file: 'CMakeLists.txt', search: 'add_library', replace: 'add_libary' }],
    });
    const { built, tests, diagnostics } = await server.call('RunTests', { workspace });
    assert.deepEqual([built, tests, diagnostics[0].file], [false, [], 'CMakeLists.txt']);
  });

  test("names the checkout's changed code that was never compiled", async () => {
    writeFiles(root, { 'src/unused.cpp': 'int unused() { return 2; }\n', 'README.md': 'New.\n' });
    writeFiles(root, { 'include/clamp.h': `${LIBRARY['include/clamp.h']}int more();\n` });
    const result = await server.call('RunTests');
    assert.deepEqual(result.uncompiled, ['src/unused.cpp']);
    assert.deepEqual(result.nearestTargets[0], 'clamp_test');
  });

  test('filters by part of a name, a glob or a regular expression', async () => {
    for (const filter of ['CLAMP', 'c*_test', '^(clamp|other)_']) {
      assert.deepEqual(statuses(await server.call('RunTests', { filter })), { clamp_test: 'passed' }, filter);
    }
    assert.match(await server.text('RunTests', { filter: 'nothing(' }), /^No test ran/);
  });

  test('refuses an unknown target, standard or option, and says what to do', async () => {
    assert.match(
      await server.error('RunTests', { targets: ['scale-test'] }),
      /no target "scale-test".*are: scale_test/,
    );
    assert.match(await server.error('RunTests', { standard: '19' }), /not a C\+\+ standard/);
    assert.match(await server.error('RunTests', { options: ['fast'] }), /NAME=VALUE/);
  });
});

test("judges tests by CTest's properties, and never passes a crash, a hang or an empty run", async (t) => {
  const shell = (name, line, properties = '') =>
    `add_test(NAME ${name} COMMAND sh -c [[${line}]])\n${properties && `set_tests_properties(${name} PROPERTIES ${properties})`}`;
  const root = makeFolder({
    'CMakeLists.txt': [
      'cmake_minimum_required(VERSION 3.22)\nproject(Rules NONE)\nenable_testing()',
      shell('cleanup', 'rm made', 'FIXTURES_CLEANUP files'),
      shell('needs_file', 'test -f made', 'FIXTURES_REQUIRED files'),
      shell('also_needs_file', 'test -f made', 'FIXTURES_REQUIRED files DEPENDS counts'),
      shell('setup', 'touch made', 'FIXTURES_SETUP files'),
      shell('download', 'exit 6', 'FIXTURES_SETUP data'),
      shell('waits', 'true', 'FIXTURES_REQUIRED data'),
      shell('fails_as_it_should', 'exit 1', 'WILL_FAIL ON'),
      shell('should_fail', 'true', 'WILL_FAIL ON'),
      shell('crashes', 'kill -SEGV $$', 'WILL_FAIL ON'),
      shell('crashes_late', 'echo fine; kill -SEGV $$', 'PASS_REGULAR_EXPRESSION fine'),
      shell('hangs', 'echo fine; sleep 600', 'TIMEOUT 1 PASS_REGULAR_EXPRESSION fine'),
      shell('prints', 'echo "a{1} 42"; exit 139', 'PASS_REGULAR_EXPRESSION "a{1} [0-9]+"'),
      shell('colours', 'printf "\\033[32mok"', 'PASS_REGULAR_EXPRESSION 32mok'),
      shell('prints_error', 'echo ERROR', 'FAIL_REGULAR_EXPRESSION ERROR'),
      shell('skips', 'exit 9', 'SKIP_RETURN_CODE 9'),
      shell('disabled', 'exit 1', 'DISABLED ON'),
      shell('empty', 'echo No tests ran'),
      shell('variables', 'test "$A" = "a b:c"', 'ENVIRONMENT "A=a b" ENVIRONMENT_MODIFICATION A=path_list_append:c'),
      shell('counts', 'echo >>runs'),
      'add_test(NAME missing COMMAND no-such-program)',
    ].join('\n'),
  });
  const server = await serve(t, root);
  const result = await server.call('RunTests');
  const named = (status) => result.tests.flatMap((test) => (test.status === status ? test.name : [])).sort();
  assert.deepEqual(named('failed'), ['crashes', 'crashes_late', 'download', 'hangs', 'prints_error', 'should_fail']);
  assert.deepEqual(named('skipped'), ['disabled', 'empty', 'skips']);
  assert.deepEqual(named('not-run'), ['missing']);
  assert.deepEqual(result.counts, { failed: 6, 'not-run': 1, skipped: 3, passed: 10 });
  assert.equal(result.tests[0].status, 'failed');
  assert.match(testNamed(result, 'hangs').message, /Timed out after 1 s/);
  assert.match(result.notes.join(), /download failed, and the tests that wait for it ran without it/);

  const fixture = await server.call('RunTests', { filter: '^needs_file' });
  assert.deepEqual(statuses(fixture), { setup: 'passed', needs_file: 'passed', cleanup: 'passed' });

  const pages = [await server.call('RunTests', { limit: 7 })];
  while (pages.at(-1).nextCursor)
    pages.push(await server.call('RunTests', { limit: 7, cursor: pages.at(-1).nextCursor }));
  assert.deepEqual(
    pages.flatMap(({ tests }) => tests),
    result.tests,
  );
  const { output } = await server.call('RunInSandbox', { command: 'wc -l <$CPPMEND_BUILD/project/runs' });
  assert.equal(output.trim(), '2', 'a further page must not run the tests again');
});

test('takes a preset, and the standard and options of CI, and lets the caller overrule them', async (t) => {
  const root = makeFolder({
    'CMakePresets.json': JSON.stringify({
      version: 3,
      configurePresets: [
        { name: 'msvc', cacheVariables: { CMAKE_CXX_COMPILER: 'cl' } },
        { name: 'dev', binaryDir: 'out', cacheVariables: { FLAVOUR: 'checked' } },
      ],
    }),
    '.github/workflows/ci.yml':
      'run: |\r\n  cmake -B build -DMETER_WIDE=ON \\\r\n    -DMETER_ASAN=ON -DMETER_CI=ON -DCMAKE_CXX_STANDARD=20\r\n',
    'CMakeLists.txt': cmakeLists(`option(METER_WIDE "" OFF)
option(METER_ASAN "" OFF)
option(METER_CI "" OFF)
if(FLAVOUR STREQUAL checked)
  enable_testing()
  add_executable(probe probe.cpp)
  target_compile_definitions(probe PRIVATE WIDE=$<BOOL:\${METER_WIDE}>)
  add_test(probe probe)
endif()`),
    'probe.cpp':
      '#include <stdio.h>\n#ifndef MORE\n#define MORE 0\n#endif\nint main() { return printf("%ld %d %d", __cplusplus, WIDE, MORE); }\n',
  });
  const server = await serve(t, root);
  const usual = await server.call('RunTests');
  assert.match(usual.tests[0].message, /202002 1 0$/);
  assert.equal(usual.toolchain.standard, 'gnu++20');
  assert.deepEqual(usual.toolchain.ci, { standards: ['20'], options: ['-DMETER_ASAN=ON', '-DMETER_CI=ON'] });
  const asked = await server.call('RunTests', { standard: 11, options: ['METER_WIDE=OFF', '-DMORE=7'] });
  assert.match(asked.tests[0].message, /201103 0 7$/);
  assert.equal(asked.toolchain.standard, 'gnu++11');
  assert.deepEqual(
    asked.toolchain.options.filter((option) => /WIDE|MORE/.test(option)),
    ['-DMETER_WIDE=OFF', '-DMORE=7'],
  );
});

test('does without what configuring would download or find, and says so', async (t) => {
  const root = makeFolder({
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.24)
project(Offline C)
option(OFFLINE_DOWNLOAD_DATA "" ON)
if(OFFLINE_DOWNLOAD_DATA)
  message(FATAL_ERROR "The download failed")
endif()
include(FetchContent)
set(widget_DIR \${CMAKE_SOURCE_DIR}/installed)
FetchContent_Declare(widget URL \${CMAKE_SOURCE_DIR}/absent.tar.gz)
FetchContent_MakeAvailable(widget)
add_subdirectory(viewer)
add_subdirectory(tests)`,
    'installed/widget-config.cmake': '',
    'viewer/CMakeLists.txt': 'find_package(NoSuchToolkit REQUIRED)',
    'tests/CMakeLists.txt': `enable_testing()
add_executable(runs runs.c)
target_link_libraries(runs m viewer-data Viewer::widgets)
add_test(NAME runs COMMAND runs)`,
    'tests/runs.c': '#include <math.h>\nint main(int count) { return sqrt(count) != 1; }\n',
  });
  const result = await (await serve(t, root)).call('RunTests');
  assert.deepEqual(statuses(result), { runs: 'passed' });
  assert.match(
    result.notes.join('\n'),
    /The download failed[^]*Left out.*: viewer\. Linked as empty targets: Viewer::widgets, viewer-data\./,
  );
});

test('builds old code in a subfolder, runs test programs that CTest is not told of, and links to their objects', async (t) => {
  const root = makeFolder({
    ...Object.fromEntries([...'abcde'].map((name) => [`cpp/src/${name}.cpp`, `int ${name}() { return 21; }\n`])),
    'cpp/CMakeLists.txt': cmakeLists(`file(GLOB sources src/*.cpp)
add_executable(old_tests tests/old.cpp \${sources})
set_source_files_properties(tests/old.cpp PROPERTIES COMPILE_DEFINITIONS private=public)`),
    'cpp/tests/old.cpp': `#include <signal.h>
#include <sstream>
class Hidden { int secret = 0; };
static char altStackMem[SIGSTKSZ];
int main() { return altStackMem[0] + Hidden().secret; }
`,
  });
  const server = await serve(t, root);
  const result = await server.call('RunTests');
  assert.deepEqual(statuses(result), { old_tests: 'passed' });
  const write = "echo 'int a(), e(); int main() { return a() + e(); }' >repro.cpp";
  const command = `${write} && ${result.toolchain.compileCommand} && $CPPMEND_BUILD/repro`;
  assert.match(command, /a\.cpp\.o/);
  assert.equal((await server.call('RunInSandbox', { command })).exitCode, 42);
});

test('a broken header ends the build early, but broken tests do not hide one that builds', async (t) => {
  const names = Array.from({ length: 14 }, (_, at) => `part${at}`);
  const root = makeFolder({
    ...Object.fromEntries(names.map((name) => [`${name}.c`, '#include "broken.h"\n'])),
    'broken.h': '#error no\n',
    'sound.c': 'int main(void) { return 0; }\n',
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.16)
project(Broken C)
enable_testing()
add_executable(a_doomed ${names.map((name) => `${name}.c`).join(' ')})
add_executable(z_sound sound.c)
add_test(NAME doomed COMMAND a_doomed)
add_test(NAME sound COMMAND z_sound)`,
  });
  const server = await serve(t, root, {
    env: environment({ settings: { sandbox: { environment: { CPPMEND_JOBS: '1' } } } }),
  });
  const { log } = await server.call('RunTests', { targets: ['a_doomed'] });
  assert.equal((await server.call('RunInSandbox', { log })).output.match(/^FAILED/gm).length, 8);
  assert.deepEqual(statuses(await server.call('RunTests')), { doomed: 'not-run', sound: 'passed' });
});

test('finds tests in a project of their own, and builds the fixture of the one that is asked for', async (t) => {
  const root = makeFolder({
    'CMakeLists.txt': cmakeLists(''),
    'test/CMakeLists.txt': cmakeLists(`enable_testing()
add_executable(writer writer.cpp)
add_executable(reader reader.cpp)
add_test(NAME reads COMMAND reader)
add_test(NAME writes COMMAND writer)
set_tests_properties(reads PROPERTIES FIXTURES_REQUIRED data)
set_tests_properties(writes PROPERTIES FIXTURES_SETUP data)`),
    'test/writer.cpp': '#include <stdio.h>\nint main() { return !fopen("data", "w"); }\n',
    'test/reader.cpp': '#include <stdio.h>\nint main() { return !fopen("data", "r"); }\n',
  });
  // Unconfined, the copy keeps its real path, with a space and an accent.
  const server = await serve(t, root, { args: ['--unconfined'] });
  assert.deepEqual(statuses(await server.call('RunTests', { targets: ['reader'] })), {
    writes: 'passed',
    reads: 'passed',
  });
});

test('a build that was configured in the sandbox is configured again outside it, and back', async () => {
  const root = makeFolder({
    'CMakeLists.txt':
      'cmake_minimum_required(VERSION 3.14)\nproject(p NONE)\nenable_testing()\nadd_test(NAME runs COMMAND true)\n',
  });
  const env = environment();
  for (const args of [[], ['--unconfined'], []]) {
    const server = await serve(null, root, { env, args });
    assert.deepEqual(statuses(await server.call('RunTests').finally(server.close)), { runs: 'passed' });
  }
});
