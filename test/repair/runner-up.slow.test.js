import assert from 'node:assert/strict';
import { test } from 'node:test';
import { voteFor } from '../../examples/scripted-model.js';
import { environment } from '../support/product.js';
import { BODIES, edit, halfProject, inProcess, submit, submitReproduction, writes } from '../support/repair.js';

test('the next candidate is taken when the winner of the vote turns out to silence the reproduction', async (t) => {
  const asserting = {
    files: [
      {
        path: 'repro.cpp',
        content: '#include "half.cpp"\n#include <assert.h>\nint main() { assert(half(-3) == -2); }\n',
      },
    ],
    command: 'c++ repro.cpp -o repro && ./repro',
  };
  const script = {
    reproducer: [[submitReproduction(asserting)]],
    patch: [[edit('#define NDEBUG\nint half', 'int half', 'half.h'), submit(), submit()], writes(BODIES.right)],
    vote: [[voteFor('NDEBUG', 'Shorter.')]],
  };
  const run = await inProcess(t, script, { root: halfProject(), env: environment() });
  const result = await run.repair({ candidates: 2, parts: { intent: false, structure: false } });
  assert.deepEqual([result.verdict, result.selected, result.candidates[0].status], ['verified', 1, 'still-fails']);
});
