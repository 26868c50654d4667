// `cppmend fix` from outside: a scripted model, and the real compiler, tests and sandbox.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call } from '../../examples/scripted-model.js';
import { git, makeFolder } from '../support/folders.js';
import { cppmend, environment } from '../support/product.js';
import {
  BODIES,
  edit,
  FIXES_IT,
  halfProject,
  ISSUE,
  MODEL,
  scripted,
  submit,
  submitReproduction,
  testThat,
  writes,
} from '../support/repair.js';

const place = { root: halfProject(), env: environment() };

test('a verified run stops when two candidates agree, and leaves the checkout alone until --apply', async (t) => {
  const key = 'a-key-that-must-stay-secret';
  const scratch = call('RunInSandbox', { command: 'echo scratch > notes.txt; c++ -c half.cpp' });
  const run = await scripted(
    t,
    {
      reproducer: [
        [
          submitReproduction(testThat('half(4) == 2')),
          submitReproduction(testThat('hlaf(-3) == -2')),
          submitReproduction(),
        ],
      ],
      patch: [
        [[edit(BODIES.right), scratch], call('RunReproduction'), submit(`I saw ${key}.`)],
        writes(`${BODIES.right}  // A shift rounds down.`),
      ],
      pullRequest: [
        [
          [
            edit('== 2 && half(-3) == -2', '== 2', 'test/half_test.cpp'),
            call('SubmitPullRequest', { subject: 'Round down', body: '' }),
          ],
        ],
      ],
    },
    {
      ...place,
      env: { ...place.env, OPENAI_COMPATIBLE_API_KEY: key },
      issue: `\uFEFF${ISSUE.replaceAll('\n', '\r\n')}`,
    },
  );
  const { exitCode, stdout, stderr } = await run.fix();
  assert.equal(exitCode, 0, stderr);
  assert.match(stderr, /Reproduce\n[^]*Localize[^]*Generate.*turns.*tokens, cost unknown[^]*Candidate 1[^]*Select/);
  assert.match(stdout, /^Candidates\n {2}Candidate 0: valid, selected\n {2}Candidate 1: duplicate of 0$/m);
  assert.match(stdout, /Verdict: verified[^]*1 test of the project ran, and 0 could not/);

  const result = run.json();
  assert.deepEqual([result.format, result.verdict, result.cost], [1, 'verified', null]);
  assert.deepEqual(
    result.candidates.map(({ status }) => status),
    ['valid', 'duplicate'],
  );
  assert.equal(result.turns, run.requests.length);
  const [passing, typo] = run.of('reproducer').at(-1).results;
  assert.match(passing, /^Not accepted/);
  assert.match(typo, /^Not accepted[^]*hlaf/);
  assert.match(run.of('patch')[2].results.at(-1), /The reproduction passes/);
  assert.match(run.read('reproduction/files/repro.cpp'), /half\(-3\) == -2/);
  assert.match(run.read('reproduction/summary.txt'), /half\(-3\) is -1[^]*\+\+/);

  assert.equal(result.localization.by, 'ranking', 'the Localizer only talked');
  assert.equal(result.localization.entities[0].qualifiedName, 'half');
  assert.ok(run.of('patch')[0].task.includes(ISSUE) && run.of('patch')[0].task.includes('return n / 2;'));

  for (const { body, headers, tools } of run.requests) {
    assert.equal(headers.authorization, `Bearer ${key}`);
    assert.equal(tools.filter((name) => name.startsWith('Submit')).length, 1);
    for (const { function: tool } of body.tools)
      for (const ours of ['workspace', 'root', 'job']) assert.ok(!(ours in tool.parameters.properties), tool.name);
  }
  const [earlier, later] = run
    .of('patch')
    .slice(1)
    .map(({ body }) => body);
  assert.deepEqual(
    { ...later, messages: later.messages.slice(0, earlier.messages.length) },
    earlier,
    'a cacheable prefix',
  );
  for (const file of readdirSync(run.out, { recursive: true }).filter((name) => name.includes('.')))
    assert.ok(!run.read(file).includes(key), file);

  assert.equal(git(place.root, 'status', '--porcelain', '--ignored'), '');
  assert.equal(git(place.root, 'apply', '--numstat', join(run.out, 'patch.diff')), '1\t1\thalf.cpp');
  assert.equal(
    git(place.root, 'apply', '--numstat', join(run.out, 'pull-request.patch')),
    '1\t1\thalf.cpp\n1\t1\ttest/half_test.cpp',
  );
  assert.match((await run.fix()).stderr, /holds a run already.*--resume/);
  t.after(() => git(place.root, 'checkout', '.'));
  const applied = JSON.parse((await run.fix(['--resume', '--apply', '--json'])).stdout);
  assert.deepEqual([applied.applied, applied.turns], [true, run.requests.length]);
  assert.equal(git(place.root, 'status', '--porcelain'), ' M half.cpp');
  assert.ok(readFileSync(join(place.root, 'half.cpp'), 'utf8').includes(BODIES.right));
});

test('with no reproduction the run goes on, ends unverified, and applies nothing', async (t) => {
  const run = await scripted(t, { patch: [writes(BODIES.right), writes(BODIES.right)] }, place);
  const { exitCode, stdout, stderr } = await run.fix(['--apply']);
  assert.equal(exitCode, 3);
  assert.match(stderr, /Two candidates agree on a patch/);
  assert.doesNotMatch(stdout, /Candidate 2|the reproduction ran/);
  assert.match(stdout, /Verdict: unverified[^]*! .*reproduction/);
  assert.ok(run.read('patch.diff').includes(BODIES.right));
  assert.equal(git(place.root, 'status', '--porcelain'), '');
});

test('a patch that does not build is none', async (t) => {
  const run = await scripted(t, { ...FIXES_IT, patch: [writes(BODIES.broken)] }, place);
  const { exitCode, stdout } = await run.fix(['--candidates', '1']);
  assert.equal(exitCode, 4);
  assert.match(run.of('patch')[2].results.at(-1), /does not build[^]*shift/);
  assert.match(stdout, /Candidate 0: does-not-build[^]*Verdict: none[^]*0 tests of the project ran/);
  assert.equal(run.read('patch.diff'), '');
});

test('a project that does not build is said to, before any role starts', async (t) => {
  const root = makeFolder({ 'CMakeLists.txt': 'message(FATAL_ERROR "No")\n' });
  const run = await scripted(t, () => ({ status: 401, error: 'Wrong key' }), { ...place, root });
  assert.match((await run.fix()).stderr, /^Prepare[^]*does not build as it is[^]*^Reproduce/m);
});

test('bad input is named, with a next step and no stack, and changes nothing', async (t) => {
  const { url } = await scripted(t, () => ({ status: 401, error: 'Wrong key' }), place);
  const out = join(makeFolder(), 'run');
  const model = ['--model', MODEL, '--base-url', url];
  for (const [flags, input, code, message] of [
    [[], ISSUE, 2, /--model/],
    [['--model', 'gpt-5'], ISSUE, 2, /PROVIDER:NAME/],
    [[...model, '--candidates', '0'], ISSUE, 2, /whole number above 0/],
    [['--model', 'anthropic:claude'], ISSUE, 1, /Set ANTHROPIC_API_KEY/],
    [model, ' \n', 1, /The issue is empty/],
    [[...model, '--root', join(out, 'missing')], ISSUE, 1, /is not a folder/],
    [[...model, '--out', place.root], ISSUE, 2, /part of the repository/],
    [model, ISSUE, 1, /answered 401: Wrong key.*Check the model's name/],
  ]) {
    assert.ok(!existsSync(out));
    const env = { ...place.env, ANTHROPIC_API_KEY: '' };
    const { exitCode, stderr } = await cppmend(['fix', '-', '--root', place.root, '--out', out, ...flags], {
      env,
      input,
    });
    assert.equal(exitCode, code, stderr);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^\s+at /m);
    assert.doesNotMatch(stderr, /^Generate/m, 'a stage that is never reached has no heading');
  }
  assert.equal(git(place.root, 'status', '--porcelain', '--ignored'), '');
});
