// The scan and the deferral of bodies may cost time, and must never change a fact.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { extractFacts } from '../../dist/cpp/extract.js';
import { extractBodies } from '../../dist/cpp/extract-bodies.js';
import { KEYS } from '../../dist/cpp/keys.js';
import { scanSource } from '../../dist/cpp/scan/scan.js';
import { sourceOf } from '../sema/source.js';
import { macrosOf, parse } from './reader.js';

const bodiesIn = (text) => scanSource(text).layout.bodies.map((range) => text.slice(...range).trim());

test('what lies in the braces of a function is deferred, and nothing else is', () => {
  const cases = {
    'int f() { a; }': ['a;'],
    'struct S : B<f(1)> { S() : m{1}, n(2) { a; } auto g() const -> V<int> { b; } };': ['a;', 'b;'],
    'template <class T = int> bool operator==(T, T) { a; } struct x *make(void) { b; }': ['a;', 'b;'],
    'TEST(Suite, Name) { a; } TEST_SUITE("s") { int f(); }': ['a;'],
    'namespace std VISIBILITY(default) { int f(); } struct alignas(8) A { int x; };': [],
    'int table[] = { f(1), 2 }; auto run = [](int) { a; };': [],
    'void f() { struct Local { void g() { a; } }; }': [],
    'void f() {\n#if A\n a;\n#endif\n}': [],
    'void f() { struct stat info; puts("}"); /* } */ }': ['struct stat info; puts("}");'],
  };
  for (const [text, wanted] of Object.entries(cases)) assert.deepEqual(bodiesIn(text), wanted, text);
});

/** The facts of a text with each body parsed by itself and put back. */
function factsInTwoSteps(text, macros) {
  const { layout } = scanSource(text);
  const { declarations } = extractFacts(parse, text, macros, layout).facts;
  const deferred = declarations.filter((declaration) => declaration.deferred);
  const bodies = deferred.map(({ deferred: range, parameters }) => ({
    range,
    parameters: parameters.map(({ name }) => name),
  }));
  const hasTests = declarations.some(({ kind }) => kind === 'test');
  extractBodies(parse, text, macros, layout, { bodies, hasTests }).forEach(({ body }, index) => {
    Object.assign(deferred[index].body, body);
    delete deferred[index].deferred;
  });
  return declarations;
}

const REAL = '/usr/src/googletest/googletest';
const realFiles = (folder, pattern) =>
  readdirSync(join(REAL, folder))
    .filter((name) => pattern.test(name))
    .map((name) => readFileSync(join(REAL, folder, name), 'utf8'));

test('a body that is parsed by itself is what it would have been in its file', () => {
  const texts = [
    '#define TWICE(x) x + x\r\nint f(int f) { return TWICE(f); } int g() { return f(1); }\r\n#undef TWICE\r\nint h() { TWICE(1); }',
    'std::function<R(int)> notABody{ [](int a) { return a; } };\nS::S(int a) : m(a) { use(a); }',
    ...realFiles('src', /^gtest-(death-test|filepath|printers)\.cc$/),
    ...realFiles('test', /^googletest-(filepath|message)-test\.cc$/),
  ];
  assert.equal(texts.length, 7);
  for (const text of texts) {
    const macros = macrosOf({ 'file.cc': text })('file.cc');
    const plain = (value) => JSON.parse(JSON.stringify(value));
    assert.deepEqual(plain(factsInTwoSteps(text, macros)), plain(extractFacts(parse, text, macros).facts.declarations));
  }
});

test('a table of literals is parsed only in its first items', () => {
  const text = `const int table[][2] = {${'{1, -2},\n'.repeat(50_000)}};\nint after;`;
  const { layout } = scanSource(text);
  assert.ok(layout.tables[0][1] - layout.tables[0][0] > text.length - 1000);
  const { declarations } = extractFacts(parse, text, undefined, layout).facts;
  assert.deepEqual(
    declarations.map(({ name, endLine }) => [name, endLine]),
    [
      ['table', 50_001],
      ['after', 50_002],
    ],
  );
});

test('the scan foresees every name that real code declares', () => {
  const texts = [...realFiles('include/gtest', /\.h$/), ...realFiles('src', /^gtest-(filepath|port)\.cc$/)];
  const source = sourceOf(Object.fromEntries(texts.map((text, index) => [`${index}.h`, text])));
  const missed = source
    .files()
    .flatMap((file) =>
      source
        .facts(file)
        .declarations.filter(({ name }) => name && !source.candidates(KEYS.declaration(name)).includes(file)),
    );
  assert.ok(texts.length > 10);
  assert.deepEqual(missed, []);
});

test('a file may declare what a macro that it uses spells or pastes, and not what it only mentions', () => {
  const source = sourceOf({
    'macros.h': `#define CAT(a, b) a##b\n#define GETTER(name) int CAT(get_, name)();
#define MAKE_REGISTRY class Registry {};\n#define OUTER MAKE_REGISTRY`,
    'pasted.h': 'GETTER(width)',
    'nested.h': 'OUTER',
    'user.cpp': 'Registry *find(Registry &registry, int width) { OUTER; return get_width(); }',
  });
  const declaring = (name) => source.candidates(KEYS.declaration(name)).filter((file) => file !== 'macros.h');
  assert.deepEqual(['get_width', 'Registry', 'registry', 'find'].map(declaring), [
    ['pasted.h'],
    ['nested.h'],
    [],
    ['user.cpp'],
  ]);
  assert.deepEqual(source.spellings('Registry').words.toSorted(), ['MAKE_REGISTRY', 'OUTER', 'Registry']);
});
