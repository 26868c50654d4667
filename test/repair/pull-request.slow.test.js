// The result as a maintainer takes it: a commit for `git am`, and a reproduction that runs in their own build.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { execa } from 'execa';
import { call } from '../../examples/scripted-model.js';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';
import { environment } from '../support/product.js';
import { edit, halfProject, scripted, submit } from '../support/repair.js';

const MESSAGE = { subject: 'Round half() down', body: 'Division truncates towards zero.' };
const checking = (condition) =>
  edit(`if (!(${condition}))   return 1;\n  return half(5)`, 'return half(5)', 'test/half_test.cpp');

test("a run ends with a formatted fix, its test and its message, and a reproduction for the user's build", async (t) => {
  const root = halfProject();
  writeFiles(root, { '.clang-format': 'BasedOnStyle: LLVM\nAllowShortFunctionsOnASingleLine: None\n' });
  git(commitAll(root), 'config', 'user.name', 'Zoë Maintainer');
  git(root, 'config', 'user.email', 'zoe@example.invalid');
  const content = '#include <cstdlib>\nstatic int checked = (half(-3) == -2 ? 0 : (std::exit(1), 1));\n';
  const reproduction = {
    files: [{ path: 'test/half_test.cpp', content, append: true }],
    command: 'cmake --build /cppmend/build/project --target half_test && $CPPMEND_BUILD/project/half_test',
  };
  const propose = call('SubmitPullRequest', MESSAGE);
  const script = {
    reproducer: [
      [call('TraceReproduction', { reproduction }), call('SubmitReproduction', { summary: 'It gives -1.' })],
    ],
    patch: [[[edit('return n>>1 ;'), submit()]]],
    pullRequest: [[propose, [checking('half(-3) == -2'), propose]]],
  };
  const run = await scripted(t, script, { root, env: environment() });
  const { exitCode, stdout, stderr } = await run.fix(['--candidates', '1']);
  assert.equal(exitCode, 0, stdout + stderr);
  assert.match(stderr, /^Budget: \$10\.00 .*, 120 minutes/m);
  assert.match(stdout, /✓ The pull request has a regression test \(halves\)/);
  assert.match(run.of('pullRequest')[1].results[0], /^Not accepted\. It adds no test/);
  assert.deepEqual(run.read('patch.diff').match(/^\+.*/gm), ['+++ b/half.cpp', '+  return n >> 1;']);
  assert.deepEqual(Object.keys(run.json().stageSeconds), [
    'prepare',
    'reproduce',
    'localize',
    'generate',
    'select',
    'pull-request',
  ]);
  assert.ok(run.json('trajectories/patch-0.json').turns[0].calls[1].seconds > 0);

  const build = makeFolder();
  await execa('cmake', ['-S', root, '-B', build]);
  const reproduce = () => execa('bash', [join(run.out, 'reproduction/run.sh'), build], { cwd: root, reject: false });
  assert.equal((await reproduce()).exitCode, 1);
  assert.equal(git(root, 'status', '--porcelain'), '');

  await run.fix(['--candidates', '1', '--resume', '--apply-test']);
  const applied = git(root, 'diff');
  assert.match(applied, /^\+ {2}if \(!\(half\(-3\) == -2\)\)\n\+ {4}return 1;$/m);
  git(root, 'checkout', '.');
  git(root, 'am', join(run.out, 'pull-request.patch'));
  assert.equal(git(root, 'diff', 'HEAD~'), applied);
  assert.equal(git(root, 'log', '-1', '--format=%an|%s|%b'), `Zoë Maintainer|${MESSAGE.subject}|${MESSAGE.body}\n`);
  assert.equal((await reproduce()).exitCode, 0);
});
