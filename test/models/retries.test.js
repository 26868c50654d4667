import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openModel, openModels } from '../../dist/models/providers.js';
import { call, startScriptedModel } from '../../examples/scripted-model.js';
import { listen } from '../support/http.js';

process.env.CPPMEND_RETRY_SECONDS = '0.001';
const { ask } = await import('../../dist/models/ask.js');

const ID = 'openai-compatible:scripted';
const QUESTION = { system: 'The role', messages: [{ role: 'user', content: 'The task' }] };

/** Asks a model that gives these replies in order, the last for ever. */
async function asking(t, ...replies) {
  const { url, requests, close } = await startScriptedModel(() => replies[requests.length - 1] ?? replies.at(-1));
  t.after(close);
  const waits = [];
  const onRetry = (_, waitMs) => waits.push(waitMs);
  const reply = await ask(openModel(ID, {}, url), QUESTION, { onRetry }).catch((failure) => failure);
  return { reply, waits, requests };
}

test('429, 5xx and a dropped stream are tried again with the same request', async (t) => {
  const failures = [{ status: 429 }, { status: 500 }, { status: 529 }, { calls: [call('Half')], drop: true }];
  const { reply, requests } = await asking(t, ...failures, 'Whole');
  assert.deepEqual([reply.text, reply.calls], ['Whole', []]);
  assert.equal(requests.length, 5);
  assert.deepEqual(requests[4].body, requests[0].body);
});

test('Retry-After is honoured in seconds and in milliseconds', async (t) => {
  const after = (headers) => ({ status: 429, headers });
  const began = performance.now();
  const { waits } = await asking(t, after({ 'retry-after': '1' }), after({ 'retry-after-ms': '200' }), 'Done');
  assert.deepEqual(waits, [1000, 200]);
  assert.ok(performance.now() - began >= 1190);
});

test('a Retry-After date that is hours away ends the wait at once', async (t) => {
  const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
  const { reply, requests } = await asking(t, { status: 429, headers: { 'retry-after': tomorrow } });
  assert.equal(requests.length, 1);
  assert.ok(reply.retryAfterMs > 80_000_000);
});

test('failures are told apart, and only transient ones are tried again', async (t) => {
  for (const [status, error, kind, tries] of [
    [503, 'Busy', 'transient', 7],
    [401, 'Wrong key', 'refused', 1],
    [404, 'No such model', 'refused', 1],
    [429, 'insufficient_quota', 'refused', 1],
    [400, 'prompt is too long: 210000 tokens > 200000 maximum', 'context-full', 1],
    [400, "This model's maximum context length is 8192 tokens", 'context-full', 1],
    [400, 'The input token count exceeds the maximum number of tokens allowed', 'context-full', 1],
    [400, 'Tools are not supported', 'rejected', 1],
  ]) {
    const { reply, requests } = await asking(t, { status, error });
    assert.deepEqual([reply.kind, requests.length], [kind, tries], error);
    assert.ok(reply.message.includes(`answered ${status}: ${error}`), reply.message);
  }
});

test('a server may answer with no stream, or end its stream with [DONE] alone', async (t) => {
  const { reply } = await asking(t, { calls: [call('First', { a: 1 }), call('Second')], plain: true });
  assert.deepEqual(
    reply.calls.map(({ name, input }) => [name, input]),
    [
      ['First', { a: 1 }],
      ['Second', {}],
    ],
  );
  const origin = await listen(t, (_, response) =>
    response.end('data: {"choices":[{"delta":{"content":"Hi"}}]}\r\n\r\ndata: [DONE]\r\n\r\n'),
  );
  assert.equal((await ask(openModel(ID, {}, origin), QUESTION, { retries: 0 })).text, 'Hi');
});

test("OpenAI's key goes to no compatible endpoint, and a key that an error repeats is hidden", async (t) => {
  process.env.OPENAI_API_KEY = 'the-key-of-openai';
  delete process.env.OPENAI_COMPATIBLE_API_KEY;
  assert.equal((await asking(t, 'Hi')).requests[0].headers.authorization, undefined);
  process.env.OPENAI_COMPATIBLE_API_KEY = 'the-key-of-the-endpoint';
  const { reply } = await asking(t, { status: 401, error: 'Wrong key: the-key-of-the-endpoint' });
  assert.match(reply.message, /Wrong key: \[key\]/);
});

test('a model that is set up wrongly is refused before any request', () => {
  delete process.env.ANTHROPIC_API_KEY;
  assert.throws(() => openModels(['anthropic:claude'], {}), /no API key.*Set ANTHROPIC_API_KEY/);
  assert.throws(() => openModels([ID], {}), /no endpoint.*--base-url/);
  assert.throws(() => openModels([ID], {}, 'localhost:8000'), /not an http/);
  assert.throws(() => openModels([ID], {}, 'http://localhost/v1?key=secret'), /holds a user, a password or a query/);
  assert.throws(() => openModels(['gpt-5'], {}), /PROVIDER:NAME/);
});
