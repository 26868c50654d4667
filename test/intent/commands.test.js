import assert from 'node:assert/strict';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';
import { listen } from '../support/http.js';
import { cppmend, environment } from '../support/product.js';
import { LEDGER } from './ledger.js';

test('locate shows a person the spans and the reasons, also after its index was damaged', async () => {
  const root = makeFolder(LEDGER);
  const env = environment();
  const locate = () =>
    cppmend(['locate', '-', '--limit', '1'], { env, cwd: root, input: 'Bad `yearlyInterest`\nLow.' });
  const { stdout } = await locate();
  assert.match(stdout, /src\/account.cpp:8-10 +ledger::Account::yearlyInterest .*\(.*yearlyInterest.*\)[^]*--limit/);
  const databases = readdirSync(env.CPPMEND_HOME, { recursive: true }).filter((file) => file.endsWith('store.db'));
  assert.equal(databases.length, 2);
  for (const database of databases) writeFileSync(join(env.CPPMEND_HOME, database), 'garbage '.repeat(1000));
  assert.equal((await locate()).stdout, stdout);
});

test('index --structure-only builds nothing for intent', async () => {
  const env = environment();
  const { stdout } = await cppmend(['index', makeFolder({ 'a.cpp': 'int a();' }), '--structure-only'], { env });
  assert.equal(stdout, 'Indexed 1 file.');
  assert.ok(!readdirSync(env.CPPMEND_HOME, { recursive: true }).some((file) => /descriptions-|vectors-/.test(file)));
});

test('bad input gets its cause', async () => {
  const root = makeFolder();
  for (const [args, exitCode, message] of [
    [['locate', '-', '--root', root], 1, /issue is empty/],
    [['index', join(root, 'absent')], 1, /is not a folder/],
    [['index', root, '--model', 'gpt'], 2, /PROVIDER:NAME/],
    [['index', root, '--structure-only', '--model', 'openai:any'], 2, /cannot be used with/],
  ]) {
    const result = await cppmend(args, { input: '' });
    assert.equal(result.exitCode, exitCode);
    assert.match(result.stderr, message);
  }
});

test("reading the history runs none of the repository's programs, also from a subfolder", async () => {
  const top = makeFolder({ '.gitattributes': '* diff=spy', 'app/a.cpp': 'int a() {\n  return firstAnswer();\n}' });
  commitAll(top, 'Answer riddles');
  const mark = join(makeFolder(), 'ran');
  for (const key of ['diff.spy.textconv', 'diff.external', 'core.fsmonitor'])
    git(top, 'config', key, `touch '${mark}'`);
  const { stdout } = await cppmend(['locate', '-', '--root', join(top, 'app')], { input: 'riddles' });
  assert.match(stdout, /a.cpp:1-3 .*Answer riddles/);
  assert.ok(!existsSync(mark));
});

test('a scripted language model describes each feature once, and queries find its words', async (t) => {
  let asked = 0;
  const origin = await listen(t, async (request, response) => {
    const { messages } = await json(request);
    asked++;
    const content = /Packer/.test(messages.at(-1).content) ? 'Export\nMarshals records.' : 'Other\nDoes the rest.';
    const chunk = { choices: [{ index: 0, delta: { content }, finish_reason: 'stop' }] };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  const root = makeFolder(LEDGER);
  const env = environment();
  const index = () => cppmend(['index', root, '--model', 'openai-compatible:scripted', '--base-url', origin], { env });
  assert.match((await index()).stdout, new RegExp(`features \\(${asked} described\\)`));
  const before = asked;
  writeFiles(root, { 'src/session.cpp': LEDGER['src/session.cpp'].replace('kRetries', '7') });
  await index();
  assert.equal(asked, before);
  const { stdout } = await cppmend(['locate', '-', '--root', root, '--json'], { env, input: 'marshalling' });
  const [{ name, summary, files }] = JSON.parse(stdout).features;
  assert.deepEqual([name, summary, files.length], ['Export', 'Marshals records.', 3]);
});
