import assert from 'node:assert/strict';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { execa } from 'execa';
import { makeFolder } from '../support/folders.js';
import { listen, serveHttp } from '../support/http.js';
import { cppmend, environment } from '../support/product.js';

const root = makeFolder({ 'a.h': 'class Search {};\n' });
const PING = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' });

function post(url, headers, body = PING) {
  const json = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  return new Promise((resolve, reject) => {
    request(url, { method: 'POST', headers: { ...json, ...headers }, agent: false }, (response) =>
      text(response).then((answer) => resolve({ status: response.statusCode, answer }), reject),
    )
      .on('error', reject)
      .end(body);
  });
}

test('Streamable HTTP', async (t) => {
  const { url, authorization, connect } = await serveHttp(t, root);

  await t.test('listens on loopback and answers a client of either protocol era', async () => {
    assert.equal(new URL(url).hostname, '127.0.0.1');
    for (const mode of ['legacy', 'auto']) {
      const server = await connect({ versionNegotiation: { mode } });
      assert.equal((await server.call('FindClass', { className: 'Search' })).matches[0].file, 'a.h');
    }
  });

  await t.test('refuses what its guards should', async () => {
    const status = async (...args) => (await post(...args)).status;
    assert.equal(await status(url, { authorization }), 200);
    assert.equal(await status(url, {}), 401);
    assert.equal(await status(url, { authorization: 'Bearer wrong' }), 401);
    assert.equal(await status(url, { authorization, host: 'other.example' }), 403);
    assert.equal(await status(url, { authorization, origin: 'https://other.example' }), 403);
    assert.equal(await status(url.replace('/mcp', '/'), { authorization }), 404);
    assert.equal(await status(url, { authorization }, '{'), 400);
    assert.equal(await status(url, { authorization, 'content-length': 129 << 20 }), 413);
  });

  await t.test('names a port that is taken', async () => {
    const { exitCode, stderr } = await cppmend(['serve', root, '--http', new URL(url).port]);
    assert.equal(exitCode, 1);
    assert.match(stderr, /^cppmend: Port \d+ is taken.*Choose another/);
  });

  await t.test('passes the conformance scenarios that need no fixture tool', async (t) => {
    // The suite can't send a token, so a relay adds it.
    const relay = await listen(t, (incoming, outgoing) => {
      const options = { method: incoming.method, headers: { ...incoming.headers, authorization } };
      const forward = request(url, options, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(forward.on('error', () => outgoing.destroy()));
    });
    for (const scenario of ['server-initialize', 'ping', 'tools-list', 'prompts-list', 'dns-rebinding-protection']) {
      const { stdout } = await execa('conformance', ['server', '--url', `${relay}/mcp`, '--scenario', scenario], {
        preferLocal: true,
      });
      assert.match(stdout, /Passed: ([1-9])\/\1, 0 failed/, scenario);
    }
  });
});

test("the user's own token is used, and not printed", async (t) => {
  const { url, authorization } = await serveHttp(t, root, { env: environment({ CPPMEND_TOKEN: 'chosen-token' }) });
  assert.equal(authorization, 'Bearer $CPPMEND_TOKEN');
  assert.equal((await post(url, { authorization: 'Bearer chosen-token' })).status, 200);
});
