import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { makeFolder, writeFiles } from '../support/folders.js';
import { serve } from '../support/product.js';

const root = makeFolder({
  'shape.h': `class Canvas;
struct Shape {
  virtual int area() const;
  int sides = 0;
};
struct Square : Shape { int area() const override; Square operator+(const Square&) const; };
struct View : QWidget { void paintEvent(QPaintEvent*) override {} };
`,
  'src/shape.cpp': `#include "../shape.h"
int Square::area() const { return sides; }
int total(Shape& shape, std::vector<Square>& squares) {
  shape.sides = 4;
  auto& first = squares.front();
  auto sum = (first + first).area() + missing();
  return shape.area() + generated()->sides;
}
`,
  'client/main.cpp': 'struct Session { int id; };\nSession client;\n',
  'server/main.cpp': 'struct Session { long id; };\nSession server;\n',
  'mac/view.mm': '- (void)draw {\n}\n',
});
const server = await serve(null, root);
after(server.close);

async function lines(input) {
  const { matches } = await server.call('FindReferences', input);
  return matches.map(({ file, line, role, certainty, access }) =>
    [`${file}:${line}`, role, certainty, access].join(' ').trim(),
  );
}

test('guesses come last, and the first line counts them', async () => {
  assert.deepEqual(await lines({ name: 'sides' }), [
    'src/shape.cpp:2 use certain read',
    'src/shape.cpp:4 use certain write',
    'src/shape.cpp:7 use guess read',
  ]);
  assert.match(await server.text('FindReferences', { name: 'sides' }), /^3 uses\. 1 of the 3 is a guess/);
});

test('FILE:LINE names what the line declares, or else what it uses', async () => {
  assert.deepEqual(await lines({ name: 'shape.h:4' }), await lines({ name: 'sides' }));
  assert.deepEqual(await lines({ name: `${root}/src/shape.cpp:4:9` }), await lines({ name: 'sides' }));
  assert.match(await server.error('FindReferences', { name: 'shape.h:99' }), /has no line 99\. Its last line is 7/);
  assert.match(await server.error('FindReferences', { name: 'shap.h:1' }), /The nearest: shape\.h/);
  assert.match(await server.error('FindReferences', { name: 'src/shape.cpp:8' }), /names no symbol/);
});

test('uses are filtered by path and access, and declarations and overrides are added on request', async () => {
  assert.deepEqual(await lines({ name: 'sides', access: 'write' }), ['src/shape.cpp:4 use certain write']);
  assert.deepEqual(await lines({ name: 'sides', path: '*.h', declarations: true }), ['shape.h:4 declaration certain']);
  assert.match(
    await server.text('FindReferences', { name: 'sides', path: 'client' }),
    /The filters leave out all 3 uses/,
  );
  assert.deepEqual(await lines({ name: 'Square::area' }), [
    'src/shape.cpp:6 call certain',
    'src/shape.cpp:7 call guess',
  ]);
  assert.match(await server.text('FindReferences', { name: 'Square::area' }), /guess; through Shape::area/);
  assert.deepEqual(await lines({ name: 'Square::area', overrides: true, declarations: true }), [
    'shape.h:3 declaration certain',
    'shape.h:6 declaration certain',
    'src/shape.cpp:2 declaration certain',
    'src/shape.cpp:6 call certain',
    'src/shape.cpp:7 call certain',
  ]);
});

test('the answer says when a name covers unrelated symbols, or when a library may call it', async () => {
  const { matches, notes } = await server.call('FindReferences', { name: 'Session' });
  assert.match(notes[0], /unrelated symbols: Session at client\/main.cpp:1 \[\w+\], Session at server\/main.cpp:1/);
  assert.deepEqual(await lines({ name: matches[1].targetId }), ['server/main.cpp:2 use certain']);
  assert.match(
    await server.text('FindReferences', { name: 'paintEvent' }),
    /overrides a method that the repository does not/,
  );
});

test('an edit of an Objective-C++ file is seen', async () => {
  assert.deepEqual(await lines({ name: 'total' }), []);
  writeFiles(root, { 'mac/view.mm': '- (void)draw {\r\n  total(shape, squares);\r\n}\r\n' });
  assert.deepEqual(await lines({ name: 'total' }), ['mac/view.mm:2 call guess']);
});

test('FindDefinition resolves the names and operators of a line, and the types behind auto', async () => {
  const { matches, deduced, notes } = await server.call('FindDefinition', { file: 'src/shape.cpp', line: 6 });
  assert.deepEqual(
    matches.map(({ qualifiedName, file, line }) => `${qualifiedName} ${file}:${line}`),
    ['Square::area src/shape.cpp:2', 'Square::operator+ shape.h:6'],
  );
  assert.deepEqual(deduced, [{ name: 'sum', type: '?' }]);
  assert.match(notes[0], /Not resolved.*: missing\./);
  assert.match(
    await server.text('FindDefinition', { file: 'src/shape.cpp', line: 5 }),
    /^auto: struct Square {2}shape.h:6 .*\nThe type of first is Square &\.$/,
  );
  assert.match(await server.error('FindDefinition', { file: 'mac/view.mm', line: 1 }), /is not parsed/);
});

test('an outline lists the classes that a file only declares', async () => {
  assert.match(await server.text('GetFileOutline', { file: 'shape.h' }), /class Canvas {2}:1/);
});
