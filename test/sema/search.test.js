import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withProgram } from './check.js';

const FILES = {
  'src/shelf.h': `#include <map>
    #include <string>
    namespace depot { inline namespace v1 {
    struct Store { void audit(); }; // audit
    template <class Item> struct Shelf : Store { // Shelf
      int fit(const std::string& name, int count = 1);
      int fit(std::map<int, long> sizes) const; // map
      int fit(); // none
      bool operator<(const Shelf&) const; // less
      void operator()(unsigned long); // call
      operator const char*() const; // text
      ~Shelf(); // end
    };
    template <> struct Shelf<void> {}; // void
    using Rack = Shelf<int>;
    enum Side {
      Left }; // Left
    } }
    int fit(int); // free`,
  'src/shelf.cpp': `#include "shelf.h"
    template <class Item> int depot::Shelf<Item>::fit(const std::string& label, int count) { return 0; } // name`,
  'test/shelf_test.cpp': `TEST(Shelves, Fit) {} // test`,
};

const QUERIES = [
  ['fit', 'name free map none'],
  ['::fit', 'free'],
  ['Shelf::fit', 'name map none'],
  ['depot::v1::Shelf<std::pair<int, int>>::fit', 'name map none'],
  ['Shelf::fit(const std::string&, int)', 'name'],
  ['fit(string const &anything, int count = 1)', 'name'],
  ['int Shelf<Item>::fit(std::map<int, long>) const', 'map'],
  ['fit()', 'none'],
  ['fit(float)', ''],
  ['audit()', 'audit'],
  ['Shelf :: operator <', 'less'],
  ['operator()', 'call'],
  ['Shelf::operator()(unsigned long)', 'call'],
  ['operator const char*', 'text'],
  ['~Shelf', 'end'],
  ['struct Shelf', 'Shelf void'],
  ['Shelf::audit', 'audit'],
  ['Rack::audit', 'audit'],
  ['depot::Left', 'Left'],
  ['Side::Left', 'Left'],
  ['Shelves.Fit', 'test'],
  ['other::fit', ''],
  ['', ''],
  ['::<(', ''],
  ['fit', 'name map none', 'Shelf'],
  ['Shelf::fit', 'name map none', 'depot::Shelf'],
  ['fit', 'name map none', 'depot'],
  ['fit', 'name', 'shelf.cpp'],
  ['fit', 'name free map none', './src/'],
  ['fit', '', 'test'],
  ['Fit', 'test', 'Shelves'],
];

const labelOf = ({ file, line }) => FILES[file].split('\n')[line - 1].split('// ')[1];

test('a name is understood however it is written', () =>
  withProgram(FILES, (semantics) => {
    const answers = QUERIES.map(([name, , within]) => {
      const labels = semantics.find(name, { within }).map(labelOf);
      return [name, labels.sort(), within];
    });
    assert.deepEqual(
      answers,
      QUERIES.map(([name, labels, within]) => [name, labels.split(' ').filter(Boolean).sort(), within]),
    );
  }));

test('a declaration has the id of its definition, which says where it is declared', () =>
  withProgram(FILES, (semantics) => {
    const declared = semantics.symbolsIn('src/shelf.h').find(({ signature }) => signature?.includes('count = 1'));
    const [defined] = semantics.find(declared.id);
    assert.equal(labelOf(defined), 'name');
    assert.deepEqual(defined.declaration, { file: declared.file, line: declared.line });
    assert.equal(semantics.enclosing(declared.file, declared.line), declared);
  }));

test('an id survives edits elsewhere in its file', () => {
  const idIn = (text) => withProgram(text, (semantics) => semantics.find('f(int)')[0].id);
  assert.equal(idIn('void f(int) {}'), idIn('void f(long);\n\nvoid f(int) { f(1L); }'));
});

test('code that includes a generated header is led to its source', () => {
  const source = 'namespace lib {\ninline int parse(int) { return 1; }\n}\n';
  const files = {
    'include/lib/parse.h': source,
    'single_include/all.h': `// This file is generated. Do not edit.\n${source}`,
    'test/main.cpp': '#include "../single_include/all.h"\nint main() { return lib::parse(1); }',
  };
  return withProgram(files, (semantics) => {
    const matches = semantics.find('parse');
    assert.deepEqual(
      matches.map(({ file }) => file),
      ['include/lib/parse.h', 'single_include/all.h'],
    );
    assert.deepEqual(
      semantics.callers(matches[0]).map(({ symbol }) => symbol.qualifiedName),
      ['main'],
    );
  });
});

test('each platform has its own definition, and all of them have the callers', () => {
  const files = {
    'clock.h': 'long now();',
    'clock_posix.cpp': '#include "clock.h"\nlong now() { return 1; }',
    'clock_win.cpp': '#include "clock.h"\nlong now() { return 2; }',
    'main.cpp': '#include "clock.h"\nint main() { now(); }',
  };
  return withProgram(files, (semantics) => {
    const [edge] = semantics.callees(semantics.find('main')[0]);
    assert.deepEqual(
      [edge.certainty, edge.symbol.file, edge.candidates[0].file],
      ['likely', 'clock_posix.cpp', 'clock_win.cpp'],
    );
    assert.deepEqual(
      semantics.find('now').map((variant) => semantics.callers(variant).length),
      [1, 1],
    );
  });
});
