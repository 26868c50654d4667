import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { makeFolder, writeFiles } from '../support/folders.js';
import { listen } from '../support/http.js';
import { cppmend, environment, serve } from '../support/product.js';
import { LEDGER } from './ledger.js';

/** The scripted model knows two topics, each under two words that share no stem. */
const TOPICS = [/password|login/i, /interest|dividend/i];

/** A scripted embeddings endpoint. `intercept` may answer a request itself, and then gives true. */
async function endpoint(t, intercept = () => false, options = {}) {
  const requests = [];
  const origin = await listen(t, async (request, response) => {
    const body = await json(request);
    if (intercept(body, response)) return;
    requests.push({ ...body, authorization: request.headers.authorization });
    const data = body.input.map((text, index) => ({ index, embedding: [...TOPICS.map((it) => +it.test(text)), 0.1] }));
    response.end(JSON.stringify({ data: data.reverse() }));
  });
  const settings = { embeddings: { endpoint: { baseUrl: `${origin}/v1`, model: 'scripted', ...options } } };
  const env = environment({ settings, CPPMEND_EMBEDDING_MODEL: '', EMBEDDING_KEY: 'sesame' });
  return { env, requests, sent: () => requests.flatMap(({ input }) => input) };
}

const root = makeFolder(LEDGER);
const index = async (env, folder = root) => JSON.parse((await cppmend(['index', folder, '--json'], { env })).stdout);
const locate = async (env, input) =>
  JSON.parse((await cppmend(['locate', '-', '--root', root, '--json'], { env, input })).stdout);

test('an endpoint gets queries and passages within its limits, and is tried again when busy', async (t) => {
  let busy = true;
  const refusing = ({ input }, response) => {
    const status = busy ? 429 : input.length > 2 || input.some(({ length }) => length > 200) ? 413 : 0;
    busy = false;
    return status && response.writeHead(status, { 'retry-after': '0' }).end();
  };
  const inputTypes = { query: 'query', passage: 'passage' };
  const { env, requests } = await endpoint(t, refusing, { inputTypes, apiKeyVariable: 'EMBEDDING_KEY', batchSize: 4 });
  assert.ok((await index(env)).embedded > 10);
  assert.ok(requests.every((it) => it.input_type === 'passage' && it.authorization === 'Bearer sesame'));
  const { symbols, notes } = await locate(env, 'login');
  assert.deepEqual([symbols[0].qualifiedName, symbols[0].reason], ['ledger::verifyPassword', 'close in meaning']);
  assert.equal(notes, undefined);
  assert.deepEqual([requests.at(-1).input_type, requests.at(-1).input], ['query', ['login']]);
});

test('a killed run is resumed, an edit costs one passage, and another model starts afresh', async (t) => {
  const folder = makeFolder(LEDGER);
  const killAtThird = () => first.requests.length === 2 && !running.killed && running.kill('SIGKILL');
  const first = await endpoint(t, killAtThird, { batchSize: 2 });
  const running = cppmend(['index', folder], { env: first.env });
  assert.equal((await running).signal, 'SIGKILL');
  const { embedded } = await index(first.env, folder);
  assert.equal(first.sent().length, embedded);

  writeFiles(folder, { 'src/session.cpp': `\n\n${LEDGER['src/session.cpp'].replace('kRetries', '7')}` });
  await index(first.env, folder);
  assert.match(first.sent().slice(embedded).join('|'), /^[^|]*socketTo\(port, 7\)[^|]*$/);

  const second = await endpoint(t);
  await index({ ...second.env, CPPMEND_HOME: first.env.CPPMEND_HOME }, folder);
  assert.equal(second.sent().length, embedded);
});

test('an endpoint that never answers holds up no query and no exit', async (t) => {
  const { env } = await endpoint(t, () => true);
  const { symbols, notes } = await locate(env, 'password');
  assert.equal(symbols[0].qualifiedName, 'ledger::verifyPassword');
  assert.match(notes[0], /endpoint can't be reached: Request timed out.*words, names and history alone/);
  const { call } = await serve(t, root, { env });
  await call('QueryCodeIntent', { query: 'password' });
  assert.equal((await call('FindClass', { className: 'Account' })).matches.length, 1);
});

test('an endpoint that embeds the query but no passage holds up no query', async (t) => {
  const inputTypes = { query: 'query', passage: 'passage' };
  const { env } = await endpoint(t, (body) => body.input_type === 'passage', { inputTypes });
  const { symbols, notes } = await locate(env, 'password');
  assert.equal(symbols[0].qualifiedName, 'ledger::verifyPassword');
  assert.match(notes[0], /ready for 0 of \d+ passages/);
});

test("a model that can't be downloaded costs only the embeddings", async (t) => {
  const HF_ENDPOINT = await listen(t, (_, response) => response.writeHead(404).end());
  const env = environment({ CPPMEND_EMBEDDING_MODEL: 'nobody/nothing', HF_ENDPOINT });
  const { embedded, notes } = await index(env);
  assert.equal(embedded, 0);
  assert.match(notes[0], /nobody\/nothing can't be used.*CPPMEND_EMBEDDING_MODEL/);
  const answer = await locate(env, 'password');
  assert.equal(answer.symbols[0].qualifiedName, 'ledger::verifyPassword');
  assert.match(answer.notes[0], /words, names and history alone/);
});

test('the default model finds code by words that it does not have', async () => {
  const env = environment({ CPPMEND_EMBEDDING_MODEL: '' });
  assert.deepEqual((await index(env)).notes, []);
  const [best] = (await locate(env, 'login credentials')).symbols;
  assert.deepEqual([best.qualifiedName, best.reason], ['ledger::verifyPassword', 'close in meaning']);
});
