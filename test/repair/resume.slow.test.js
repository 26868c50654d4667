import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, voteFor } from '../../examples/scripted-model.js';
import { cppmend, environment } from '../support/product.js';
import { BODIES, edit, halfProject, inProcess, submit, submitReproduction, writes } from '../support/repair.js';

test('after Ctrl-C or kill -9 at every stage, --resume repeats no finished model call', async (t) => {
  const place = { root: halfProject(), env: environment() };
  let running;
  const cut = new Set();
  /** The first time that this turn is asked for, the run gets the signal and no answer. */
  const cutOnce = (signal, reply) => {
    let done = false;
    return (request) => {
      if (done) return typeof reply === 'function' ? reply(request) : reply;
      done = true;
      cut.add(request);
      process.kill(running.pid, signal);
      return running.then(() => ({ status: 500 }));
    };
  };
  const read = call('ReadCode', { file: 'half.cpp' });
  const run = await inProcess(
    t,
    {
      reproducer: [[read, cutOnce('SIGINT', submitReproduction())]],
      localizer: [[read, cutOnce('SIGKILL', 'Nowhere.')]],
      patch: [writes(BODIES.right), [edit(BODIES.alsoRight), cutOnce('SIGKILL', read), submit()]],
      tests: [[cutOnce('SIGKILL', call('SubmitTests', { tests: [] }))]],
      vote: [[voteFor(BODIES.alsoRight, 'Portable.')], [cutOnce('SIGINT', voteFor(BODIES.alsoRight, 'Portable.'))]],
    },
    place,
  );
  const sitting = () => (running = run.fix(['--resume', '--candidates', '2']));

  const interrupted = await sitting();
  assert.equal(interrupted.exitCode, 1);
  assert.match(interrupted.stderr, /Interrupted\. .*--resume/);
  for (const stage of ['localizer', 'patch']) assert.equal((await sitting()).signal, 'SIGKILL', stage);

  // As if an edit had been made and the kill had come before its record.
  const workspaces = (input) => cppmend(['call', ...input, '--root', place.root, '--json'], place);
  const [{ name }] = JSON.parse((await workspaces(['Workspace', '--action', 'list'])).stdout).workspaces;
  const unrecorded = { workspace: name, ...edit('return 0;', BODIES.alsoRight).input };
  assert.equal((await workspaces(['ApplyPatch', JSON.stringify(unrecorded)])).exitCode, 0);

  assert.equal((await sitting()).signal, 'SIGKILL');
  assert.equal((await sitting()).exitCode, 1);
  const { exitCode, stderr } = await sitting();
  assert.equal(exitCode, 0, stderr);
  assert.ok(run.read('patch.diff').includes(BODIES.alsoRight));

  const answered = run.requests.filter((request) => !cut.has(request));
  assert.equal(new Set(answered.map(({ body }) => JSON.stringify(body))).size, answered.length);
  assert.deepEqual([cut.size, answered.length, run.json().turns], [5, 13, 13]);

  await assert.rejects(run.repair({ issue: 'Another issue' }), /about another issue/);
  writeFileSync(join(run.out, 'run.json'), JSON.stringify({ format: 2 }));
  await assert.rejects(run.repair(), /has format 2, and this cppmend reads format 1/);
});
