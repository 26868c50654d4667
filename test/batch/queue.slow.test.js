import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { execa } from 'execa';
import { history, issueOn, jsonl, patches, scriptedBatch, ticketOf } from '../support/batch.js';
import { makeFolder } from '../support/folders.js';
import { cppmend, environment, untilSaid } from '../support/product.js';

const project = history();
const PASSWORD = 'not-for-show';

/** A real Redis that keeps nothing on disk, so that a restart is the worst kind. */
async function startRedis(t) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const flags = ['--port', `${port}`, '--bind', '127.0.0.1', '--requirepass', PASSWORD, '--save', ''];
  let server;
  const start = () =>
    untilSaid((server = execa('redis-server', flags, { cwd: makeFolder(), reject: false })).stdout, /Ready to accept/);
  const stop = () => server.kill('SIGKILL') && server;
  await start();
  t.after(stop);
  return { url: `redis://:${PASSWORD}@127.0.0.1:${port}`, start, stop };
}

/** Each has a home of its own. */
function startWorker(t, redis, flags = [], variables = {}) {
  const worker = cppmend(['worker', '--redis', redis.url, ...flags], { env: environment(variables) });
  t.after(() => worker.kill('SIGKILL') && worker);
  return worker;
}

test('every issue gets one result, though a worker is killed and Redis restarts', async (t) => {
  const redis = await startRedis(t);
  const ids = ['a', 'b', 'c', 'd', 'e'];
  const workers = [];
  let killed;
  let restarted;
  const batch = await scriptedBatch(t, jsonl(ids.map((id) => issueOn(project, id))), async (request) => {
    if (request.role === 'patch' && !killed) {
      killed = { ticket: ticketOf(request), worker: workers[request.headers.authorization.at(-1)] };
      killed.worker.kill('SIGKILL');
    } else if (request.role === 'patch' && ticketOf(request) === killed.ticket) {
      // The lost issue has come to another worker, by its lease alone.
      await (restarted ??= redis.stop().then(redis.start));
    }
    return patches(request);
  });
  for (const number of [0, 1, 2]) {
    const key = { OPENAI_COMPATIBLE_API_KEY: `key-of-worker-${number}` };
    workers.push(startWorker(t, redis, ['--lease', '4', '--base-url', batch.url], key));
  }

  const { exitCode, stdout, stderr } = await batch.run(['--redis', redis.url]);
  assert.equal(exitCode, 0, stdout + stderr);
  assert.match(stderr, /Lost Redis/);
  assert.deepEqual(stderr.match(/^\w(?=: )/gm).sort(), ids);
  assert.deepEqual(
    batch.predictions().map(({ id }) => id),
    ids,
  );
  for (const { id, fix_patch: patch } of batch.predictions()) {
    assert.match(patch, /n >> 1/);
    assert.equal(batch.read(`runs/${id}/patch.diff`), patch);
    assert.doesNotMatch(batch.read(`runs/${id}/run.json`), /key-of-worker/);
  }
  for (const worker of workers.filter((worker) => worker !== killed.worker)) {
    worker.kill();
    assert.equal((await worker).exitCode, 0);
  }
});

test("a worker keeps its key from the queue's endpoint, and hands its issue back when stopped", async (t) => {
  const redis = await startRedis(t);
  let leaving;
  const batch = await scriptedBatch(t, jsonl([issueOn(project, 'a')]), async (request) => {
    if (leaving?.kill()) await leaving.then(() => (leaving = void startWorker(t, redis)));
    return patches(request);
  });

  const keyed = startWorker(t, redis, [], { OPENAI_COMPATIBLE_API_KEY: 'a-real-key' });
  assert.match((await batch.run(['--redis', redis.url])).stdout, /a failed. .*Give --base-url to `cppmend worker`/);
  assert.equal(batch.requests.length, 0);
  await (keyed.kill() && keyed);

  leaving = startWorker(t, redis, ['--lease', '3600']);
  assert.equal((await batch.run(['--redis', redis.url])).exitCode, 0);
  assert.match(batch.predictions()[0].fix_patch, /n >> 1/);
});

test('a Redis that refuses us is named, without the password', async (t) => {
  const redis = await startRedis(t);
  const complaint = async (url) => {
    const { exitCode, stderr } = await cppmend(['worker', '--redis', url]);
    assert.ok(exitCode > 0 && !stderr.includes(PASSWORD), stderr);
    return stderr;
  };
  assert.match(
    await complaint(redis.url.replace(PASSWORD, `${PASSWORD}x`)),
    /^cppmend: Redis at 127.0.0.1:\d+ .*WRONGPASS/,
  );
  assert.match(await complaint(redis.url.replace('redis:', 'http:')), /not a Redis URL/);
  await redis.stop();
  assert.match(await complaint(redis.url), /ECONNREFUSED.*Start it/);
});
