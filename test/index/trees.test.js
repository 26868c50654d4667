import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { invoke } from '../../dist/tools/invoke.js';
import { findTool } from '../../dist/tools/registry.js';
import { includeResolver } from '../../dist/index/tree/includes.js';
import { checkSize } from '../../dist/index/tree/limits.js';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';
import { openIndex } from './opened.js';

test('ignored and excluded files are left out, submodules are in, and links are not followed', async (t) => {
  const root = makeFolder({
    '.gitignore': 'out/\n',
    'kept.cpp': 'int kept();',
    Dense: '// A header with no extension\n#pragma once\nstruct Dense {};',
    Makefile: 'all:\n\tcc kept.cpp',
    'out/built.cpp': 'int built();',
    'assets/table.h': 'int table();',
  });
  symlinkSync('.', join(root, 'loop'));
  symlinkSync('kept.cpp', join(root, 'alias.cpp'));
  symlinkSync('self.h', join(root, 'self.h'));
  symlinkSync(join(makeFolder({ 'outer.h': 'int outer();' }), 'outer.h'), join(root, 'outer.h'));
  commitAll(root);
  const library = commitAll(makeFolder({ 'part.h': 'int part();', '.gitignore': 'local.h\n' }));
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library, 'library');
  writeFiles(root, { 'library/local.h': 'int local();' });

  const view = await openIndex(t, root, { exclude: ['assets/'] }).read();
  assert.deepEqual(view.files(), ['Dense', 'kept.cpp', 'library/part.h']);
  assert.deepEqual([...view.skipped.keys()], ['outer.h', 'self.h']);
});

test('files past the limits are skipped by name, and the rest is indexed', async (t) => {
  const root = makeFolder({
    'fine.cpp': 'int fine() { return 1; }',
    'binary.cpp': Buffer.from([0x7f, 0x45, 0x4c, 0x46, 0, 0, 1]),
    'huge.cpp': '',
    'deep.cpp': `int deep = ${'('.repeat(10_000)}1${')'.repeat(10_000)};`,
  });
  truncateSync(join(root, 'huge.cpp'), 100e6);
  const view = await openIndex(t, root).complete();
  assert.deepEqual(
    view.files().filter((file) => view.facts(file)),
    ['fine.cpp'],
  );
  assert.equal(view.skipped.get('binary.cpp'), 'binary');
  assert.equal(view.skipped.get('huge.cpp'), 'larger than 10 MB');
  assert.match(view.skipped.get('deep.cpp'), /nest/);
});

test('a tree past the limits is refused with what to exclude', () => {
  const files = (folder, amount) =>
    Array.from({ length: amount }, (_, index) => ({ path: `${folder}/${index}.h`, size: 100 }));
  checkSize(files('src', 200_000));
  assert.throws(
    () => checkSize([...files('src', 10), ...files('sdk', 200_000)]),
    /200010 source files.*largest folders: sdk\/ \(200000 files, 20 MB\), src\/.*"exclude"/,
  );
});

test('an include leads to the file that a build would most likely find', () => {
  const paths = [
    'app/main.cpp',
    'app/util.h',
    'lib/util.h',
    'lib/deep/util.h',
    'lib/deep/part.cpp',
    'lib/string.h',
    'include/lib/api.h',
    'tests/include/lib/api.h',
    'lib/Mixed.h',
    'top.h',
  ];
  const files = new Map([...paths.map((path) => [path, undefined]), ['third_party/lib/api.h', 'vendored']]);
  const resolve = includeResolver({ files, root: '/usr/include/project' });
  const cases = [
    ['app/main.cpp', '"util.h"', 'app/util.h'],
    ['lib/deep/part.cpp', '"../util.h"', 'lib/util.h'],
    ['app/main.cpp', '"deep/util.h"', 'lib/deep/util.h'],
    ['app/main.cpp', '<lib/api.h>', 'include/lib/api.h'],
    ['app/main.cpp', '"lib/mixed.h"', 'lib/Mixed.h'],
    ['app/main.cpp', '<project/top.h>', 'top.h'],
    ['app/main.cpp', '<string.h>', ''],
    ['app/main.cpp', '"lib/string.h"', 'lib/string.h'],
    ['app/main.cpp', '<sys/top.h>', ''],
  ];
  for (const [file, written, wanted] of cases) {
    assert.equal(resolve(file, { path: written.slice(1, -1), angled: written.startsWith('<') }), wanted, written);
  }
});

test("compile_commands.json gives include folders and macros, and a broken one doesn't stop the index", async (t) => {
  const root = makeFolder({
    '.gitignore': 'build/\n',
    'linux/port.h': 'int onLinux();',
    'my windows/port.h': 'int onWindows();',
    'main.cpp': '#include <port.h>\nnamespace SPACE { int run() { return 0; } }',
  });
  const commands = join(root, 'build/debug/compile_commands.json');
  const index = openIndex(t, root);
  const state = ({ view, semantics }) => [view.includes('main.cpp'), semantics.find('run')[0].qualifiedName];
  const directory = join(root, 'build/debug');
  mkdirSync(directory, { recursive: true });

  const command = 'c++ -I "../../my windows" -DSPACE=first -c ../../main.cpp';
  writeFileSync(commands, `\uFEFF${JSON.stringify([{ directory, file: '../../main.cpp', command }])}`);
  assert.deepEqual(await index.read(state), [['my windows/port.h'], 'first::run']);

  const words = ['c++', '-isystem', join(root, 'linux'), '-D', 'SPACE=second'];
  writeFileSync(commands, JSON.stringify([{ directory, file: join(root, 'main.cpp'), arguments: words }]));
  assert.deepEqual(await index.read(state), [['linux/port.h'], 'second::run']);

  for (const [top, slash] of [
    ['/in/a/container', '/'],
    ['C:\\src', '\\'],
  ]) {
    const moved = `c++ -I${top}${slash}linux -DSPACE=moved${top.length}`;
    const entry = { directory: `${top}${slash}build`, file: `..${slash}main.cpp`, command: moved };
    writeFileSync(commands, JSON.stringify([entry]));
    assert.deepEqual(await index.read(state), [['linux/port.h'], `moved${top.length}::run`]);
  }
  writeFileSync(commands, JSON.stringify([{ directory: '/other', file: 'other.cpp', command: 'c++' }]));
  assert.match((await index.read()).skipped.get('build/debug/compile_commands.json'), /names no file/);

  writeFileSync(commands, '[{');
  assert.equal((await index.read(state))[1], 'SPACE::run');
  assert.match((await index.read()).skipped.get('build/debug/compile_commands.json'), /not a valid/);
});

test('only what differs is indexed again, in ROOT and in a workspace', async (t) => {
  const root = makeFolder({
    'config.h': '#define SPACE one\n',
    'user.h': '#include "config.h"\nnamespace SPACE { int use(); }',
    'bystander.h': '#include "config.h"\nint stand();',
    'caller.cpp': '#include "bystander.h"\nint call() { return 0; }',
  });
  const index = openIndex(t, root);
  const before = await index.complete();
  const changedIn = ({ view }) => view.files().filter((file) => view.facts(file) !== before.facts(file));
  assert.equal(await index.read(), before);

  const edits = [{ file: 'caller.cpp', search: 'return 0', replace: 'return stand()' }];
  await invoke(findTool('ApplyPatch'), { workspace: 'w', edits }, { select: () => index.project }, {});
  assert.deepEqual(await index.read(changedIn, { workspace: 'w' }), ['caller.cpp']);

  writeFiles(root, { 'config.h': '#define SPACE two\n' });
  assert.deepEqual(await index.read(changedIn), ['config.h', 'user.h']);
  assert.equal(before.text('config.h'), '#define SPACE one\n');
});

test('a caller that cannot wait is told how much is indexed', async (t) => {
  const files = Array.from({ length: 400 }, (_, n) => [
    `part${n}.h`,
    `struct Part${n} { int size() { return ${n}; } };`,
  ]);
  const index = openIndex(t, makeFolder(Object.fromEntries(files)));
  // The clock jumps a minute at each look, so the first look finds the time up.
  const { now } = performance;
  let looks = 0;
  t.mock.method(performance, 'now', () => now.call(performance) + 60_000 * looks++);
  t.mock.timers.enable({ apis: ['setInterval'] });
  const ticking = (async () => {
    while (looks < Infinity) await new Promise((next) => setImmediate(() => next(t.mock.timers.tick(200))));
  })();
  const { text, structured } = await invoke(
    findTool('FindClass'),
    { className: 'Absent' },
    { select: () => index.project },
    {},
  );
  looks = Infinity;
  await ticking;
  t.mock.reset();
  assert.match(text, /still being read, and this answer leaves out \d+ files/);
  assert.equal(structured.partial, true);
  assert.equal((await index.read()).files().length, 400);
});
