// Whatever a model or its endpoint does, a run ends with the best patch so far.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call } from '../../examples/scripted-model.js';
import { environment } from '../support/product.js';
import { BODIES, edit, FIXES_IT, halfProject, inProcess, MODEL, submit } from '../support/repair.js';

const PRICED = 'openai-compatible:priced';
const SMALL = 'openai-compatible:small';
const models = { [PRICED]: { price: { input: 2, output: 10 } }, [SMALL]: { contextTokens: 16_000 } };
const place = { root: halfProject(), env: environment({ settings: { models }, CPPMEND_RETRY_SECONDS: '0.001' }) };
Object.assign(process.env, place.env);

/** One Patch agent and nothing else. */
const ALONE = { candidates: 1, regressionTest: false, parts: { reproducer: false, intent: false, structure: false } };
const fixes = edit(BODIES.right);
const print = (lines) => call('RunInSandbox', { command: `seq ${lines}` });
const afterTheFix = (reply) => (request) => (request.turn === 0 ? fixes : reply(request));
const isMasked = (result) => result.includes('old output is hidden');

function assertKeepsThePatch(result) {
  assert.equal(result.verdict, 'unverified');
  assert.ok(result.patch.includes(BODIES.right));
}

test('passing failures are retried, and every malformed call gets a result', async (t) => {
  const failures = [{ status: 429, headers: { 'retry-after': '0' } }, { status: 502 }, { calls: [fixes], drop: true }];
  const malformed = [
    call('ReadCode', '{"file": "half.cpp'),
    call('Bash', { command: 'ls' }),
    call('ReadCode', { path: 'half.cpp' }),
    call('SubmitPatch', { summary: 7 }),
    call('ReadCode', { file: 'half.cpp', symbol: null, workspace: 'elsewhere' }),
  ];
  const cutOff = { calls: [call('ApplyPatch', '{"patch": "---')], finish: 'length' };
  const turns = [() => failures.shift() ?? malformed, { text: '' }, cutOff, [fixes, submit(), edit('', BODIES.right)]];
  const run = await inProcess(t, { patch: [turns] }, place);
  const warnings = [];
  const result = await run.repair(ALONE, {
    onEvent: ({ type, message }) => type === 'warning' && warnings.push(message),
  });
  assertKeepsThePatch(result);
  assert.deepEqual([result.turns, warnings.length], [4, 3]);
  const expected = [
    /not a JSON object/,
    /no tool "Bash"/,
    /Wrong arguments for ReadCode/,
    /summary/,
    /n \/ 2/,
    /limit on its length/,
  ];
  for (const [at, pattern] of expected.entries()) assert.match(run.requests.at(-1).results[at], pattern);
  assert.match(run.json('trajectories/patch-0.json').turns[3].calls[2].result.text, /already submitted/);
});

test('a repeating model is warned, then stopped', async (t) => {
  const cycle = ({ turn }) => call('ReadCode', { file: turn % 2 ? 'half.h' : 'half.cpp' });
  const run = await inProcess(t, afterTheFix(cycle), place);
  assertKeepsThePatch(await run.repair(ALONE));
  assert.equal(run.json('trajectories/patch-0.json').ending, 'repeating');
  assert.equal(run.requests.length, 10);
  assert.equal(
    run.requests.at(-1).results.findIndex((result) => result.includes('these very calls before')),
    5,
  );
});

test('a role has its turns and no more, and old output is masked in batches', async (t) => {
  const reads = ({ turn }) => (turn < 24 ? print(400 + turn) : call('SearchText', { pattern: `nothing ${turn}` }));
  const run = await inProcess(t, afterTheFix(reads), place);
  assertKeepsThePatch(await run.repair({ ...ALONE, preset: 'infcode', models: [SMALL] }));
  assert.equal(run.requests.length, 50);
  assert.match(run.requests.at(-1).results.at(-1), /next turn is your last/);
  const batches = new Set(run.requests.map(({ results }) => results.filter(isMasked).length));
  assert.ok(batches.size > 1 && batches.size <= 4, [...batches].join());
  for (const { results } of run.requests) assert.ok(!results.slice(-5).some(isMasked));
});

test('a full context is masked further, and ends the role once nothing is left to hide', async (t) => {
  const full = { status: 400, error: "This model's maximum context length is 8192 tokens" };
  const run = await inProcess(
    t,
    afterTheFix(({ turn }) => (turn < 4 ? print(400 + turn) : full)),
    place,
  );
  assertKeepsThePatch(await run.repair(ALONE));
  assert.deepEqual(
    run.requests.slice(4).map(({ results }) => results.slice(1).map(isMasked)),
    [
      [false, false, false],
      [true, true, false],
      [true, true, true],
    ],
  );
  assert.equal(run.json('trajectories/patch-0.json').ending, 'context-full');
});

test('each spent budget, and an endpoint that dies, ends with the patch so far and can be resumed', async (t) => {
  const usage = { prompt_tokens: 100_000, completion_tokens: 10_000 };
  let answer = ({ turn }) => ({ calls: [turn === 0 ? fixes : print(turn)], usage });
  const run = await inProcess(t, (request) => answer(request), place);
  async function stopsAt(turns, budget, reason) {
    const result = await run.repair({ ...ALONE, models: [PRICED], budget });
    assertKeepsThePatch(result);
    assert.match(result.stopped, reason);
    assert.deepEqual([result.turns, Math.round(result.cost * 100)], [turns, turns * 30]);
    return result;
  }
  await stopsAt(1, { turns: 1 }, /budget of turns/);
  await stopsAt(2, { tokens: 200_000 }, /budget of tokens/);
  const { seconds } = await stopsAt(3, { cost: 0.7 }, /budget of money/);
  assert.equal(run.requests.length, 3);
  answer = () => new Promise(() => {});
  await stopsAt(3, { minutes: (seconds + 4) / 60 }, /budget of time/);
  answer = () => ({ status: 503 });
  await stopsAt(3, {}, /answered 503/);
});

test('an unpriced model runs past a budget of money, and a Localizer that fails harms nothing', async (t) => {
  const run = await inProcess(t, { ...FIXES_IT, localizer: [[{ status: 500 }]] }, place);
  const warnings = [];
  const result = await run.repair(
    { candidates: 1, budget: { cost: 1e-9 } },
    { onEvent: ({ type, message }) => type === 'warning' && warnings.push(message) },
  );
  assert.deepEqual([result.verdict, result.cost, result.localization.by], ['verified', null, 'ranking']);
  assert.ok(warnings[0].startsWith(`${MODEL} has no known price`));
});

test('the Reproducer leaves most of a small budget for the patch', async (t) => {
  const run = await inProcess(t, { ...FIXES_IT, reproducer: [[1, 2, 3, 4, 5].map(print)] }, place);
  assertKeepsThePatch(await run.repair({ candidates: 1, budget: { turns: 5 } }));
  assert.equal(run.of('reproducer').length, 2);
});
