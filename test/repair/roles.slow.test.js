// What each role is offered and told, and how it may end.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TOOLS } from '../../dist/tools/registry.js';
import { call, voteFor } from '../../examples/scripted-model.js';
import { environment } from '../support/product.js';
import {
  BODIES,
  edit,
  FIXES_IT,
  halfProject,
  inProcess,
  submit,
  submitReproduction,
  testThat,
  writes,
} from '../support/repair.js';

const place = { root: halfProject(), env: environment() };
const giveUp = (reason) => call('GiveUp', { reason });

function assertToldOnlyOfItsTools(requests) {
  const known = new Set([...TOOLS.map(({ name }) => name), 'RunReproduction', 'RankByTrace', 'GiveUp']);
  for (const { role, tools, body } of requests.filter(({ turn }) => turn === 0)) {
    const named = JSON.stringify(body).match(/\b[A-Z]\w+/g);
    const lacking = named.filter((word) => (known.has(word) || /^Submit\w/.test(word)) && !tools.includes(word));
    assert.deepEqual(lacking, [], role);
    for (const { function: tool } of body.tools)
      for (const [name, { description }] of Object.entries(tool.parameters.properties))
        assert.ok(description, `${tool.name} does not explain ${name}`);
  }
}

test('roles hear of their own tools alone, a later candidate of earlier failures, and a trace is made on request', async (t) => {
  const printing = testThat('(__builtin_puts("half was called"), half(-3) == -2)');
  const looks = [
    edit(BODIES.right),
    call('Workspace', { action: 'diff' }),
    call('RunReproduction'),
    call('RankByTrace'),
  ];
  const wrongTest = edit('if (half(4) != 2) return 1;\n  return half(5)', 'return half(5)', 'test/half_test.cpp');
  const script = {
    reproducer: [[submitReproduction(printing)]],
    patch: [writes(BODIES.regresses), [looks, submit()], writes(BODIES.alsoRight)],
    vote: [[voteFor(BODIES.right, 'It is short.')]],
    pullRequest: [[[wrongTest, call('SubmitPullRequest', { subject: 'Round down', body: 'It truncated.' })]]],
  };
  const run = await inProcess(t, script, place);
  const result = await run.repair({ candidates: 3 });
  assertToldOnlyOfItsTools(run.requests);
  const [first, second, third] = run.of('patch').filter(({ turn }) => turn === 0);
  assert.match(JSON.stringify(first.body.tools), /Add a parameter list.*? to choose among overloads/);
  assert.match(first.body.messages[0].content, /You have 250 turns/);
  assert.doesNotMatch(first.task, /<attempt>|ran \d+ line/);
  assert.match(second.task, /<attempt>[^]*n % 2 != 0[^]*broke tests[^]*- halves .*failed/);
  assert.ok(!third.task.includes(BODIES.right), 'a candidate that works stays unseen');

  const [, diff, output, ranking] = run.json('trajectories/patch-1.json').turns[0].calls.map((one) => one.result.text);
  assert.match(diff, /^\+ +return n >> 1;/m);
  assert.match(output, /The reproduction passes\.\nhalf was called/);
  assert.match(ranking, /^- half, half\.cpp:3-5: ran \d+ line/);

  const { subject, patch, regressionTest } = result.pullRequest;
  assert.deepEqual(
    [result.verdict, subject, patch, regressionTest.included],
    ['verified', 'Round down', result.patch, false],
  );
  assert.match(run.read('report.html'), /The pull request has no regression test/);
});

test('a role can give up, and after two Patch agents have, no further one starts', async (t) => {
  const run = await inProcess(
    t,
    { reproducer: [[giveUp('It needs Windows.')]], patch: [[giveUp('It is by design.')]] },
    place,
  );
  const { verdict, warnings } = await run.repair({ parts: { intent: false, structure: false } });
  assertToldOnlyOfItsTools(run.requests);
  assert.deepEqual([verdict, run.requests.length], ['none', 3]);
  assert.deepEqual(warnings.slice(0, 2), [
    'reproducer gave up: It needs Windows.',
    'patch-0 gave up: It is by design.',
  ]);
  assert.match(run.of('patch')[1].task, /Gave up: It is by design/);
});

test('the shell preset has a shell and a submit tool, and takes the new files that it is told of', async (t) => {
  const command = `sed -i 's|n / 2|n >> 1|' half.cpp; echo News >NEWS; echo scratch >notes.txt`;
  const turns = [
    call('RunInSandbox', { command }),
    call('SubmitPatch', { summary: 'Shift. It truncated.', newFiles: ['NEWS'] }),
  ];
  const run = await inProcess(t, { patch: [turns] }, place);
  const { patch, pullRequest } = await run.repair({ preset: 'shell' });
  assertToldOnlyOfItsTools(run.requests);
  assert.deepEqual(
    run.requests.map(({ tools }) => tools.join()),
    Array(2).fill('RunInSandbox,SubmitPatch'),
  );
  assert.deepEqual(patch.match(/(?<=^\+\+\+ b\/).*/gm), ['NEWS', 'half.cpp']);
  assert.equal(pullRequest.subject, 'Shift');
});

test("the papers' presets keep their turns", async (t) => {
  for (const preset of ['infcode', 'cortexa']) {
    const run = await inProcess(t, { ...FIXES_IT, patch: [[[edit(BODIES.right), submit()]]] }, place);
    await run.repair({ preset, candidates: 1 });
    assertToldOnlyOfItsTools(run.requests);
    assert.match(run.of('reproducer')[0].body.messages[0].content, /You have 20 turns/);
    assert.match(
      run.of('patch')[0].body.messages[0].content,
      preset === 'infcode' ? /You have 50 turns/ : /single reply/,
    );
  }
});
