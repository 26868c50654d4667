// The benchmarks and the demo import the product's modules, and no test of the first tier runs them.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

test('every relative import of a script leads to a file', () => {
  const scripts = ['bench', 'examples', 'scripts', 'test']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.js'));
  const imported = scripts.flatMap((script) =>
    [...readFileSync(script, 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)].map(([, path]) =>
      join(dirname(script), path),
    ),
  );
  assert.ok(imported.length > 100);
  assert.deepEqual(
    imported.filter((file) => !existsSync(file)),
    [],
  );
});
