// An extra test can be wrong.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { assertOutcome, FIX, flavourOf, returning } from './flavours.js';

const { holds, withProject, slowIt } = flavourOf(import.meta.url);

const ONLY_THE_EXAMPLE = returning('value == 12 ? high : value');

withProject('extra tests', {}, (select) => {
  it('one that passes on ROOT and fails with most candidates hands nothing to the odd one out', async () => {
    const result = await select([[FIX], [FIX], [ONLY_THE_EXAMPLE]], { extraTests: [holds('clamp(20, 0, 9) == 20')] });
    assertOutcome(result, 'unverified', 'valid', 'duplicate', 'valid');
    assert.deepEqual([result.selected, result.disputed], [0, [0]]);
    assert.match(result.gaps.join(), /^Extra test 0 passes on ROOT and fails with most candidates/);
  });

  slowIt('one that fails on ROOT overrules most candidates', async () => {
    const extraTests = [holds('clamp(20, 0, 9) == 9')];
    const result = await select([[ONLY_THE_EXAMPLE], [ONLY_THE_EXAMPLE], [FIX]], { extraTests });
    assertOutcome(result, 'verified', 'still-fails', 'duplicate', 'valid');
  });
});
