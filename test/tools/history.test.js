import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';
import { serve } from '../support/product.js';

const source = (first, second) =>
  `int first() { return ${first}; }\r\n\r\nint second() {\r\n  return ${second};\r\n}\r\n`;

test('ReadCode tells who last changed some lines and why, from nothing later than HEAD', async (t) => {
  const repository = commitAll(makeFolder({ 'lib/a.cpp': source(1, 2) }), 'Begin');
  const commit = (text, message) => (writeFiles(repository, { 'lib/a.cpp': text }), commitAll(repository, message));
  commit(source(1, 3), 'Return three\n\nTwo was too few.');
  commit(source(5, 3), 'Return five');
  commit(source(5, 4), 'The later fix');
  git(repository, 'checkout', '-q', '--detach', 'HEAD~');
  const server = await serve(t, join(repository, 'lib'));

  const { commits } = await server.call('ReadCode', { symbol: 'second', history: true });
  assert.deepEqual(
    commits.map(({ author, message }) => `${author}: ${message}`),
    ['Test: Return three\n\nTwo was too few.', 'Test: Begin'],
  );
  assert.equal(commits[0].diff, '-  return 2;\n+  return 3;');

  const edits = [
    { file: 'a.cpp', search: 'int first()', replace: '// One\n// Two\n// Three\nint first()' },
    { file: 'b.cpp', search: '', replace: 'int b;\n' },
  ];
  await server.call('ApplyPatch', { workspace: 'moved', edits });
  const at = (file, line) =>
    server.text('ReadCode', { workspace: 'moved', file, startLine: line, endLine: line, history: true });
  assert.match(await at('a.cpp', 4), /int first.*\ncommit \w+ by Test on \d{4}-.*\n {4}Return five/);
  assert.match(await at('a.cpp', 2), /these lines are not committed/);
  assert.match(await at('b.cpp', 1), /git has no b\.cpp at HEAD/);
});

test('FindFunction gives a lone function whole, with the numbers of its lines', async (t) => {
  const body = Array.from({ length: 144 }, (_, at) => `  total += compute_the_next_part_of_it(${at});`);
  const server = await serve(t, makeFolder({ 'a.cpp': ['', 'void lone(int total) {', ...body, '}'].join('\n') }));
  assert.match(await server.text('FindFunction', { name: 'lone' }), /^2\tvoid lone[^]*^146\t.*\(143\);\n147\t\}$/m);
});
