import assert from 'node:assert/strict';
import { it } from 'node:test';
import { assertOutcome, FIX, flavourOf } from './flavours.js';

const { withProject } = flavourOf(import.meta.url);

withProject('maxSeconds', { prelude: '#include <unistd.h>', tests: { num_test: ['sleep(600) == 0'] } }, (select) => {
  it('with none left, judges nothing', async () => {
    const result = await select([[FIX]], { maxSeconds: 0 });
    assertOutcome(result, 'none', 'not-judged');
    assert.deepEqual([result.timedOut, result.fallback, result.candidates[0].verdict], [true, 0, 'unverified']);
  });

  it('stops a test that is running, and answers with what is known', async () => {
    const result = await select([[FIX]], { maxSeconds: 3 });
    assertOutcome(result, 'none', 'not-judged');
    assert.equal(result.timedOut, true);
  });
});
