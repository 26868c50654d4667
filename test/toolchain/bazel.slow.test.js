// Runs the Bazel recipe of docs/reference/testing.md. It needs conda-forge's Bazel 6 in $BAZEL_PREFIX, since later versions can't
// build without their registry:  micromamba create -y -p DIR -c conda-forge bazel=6.6
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { environment, serve } from '../support/product.js';
import { statuses, testNamed } from './projects.js';

const prefix = process.env.BAZEL_PREFIX;
const manual = readFileSync(new URL('../../docs/reference/testing.md', import.meta.url), 'utf8');
const [recipe] = /^\{\n {2}"prepare": "bazel [^]*?^\}/m.exec(manual);

const standIn = (name) => `local_repository(name = "${name}", path = "offline")\n`;
const RULES = ['cc_binary', 'cc_library', 'cc_toolchain', 'cc_toolchain_suite'];

test('Bazel', { skip: !prefix && 'BAZEL_PREFIX is not set' }, async (t) => {
  const root = makeFolder({
    '.cppmend.json': recipe,
    '.gitignore': '/bazel-*\n',
    '.bazelignore': 'offline\n',
    // The helpers that conda-forge's Bazel extracts look for its libraries by a relative path.
    '.bazelrc': `build --action_env=LD_LIBRARY_PATH=${prefix}/lib --test_env=LD_LIBRARY_PATH=${prefix}/lib\n`,
    // What Bazel would download, or look for, even for a project that depends on nothing.
    WORKSPACE: ['rules_cc', 'remote_coverage_tools', 'local_jdk'].map(standIn).join(''),
    'offline/WORKSPACE': '',
    'offline/BUILD': ['coverage_report_generator', 'lcov_merger']
      .map((name) => `filegroup(name = "${name}", visibility = ["//visibility:public"])\n`)
      .join(''),
    'offline/cc/BUILD': '',
    'offline/cc/defs.bzl': RULES.map((rule) => `def ${rule}(**given): native.${rule}(**given)\n`).join(''),
    BUILD: `cc_test(name = "plain", srcs = ["plain.cc"])
cc_test(name = "sums", srcs = ["sums.cc"], linkopts = ["-lgtest_main", "-lgtest"])`,
    'plain.cc': 'int main() {}\n',
    'sums.cc': '#include <gtest/gtest.h>\nTEST(Sums, adds) {}\nTEST(Sums, differs) { EXPECT_EQ(3, 4); }\n',
  });
  const server = await serve(t, root, { env: environment({ PATH: `${prefix}/bin:${process.env.PATH}` }) });
  const run = await server.call('RunTests');
  assert.deepEqual(
    statuses(run),
    { plain: 'passed', 'Sums.adds': 'passed', 'Sums.differs': 'failed' },
    JSON.stringify(run),
  );
  const { file, line } = testNamed(run, 'Sums.differs');
  assert.deepEqual([file, line], ['sums.cc', 3]);

  await server.call('ApplyPatch', { workspace: 'w', edits: [{ file: 'sums.cc', search: '3, 4', replace: '4, 4' }] });
  const fixed = await server.call('RunTests', { workspace: 'w', targets: ['//:sums'] });
  assert.deepEqual(statuses(fixed), { 'Sums.adds': 'passed', 'Sums.differs': 'passed' });
});
