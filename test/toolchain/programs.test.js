import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';
import { cmakeLists } from './projects.js';

const FILES = {
  'include/parts.h': 'int object(), shared();\ninline int header() { return 2; }\n',
  'src/object.cpp': 'int object() { return 30; }\n',
  'src/shared.cpp': 'int shared() { return 10; }\n',
  // Every machine has a program of this name, which a reproduction must not get.
  'src/factor.cpp': '#include "parts.h"\nint main() { return object(); }\n',
  'tests/unit.cpp': '#include "parts.h"\nint main() { return object() + shared() < 0; }\n',
  'examples/hello.cpp': 'broken',
};

const BUILD_FILES = {
  CMake: {
    'CMakeLists.txt': cmakeLists(`add_library(headers INTERFACE)
target_include_directories(headers INTERFACE include)
add_library(core OBJECT src/object.cpp)
add_library(extra SHARED src/shared.cpp)
add_executable(factor src/factor.cpp)
target_link_libraries(factor core headers)
add_executable(hello examples/hello.cpp)
enable_testing()
add_executable(unit tests/unit.cpp)
target_link_libraries(unit core extra headers)
add_test(NAME unit COMMAND unit)`),
  },
  Meson: {
    'meson.build': `project('parts', 'cpp')
headers = include_directories('include')
core = static_library('core', 'src/object.cpp').extract_all_objects(recursive: false)
extra = shared_library('extra', 'src/shared.cpp')
executable('factor', 'src/factor.cpp', objects: core, include_directories: headers)
executable('hello', 'examples/hello.cpp')
test('unit', executable('unit', 'tests/unit.cpp', objects: core, link_with: extra, include_directories: headers))`,
  },
};

for (const [system, buildFiles] of Object.entries(BUILD_FILES)) {
  test(`${system}: a reproduction links to any kind of library, and runs the project's own program`, async (t) => {
    const server = await serve(t, makeFolder({ ...FILES, ...buildFiles }));
    const workspace = 'work';
    const run = (command) => server.call('RunInSandbox', { workspace, command });
    const { built, programs, toolchain } = await server.call('RunTests', { workspace, targets: [] });
    assert.deepEqual([built, programs], [true, ['factor']]);
    const write = `echo '#include "parts.h"\nint main() { return object() + shared() + header(); }' >repro.cpp`;
    assert.equal((await run(`${write} && ${toolchain.compileCommand} && $CPPMEND_BUILD/repro`)).exitCode, 42);
    assert.equal((await run('factor 6')).exitCode, 30);

    const edit = (search, replace) =>
      server.call('ApplyPatch', { workspace, edits: [{ file: 'src/object.cpp', search, replace }] });
    await edit('30', '31');
    assert.equal((await run('factor 6')).exitCode, 31);
    const reproduction = { command: 'factor 6' };
    assert.equal((await server.call('TraceReproduction', { workspace, reproduction, rank: false })).exitCode, 31);
    await edit('31', 'absent');
    assert.match((await run('factor 6')).output, /the project's own program is not built/);
  });
}
