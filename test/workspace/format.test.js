import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';

test("Workspace adds a command's file to the diff, and formats only changed lines that a style covers", async (t) => {
  const old = '\uFEFFint   untouched ( );\r\n\r\nint value();\r\n';
  const root = makeFolder({ 'src/.clang-format': 'BasedOnStyle: LLVM\n', 'src/a.h': old, 'other/b.h': old });
  const server = await serve(t, root);
  const inCopy = (action, more) => server.call('Workspace', { workspace: 'w', action, ...more });
  const edits = ['src/a.h', 'other/b.h'].map((file) => ({ file, search: 'int value();', replace: 'long   value( );' }));
  await server.call('ApplyPatch', { workspace: 'w', edits });
  await server.call('RunInSandbox', {
    workspace: 'w',
    command: 'echo "int  a ;" | tee "src/-n w.cpp" src/a.txt scratch',
  });
  for (const file of ['src/-n w.cpp', 'src/a.txt']) await inCopy('add', { file });
  await inCopy('format');
  assert.deepEqual((await inCopy('diff')).diff.match(/^\+(?!\+).*\r?/gm), [
    '+long   value( );\r',
    '+int a;',
    '+long value();\r',
    '+int  a ;',
  ]);

  assert.match(
    await server.error('Workspace', { workspace: 'w', action: 'add', file: 'absent' }),
    /has no file absent/,
  );
  assert.match(await server.error('Workspace', { action: 'format' }), /Name one in `workspace`/);
  await server.call('RunInSandbox', { workspace: 'w', command: 'echo "FromTheFuture: 1" >src/.clang-format' });
  assert.match(
    await server.error('Workspace', { workspace: 'w', action: 'format' }),
    /unknown key[^]*newer clang-format/,
  );
});
