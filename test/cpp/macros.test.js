import assert from 'node:assert/strict';
import { test } from 'node:test';
import { extractFacts } from '../../dist/cpp/extract.js';
import { lex } from '../../dist/cpp/lexer.js';
import { evaluateCondition } from '../../dist/cpp/preprocessor/conditions.js';
import { macroTable } from '../../dist/cpp/preprocessor/macro.js';
import { preprocess } from '../../dist/cpp/preprocessor/preprocess.js';
import { macrosKey } from '../../dist/cpp/preprocessor/repository-macros.js';
import { execa } from 'execa';
import { callsIn, check, factsOf, macrosOf, parse } from './reader.js';

const texts = (tokens) => tokens.map(({ text }) => text).join(' ');

test('macros expand as the compiler expands them', async () => {
  const source = String.raw`
    #define twice(a) twice(2 * (a))
    #define alias twice
    #define self self[0]
    #define open alias(~
    #define apply(f) f(pair)
    #define pair 0,1
    #define same(a) a
    #define nothing()
    #define glue(a, b) a ## b
    #define glue3(a, b, c) a ## b ## c
    #define deep_glue(a, b) glue(a, b)
    #define quote(a) # a
    #define deep_quote(a) quote(a)
    #define log(format, ...) print(format __VA_OPT__(,) __VA_ARGS__)
    #define gnu(format, rest...) print(format, ## rest)
    #define all(...) #__VA_ARGS__
    #define third(a, b, c, ...) c
    #define count(...) third(__VA_ARGS__, 2, 1)
    #define ping(a) a * pong
    #define pong(a) ping(a)
    #define COLOURS(X) X(red) X(green)
    #define ENTRY(name) k_##name,
    twice(twice(self)) same(same(alias)(0) + same)(1); open 5) apply(count)
    glue(1, 2) glue(x, ) glue(, y) glue(,) glue3(a, , c) glue3(, , c) glue(+, =) glue(sa, me)(3)
    deep_glue(pai, r) glue(pair, s) quote(pair) deep_quote(self) quote( a  "b\n"   'c' ) quote()
    log("a") log("a", 1, 2) log("a", nothing()) gnu("a") gnu("a", 1) all(a, (b, c))
    count(x) count(x, y) ping(2)(9) same
    (split) nothing COLOURS(ENTRY)
    #undef same
    same(1)`;
  const { stdout } = await execa('g++', ['-E', '-P', '-std=gnu++20', '-x', 'c++', '-'], { input: source });
  assert.equal(texts(preprocess(lex(source), () => undefined).tokens), texts(lex(stdout).tokens));
});

test('conditions are evaluated', () => {
  const macros = macroTable(['V 0x10', 'AT_LEAST(n) (V >= (n))', 'HAS_V defined(V)', 'EMPTY']);
  const value = (condition) => evaluateCondition(condition, (name) => macros.get(name));
  const TRUE = [
    'defined V && !defined(W)',
    'AT_LEAST(2 * 8)',
    'HAS_V',
    'W == 0',
    '1 ? 010 == 8 : 0',
    "1'000L > 1 << 9",
  ];
  const FALSE = ['W', 'AT_LEAST(17)', 'FOREIGN(1, (2))', '1 / 0', 'EMPTY + 0', '2 - 1 - 1', '(', ''];
  assert.deepEqual([TRUE.filter((each) => !value(each)), FALSE.filter(value)], [[], []]);
});

test("a macro's argument lies where it is written, and its body where it is used", () => {
  const declarations = check(`
    #define GETTER(type, name) type get_##name() const { return name; } type name;
    #define CLASS(name, members) struct name { members };
    CLASS(
      Point, // @ struct Point
      GETTER(int, // @ function Point::get_x
             x) // @ variable Point::x
    )`);
  assert.deepEqual(
    declarations.slice(0, 3).map(({ macro }) => macro && true),
    [undefined, true, undefined],
  );
  assert.equal(declarations[0].endLine, 7);
});

test('macros are declared, and their uses noted', () => {
  const { declarations, macroUses } = factsOf(
    '#define LOW 1\n#define CLAMP(x, ...) \\\n  max(x, LOW)\n#if LOW\nint a = CLAMP(\nLOW);\n#endif',
  );
  const macros = declarations.filter(({ kind }) => kind === 'macro');
  assert.deepEqual(
    macros.map(({ signature, line, endLine }) => [signature, line, endLine]),
    [
      ['#define LOW 1', 1, 1],
      ['#define CLAMP(x, ...) max(x, LOW)', 2, 3],
    ],
  );
  assert.deepEqual(Object.fromEntries(macroUses), { LOW: [3, 4, 6], CLAMP: [5] });
});

test('every branch is read, with its condition', () => {
  const { declarations, gaps } = factsOf(`
    #ifndef PORT_H
    #define PORT_H
    void everywhere();
    #if defined(_WIN32) || defined(__CYGWIN__)
    void windows();
    #elif __linux__
    #  ifdef FAST
    void fast();
    #  endif
    void on_linux();
    #else
    void other();
    #endif
    #if 0
    it's just a note {
    #endif
    #endif`);
  const notWindows = '!(defined(_WIN32) || defined(__CYGWIN__))';
  assert.deepEqual(
    declarations
      .filter(({ kind }) => kind === 'function')
      .map(({ name, condition, inactive }) => [name, condition, inactive]),
    [
      ['everywhere', undefined, undefined],
      ['windows', 'defined(_WIN32) || defined(__CYGWIN__)', true],
      ['fast', `${notWindows} && __linux__ && defined(FAST)`, true],
      ['on_linux', `${notWindows} && __linux__`, undefined],
      ['other', `${notWindows} && !__linux__`, true],
    ],
  );
  assert.deepEqual(gaps, []);
});

test('a branch may split a declaration', () => {
  const declarations = check(`
    #ifdef __cplusplus
    extern "C" {
    #endif
    #ifdef SAFE
    struct Queue : Locked { // @ struct Queue
    #else
    struct Queue { // @ struct Queue
    #endif
      void push(int item // @ function Queue::push, function Queue::push
    #ifdef SAFE
                , Lock& lock
    #endif
      ) {}
    };
    enum Mode { // @ enum Mode
      plain, // @ enumerator Mode::plain
    #ifdef SAFE
      locked, // @ enumerator Mode::locked
    #endif
    };
    void run() { // @ function run
    #if defined(A)
      if (one()) {
    #elif defined(B)
      if (two()) {
    #else
      if (three()) {
    #endif
        four();
      }
    }
    #ifdef __cplusplus
    }
    #endif`);
  const named = (name) => declarations.filter((declaration) => declaration.name === name);
  assert.deepEqual(
    named('push').map(({ parameters, condition }) => [parameters.length, condition]),
    [
      [1, undefined],
      [2, 'defined(SAFE)'],
    ],
  );
  assert.deepEqual(callsIn(named('run')), ['four', 'one', 'three', 'two']);
});

test("no branch sees another's macros, but what follows may count on them", () => {
  check(`
    #ifndef DEBUG
    #define trace(text) ((void)0)
    #else
    void trace(const char* text) {} // @ function trace
    #endif
    #ifdef USE_NAMESPACE
    #define LIB_OPEN namespace lib {
    #define LIB_CLOSE }
    #define close closesocket
    #endif
    LIB_OPEN
    void close(); // @ function lib::close
    LIB_CLOSE`);
});

test('a file sees the macros of what it includes, as a default build defines them', () => {
  check({
    'windows.h': '#define SPACE win\n#define open _open',
    'posix.h': '#define SPACE posix',
    'config.h': '#ifdef _WIN32\n#include "windows.h"\n#else\n#include "posix.h"\n#endif',
    'local.h': '#define helper(x) x\n#undef helper',
    'main.cpp': `#include "config.h"
      #include "local.h"
      namespace SPACE { void open(); void helper(int); } // @ function posix::open, function posix::helper`,
  });
});

test("a header that is not included lends only macros that shape declarations, the nearest one's first", () => {
  check({
    'other/open.h': '#define LIB_OPEN namespace other {',
    'lib/open.h': '#define LIB_OPEN namespace lib {\n#define LIB_LIMIT 3\n#define min(a, b) a',
    'lib/test.cpp': '#define LIB_NAME(x) test_##x',
    'lib/part.h': `LIB_OPEN
      int min(int, int), LIB_LIMIT; // @ function lib::min, variable lib::LIB_LIMIT
      void LIB_NAME(int); // @ function lib::LIB_NAME
      }`,
  });
});

test("a unit's -D options hold in it, and those of most units in headers", () => {
  const defines = new Map(Object.entries({ 'a.cpp': ['NS=app', 'FAST'], 'b.cpp': ['NS=app'], 'c.cpp': ['NS=tool'] }));
  const lookupOf = macrosOf({ 'a.cpp': '', 'c.cpp': '', 'x.h': '' }, defines);
  const bodies = (file) => ['NS', 'FAST'].map((name) => lookupOf(file)(name)?.body);
  assert.deepEqual(['a.cpp', 'c.cpp', 'x.h'].map(bodies), [
    ['app', '1'],
    ['tool', undefined],
    ['app', undefined],
  ]);
});

test('files that include each other get the same macros whichever is asked first', () => {
  const files = {
    'a.h': '#include "b.h"\n#ifdef B\n#define A 1\n#else\n#define A 2\n#endif',
    'b.h': '#include "a.h"\n#ifdef A\n#define B 1\n#else\n#define B 2\n#endif',
    'a.cpp': '#include "a.h"',
    'b.cpp': '#include "b.h"',
  };
  const ask = (order) => {
    const lookupOf = macrosOf(files);
    return Object.fromEntries(order.map((file) => [file, macrosKey(['A', 'B'], lookupOf(file))]));
  };
  assert.deepEqual(ask(['a.cpp', 'b.cpp']), ask(['b.cpp', 'a.cpp']));
});

test('the key of facts changes with the macros that they used, and with no other', () => {
  const text = '#include "m.h"\nOUTER f();';
  const keyWith = (header) => {
    const lookup = macrosOf({ 'm.h': header, 'main.cpp': text })('main.cpp');
    return macrosKey(extractFacts(parse, text, lookup).consulted, lookup);
  };
  const key = keyWith('#define OUTER INNER\n#define INNER int');
  assert.equal(keyWith('// moved\n#define OTHER 1\n#define OUTER INNER\n#define INNER int'), key);
  assert.notEqual(keyWith('#define OUTER INNER\n#define INNER long'), key);
});

test('a file that is included inside a scope declares its members', () => {
  const outer = 'namespace geo {\ntemplate <class T> class Grid : Base {\n#include "rows.inc"\n};\n}';
  check({
    'grid.h': outer,
    'rows.inc': '#include "cells.inc"',
    'cells.inc': 'int cells() {} // @ function geo::Grid::cells',
  });
  check({ 'grid.h': outer, 'main.cpp': '#include "rows.inc"', 'rows.inc': 'int rows(); // @ function rows' });
  check({
    'op.h': 'enum Op {\n#include "ops.inc"\n};',
    'ops.inc': 'add, sub // @ enumerator Op::add, enumerator Op::sub',
  });
});

test("a test framework in the repository doesn't hide the cases or what they call", () => {
  const declarations = check({
    'framework.h': `#define TEST(suite, name) struct suite##name { void body(); }; void suite##name::body()
      #define EXPECT_TRUE(condition) report(!!(condition))`,
    'main.cpp': `#include "framework.h"
      #define SUM_TEST(name) TEST(Sum, name)
      TEST(Sum, Zero) { EXPECT_TRUE(zero()); } // @ test Sum.Zero
      SUM_TEST(One) {} // @ test Sum.One`,
  });
  assert.deepEqual(callsIn(declarations[0]), ['EXPECT_TRUE', 'zero']);
});

test('the default build is a little-endian Unix with 8-byte pointers', () => {
  const condition = 'defined(__unix__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && __SIZEOF_POINTER__ == 8';
  const [declaration] = check(`#if ${condition}\nint native; // @ variable native\n#endif`);
  assert.equal(declaration.inactive, undefined);
});
