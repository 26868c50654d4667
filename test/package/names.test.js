import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { groupBy } from '../../dist/support/collections.js';

const EXPORT_OR_TYPE = /^(?:export (?:async )?(?:const|function\*?)|(?:export )?(?:interface|type|class)) (\w+)/gm;

test('an exported name, or the name of a type, is declared in one file only', () => {
  const declarations = readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) =>
      [...readFileSync(`src/${file}`, 'utf8').matchAll(EXPORT_OR_TYPE)].map(([, name]) => ({ name, file })),
    );
  assert.ok(declarations.length > 1000);
  const repeated = [...groupBy(declarations, ({ name }) => name)]
    .map(([name, all]) => [name, [...new Set(all.map(({ file }) => file))]])
    .filter(([, files]) => files.length > 1);
  assert.deepEqual(repeated, []);
});
