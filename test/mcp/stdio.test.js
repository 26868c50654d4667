import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execa } from 'execa';
import { getEncoding } from 'js-tiktoken';
import { limitLines } from '../../dist/mcp/request-size.js';
import { makeFolder } from '../support/folders.js';
import { BIN, environment, serve, toolsOf } from '../support/product.js';

const root = makeFolder({ 'a.h': 'class Search {};\n' });
const other = makeFolder({ 'b.h': 'class Search {};\n' });

test('the tool list', async (t) => {
  const server = await serve(t, [root, other]);
  const { tools } = await server.client.listTools();

  await t.test('is answered with nothing written and nothing indexed', () => {
    assert.deepEqual(readdirSync(server.env.CPPMEND_HOME), []);
  });

  await t.test('gives each tool a title, annotations and schemas that hosts take', () => {
    for (const { name, title, annotations, inputSchema, outputSchema } of tools) {
      assert.ok(title, name);
      assert.equal(annotations.openWorldHint, false, name);
      assert.ok('workspace' in inputSchema.properties && 'root' in inputSchema.properties, name);
      for (const schema of [inputSchema, outputSchema]) {
        assert.equal(schema.type, 'object', name);
        assert.ok(!schema.oneOf && !schema.anyOf && !schema.allOf, name);
      }
    }
    assert.match(server.client.getInstructions(), /QueryCodeIntent/);
  });

  await t.test('stays within a fifth of its size in version 0.1.0, with one root and with several', async (t) => {
    const encoding = getEncoding('o200k_base');
    for (const [list, released] of [
      [(await (await serve(t, root)).client.listTools()).tools, { characters: 11_670, tokens: 2720 }],
      [tools, { characters: 12_045, tokens: 2825 }],
    ]) {
      const json = JSON.stringify(list);
      const now = { characters: json.length, tokens: encoding.encode(json).length };
      for (const unit in now) assert.ok(now[unit] <= 1.2 * released[unit], `${now[unit]} ${unit}`);
    }
  });

  await t.test("explains the shared arguments in each tool, since hosts drop the server's instructions", () => {
    for (const { name, inputSchema } of tools) {
      for (const shared of ['workspace', 'cursor', 'job', 'cancel'].filter((own) => own in inputSchema.properties))
        assert.ok(inputSchema.properties[shared].description, `${name}.${shared}`);
    }
    assert.match(tools.find(({ name }) => name === 'ApplyPatch').description, /the user's files/);
  });

  await t.test('serves each of several roots, by path or by name', async () => {
    const fileIn = async (wanted) =>
      (await server.call('FindClass', { className: 'Search', root: wanted })).matches[0].file;
    assert.deepEqual([await fileIn(root), await fileIn(basename(other))], ['a.h', 'b.h']);
    assert.match(await server.error('FindClass', { className: 'Search' }), /several roots.*Set `root` to one of/);
    assert.match(await server.error('FindClass', { className: 'Search', root: '/usr' }), /not a root of this server/);
  });

  await t.test('names what is wrong with a call', async () => {
    assert.match(await server.error('FindClas', {}), /no tool "FindClas". The nearest is FindClass/);
    assert.match(await server.error('FindClass', {}), /className: required. It takes: className/);
    assert.match(await server.error('FindClass', { className: 'A', colour: 1 }), /Unrecognized key: "colour"/);
    assert.match(await server.error('FindClass', { className: 'A', workspace: '../x' }), /workspace: use 1 to 64/);
    assert.match(await server.error('FindClass', { className: 'Search', root, cursor: 'x' }), /cursor is not one/);
  });
});

test('--read-only offers no tool that edits or runs', async (t) => {
  const server = await serve(t, root, { args: ['--read-only'] });
  const { tools } = await server.client.listTools();
  assert.ok(tools.some(({ name }) => name === 'FindClass'));
  assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
  for (const name of ['ApplyPatch', 'RunInSandbox', 'CheckCode', 'RunTests', 'SelectPatch', 'Workspace']) {
    assert.match(await server.error(name, {}), /read-only/);
  }
});

test('a server started in / with no root asks for one', async (t) => {
  const server = await serve(t, undefined);
  assert.match(await server.error('FindClass', { className: 'Search' }), /without a repository. Ask the user/);
  assert.deepEqual(readdirSync(server.env.CPPMEND_HOME), []);
});

test('the 1.x client works, from / with a bare PATH, as a desktop host starts us', async (t) => {
  const client = new Client({ name: 'test', version: '1' });
  const env = { ...environment(), PATH: '/usr/bin:/bin' };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'serve', root], env, cwd: '/' }),
  );
  t.after(() => client.close());
  await client.listTools();
  const server = toolsOf(client);
  assert.equal((await server.call('FindClass', { className: 'Search' })).matches.length, 1);
  assert.equal((await server.call('RunInSandbox', { command: 'exit 7' })).exitCode, 7);
});

test("the MCP Inspector's command line calls a tool", async () => {
  const call = ['--method', 'tools/call', '--tool-name', 'FindClass', '--tool-arg', 'className=Search'];
  const { stdout } = await execa('node', ['index.js', process.execPath, BIN, 'serve', root, ...call], {
    cwd: 'node_modules/@modelcontextprotocol/inspector-cli/build',
    env: environment(),
  });
  assert.equal(JSON.parse(stdout).structuredContent.matches[0].qualifiedName, 'Search');
});

test('long work becomes a job that can be awaited or stopped', async (t) => {
  const server = await serve(t, root, { env: environment({ CPPMEND_JOB_WAIT_SECONDS: '0.05' }) });
  await server.client.listTools();
  const raw = async (input) =>
    (await server.client.callTool({ name: 'RunInSandbox', arguments: input })).structuredContent;

  const short = await raw({ command: 'sleep 0.5; echo finished' });
  assert.equal(short.running, true);
  assert.ok(short.hint.startsWith(`Call RunInSandbox with {"job":"${short.job}"}`));
  assert.match(await server.error('RunTests', { job: short.job }), /belongs to RunInSandbox/);
  assert.match((await server.call('RunInSandbox', { job: short.job })).output, /finished/);

  const { job } = await raw({ command: 'sleep 600' });
  assert.deepEqual(await raw({ job, cancel: true }), { running: false, job, cancelled: true });
  assert.match(await server.error('RunInSandbox', { job }), /no job/);
});

test('--results text sends the text alone, and promises no more', async (t) => {
  const { client } = await serve(t, root, { args: ['--results', 'text'] });
  assert.ok((await client.listTools()).tools.every((tool) => !('outputSchema' in tool)));
  const result = await client.callTool({ name: 'FindClass', arguments: { className: 'Search' } });
  assert.equal(result.structuredContent, undefined);
  assert.match(result.content[0].text, /Search.*a\.h:1/);
});

test('what hosts and models send', async (t) => {
  const server = await serve(t, makeFolder({ 'a.h': 'int old1;\nint old2;\nint old3;\nint old4;\n' }));

  await t.test('null, empty and quoted arguments mean what they seem to', async () => {
    const loose = { pattern: 'old', path: null, workspace: null, cursor: '', limit: '1', regex: 'false' };
    assert.equal((await server.call('SearchText', loose)).matches.length, 1);
    const edits = JSON.stringify([{ file: 'a.h', search: 'old1', replace: 'x' }]);
    assert.equal((await server.call('ApplyPatch', { edits, patch: null, dryRun: true })).files.length, 1);
    assert.match(await server.error('ApplyPatch', { edits, workspace: '' }), /workspace: use 1 to 64/);
    assert.equal((await server.call('RunInSandbox', { command: 'true', job: null, cancel: null })).exitCode, 0);
  });

  await t.test('a cursor is refused once an edit has moved the items before it', async () => {
    const page = (cursor) => ({ pattern: 'old', limit: 2, cursor });
    const { nextCursor, hint } = await server.call('SearchText', page());
    assert.ok(hint.includes(nextCursor));
    await server.call('ApplyPatch', { edits: [{ file: 'a.h', search: 'old4', replace: 'old5' }] });
    assert.equal((await server.call('SearchText', page(nextCursor))).matches.length, 2);
    await server.call('ApplyPatch', { edits: [{ file: 'a.h', search: 'old1', replace: 'new1' }] });
    assert.match(await server.error('SearchText', page(nextCursor)), /have changed.*without `cursor`/);
  });

  await t.test('a request of any size gets an answer or a refusal', async () => {
    assert.match(await server.error('ApplyPatch', { patch: 'x'.repeat(17_000_000) }), /patch: Too big/);
    await assert.rejects(server.call('ApplyPatch', { patch: 'x'.repeat(129 << 20) }), /larger than 128 MB/);
    await server.client.ping();
  });
});

test("a refused line's id is found at either end, however the line is cut", async () => {
  const params = { id: 9, text: '"id":8}'.repeat(1000) };
  const lines = [{ id: 1, params }, { id: 2 }, { params, id: 'three', jsonrpc: '2.0' }, { params }];
  const bytes = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  for (const size of [7, 1500, bytes.length]) {
    const refused = [];
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const passed = await Readable.from(chunks)
      .pipe(limitLines((id) => refused.push(id), 2000))
      .toArray();
    assert.deepEqual([passed.map(String), refused], [['{"id":2}\n'], [1, 'three', null]]);
  }
});
