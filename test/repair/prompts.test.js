import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { abridgeForPrompt, loadRole } from '../../dist/roles/roles.js';
import { widened } from '../../dist/repair/stages/excerpts.js';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';

test('a host gets each role and the whole procedure, naming only tools that it has', async (t) => {
  const { client } = await serve(t, makeFolder());
  const tools = (await client.listTools()).tools.map(({ name }) => name);
  const { prompts } = await client.listPrompts();
  assert.deepEqual(
    prompts.map(({ name }) => name),
    ['fix', 'reproduce', 'localize', 'patch', 'select'],
  );

  const issue = 'vector<int> v{{1}}; && {{> issue}} $& "fails"';
  const texts = {};
  for (const { name } of prompts) {
    const text = (await client.getPrompt({ name, arguments: { issue } })).messages[0].content.text;
    assert.ok(text.includes(`<issue>\n${issue}\n</issue>`), name);
    assert.doesNotMatch(text.replace(issue, ''), /\{\{|(?<!address,)undefined\b(?! behaviour)/);
    for (const [word] of text.matchAll(/\b(?:[A-Z][a-z]+){2,}\b/g)) assert.ok(tools.includes(word), `${name}: ${word}`);
    texts[name] = text;
  }
  for (const role of ['reproduce', 'localize', 'patch', 'select'])
    assert.ok(texts.fix.includes(texts[role].split('\n')[0]));
  assert.equal(texts.fix.split('## Finding code').length, 2);
  const cut = (await client.getPrompt({ name: 'fix', arguments: { issue: 'Crash' } })).messages[0].content.text;
  assert.match(cut, /Use the whole of its text.*only `Crash`/);
  const skill = readFileSync('skills/cppmend-fix/SKILL.md', 'utf8');
  assert.match(skill, /^---\nname: cppmend-fix\ndescription: .{100,1024}\n---\n/);
  assert.ok(skill.includes(texts.fix.split('\n# Task\n')[0]));
  await assert.rejects(client.getPrompt({ name: 'fix', arguments: { issue: ' ' } }), /The issue is empty/);

  for (const role of ['reproducer', 'localizer', 'patch', 'one-shot', 'selector'])
    for (const tool of loadRole(role).tools) assert.ok(tools.includes(tool), `${role}: ${tool}`);
});

test('an abridged text keeps both ends and splits no character', () => {
  const short = abridgeForPrompt(`start${'😀'.repeat(5000)}end`, 1000);
  assert.match(short, /^start😀[^]*\[9008 characters are left out here\.\][^]*😀end$/u);
  assert.ok(short.isWellFormed());
});

test('widened spans cover the same lines, each once', () => {
  const span = fc
    .tuple(fc.constantFrom('a', 'b'), fc.integer({ min: 1, max: 60 }), fc.nat(9))
    .map(([file, line, length]) => ({ file, line, endLine: line + length }));
  const lines = (spans) =>
    spans.flatMap(({ file, line, endLine }) =>
      Array.from({ length: endLine - line + 1 }, (_, at) => file + (line + at)),
    );
  fc.assert(
    fc.property(fc.array(span), (spans) => {
      assert.deepEqual(lines(widened(spans, 0)).sort(), [...new Set(lines(spans))].sort());
    }),
    { seed: 1 },
  );
});
