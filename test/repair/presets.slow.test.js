// How candidates are made and chosen.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { candidatePlans } from '../../dist/repair/presets.js';
import { ballotOrder, standings } from '../../dist/repair/stages/vote.js';
import { call, voteFor } from '../../examples/scripted-model.js';
import { environment } from '../support/product.js';
import {
  BODIES,
  FIXES_IT,
  halfProject,
  inProcess,
  submit,
  submitReproduction,
  testThat,
  writes,
} from '../support/repair.js';

const place = { root: halfProject(), env: environment() };
const MODELS = ['openai-compatible:one', 'openai-compatible:two'];
const statuses = ({ candidates }) => candidates.map(({ status }) => status);

test('infcode: ten candidates, narrowed by extra tests, and the vote overrules frequency', async (t) => {
  const location = { name: 'half', file: 'half.cpp', line: 3, endLine: 5, reason: 'Division truncates.' };
  const { right, alsoRight, onlyTheExample, regresses, stillFails } = BODIES;
  const run = await inProcess(
    t,
    {
      ...FIXES_IT,
      localizer: [
        [{ ...location, file: 'missing.cpp' }, location].map((one) => call('SubmitLocations', { locations: [one] })),
      ],
      patch: [...[alsoRight, onlyTheExample, regresses, stillFails].map(writes), [submit(), submit()], writes(right)],
      tests: [[call('SubmitTests', { tests: [testThat('half(-5) == -3'), testThat('half(4) == 7')] })]],
      vote: [[call('SubmitVote', { candidate: 2, reason: 'There is none.' }), voteFor(alsoRight, 'It is portable.')]],
    },
    place,
  );
  const result = await run.repair({ preset: 'infcode', models: MODELS });
  const expected = [
    'valid',
    'still-fails',
    'regresses',
    'still-fails',
    'no-op',
    'valid',
    ...Array(4).fill('duplicate'),
  ];
  assert.deepEqual(statuses(result), expected);
  assert.deepEqual([result.verdict, result.selected], ['verified', 0]);
  assert.ok(result.patch.includes(alsoRight));
  assert.deepEqual(
    result.extraTests.map(({ setAside }) => setAside),
    [false, true],
  );

  assert.match(run.of('localizer')[1].results[0], /missing\.cpp:3 could not be read/);
  assert.equal(run.of('localizer').length, 2, 'once, for all candidates');
  assert.match(run.of('patch')[0].task, /half, half\.cpp:3: Division truncates/);

  assert.deepEqual(
    result.ballots.map(({ model, candidate }) => [model, candidate]),
    MODELS.map((model) => [model, 0]),
  );
  assert.deepEqual(result.ballots[0].order, result.ballots[1].order.toReversed());
  const [ballot, second] = run.of('vote');
  assert.match(ballot.task, /half rounds the wrong way[^]*<code>[^]*return n \/ 2;[^]*Candidate 0[^]*Candidate 1/);
  assert.match(ballot.task, /Written 5 time[^]*passes the reproduction/);
  assert.ok(!ballot.task.includes(onlyTheExample));
  assert.match(second.results[0], /numbers run from 0 to 1/);
});

test('cortexa: 32 one-shot edits by two models in two formats, as calls or as plain text', async (t) => {
  const searchReplace = (search) =>
    `half.cpp\n<<<<<<< SEARCH\n  ${search}\n=======\n  ${BODIES.right}\n>>>>>>> REPLACE\n`;
  const editFile = `edit_file: half.cpp
\`\`\`cpp
// ... existing code ...
int half(int n) {
  ${BODIES.right}
}
\`\`\``;
  function oneShot({ task, model }) {
    if (task.includes('edit_file'))
      return model === 'one'
        ? `The cause is truncation.\n\n${editFile}`
        : [call('ApplyPatch', { patch: editFile }), submit()];
    return call('ApplyPatch', {
      patch: searchReplace(model === 'one' ? 'return n / 2;' : 'throw std::nothing_like_it();'),
    });
  }
  const run = await inProcess(t, { ...FIXES_IT, patch: [[oneShot]] }, place);
  const result = await run.repair({ preset: 'cortexa', models: MODELS });
  assert.equal(result.verdict, 'verified');
  assert.equal(run.of('patch').length, 32);
  for (const { tools } of run.of('patch')) assert.deepEqual(tools, ['ApplyPatch', 'SubmitPatch']);
  assert.equal(result.candidates[result.selected].votes, 24);
  assert.equal(statuses(result).filter((status) => status === 'does-not-apply').length, 8);
});

test('a reproduction that no candidate passes does not veto them', async (t) => {
  const wrong = submitReproduction(testThat('half(-3) == -7'));
  const run = await inProcess(
    t,
    { reproducer: [[wrong]], patch: [writes(BODIES.regresses), writes(BODIES.right)] },
    place,
  );
  const result = await run.repair({ candidates: 2 });
  assert.deepEqual([result.verdict, result.selected], ['unverified', 1]);
  assert.match(result.reasons.join(' '), /reproduction/);
  assert.match(run.of('patch')[2].results.at(-1), /the reproduction still fails/);
});

test('each part can be switched off', async (t) => {
  const run = await inProcess(t, FIXES_IT, place);
  const result = await run.repair({
    parts: { intent: false, structure: false, reproducer: false, selector: false },
    regressionTest: false,
  });
  assert.deepEqual([result.verdict, statuses(result)], ['unverified', ['valid']]);
  assert.deepEqual(run.requests, run.of('patch'));
  assert.deepEqual(run.requests[0].tools, [
    'ReadCode',
    'SearchText',
    'ApplyPatch',
    'RunInSandbox',
    'CheckCode',
    'RunTests',
    'Workspace',
    'GiveUp',
    'SubmitPatch',
  ]);
  assert.doesNotMatch(JSON.stringify(run.requests[0].body.messages), /QueryCodeIntent|FindFunction|<code>/);
});

test("no two of a preset's candidates share model, format and context", () => {
  for (const [preset, size] of Object.entries({ default: 4, infcode: 10, cortexa: 32 })) {
    for (const models of [['a'], ['a', 'b'], ['a', 'b', 'c']]) {
      const variants = candidatePlans({ preset, models, parts: { selector: true } });
      assert.equal(new Set(variants.map((variant) => JSON.stringify(variant))).size, size, `${preset} ${models}`);
    }
  }
});

test('the seed alone decides the order of a ballot', () => {
  const finalists = [0, 1, 2, 3, 4].map((index) => ({ index }));
  const order = (list, seed) =>
    ballotOrder(list, seed, 0)
      .map(({ index }) => index)
      .join('');
  assert.equal(order(finalists, 7), order(finalists.toReversed(), 7));
  assert.ok(new Set([0, 1, 2, 3, 4, 5].map((seed) => order(finalists, seed))).size > 3);
});

test('a tie goes to frequency, then simplicity', () => {
  const finalists = [
    [1, 1],
    [2, 9],
    [2, 5],
    [9, 1],
  ].map(([votes, size], index) => ({ index, report: { votes, size } }));
  const winner = (...cast) =>
    standings(
      finalists,
      cast.map((candidate) => ({ candidate })),
    )[0].index;
  assert.equal(winner(0, 0, 3), 0);
  assert.equal(winner(0, 1), 1);
  assert.equal(winner(0, 1, 2), 2);
});
