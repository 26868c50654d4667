import assert from 'node:assert/strict';
import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { execa } from 'execa';
import { logFile } from '../../dist/support/log.js';
import { cacheFolder } from '../../dist/index/store/cache.js';
import { indexVersion } from '../../scripts/index-version.js';
import { makeFolder, writeFiles } from '../support/folders.js';
import { BIN, cppmend, environment, serve } from '../support/product.js';
import { openIndex } from './opened.js';

const PARTS = 30;

const parts = () =>
  makeFolder({
    'scale.h': 'inline int scale(int grams) { return grams; }',
    ...Object.fromEntries(
      Array.from({ length: PARTS }, (_, n) => [
        `part${n}.h`,
        `#include "scale.h"\nint part${n}() { return scale(${n}); }`,
      ]),
    ),
  });

const callerCount = ({ view, semantics }) => {
  for (const file of view.files()) assert.match(view.text(file), /scale/);
  return semantics.callers(semantics.find('scale')[0]).length;
};

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  return paths.filter((path) => statSync(path).isFile());
}

const DAMAGE = {
  'every file overwritten': (file) => writeFileSync(file, 'no database'.repeat(500)),
  'every file cut short': (file) => truncateSync(file, statSync(file).size >> 1),
  'the pages after the first zeroed': (file) =>
    file.endsWith('.db') && writeFileSync(file, readFileSync(file).fill(0, 16_384)),
  'the databases emptied': (file) => file.endsWith('.db') && truncateSync(file),
  'the databases deleted': (file) => file.endsWith('.db') && rmSync(file),
};

test('a damaged index mends itself', async () => {
  const root = parts();
  for (const [name, damage] of [['none', () => {}], ...Object.entries(DAMAGE)]) {
    if (name !== 'none') filesIn(cacheFolder()).forEach(damage);
    const index = openIndex(null, root);
    try {
      assert.equal(await index.read(callerCount), PARTS, name);
      await index.complete();
    } finally {
      await index.close();
    }
  }
});

test('an index that is removed under a running server is built again', async (t) => {
  const root = parts();
  const index = openIndex(t, root);
  await index.complete();
  rmSync(cacheFolder(), { recursive: true });
  writeFiles(root, { 'more.h': '#include "scale.h"\nint more() { return scale(0); }' });
  assert.deepEqual(await Promise.all([index.read(callerCount), index.read(callerCount)]), [PARTS + 1, PARTS + 1]);
  assert.match(readFileSync(logFile(), 'utf8'), /Reading the index of .* which is now rebuilt, failed: .*was removed/);
});

test('three servers and a command share a first index', async (t) => {
  const [root, env] = [parts(), environment()];
  const servers = await Promise.all([1, 2, 3].map(() => serve(t, root, { env })));
  const command = cppmend(['call', 'FindReferences', '--name', 'scale', '--root', root, '--json'], { env });
  const answers = await Promise.all(servers.map((server) => server.call('FindReferences', { name: 'scale' })));
  for (const { total } of [...answers, JSON.parse((await command).stdout)]) assert.equal(total, PARTS);
});

test('other extraction code does not take over old facts, whatever its version number', async () => {
  const [root, env, product] = [makeFolder({ 'a.h': 'struct Shelf {};' }), environment(), makeFolder()];
  const original = join(dirname(BIN), '../..');
  for (const part of ['package.json', 'dist', 'src'])
    cpSync(join(original, part), join(product, part), { recursive: true });
  for (const part of ['node_modules', 'grammars']) symlinkSync(join(original, part), join(product, part));
  const call = ['call', 'GetFileOutline', '--file', 'a.h', '--root', root];
  async function storesAfterCall() {
    await execa(process.execPath, [join(product, 'dist/cli/main.js'), ...call], { env });
    return filesIn(env.CPPMEND_HOME).filter((file) => file.endsWith('store.db'));
  }
  const before = await storesAfterCall();

  appendFileSync(join(product, 'src/cpp/extract.ts'), 'export const changed = true;');
  writeFileSync(join(product, 'dist/index/version'), indexVersion(product));
  const after = await storesAfterCall();
  assert.equal(after.length, 1);
  assert.notDeepEqual(after, before);
});
