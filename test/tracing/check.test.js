import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';

const root = makeFolder({
  'include/shelf.h': `namespace shop {
struct Shelf { int size() const { return 1; } };
template <class T> int weigh(T item) { return item.grams; }
int restock();
inline int last(int* items, int size) { return items[size]; }
}`,
});

let server;
before(async () => (server = await serve(null, root)));
after(() => server.close());

const program = (body, { compiler = 'g++', options = '-Iinclude', start = './repro' } = {}) => ({
  files: [{ path: 'repro.cpp', content: `#include <shelf.h>\nint main() {\n${body}\n}\n` }],
  command: `${compiler} ${options} repro.cpp -o repro && ${start}`,
});
const script = (command) => ({ files: [], command });
const check = (reproduction, issue, more) =>
  server.call('TraceReproduction', { reproduction, issue, rank: false, ...more });

const WRONG = 'Shelf::size gives 1 for an empty shelf, and weigh does too';
const sanitized = { options: '-Iinclude -g -fsanitize=address' };

/** A Test, its issue, the kind that it is judged to be, and a pattern for the reason. */
const CASES = {
  'a wrong result': [program('return shop::Shelf().size();'), WRONG, 'wrong-result', /exits 1/],
  'a test that passes': [script('true'), WRONG, 'passes', /must fail/],
  'a test that fails only once': [script('! mkdir "$CCACHE_DIR/once"'), WRONG, 'flaky', /then passed/],
  "the project's own complaint about the test's data": [
    { files: [{ path: 'a.toml', content: '' }], command: 'echo "a.toml:1:1: error: expected a key"; false' },
    WRONG,
    'wrong-result',
    /exits 1/,
  ],
  'a crash': [program('return shop::last(0, 0);'), WRONG, 'crash', /SIGSEGV/],
  "a sanitizer's report": [program('return shop::last(new int[1], 1);', sanitized), WRONG, 'sanitizer', /shelf.h:5/],
  "the test's own overflow": [program('return (new int[1])[1];', sanitized), WRONG, 'broken', /test's own code/],
  'a missing program': [script('./no-such-program'), WRONG, 'broken', /command itself/],
  ...Object.fromEntries(
    ['cmake --build .', 'ctest --test-dir none', 'make -C none', 'ninja -C none', 'meson compile', 'meson test'].map(
      (command) => [`\`${command}\` outside a build folder`, [script(command), WRONG, 'broken', /command itself/]],
    ),
  ),
  'a missing source': [script('g++ other.cpp'), WRONG, 'broken', /other.cpp/],
  'a missing -I': [program('', { options: '' }), WRONG, 'broken', /-I option that reaches include\/shelf.h/],
  'a missing library': [program('return shop::restock();'), 'restock returns 0', 'broken', /does not link/],
  'a link error that is the bug': [
    program('return shop::restock();'),
    'Undefined reference to restock',
    'compile-error',
    /link/,
  ],
  'a compile error that is the bug': [
    program('return shop::weigh(1);'),
    'weigh(1) does not compile',
    'compile-error',
    /shelf.h:3/,
  ],
  'a compile error for a bug at run time': [program('return shop::weigh(1);'), WRONG, 'broken', /code that runs/],
  'a new name, with no issue to look it up in': [
    program('return shop::Shelf().empty();'),
    undefined,
    'missing-api',
    /empty/,
  ],
};

for (const compiler of ['g++', 'clang++-16']) {
  const request = 'Please add Shelf::empty';
  Object.assign(CASES, {
    [`a new API (${compiler})`]: [
      program('return shop::Shelf().empty();', { compiler }),
      request,
      'missing-api',
      /empty/,
    ],
    [`a misspelt name (${compiler})`]: [
      program('return shop::Shelf().emtpy();', { compiler }),
      request,
      'broken',
      /emtpy/,
    ],
    [`a missing namespace (${compiler})`]: [
      program('return Shelf().size();', { compiler }),
      WRONG,
      'broken',
      /namespace/,
    ],
    [`a syntax error after a new API (${compiler})`]: [
      program('shop::Shelf().empty();\nreturn 0', { compiler }),
      request,
      'broken',
      /syntax/,
    ],
  });
}

for (const [name, [reproduction, issue, kind, reason]] of Object.entries(CASES)) {
  test(`${name} is ${kind}`, async () => {
    const result = await check(reproduction, issue);
    assert.equal(result.kind, kind, result.reason);
    assert.match(result.reason, reason);
    assert.equal(result.reproduces, !['passes', 'flaky', 'broken'].includes(kind));
  });
}

test('a hang counts where the issue tells of one', async () => {
  const options = { timeoutSeconds: 0.3 };
  assert.equal((await check(script('sleep 100'), 'The parser never returns', options)).kind, 'hang');
  assert.equal((await check(script('sleep 100'), WRONG, options)).kind, 'broken');
});

test('each run starts clean, and the checkout stays as it was', async () => {
  const reproduction = {
    files: [{ path: 'include/shelf.h', content: 'replaced' }],
    command: 'mkdir out "$CPPMEND_BUILD/out" || exit 0; exit 1',
  };
  assert.equal((await check(reproduction, WRONG)).kind, 'wrong-result');
  assert.equal((await check(script('grep -q Shelf include/shelf.h'), WRONG)).kind, 'passes');
  assert.deepEqual(readdirSync(root), ['include']);
});

test('records the compiler and its options', async () => {
  const result = await check(
    program('return 1;', { compiler: 'clang++-16', options: '-Iinclude -std=c++20 -DWIDE=1' }),
  );
  assert.match(result.compiler, /clang version 16/);
  assert.deepEqual(result.options, ['-std=c++20', '-DWIDE=1']);
});

test("refuses a Test's file outside the root", async () => {
  const reproduction = { files: [{ path: '../a.cpp', content: '' }], command: 'false' };
  assert.match(await server.error('TraceReproduction', { reproduction }), /outside the root/);
});
