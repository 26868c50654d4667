// A developer's quick loop. It lints the files that differ from HEAD, and meanwhile builds and runs the unit tests.
import { execa } from 'execa';

/** These tests start no server and build no project. */
const UNIT_TESTS = ['test/cpp/', 'test/sema/', 'test/package/docs', 'test/package/names'];

const run = execa({ stdio: 'inherit', preferLocal: true, reject: false });
const gitLines = async (...args) => (await execa('git', args, { lines: true })).stdout;

const changed = [
  ...(await gitLines('diff', '--name-only', '--diff-filter=d', 'HEAD')),
  ...(await gitLines('ls-files', '--others', '--exclude-standard')),
].filter((file) => /\.[jt]s$/.test(file));

async function buildAndTest() {
  const build = await run('node', ['scripts/build.js']);
  return build.failed ? build : run('node', ['scripts/test.js', ...UNIT_TESTS]);
}

const linters = changed.length === 0 ? [] : [run('eslint', changed), run('prettier', ['--check', ...changed])];
const results = await Promise.all([buildAndTest(), ...linters]);
process.exitCode = Number(results.some(({ failed }) => failed));
