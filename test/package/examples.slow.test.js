import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { transform } from 'esbuild';
import { execa } from 'execa';
import { makeFolder } from '../support/folders.js';
import { BIN, environment } from '../support/product.js';

test('the shell example runs, and leaves the project alone', async () => {
  const programs = makeFolder();
  symlinkSync(BIN, join(programs, 'cppmend'));
  const { stdout } = await execa('examples/calls.sh', {
    env: environment({ PATH: programs + delimiter + process.env.PATH }),
  });
  for (const expected of ['semver::Version', 'compare_identifiers', '"qualifiedName": "semver::is_release"']) {
    assert.ok(stdout.includes(expected), `${expected} in ${stdout}`);
  }
  assert.doesNotMatch(readFileSync('examples/semver/include/semver/version.h', 'utf8'), /is_release/);
});

test('the TypeScript example runs', async () => {
  const define = { 'import.meta.url': JSON.stringify(pathToFileURL('examples/calls.ts')) };
  const { code } = await transform(readFileSync('examples/calls.ts', 'utf8'), { loader: 'ts', define });
  const { stdout } = await execa(process.execPath, ['--input-type=module', '--eval', code], { env: environment() });
  assert.match(stdout, /^semver::compare at src\/compare.cpp:\d+ is called by .*semver::operator</m);
  assert.match(stdout, /^passed: /m);
});
