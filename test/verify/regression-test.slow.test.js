// SelectPatch's `withTest`: a test that is added to a fix must fail without it and pass with it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';
import { FILES, FIX, holds, patch } from './project.js';

const checking = (condition) => ['tests/num_test.cc', '  return 0;', `  if (!(${condition})) return 1;\n  return 0;`];
const NEW_PROGRAM = ['tests/high_test.cc', '', holds('clamp(12, 0, 9) == 9').files[0].content];
const REGISTERED = ['CMakeLists.txt', 'far sign)', 'far sign high)'];
const registering = [
  ...REGISTERED.slice(0, 1),
  /far sign\)([^]*)/,
  'far sign high)$1add_test(NAME high COMMAND high_test)\n',
];

test('a regression test is accepted or refused for its reason, and the verdict stays', async (t) => {
  const server = await serve(t, makeFolder(FILES));
  const request = { candidates: [patch(FIX)], reproduction: holds('clamp(12, 0, 9) == 9') };
  const otherFix = ['src/num.cc', 'return value;', 'return value < high ? value : high;'];
  for (const [edits, reason, tests = []] of [
    [[FIX, checking('clamp(12, 0, 9) == 9')], /fails without the fix and passes with it/, ['num']],
    [[FIX, NEW_PROGRAM, registering], /fails without the fix and passes with it/, ['high']],
    [[FIX, NEW_PROGRAM], /No test fails without the fix/],
    [[FIX, NEW_PROGRAM, REGISTERED], /No test fails without the fix/],
    [[FIX, checking('clamp(4, 0, 9) == 4')], /No test fails without the fix/],
    [[FIX, checking('clamp(12, 0, 9) == 7')], /these tests don't pass:\nnum: failed/],
    [[FIX, checking('clmap(12, 0, 9) == 9')], /does not build with the fix[^]*clmap/],
    [[FIX, ['tests/num_test.cc', 'clamp(3, 0, 9) == 3', 'clamp(12, 0, 9) == 9']], /removes old lines/],
    [[otherFix, checking('clamp(12, 0, 9) == 9')], /changes src\/num\.cc, which is not a test/],
    [[FIX], /adds no test/],
  ]) {
    const { verdict, regressionTest } = await server.call('SelectPatch', { ...request, withTest: patch(...edits) });
    assert.match(regressionTest.reason, reason);
    assert.deepEqual([verdict, regressionTest.holds, regressionTest.tests], ['verified', tests.length > 0, tests]);
  }
});

test("a test of a new function holds, since it can't compile without the fix", async (t) => {
  const server = await serve(t, makeFolder(FILES));
  const fix = ['src/num.h', 'int sign', 'inline int twice(int n) { return 2 * n; }\nint sign'];
  const withTest = patch(fix, checking('twice(2) == 4'));
  const { regressionTest } = await server.call('SelectPatch', { candidates: [patch(fix)], withTest });
  assert.deepEqual(regressionTest, {
    holds: true,
    reason: 'It does not compile without the fix, and passes with it.',
    tests: ['num'],
  });
});
