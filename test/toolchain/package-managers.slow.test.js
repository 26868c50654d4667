// These need pip, and its index.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { execa } from 'execa';
import { quote } from '../../dist/sandbox/shell.js';
import { commitAll, makeFolder } from '../support/folders.js';
import { environment, serve } from '../support/product.js';
import { statuses } from './projects.js';

const venv = makeFolder();
const PATH = `${join(venv, 'bin')}:${process.env.PATH}`;

before(async () => {
  await execa('python3', ['-m', 'venv', venv]);
  await execa(join(venv, 'bin/pip'), ['install', '-q', 'cmake>=4', 'conan']);
});

test("a venv's CMake builds a project that needs it", async (t) => {
  const root = makeFolder({
    'CMakeLists.txt': 'cmake_minimum_required(VERSION 4.0)\nproject(App NONE)\nenable_testing()\nadd_test(runs true)\n',
  });
  const server = await serve(t, root, { env: environment({ PATH }) });
  assert.deepEqual(statuses(await server.call('RunTests')), { runs: 'passed' });
});

test("Conan's packages come from the user's install, or else from their cache, and its logins stay out", async (t) => {
  const env = { PATH, CONAN_HOME: makeFolder({ 'credentials.json': '{"credentials": []}' }) };
  const recipe = makeFolder({
    'include/answer.h': '#define ANSWER 42\n',
    'conanfile.py': `from conan import ConanFile
from conan.tools.files import copy
class Answer(ConanFile):
    name, version, settings, exports_sources = "answer", "1.0", "build_type", "include/*"
    def package(self): copy(self, "*.h", self.source_folder, self.package_folder)
`,
  });
  const root = commitAll(
    makeFolder({
      '.gitignore': 'build\nCMakeUserPresets.json\n',
      'conanfile.txt': '[requires]\nanswer/1.0\n[generators]\nCMakeDeps\nCMakeToolchain\n[layout]\ncmake_layout\n',
      'check.c': '#include <answer.h>\nint main() { return ANSWER != 42; }\n',
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.16)
project(App C)
enable_testing()
find_package(answer REQUIRED)
add_executable(check check.c)
target_link_libraries(check answer::answer)
add_test(check check)`,
    }),
  );
  await execa('conan', ['profile', 'detect'], { env });
  await execa('conan', ['create', recipe, '--no-remote'], { env });
  await execa('conan', ['install', root, '--no-remote'], { env });
  const server = await serve(t, root, { env: environment(env) });
  assert.deepEqual(statuses(await server.call('RunTests')), { check: 'passed' });
  for (const name of ['build', 'CMakeUserPresets.json']) rmSync(join(root, name), { recursive: true });
  assert.deepEqual(statuses(await server.call('RunTests')), { check: 'passed' });
  assert.equal((await server.call('RunInSandbox', { command: `ls -A ${quote(env.CONAN_HOME)}` })).output, 'p\n');
});
