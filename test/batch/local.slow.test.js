import assert from 'node:assert/strict';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call } from '../../examples/scripted-model.js';
import { history, issueOn, jsonl, patches, scriptedBatch, ticketOf } from '../support/batch.js';
import { makeFolder } from '../support/folders.js';
import { edit } from '../support/repair.js';

const project = history();

test("a batch gives the harness's predictions, names what went wrong, and redoes only that", async (t) => {
  const clones = makeFolder();
  symlinkSync(project.repo, join(clones, 'acme+half'));
  const benchmarkRecord = {
    org: 'acme',
    repo: 'half',
    number: 12,
    title: 'SECRET title',
    body: 'SECRET body',
    base: { label: 'acme:main', ref: 'main', sha: project.base },
    resolved_issues: [{ number: 11, title: 'half(-3) is wrong. Ticket 12.', body: null }],
    fix_patch: 'SECRET',
    test_patch: 'SECRET',
    f2p_tests: { SECRET: {} },
  };
  const lost = issueOn({ ...project, base: 'absent' }, 'lost');
  const snoops = [
    call('RunInSandbox', { command: `git log --all -p; cat '${project.repo}/half.cpp' ../*.jsonl` }),
    edit('new', 'old', 'test/half.txt'),
  ];
  const script = (request) =>
    request.role === 'patch' && request.turn === 0 ? [...snoops, patches(request)] : patches(request);
  const batch = await scriptedBatch(t, jsonl([benchmarkRecord, '{', lost, issueOn(project, 'own')]), script);
  const flags = ['--clones', join(clones, '{owner}+{name}')];

  const first = await batch.run(flags);
  assert.equal(first.exitCode, 1);
  assert.match(first.stdout, /^issues.jsonl:2: .*not valid JSON/m);
  assert.match(first.stdout, /^issues.jsonl:3: lost failed. The base can't be checked out/m);
  assert.match(first.stdout, /^3 issues: .*1 failed\n\d+ turns, .* tokens, cost unknown$/m);
  assert.doesNotMatch(JSON.stringify(batch.requests), /SECRET/);

  const [{ fix_patch: patch, ...fields }, failed, own] = batch.predictions();
  assert.deepEqual(fields, { id: 'acme__half-12', org: 'acme', repo: 'half', number: 12 });
  assert.match(patch, /^\+ {2}return n >> 1;$/m);
  assert.doesNotMatch(patch, /test\/half.txt/);
  assert.deepEqual(failed, { id: 'lost', fix_patch: '' });
  assert.equal(own.fix_patch, batch.read('runs/own/patch.diff'));
  assert.match(own.fix_patch, /test\/half.txt/);
  const roots = join(batch.env.CPPMEND_HOME, 'roots');
  assert.deepEqual(existsSync(roots) ? readdirSync(roots) : [], []);

  const asked = batch.requests.length;
  const second = await batch.run([...flags, '--json']);
  assert.equal(batch.requests.length, asked);
  assert.equal(JSON.parse(second.stdout).turns, asked);
  assert.match(second.stderr, /^Budget of each issue: .*\nlost: failed[^\n]*$/);
  assert.match((await batch.run(['--seed', '5'])).stderr, /began with seed 0. Repeat those options/);
});

test('a spent total or a kill leaves issues open, and later runs repeat no finished model call', async (t) => {
  const usage = { prompt_tokens: 990, completion_tokens: 10 };
  let victim;
  const answered = [];
  const script = (request) => {
    if (victim && ticketOf(request) === 'b' && request.role === 'patch' && request.turn === 1) {
      victim.kill('SIGKILL');
      victim = undefined;
      return { status: 500 };
    }
    answered.push(JSON.stringify([ticketOf(request), request.role, request.turn]));
    const reply = patches(request);
    return typeof reply === 'string' ? { text: reply, usage } : { calls: [reply], usage };
  };
  const batch = await scriptedBatch(t, jsonl(['a', 'b'].map((id) => issueOn(project, id))), script);

  const poor = await batch.run(['--jobs', '1', '--total-tokens', '1000', '--json']);
  assert.equal(poor.exitCode, 1);
  assert.deepEqual(JSON.parse(poor.stdout).unfinished, ['a', 'b']);
  assert.equal(answered.length, 1);

  assert.equal((await (victim = batch.run(['--jobs', '1']))).signal, 'SIGKILL');
  const last = await batch.run();
  assert.equal(last.exitCode, 0, last.stdout + last.stderr);
  assert.deepEqual(answered, [...new Set(answered)]);
  assert.deepEqual(
    batch.predictions().map(({ fix_patch: patch }) => patch.includes('n >> 1')),
    [true, true],
  );
});
