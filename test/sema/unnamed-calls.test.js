// The search for calls that spell no name is narrowed. It must find what resolving every function finds.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { withProgram } from './check.js';

const isUnnamed = ({ qualifiedName, kind }) =>
  ['method', 'function'].includes(kind) && /(?:^|::)operator\b|::~|\b(\w+)::\1$/.test(qualifiedName);

/** Gives how many calls were compared. */
function compareWithExhaustive(sources) {
  return withProgram(sources, (semantics, source) => {
    const all = source.files().flatMap((file) => semantics.usesIn(file));
    const symbols = source.files().flatMap((file) => semantics.symbolsIn(file).filter(isUnnamed));
    const missed = [];
    let compared = 0;
    for (const symbol of new Map(symbols.map((each) => [each.id, each])).values()) {
      const found = new Set(semantics.references(symbol).map(({ file, line }) => `${file}:${line}`));
      for (const { file, line } of all.filter(
        ({ target, certainty }) => target === symbol.id && certainty !== 'guess',
      )) {
        compared++;
        if (!found.has(`${file}:${line}`)) missed.push(`${symbol.signature} at ${file}:${line}`);
      }
    }
    assert.deepEqual(missed, []);
    return compared;
  });
}

test('each way to get hold of a class leads to its constructors and operators', () => {
  const use = (code) => `#include "api.h"\n${code}`;
  const compared = compareWithExhaustive({
    'api.h': `#include <vector>
struct Point { Point(int x, int y); };
struct Name { Name(const char *text); bool operator<(const Name &) const; operator bool() const; };
struct Blob { explicit Blob(int size); Blob(const Blob &other); ~Blob(); };
struct Shelf { Name &operator[](int); std::vector<Point> corners; Blob *held; Blob own; Shelf(); };
enum Flag { kOn, kOff };
Flag operator|(Flag, Flag);
using Spot = Point;
class Node { public: Node *next(); void keep(); protected: Node(const Node &other); };
void draw(const Point &at);
void greet(Name name);
Name &current();
inline auto fresh() { return Name("new"); }`,
    'braced.cpp': use('void a() {\n  draw({1, 2});\n}'),
    'returned.cpp': use('Spot b() {\n  return {1, 2};\n}'),
    'emplaced.cpp': use('void c(Shelf &shelf) {\n  shelf.corners.emplace_back(1, 2);\n}'),
    'converted.cpp': use('void d() {\n  greet("you");\n}'),
    'copied.cpp': use('void e(Shelf &shelf) {\n  auto copy = *shelf.held;\n}'),
    'initialized.cpp': use('Shelf::Shelf() : own(4) {\n  held = nullptr;\n}'),
    'yielded.cpp': use('bool f(Shelf &shelf) {\n  return shelf[0] < shelf[1];\n}'),
    'deduced.cpp': use('void g() {\n  auto name = fresh();\n  if (name) {}\n}'),
    'destroyed.cpp': use('void h(Shelf &shelf) {\n  shelf.held->~Blob();\n}'),
    'enumerated.cpp': use('int i() {\n  return kOn | kOff;\n}'),
    'protected.cpp': use('void Node::keep() {\n  auto copy = *next();\n}'),
    'aliased.cpp': use('void j() {\n  using Local = Blob;\n  Local blob(1);\n}'),
  });
  assert.ok(compared >= 13, `${compared} calls`);
});

test("so it does in GoogleTest's sources", () => {
  const top = '/usr/src/googletest/googletest';
  const wanted =
    /^include\/gtest\/(internal\/)?[\w-]+\.h$|^src\/gtest-(filepath|matchers|test-part|assertion-result)\.cc$/;
  const files = readdirSync(top, { recursive: true }).filter((file) => wanted.test(file));
  const compared = compareWithExhaustive(
    Object.fromEntries(files.map((file) => [file, readFileSync(join(top, file), 'utf8')])),
  );
  assert.ok(compared > 100, `${compared} calls`);
});
