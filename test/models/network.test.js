// Slow servers, proxies and embedding services, all on loopback.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { ask } from '../../dist/models/ask.js';
import { openModel } from '../../dist/models/providers.js';
import { EndpointEmbedder } from '../../dist/intent/embeddings/endpoint.js';
import { listen } from '../support/http.js';

const ID = 'openai-compatible:scripted';
const REQUEST = { system: 'The role', messages: [{ role: 'user', content: 'The task' }] };
const piece = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;
const embedderAt = (baseUrl) => new EndpointEmbedder({ baseUrl, model: 'any', batchSize: 8, maxCharacters: 2000 });

test('a reply is read as it arrives, however its bytes are cut', async (t) => {
  const rest = Buffer.from(`${piece('é')}data: [DONE]\n\n`);
  const cut = rest.indexOf('é') + 1;
  let finish;
  const origin = await listen(t, (_, response) => {
    response.write(Buffer.concat([Buffer.from(piece('Caf')), rest.subarray(0, cut)]));
    finish = () => response.writableEnded || response.end(rest.subarray(cut));
  });
  const reply = await ask(openModel(ID, {}, origin), REQUEST, { retries: 0, onReceive: () => finish() });
  assert.equal(reply.text, 'Café');
});

test('timeoutSeconds bounds the silence before and within a reply, which is not tried again', async (t) => {
  const silences = [() => undefined, (_, response) => response.write(piece('Hi'))].map(async (handler) => {
    const model = openModel(ID, { [ID]: { timeoutSeconds: 0.1 } }, await listen(t, handler));
    await assert.rejects(ask(model, REQUEST), { kind: 'timed-out', message: /Raise timeoutSeconds/ });
  });
  await Promise.all(silences);
});

test('models and embeddings are reached through the proxy, and a local server is not', async (t) => {
  const origin = await listen(t, ({ url }, response) =>
    response.end(url.endsWith('embeddings') ? '{"data": [{"embedding": [1]}]}' : `${piece('Hi')}data: [DONE]\n\n`),
  );
  // Every tunnel of this proxy ends at the server above, and it has no certificate for HTTPS.
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    t.after(() => socket.destroy());
    if (url.endsWith(':443')) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(new URL(origin).port, '127.0.0.1')).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close());
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name];
  process.env.HTTPS_PROXY = process.env.HTTP_PROXY = `http://127.0.0.1:${proxy.address().port}`;
  const askAt = (url) => ask(openModel(ID, {}, url), REQUEST, { retries: 0 });

  assert.equal((await askAt(origin)).text, 'Hi');
  assert.equal((await askAt('http://model.invalid/v1')).text, 'Hi');
  await assert.rejects(askAt('https://model.invalid/v1'), /Proxy response \(403\)/);
  assert.equal((await embedderAt('http://embeddings.invalid/v1').embed(['text'], 'query')).length, 1);
  assert.deepEqual(tunnels, ['model.invalid:80', 'model.invalid:443', 'embeddings.invalid:80']);
});

test("embeddings come with no index, as Gemini's do, and past the 500 that llama.cpp gives a long text", async (t) => {
  const lengths = [];
  const origin = await listen(t, async (request, response) => {
    const { input } = await json(request);
    lengths.push(input.map(({ length }) => length).join());
    const message = 'input (596 tokens) is too large to process. increase the physical batch size';
    if (input.some(({ length }) => length > 500))
      return response.writeHead(500).end(JSON.stringify({ error: { message } }));
    response.end(JSON.stringify({ data: input.map(({ length }) => ({ embedding: [length] })) }));
  });
  const vectors = await embedderAt(origin).embed(['abc', 'a', 'x'.repeat(800)], 'passage');
  assert.deepEqual(
    vectors.map(([length]) => length),
    [3, 1, 400],
  );
  assert.deepEqual(lengths, ['3,1,800', '3,1', '800', '400']);
});
