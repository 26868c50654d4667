import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';
import { CAPPED, cappedEnvironment, parts, seeded, sized } from './load.js';

const PARTS = 40;
const EDITED = ['a', 'b', 'c', 'd', 'e', 'f'];

test('after kill -9 at any moment, each patch is whole or absent, and the index agrees', CAPPED, async () => {
  const files = {
    ...parts(PARTS),
    ...Object.fromEntries(EDITED.map((name) => [`${name}.cpp`, `void ${name}_0() {}\n`])),
  };
  const root = makeFolder(files);
  const env = cappedEnvironment();
  const pick = seeded(7);

  const patch = (server, from, workspace) =>
    server.call('ApplyPatch', {
      workspace,
      edits: EDITED.map((name) => ({ file: `${name}.cpp`, search: `_${from}(`, replace: `_${from + 1}(` })),
    });

  async function versionIn(server, workspace) {
    const versions = new Set();
    for (const name of EDITED) {
      const { symbols } = await server.call('GetFileOutline', { file: `${name}.cpp`, workspace });
      versions.add(Number(symbols[0].qualifiedName.slice(2)));
    }
    assert.equal(versions.size, 1, `half a patch: ${[...versions]}`);
    const { matches } = await server.call('GetInheritanceChain', { className: 'Base', limit: 99, workspace });
    assert.equal(matches[0].derived.length, PARTS);
    return [...versions][0];
  }

  let confirmed = 0;
  for (let round = 0; round < sized(4, 60); round++) {
    const server = await serve(null, root, { env });
    const busy = (async () => {
      let version = await versionIn(server);
      assert.ok(version >= confirmed, 'a confirmed patch was lost');
      while (true) {
        await patch(server, version);
        confirmed = ++version;
        if (pick(4) > 0) continue;
        await server.call('RunInSandbox', { command: 'true', workspace: 'w' });
        await versionIn(server, 'w');
      }
    })();
    await Promise.race([busy, setTimeout(pick(2500))]);
    process.kill(server.pid, 'SIGKILL');
    await assert.rejects(busy, /closed|not connected|EPIPE/i);
    await server.close();
  }

  const server = await serve(null, root, { env });
  const version = await versionIn(server).finally(server.close);
  assert.ok(version >= confirmed);
  for (const name of EDITED)
    assert.equal(readFileSync(join(root, `${name}.cpp`), 'utf8'), `void ${name}_${version}() {}\n`);
  assert.deepEqual(readdirSync(root).sort(), Object.keys(files).sort());
});
