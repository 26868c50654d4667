// A failure is excused only if ROOT shows it too, under the same conditions.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { aboveClamp, assertOutcome, FIX, flavourOf, returning, WRONG_FIX } from './flavours.js';

const { googletest, withProject, slowIt } = flavourOf(import.meta.url);

const MARKS = `#include <fcntl.h>
static bool mark(const char *name) { return open(name, O_CREAT | O_EXCL, 0600) >= 0; }`;

const COLD_START = {
  system: 'cmake',
  more: `add_test(NAME cold COMMAND sh -c "test -e warm || ! touch warm")
add_test(NAME bystander COMMAND true)`,
};

withProject('a test that fails in every fresh tree', COLD_START, (select, selectWatching) => {
  slowIt('is excused, since it fails on ROOT too', async () => {
    assertOutcome(await select([[FIX]]), 'verified', 'valid');
  });

  it('is not excused where ROOT passes it, which is all that ROOT is asked at first', async () => {
    const once = [aboveClamp(MARKS), returning('value > high || mark("first") ? high : value')];
    const result = await selectWatching([once], { finalists: 0, reproduction: undefined });
    assertOutcome(result, 'none', 'regresses');
    assert.match(result.candidates[0].failures[0].message, /passed when run again, but it never failed on ROOT/);
    const onRoot = result.steps.filter((step) => step.startsWith('ROOT: running'));
    assert.ok(onRoot.length > 0 && onRoot.every((step) => step.includes('num_test')), onRoot.join('\n'));
  });
});

const IN_ORDER = {
  system: 'cmake',
  prelude: `${MARKS}\n#include <unistd.h>`,
  tests: { a_test: ['clamp(3, 0, 9) != 3 || mark("saved")'], b_test: ['access("saved", F_OK) == 0'], c_test: ['true'] },
  more: 'set_tests_properties(b_test PROPERTIES DEPENDS a_test)',
};

withProject('a test that needs the one before it', IN_ORDER, (select) => {
  slowIt('is not excused because ROOT fails it when it runs alone', async () => {
    assertOutcome(await select([[WRONG_FIX]]), 'none', 'regresses');
  });
});

const hanging = [aboveClamp('#include <unistd.h>'), returning('value > high ? high : value + pause()')];

withProject('a timeout', { files: { '.cppmend.json': '{"timeoutSeconds": 2}' } }, (_, selectWatching) => {
  it('counts against a candidate, and is not remembered', { skip: googletest }, async () => {
    for (const call of ['first', 'second']) {
      const result = await selectWatching([hanging]);
      assertOutcome(result, 'none', 'regresses');
      assert.match(result.candidates[0].failures[0].message, /Timed out/);
      assert.ok(
        result.steps.some((step) => step.startsWith('Candidate 0: running')),
        call,
      );
    }
  });
});
