// The build says what a file is part of. file-roles.test.js has the rules one by one.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { assertOutcome, flavourOf } from './flavours.js';

const { withProject, slowIt } = flavourOf(import.meta.url);

const ODD_NAMES = {
  files: {
    'src/num.cc': `#include "num.h"
#include "Bounds"
#include "hit_test/above.icc"

int clamp(int value, int low, int high) {
  if (isBelow(value, low)) return low;
  if (isAbove(value, high)) return high;
#include "news.txt"
}
`,
    'src/Bounds': 'static bool isBelow(int value, int low) { return value < low; }\n',
    'src/hit_test/above.icc': 'static bool isAbove(int value, int high) { return value > high + 5; }\n',
    'src/news.txt': 'return value;\n',
    'values/expected.h': 'const int INSIDE = 3;\n',
  },
  prelude: '#include "../values/expected.h"',
  tests: { num_test: ['clamp(3, 0, 9) == INSIDE'] },
};

withProject('files with odd names', ODD_NAMES, (select) => {
  it('are code if the library includes them', async () => {
    const result = await select([
      [
        ['src/Bounds', '< low', '<= low'],
        ['src/hit_test/above.icc', ' + 5', ''],
        ['src/news.txt', 'value', 'value + 0'],
      ],
    ]);
    assertOutcome(result, 'verified', 'valid');
    const [{ changedLines, expectations }] = result.candidates;
    assert.deepEqual(changedLines.map(({ file }) => file).sort(), [
      'src/Bounds',
      'src/hit_test/above.icc',
      'src/news.txt',
    ]);
    assert.equal(expectations, undefined);
  });

  const WRONG_FIX = ['src/news.txt', 'value', 'high'];

  slowIt('are not put back as if they were the data of a test', async () => {
    assertOutcome(await select([[WRONG_FIX]]), 'none', 'regresses');
  });

  slowIt('are part of the tests if they hold values that only tests read', async () => {
    const result = await select([[WRONG_FIX, ['values/expected.h', '3', '9']]]);
    assertOutcome(result, 'needs-review', 'changes-expectation');
  });
});
