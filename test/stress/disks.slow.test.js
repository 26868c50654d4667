import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';
import { CAPPED, cappedEnvironment, parts, sized } from './load.js';

const files = parts(60);
const edits = [{ file: 'base.h', search: 'return grams;', replace: 'return 2 * grams;' }];

/** bubblewrap gives the server a disk of its own, with no need of root. */
const onDisk = (...mount) => ['bwrap', '--die-with-parent', '--dev-bind', '/', '/', ...mount, '--'];

const CALLS = [
  ['FindClass', { className: 'Part7' }, ({ matches }) => matches[0].file === 'part7.h'],
  ['QueryCodeIntent', { query: '`Part7::weight`' }, ({ files }) => files[0].file === 'part7.h'],
  ['ApplyPatch', { edits, workspace: 'w' }, ({ diff }) => diff.includes('+inline int scale')],
  ['RunInSandbox', { command: 'cat part7.h' }, ({ output }) => output.includes('Part7')],
  ['FindReferences', { name: 'scale', limit: 99 }, ({ matches }) => matches.length === 60],
];

/** Each call is either right, or refused with the cause. Gives the number refused. */
async function refusals({ client }, cause) {
  let refused = 0;
  for (const [name, input, isRight] of CALLS) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
    if (isError) assert.match(content[0].text, cause, name);
    else assert.ok(isRight(structuredContent), `${name}: ${content[0].text}`);
    refused += isError ? 1 : 0;
  }
  return refused;
}

test('a home that fills up gives right answers or names the cause', CAPPED, async () => {
  const root = makeFolder(files);
  let refused = 0;
  for (const kilobytes of sized([8, 160], [4, 8, 16, 32, 48, 64, 96, 128, 160, 256, 384, 512, 768, 1024, 2048])) {
    const env = cappedEnvironment();
    const launcher = onDisk('--size', String(kilobytes << 10), '--tmpfs', env.CPPMEND_HOME);
    const server = await serve(null, root, { env, launcher });
    refused += await refusals(server, /disk space/).finally(server.close);
  }
  assert.ok(refused > 0);
});

test('a read-only home gives right answers or names the cause', CAPPED, async (t) => {
  const env = cappedEnvironment();
  const launcher = onDisk('--ro-bind', env.CPPMEND_HOME, env.CPPMEND_HOME);
  assert.ok((await refusals(await serve(t, makeFolder(files), { env, launcher }), /writable/)) > 0);
});

test('a read-only root can be queried, built and edited in a workspace', CAPPED, async (t) => {
  const root = makeFolder(files);
  const server = await serve(t, root, { env: cappedEnvironment(), launcher: onDisk('--ro-bind', root, root) });
  assert.match(await server.error('ApplyPatch', { edits }), /read-only/);
  assert.equal(await refusals(server, /^$/), 0);
  assert.equal(readFileSync(join(root, 'base.h'), 'utf8'), files['base.h']);
});
