import assert from 'node:assert/strict';
import { existsSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cacheFolder, openStore } from '../../dist/index/store/cache.js';
import { rowOf } from '../../dist/index/store/store.js';
import { invoke } from '../../dist/tools/invoke.js';
import { findTool } from '../../dist/tools/registry.js';
import { makeFolder, writeFiles } from '../support/folders.js';
import { openIndex } from './opened.js';

const USERS = 300;

const shop = () =>
  makeFolder({
    'scale.h': 'inline int scale(int grams) { return grams; }',
    'crate.h': 'struct Crate {};',
    ...Object.fromEntries(
      Array.from({ length: USERS }, (_, n) => [
        `user${n}.cpp`,
        `#include "scale.h"\nint use${n}() { return scale(${n}); }`,
      ]),
    ),
  });

const call = ({ project }, tool, input, caller = {}) =>
  invoke(findTool(tool), input, { select: () => project }, caller);

/** A workspace is not parsed in the background, so what is parsed there was asked for. */
async function inWorkspace(t) {
  const index = openIndex(t, shop());
  await call(index, 'ApplyPatch', { workspace: 'w', edits: [{ file: 'crate.h', search: '{}', replace: '{ }' }] });
  return index;
}

function parsedIn({ view }) {
  return view.files().filter((file) => {
    try {
      return view.factsKey(file);
    } catch {
      return false;
    }
  });
}

test('a question has only the files parsed that it needs', async (t) => {
  const index = await inWorkspace(t);
  assert.equal((await call(index, 'FindClass', { className: 'Crate', workspace: 'w' })).structured.total, 1);
  assert.equal((await call(index, 'SearchText', { pattern: 'use17(', workspace: 'w' })).structured.total, 1);
  assert.deepEqual(await index.read(parsedIn, { workspace: 'w' }), ['crate.h', 'user17.cpp']);
});

test('a search that is out of time says so, and the next call finishes it', async (t) => {
  const index = await inWorkspace(t);
  const count = ({ view, semantics }) => [semantics.references(semantics.find('scale')[0]).length, view.pending];
  const late = await index.read((code) => code.view.compute(() => count(code), { deadline: 0 }), { workspace: 'w' });
  assert.ok(late[0] < USERS && late[1] > 0, String(late));
  assert.deepEqual(await index.read(count, { workspace: 'w' }), [USERS, 0]);
});

test('a search can be cancelled between two files, and nothing of it is lost or repeated', async (t) => {
  const index = await inWorkspace(t);
  const cancel = new AbortController();
  const cancelled = index.read(
    ({ semantics }) => {
      const [symbol] = semantics.find('scale');
      cancel.abort();
      return semantics.references(symbol);
    },
    { workspace: 'w', signal: cancel.signal },
  );
  await assert.rejects(cancelled, { name: 'AbortError' });
  assert.equal((await call(index, 'FindReferences', { name: 'scale', workspace: 'w' })).structured.total, USERS);
});

test('an identical rewrite of compile_commands.json changes nothing', async (t) => {
  const root = makeFolder({ 'main.cpp': 'int main() {}' });
  const commands = JSON.stringify([{ directory: root, file: 'main.cpp', command: 'c++ -DX -c main.cpp' }]);
  writeFiles(root, { 'compile_commands.json': commands });
  const index = openIndex(t, root);
  const before = await index.complete();
  writeFileSync(join(root, 'compile_commands.json'), commands);
  assert.equal(await index.read(), before);
});

test('past its bound the cache loses the stores that were used longest ago, but none that is open', async () => {
  const stores = {};
  for (const [age, name] of ['open', 'oldest', 'newer'].entries()) {
    const store = (stores[name] = await openStore(name, '1'));
    store.write([rowOf({ name: 'filler' }, '', 'x'.repeat(20e6))]);
    if (name !== 'open') store.close();
    utimesSync(store.folder, 1000 + age, 1000 + age);
  }
  const total = 2 * 20e6 + stores.open.bytes;
  (await openStore('next', '1', total - 5e6)).close();
  assert.deepEqual(
    Object.values(stores).map(({ folder }) => existsSync(folder)),
    [true, false, true],
  );
  stores.open.close();
  (await openStore('newer', '2')).close();
  assert.equal(readdirSync(cacheFolder()).filter((name) => name.startsWith('newer+')).length, 1);
});
