import assert from 'node:assert/strict';
import { it } from 'node:test';
import { makeFolder, writeFiles } from '../support/folders.js';
import { serve } from '../support/product.js';
import { FILES, FIX, patchOf, returning } from './project.js';

const cmake = (body) => `cmake_minimum_required(VERSION 3.16)\nproject(p CXX)\nenable_testing()\n${body}\n`;
const answerIs = (header) => ({
  files: [{ path: 'repro.cc', content: `#include "${header}"\nint main() { return answer() != 42; }\n` }],
  command: 'c++ repro.cc -o repro && ./repro',
});

it('verifies a patch to the source of a single header only once that is regenerated', async (t) => {
  const header = 'inline int answer() {\n  return 41;\n}\n';
  const files = {
    'CMakeLists.txt': cmake('add_executable(unit tests/unit.cc)\nadd_test(NAME unit COMMAND unit)'),
    'include/answer.hpp': header,
    'single_include/lib.hpp': header,
    'tests/unit.cc': '#include "../single_include/lib.hpp"\nint main() { return answer() < 0; }\n',
    'single.mk': 'single_include/lib.hpp: include/answer.hpp\n\tcp $< $@\n',
  };
  const root = makeFolder(files);
  const { call } = await serve(t, root);
  const candidates = ['40', '42'].map((value) => patchOf(files, ['include/answer.hpp', '41', value]));
  const input = { candidates, reproduction: answerIs('include/answer.hpp') };
  const alone = await call('SelectPatch', input);
  assert.deepEqual(
    [alone.verdict, alone.gaps],
    ['unverified', ["The project's build never compiled include/answer.hpp."]],
  );

  writeFiles(root, { '.cppmend.json': JSON.stringify({ regenerate: 'make -f single.mk' }) });
  const { verdict, patch } = await call('SelectPatch', input);
  assert.equal(verdict, 'verified');
  assert.match(patch, /\+\+\+ b\/single_include\/lib.hpp\n[^]*^\+ {2}return 42;/m);
});

it('one program that compiles the source does not vouch for tests that compile an old single header', async (t) => {
  const functions = (name, count) =>
    Array.from({ length: count }, (_, at) => `inline int ${name}${at}() { return ${at}; }\n`).join('');
  const header = `${functions('helper', 6)}inline int answer() {\n  return 41;\n}\n`;
  const using = (path) => `#include "../${path}"\nint main() { return answer() < 0; }\n`;
  const files = {
    'CMakeLists.txt': cmake(
      'foreach(name a b c)\nadd_executable(${name} tests/${name}.cc)\nadd_test(NAME ${name} COMMAND ${name})\nendforeach()',
    ),
    'include/answer.hpp': header,
    'single_include/lib.hpp': header + functions('other', 20),
    'tests/a.cc': using('single_include/lib.hpp'),
    'tests/b.cc': using('single_include/lib.hpp'),
    'tests/c.cc': using('include/answer.hpp'),
  };
  const { call } = await serve(t, makeFolder(files));
  const verdictOn = async (...paths) => {
    const candidates = [patchOf(files, ...paths.map((path) => [path, '41', '42']))];
    return (await call('SelectPatch', { candidates, reproduction: answerIs('include/answer.hpp') })).verdict;
  };
  assert.equal(await verdictOn('include/answer.hpp'), 'unverified');
  assert.equal(await verdictOn('include/answer.hpp', 'single_include/lib.hpp'), 'verified');
});

it('excuses a test that flips on ROOT too, and links a reproduction to the patched library', async (t) => {
  const files = {
    ...FILES,
    // The compilers' cache is the one folder that outlasts a fresh tree. ROOT and the patch each fail one run there.
    'tests/flips.sh': `runs=$CCACHE_DIR/runs-$(cksum < "$CPPMEND_SOURCE/src/num.cc" | cut -d' ' -f1)
echo >> "$runs"
grep -q '> high' "$CPPMEND_SOURCE/src/num.cc" && failing=1 || failing=2
test $(wc -l < "$runs") != $failing
`,
    'CMakeLists.txt': cmake(`add_library(num src/num.cc)
add_executable(num_test tests/num_test.cc)
target_include_directories(num_test PRIVATE src)
target_link_libraries(num_test num)
add_test(NAME num COMMAND num_test)
add_test(NAME flips COMMAND sh \${CMAKE_SOURCE_DIR}/tests/flips.sh)`),
  };
  const { call } = await serve(t, makeFolder(files));
  const reproduction = {
    files: [{ path: 'repro.cc', content: '#include "src/num.h"\nint main() { return clamp(12, 0, 9) != 9; }\n' }],
    command: 'c++ repro.cc $CPPMEND_BUILD/project/libnum.a -o repro && ./repro',
  };
  const candidates = [patchOf(files, FIX), patchOf(files, returning('value > high ? high + 1 : value'))];
  const result = await call('SelectPatch', { candidates, reproduction });
  assert.deepEqual(
    result.candidates.map(({ status }) => status),
    ['valid', 'still-fails'],
  );
  assert.deepEqual([result.verdict, result.candidates[0].flaky], ['verified', ['flips']]);
});

it('verifies nothing in a project with no tests', async (t) => {
  const files = { 'answer.h': 'inline int answer() {\n  return 41;\n}\n' };
  const { call } = await serve(t, makeFolder(files));
  const candidates = ['(42', '42'].map((value) => patchOf(files, ['answer.h', '41', value]));
  for (const reproduction of [answerIs('answer.h'), undefined]) {
    const result = await call('SelectPatch', { candidates, reproduction });
    assert.deepEqual(
      result.candidates.map(({ status }) => status),
      ['does-not-build', 'valid'],
    );
    assert.deepEqual([result.verdict, result.tests.ran], ['unverified', 0]);
    assert.match(result.gaps.join(), /No test of the project ran/);
  }
});
