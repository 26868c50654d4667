// `cppmend fix` where the right patch must change what an old test expects. The model is scripted.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { environment } from '../support/product.js';
import { BODIES, edit, FIXES_IT, halfProject, scripted, submit } from '../support/repair.js';

test('an agent is shown the old test that it breaks, and changing its expectation needs review', async (t) => {
  const why = 'The old test asserted the bug.';
  const update = edit('half(-1) == -1', 'half(-1) == 0', 'test/half_test.cpp');
  const script = { ...FIXES_IT, patch: [[edit(BODIES.right), submit(), update, submit(why)]] };
  const run = await scripted(t, script, { env: environment(), root: halfProject('half(-1) == 0') });
  const { exitCode, stdout } = await run.fix(['--candidates', '1']);
  assert.equal(exitCode, 3);
  assert.match(run.of('patch')[2].results.at(-1), /no longer do\.\n- halves[^]*change what it expects/);
  assert.match(stdout, /Verdict: needs-review[^]*- .*half\(-1\) == 0.*\n.*\+ .*half\(-1\) == -1/);
  assert.equal(run.json().candidates[0].summary, why);
  assert.match(run.read('report.html'), /Changed expectations/);
});
