// What a run's verdict is bound to: the lines that ran, one state of the checkout, and the time that it was given.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeFolder, writeFiles } from '../support/folders.js';
import { environment } from '../support/product.js';
import { BODIES, edit, FIXES_IT, inProcess, writes } from '../support/repair.js';

const testProgram = (condition) =>
  `#include "../half.h"\n#include <unistd.h>\nint main() { return ${condition} ? 0 : 1; }\n`;

function placeWith(condition) {
  const root = makeFolder({
    Makefile: 'check: half_test\n\t./half_test\nhalf_test: test/half_test.cpp half.o\n\t$(CXX) $^ -o $@\n',
    'half.h': 'int half(int n);\n',
    'half.cpp': '#include "half.h"\n\nint half(int n) {\n  return n / 2;\n}\n',
    'test/half_test.cpp': testProgram(condition),
  });
  return { root, env: environment() };
}

const PLAIN = { candidates: 1, parts: { intent: false, structure: false } };

test('the report says what ran each line, and --resume --apply judges a changed checkout again', async (t) => {
  const place = placeWith('half(5) == 2');
  const body = 'if (n < 0)\n    return n >> 1;\n  return n / 2 + 0;';
  const run = await inProcess(t, { ...FIXES_IT, patch: [writes(body)] }, place);
  const first = await run.repair(PLAIN);
  assert.equal(first.verdict, 'verified');
  const notes = [...run.read('report.html').matchAll(/<span class="good">\+ *(\w+)[^<]*<small class="note">([^<]*)/g)];
  assert.deepEqual(
    notes.slice(0, 3).map(([, word, note]) => `${word}: ${note.replace('&#39;', "'")}`),
    [
      "if: run by the reproduction and the project's tests",
      'return: run by the reproduction',
      "return: run by the project's tests",
    ],
  );

  writeFiles(place.root, { 'test/half_test.cpp': testProgram('half(-1) == 0') });
  const asked = run.requests.length;
  const second = await run.repair({ ...PLAIN, apply: true });
  assert.deepEqual([second.verdict, second.applied, second.candidates[0].status], ['unverified', false, 'regresses']);
  assert.notEqual(second.checkout, first.checkout);
  assert.deepEqual([run.json().verdict, run.requests.length], ['unverified', asked]);
  assert.doesNotMatch(readFileSync(join(place.root, 'half.cpp'), 'utf8'), />>/);
});

test('--max-minutes ends a selection whose tests would outlast it', async (t) => {
  const run = await inProcess(t, { patch: [[edit(BODIES.right)]] }, placeWith('sleep(600) == 0'));
  const alone = { candidates: 1, parts: { ...PLAIN.parts, reproducer: false } };
  // The first sitting ends where selection begins, so that the second has its patch however slow the machine is.
  const [started, interrupt] = [Date.now(), new AbortController()];
  const onEvent = ({ stage }) => stage === 'select' && interrupt.abort();
  await assert.rejects(run.repair(alone, { signal: interrupt.signal, onEvent }));
  const seconds = (Date.now() - started) / 1000 + 3;
  const result = await run.repair({ ...alone, budget: { minutes: seconds / 60 } });
  assert.match(result.stopped, /budget of time/);
  assert.deepEqual([result.verdict, result.candidates[0].status], ['unverified', 'not-judged']);
  assert.ok(result.patch.includes(BODIES.right));
  assert.ok(result.seconds < seconds + 60, `${result.seconds} s`);
});
