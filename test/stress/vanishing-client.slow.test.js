import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { test } from 'node:test';
import { execa } from 'execa';
import { makeFolder } from '../support/folders.js';
import { serveHttp } from '../support/http.js';
import { cppmend } from '../support/product.js';
import { CAPPED, cappedEnvironment, sized, until } from './load.js';

const root = makeFolder({ 'a.h': 'class A {};\n' });

/** A command that leaves its process group, and a way to count its processes by the length of their sleep. */
function sleepers() {
  const seconds = `${randomInt(1e8, 1e9)}`;
  const alive = async () => Number((await execa('pgrep', ['-cfx', `sleep ${seconds}`], { reject: false })).stdout);
  const input = { command: `setsid sleep ${seconds} & sleep ${seconds}`, timeoutSeconds: 3600 };
  return { call: { name: 'RunInSandbox', arguments: input }, alive };
}

test('a stdio client that vanishes in mid-job leaves no server and no command', CAPPED, async () => {
  for (let round = 0; round < sized(1, 20); round++) {
    const { call, alive } = sleepers();
    const server = cppmend(['serve', root], { env: cappedEnvironment() });
    const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
    for (const message of [
      { id: 1, method: 'initialize', params: hello },
      { method: 'notifications/initialized' },
      { id: 2, method: 'tools/call', params: call },
    ]) {
      server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    }
    await until(async () => (await alive()) === 2);
    server.stdin.destroy();
    assert.equal((await server).exitCode, 0);
    await until(async () => (await alive()) === 0);
  }
});

test('an HTTP client that vanishes while it waits loses its command', CAPPED, async (t) => {
  const server = await serveHttp(t, root, { env: cappedEnvironment({ CPPMEND_JOB_WAIT_SECONDS: '3600' }) });
  for (let round = 0; round < sized(1, 20); round++) {
    const { call, alive } = sleepers();
    const { client } = await server.connect();
    const refused = assert.rejects(client.callTool(call));
    await until(async () => (await alive()) === 2);
    await client.close();
    await refused;
    await until(async () => (await alive()) === 0);
  }
});

test('an HTTP client that never comes back for its job loses it', CAPPED, async (t) => {
  const server = await serveHttp(t, root, { env: cappedEnvironment({ CPPMEND_JOB_WAIT_SECONDS: '0.1' }) });
  const { call, alive } = sleepers();
  const tools = await server.connect();
  const { job } = (await tools.client.callTool(call)).structuredContent;
  while ((await alive()) < 2) await tools.client.callTool({ name: call.name, arguments: { job } });
  await until(async () => (await alive()) === 0);
  assert.match(await tools.error(call.name, { job }), /no job/);
});
