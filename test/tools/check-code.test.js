import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commitAll, makeFolder, writeFiles } from '../support/folders.js';
import { serve } from '../support/product.js';
import { cmakeLists } from '../toolchain/projects.js';

const FILES = {
  // It compiles only after what its includer defines.
  'src/part.h': 'inline Size part() { return LIMIT; }\n',
  'src/box.cpp': 'typedef int Size;\n#include "limit.h"\n#include "part.h"\nint box() { return part() + FLAG; }\n',
  'src/other.cpp': '#include "slow.h"\n',
  'limit.txt': '#define LIMIT 4\n',
};

const BUILD_FILES = {
  CMake: {
    'CMakeLists.txt':
      cmakeLists(`add_custom_command(OUTPUT limit.h COMMAND cp \${CMAKE_SOURCE_DIR}/limit.txt limit.h DEPENDS limit.txt)
add_custom_command(OUTPUT slow.h COMMAND touch slow.h)
add_library(box src/box.cpp src/other.cpp limit.h slow.h)
target_include_directories(box PRIVATE \${CMAKE_BINARY_DIR})
target_compile_options(box PRIVATE -DFLAG=1 -Wall -Werror)`),
  },
  Make: {
    Makefile: `CXXFLAGS = -I. -DFLAG=1 -Wall -Werror
libbox.a: src/box.o\n\tar rcs $@ $^
src/box.o: limit.h
limit.h: limit.txt\n\tcp $< $@\n`,
  },
};

const places = ({ diagnostics }) => diagnostics.map(({ file, line, severity }) => `${file}:${line} ${severity}`);

for (const [system, buildFiles] of Object.entries(BUILD_FILES)) {
  test(`${system}: CheckCode uses the project's flags and generated headers, and builds nothing else`, async (t) => {
    const root = commitAll(makeFolder({ ...FILES, ...buildFiles }));
    const server = await serve(t, root);
    assert.match(await server.text('CheckCode'), /^No C\+\+ file has changed/);

    writeFiles(root, { 'src/part.h': 'inline Size part() {\r\n  int unused;\r\n  return LIMIT;\r\n}\r\n' });
    const warned = await server.call('CheckCode');
    assert.deepEqual(warned.checked, [{ file: 'src/part.h', through: 'src/box.cpp' }]);
    assert.deepEqual([warned.compiles, places(warned)], [true, ['src/part.h:2 warning']]);
    const command = 'find . $CPPMEND_BUILD/project -name "*.o" -o -name slow.h 2>/dev/null';
    assert.equal((await server.call('RunInSandbox', { command })).output, '');

    writeFiles(root, { 'limit.txt': '#define LIMIT gone\n' });
    const broken = await server.call('CheckCode', { files: [`${root}/src/box.cpp`] });
    assert.deepEqual([broken.compiles, broken.diagnostics.length], [false, 1]);
    assert.match(broken.diagnostics[0].message, /gone/);

    writeFiles(root, { 'src/new.cpp': 'int fresh() { return FLAG; }\n', 'src/lone.h': 'int lone = FLAG + absent;\n' });
    const text = await server.text('CheckCode', { files: ['src/new.cpp', 'src/lone.h'] });
    assert.match(text, /^DOES NOT COMPILE: src\/new.cpp \(no part of the build, so with the flags of src\/\w+.cpp\)/);
    assert.match(text, /\nsrc\/lone.h:1: error: .*absent[^\n]*$/);
    assert.match(await server.error('CheckCode', { files: ['src/bax.cpp'] }), /no file src\/bax.cpp.*src\/box.cpp/);
    assert.match(await server.error('CheckCode', { files: ['../x.cpp'] }), /outside the root/);
  });
}

test("CheckCode folds a template's error to the project's line, under the standard that RunTests was given", async (t) => {
  const root = makeFolder({
    Makefile: 'sort.o: sort.cpp\n\t$(CXX) -c sort.cpp\n',
    'sort.cpp': `#include <algorithm>
static_assert(__cplusplus == 201103, "");
struct Point {};
void order(Point *points) { std::sort(points, points + 2); }\n`,
  });
  const server = await serve(t, root);
  await server.call('RunTests', { standard: 11, targets: [] });
  assert.deepEqual(places(await server.call('CheckCode', { files: ['sort.cpp'] })), ['sort.cpp:4 error']);
});

test('CheckCode says so when the project does not configure', async (t) => {
  const server = await serve(t, makeFolder({ 'CMakeLists.txt': 'add_libary(a a.cpp)\n', 'a.cpp': '' }));
  const { compiles, diagnostics } = await server.call('CheckCode', { files: ['a.cpp'] });
  assert.deepEqual([compiles, diagnostics[0].file], [false, 'CMakeLists.txt']);
});
