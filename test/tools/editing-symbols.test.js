// RenameSymbol, and ApplyPatch's edits by symbol.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { execa } from 'execa';
import { makeFolder, writeFiles } from '../support/folders.js';
import { serve } from '../support/product.js';

const root = makeFolder({ 'empty.cpp': '' });
const server = await serve(null, root);
after(server.close);

const read = (file, encoding = 'utf8') => readFileSync(join(root, file), encoding);

test('a renamed project builds, and the comments and strings that are left are listed', async () => {
  writeFiles(root, {
    'meter.h': 'struct Meter {\n  virtual int level() const = 0; // The level.\n};\n#define LEVEL(m) (m).level()\n',
    'meter.cpp': `#include "meter.h"
struct Tank : Meter { int level() const override { return 0; } };
int main() { Tank tank; const char* level = "level"; return LEVEL(tank) + tank.level() + !level; }
`,
  });
  const before = read('meter.cpp');
  const { files, left } = await server.call('RenameSymbol', { name: 'level', newName: 'height', dryRun: true });
  assert.deepEqual(
    files.map(({ file }) => file),
    ['meter.cpp', 'meter.h'],
  );
  assert.deepEqual(
    left.map(({ file, line }) => `${file}:${line}`),
    ['meter.cpp:3', 'meter.h:2'],
  );
  await server.call('RenameSymbol', { name: 'meter.h:2', newName: 'height', workspace: 'trial' });
  assert.equal(read('meter.cpp'), before);
  assert.match(
    await server.text('Workspace', { action: 'diff', workspace: 'trial' }),
    /\+#define LEVEL\(m\) \(m\)\.height\(\)/,
  );

  assert.match(
    await server.text('RenameSymbol', { name: 'Tank::level', newName: 'height' }),
    /comments and strings on 2 lines/,
  );
  assert.equal(read('meter.cpp'), before.replaceAll('level()', 'height()'));
  await execa('c++', ['-fsyntax-only', 'meter.cpp'], { cwd: root });
});

test('a rename keeps every other byte, in any encoding and with any line ends', async () => {
  const text = (name) => `// caf\u00e9\r\nint ${name}(); /* \u00e9\u00e9 */ int a = ${name}();\n\r\nint b = ${name}();`;
  const encoded = (name) => ({
    'bom.cpp': Buffer.from(`\uFEFFint ${name}() { return 0; }\r\n`),
    'latin1.cpp': Buffer.from(text(name), 'latin1'),
    'utf16.cpp': Buffer.from(`\uFEFF${text(name)}`, 'utf16le'),
    'shift-jis.cpp': Buffer.from(`int ${name}(); /* \x93\xfa\x96\x7b\xe3\x81 */ int c = ${name}();\n`, 'latin1'),
    'old-mac.cpp': Buffer.from(`int ${name}();\r// ${'tally'}\rint d = ${name}();\r`),
  });
  writeFiles(root, encoded('tally'));
  await server.call('RenameSymbol', { name: 'tally', newName: 'recount' });
  for (const [file, bytes] of Object.entries(encoded('recount'))) assert.deepEqual(read(file, null), bytes, file);
});

test('a refusal changes nothing, names the lines, and can be settled', async () => {
  const files = {
    'gauge.h': 'struct Gauge { void attach(int); };\n',
    'ui/panel.cpp': '#include "../gauge.h"\nvoid bind(Ui& ui) {\n  ui.gauge->attach(1);\n  ui.socket->attach(2);\n}\n',
    'ui/panel.mm': 'void show() { gauge->attach(3); }\n',
  };
  writeFiles(root, files);
  const rename = { name: 'Gauge::attach', newName: 'mount' };
  assert.match(
    await server.error('RenameSymbol', rename),
    /undecided:\nui\/panel.cpp:3: ui.gauge->attach.*\nui\/panel.cpp:4.*\nui\/panel.mm:1/,
  );
  assert.doesNotMatch(await server.error('RenameSymbol', { ...rename, reject: ['ui/panel.cpp:4'] }), /:4/);
  assert.equal(read('gauge.h'), files['gauge.h']);
  await server.call('RenameSymbol', { ...rename, accept: ['ui'], reject: ['ui/panel.cpp:4'] });
  for (const [file, text] of Object.entries(files)) assert.equal(read(file), text.replace('attach', 'mount'));
});

test('the error for an unknown symbol names the files that could not be indexed', async () => {
  writeFiles(root, { 'damaged.cpp': 'int hidden;\0\n' });
  const error = await server.error('RenameSymbol', { name: 'hidden', newName: 'shown' });
  rmSync(join(root, 'damaged.cpp'));
  assert.match(error, /no symbol hidden\. Not indexed, 1 file: damaged\.cpp \(.+\)/);
});

test('a bad name or a bad new name gets a clear error', async () => {
  writeFiles(root, { 'names.cpp': 'struct A { int twin; bool operator!(); };\nstruct B { int twin; };\n' });
  const error = (name, newName) => server.error('RenameSymbol', { name, newName });
  assert.match(await error('twin', 'x'), /several symbols: A::twin at names.cpp:1 \[\w+\], B::twin/);
  assert.match(await error('twine', 'x'), /no symbol twine\. The nearest: .*A::twin/);
  assert.match(await error('A::twin', 'class'), /can't be a name/);
  assert.match(await error('A::twin', 'a::b'), /can't be a name/);
  assert.match(await error('A::twin', 'twin'), /has that name already/);
  assert.match(await error('A::operator!', 'empty'), /operator or a test case/);
  assert.match(await error('A', 'B'), /names.cpp:2: .*B has that name already/);
});

const STACK = `namespace lib {
/** A stack. */
template <class T> class Stack {
 public:
  Stack() : size_{0} {}
  // Adds one.
  void push(T item) {
    size_++;
  }  // push
  int depth() const;
  int low() { return 0; } int high() { return 9; }

 private:
  int size_, spare_;
};
enum Side { front, back };
}
template <class T>
int lib::Stack<T>::depth() const { return size_; }
`;

async function edited(...edits) {
  writeFiles(root, { 'stack.h': STACK.replaceAll('\n', '\r\n') });
  await server.call('ApplyPatch', { edits });
  assert.doesNotMatch(read('stack.h'), /(?<!\r)\n/);
  return read('stack.h').replaceAll('\r\n', '\n');
}

test('an edit replaces the definition of a symbol, and nothing that shares its lines', async () => {
  assert.equal(
    await edited(
      { symbol: 'Stack::push', replace: 'void push(T) {\n  grow();\n}\n' },
      { symbol: 'high', replace: 'int high() { return 99; }' },
      { symbol: 'depth', replace: 'template <class U> int lib::Stack<U>::depth() const { return 1; }' },
      { symbol: 'depth', file: 'stack.h', insert: 'after', replace: '// End.' },
      { symbol: 'stack.h:10', replace: 'long depth() const;' },
      { symbol: 'Stack::Stack', replace: 'Stack() = default;' },
      { symbol: 'front', replace: 'top = 1' },
      { file: 'stack.h', search: 'grow()', replace: 'grow(1)' },
    ),
    STACK.replace('T item) {\n    size_++;', 'T) {\n    grow(1);')
      .replace('return 9', 'return 99')
      .replace(
        /template <class T>\nint lib.*/,
        'template <class U> int lib::Stack<U>::depth() const { return 1; }\n\n// End.',
      )
      .replace('int depth() const;', 'long depth() const;')
      .replace('Stack() : size_{0} {}', 'Stack() = default;')
      .replace('front', 'top = 1'),
  );
  assert.match(
    await edited({ symbol: 'lib::Stack', replace: '/** New. */\nclass Stack {}' }),
    /^namespace lib {\n\/\*\* New. \*\/\nclass Stack {};\nenum/,
  );
  assert.equal(await edited({ symbol: 'push', replace: '' }), STACK.replace(/ {2}\/\/ Adds[^]*push\n/, ''));
});

test("an insertion goes above a symbol's comment, or below its last line", async () => {
  assert.equal(
    await edited(
      { symbol: 'push', insert: 'before', replace: 'void clear();' },
      { symbol: 'push', insert: 'after', replace: 'void pop() {\n  size_--;\n}' },
      { symbol: 'size_', insert: 'after', replace: 'bool full_;' },
    ),
    STACK.replace('  // Adds', '  void clear();\n\n  // Adds')
      .replace('// push\n', '// push\n\n  void pop() {\n    size_--;\n  }\n')
      .replace('spare_;\n', 'spare_;\n  bool full_;\n'),
  );
});

test('an edit by symbol that is unclear changes nothing', async () => {
  writeFiles(root, { 'stack.h': STACK });
  const error = (...edits) => server.error('ApplyPatch', { edits });
  assert.match(await error({ symbol: 'spare_', replace: 'long spare_;' }), /declared together with size_/);
  assert.match(
    await error({ symbol: 'lib::Stack', replace: 'class S;' }, { symbol: 'push', replace: '' }),
    /same text/,
  );
  assert.match(await error({ symbol: 'push', search: 'x', replace: '' }), /Edit 1 has both/);
  assert.match(await error({ file: 'stack.h', replace: '' }), /Edit 1 lacks/);
  assert.match(await error({ symbol: 'push', file: 'empty.cpp', replace: '' }), /empty.cpp does not declare push/);
  assert.equal(read('stack.h'), STACK);
});
