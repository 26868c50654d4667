// Runs `cppmend fix` with a scripted model that submits the reproduction, a wrong patch and the real fix.
// The real fix must be selected as verified, and the checkout must stay as it was.
// Usage: node bench/selection/fix.js --clones 'DIR/{owner}+{name}' PROJECTS.jsonl
import assert from 'node:assert/strict';
import { call } from '../../examples/scripted-model.js';
import { git } from '../../test/support/folders.js';
import { scripted, submit } from '../../test/support/repair.js';
import { casesOfCommandLine } from './cases.js';

for (const { id, issue, root, reproduction, candidates } of casesOfCommandLine()) {
  const [fix, , regression] = candidates;
  // A patch that is sent back is submitted again unchanged.
  const writes = (patch) => [call('ApplyPatch', { patch }), submit('A candidate.'), submit('A candidate.')];
  const script = {
    reproducer: [[call('SubmitReproduction', { ...reproduction, summary: 'It fails.' })]],
    patch: [writes(regression), writes(fix)],
    tests: [[call('SubmitTests', { tests: [] })]],
  };
  let close;
  const run = await scripted({ after: (action) => (close = action) }, script, { root, issue });
  const { stdout } = await run.fix(['--candidates', '2'], { stderr: 'inherit' }).finally(close);
  console.log(`${id}\n${stdout}`);
  const { verdict, selected } = run.json();
  assert.deepEqual([verdict, selected, git(root, 'status', '--porcelain', '--ignored')], ['verified', 1, '']);
}
