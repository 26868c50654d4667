import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { RESULT_CHARACTERS } from '../../dist/tools/paging.js';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';
import { CAPPED, cappedEnvironment, parts, sized } from './load.js';

const files = parts(3);

const text = fc.oneof(
  fc.constantFrom(
    '',
    ' ',
    '\0',
    'a\0b',
    '\ud800',
    '..',
    '/',
    '__proto__',
    'constructor',
    '"',
    '(',
    '::',
    '*',
    'Base',
    'base.h',
  ),
  fc.constantFrom('x', '<', '(', 'a/', 'a::', ' ', '\n', '@@ ').map((unit) => unit.repeat(1_000_000 / unit.length)),
  fc.string({ unit: 'binary' }),
);

/** Values that mostly fit a schema, so that they get past it, and are as awkward as it allows. */
function awkward(schema) {
  const fitting = {
    string: () => (schema.enum ? fc.constantFrom(...schema.enum) : text),
    boolean: fc.boolean,
    array: () => fc.oneof(fc.array(awkward(schema.items), { maxLength: 2 }), fc.constant(Array(50_000).fill('x'))),
    object: () => argumentsFor(schema),
  };
  const number = () => fc.constantFrom(-1, 0, 1, 2, 0.5, 2 ** 31, 2 ** 53 - 1, 1e308);
  return fc.oneof(
    { weight: 9, arbitrary: (fitting[schema.type] ?? number)() },
    { weight: 1, arbitrary: fc.jsonValue() },
  );
}

function argumentsFor({ properties = {}, required = [] }) {
  const fields = Object.entries(properties).map(([name, field], at) => {
    const likely = required.includes(name) || at === 0;
    return [
      name,
      fc.oneof({ weight: likely ? 20 : 1, arbitrary: awkward(field) }, { weight: 3, arbitrary: fc.constant() }),
    ];
  });
  return fc.record(Object.fromEntries(fields));
}

test('every tool meets oversized and malformed arguments with an answer or a clear refusal', CAPPED, async (t) => {
  const root = makeFolder(files);
  const server = await serve(t, root, { env: cappedEnvironment() });
  for (const { name, inputSchema } of (await server.client.listTools()).tools) {
    await t.test(name, async () => {
      for (const input of fc.sample(argumentsFor(inputSchema), { seed: 8, numRuns: sized(15, 300) })) {
        const { content } = await server.client.callTool({ name, arguments: input });
        const about = `${JSON.stringify(input, (_, value) => (value?.length > 40 ? [value.slice(0, 9), value.length] : value))}: ${content[0].text.slice(0, 500)}`;
        // Only an error that nothing expected sends the user to the doctor.
        assert.ok(!content[0].text.includes('CPPMEND_DEBUG'), about);
        assert.ok(content[0].text.length <= RESULT_CHARACTERS, about);
      }
    });
  }
  assert.equal((await server.call('FindClass', { className: 'Base' })).matches.length, 1);
  assert.deepEqual(
    Object.fromEntries(readdirSync(root).map((file) => [file, readFileSync(join(root, file), 'utf8')])),
    files,
  );
});
