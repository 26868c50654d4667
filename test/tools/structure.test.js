import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';

const numbered = (amount, line) => Array.from({ length: amount }, (_, n) => line(n)).join('\n');

const root = makeFolder({
  'search.h': `// class Search is in this comment
class SearchManager;
namespace engine {
class Search : public std::exception {
 public:
  virtual int run(int depth);
  int run(const char* name) { return run(1); }
};
struct Deep : Search { int run(int depth) override { return depth; } };
struct Deeper : Deep {};
}
int Search(int key);
`,
  'src/search.cpp': `#include "search.h"
namespace engine {
int Search::run(int depth) {
  return depth > 0 ? run(depth - 1) : 0;
}
int start(Search& search) { return search.run("all"); }
}
int main() { engine::Deep deep; return engine::start(deep); }
`,
  'third_party/copy/search.h': 'namespace engine { struct Deeper {}; }',
  'many.h': `inline void hub() {}
struct Root {};
${numbered(150, (n) => `struct Heir${n} : Root { void go() { hub(); } };`)}
struct Long {
${numbered(400, (n) => `  int member${n}(int first, int second) const { return first + second; }`)}
};
int lengthy() {
${numbered(600, (n) => `  hub(); // step ${n}`)}
}
`,
  'box.h': `template <class T> struct Box : Tag<Box<T>> { void fill(T item); };
template <class T>
struct Box<T*,
           Traits::of<T>> final : Box<T> {};
template <class T> void Box<T>::fill(T item) {}
`,
  'broken.cpp': 'int half() {\n  ] @@ ) ;\n  return 1;\n}\n',
});
const server = await serve(null, root);
after(server.close);

const places = (symbols) => symbols.map(({ qualifiedName, file, line }) => `${qualifiedName} ${file}:${line}`);
const depths = (symbols) =>
  symbols.map(({ qualifiedName, depth, via }) => [qualifiedName, depth, via].join(' ').trim());

/** Every page, each within the limit in both halves. */
async function pages(name, input) {
  const all = [];
  let cursor;
  do {
    const { content, structuredContent } = await server.client.callTool({ name, arguments: { ...input, cursor } });
    assert.ok(content[0].text.length <= 25_000 && JSON.stringify(structuredContent).length <= 25_000);
    cursor = structuredContent.nextCursor;
    assert.equal(content[0].text.includes(`cursor "${cursor}"`), cursor !== undefined);
    all.push(structuredContent);
  } while (cursor);
  return all;
}

test('FindClass gives the class alone, with its source in both halves', async () => {
  const { matches } = await server.call('FindClass', { className: 'Search' });
  assert.deepEqual(places(matches), ['engine::Search search.h:4']);
  assert.match(matches[0].source, /^class Search .*\n};$/s);
  const text = await server.text('FindClass', { className: matches[0].id });
  assert.ok(text.replace(/^\d+\t/gm, '').includes(matches[0].source));
});

test('a vendored copy is marked, and comes last', async () => {
  const { matches } = await server.call('FindClass', { className: 'engine::Deeper' });
  assert.deepEqual(
    matches.map(({ origin }) => origin),
    [undefined, 'vendored'],
  );
  assert.match(await server.text('FindClass', { className: 'Deeper' }), /third_party\/copy\/search.h:1 .*vendored/);
});

test('a long class gives an outline and a long function its start, and each says what is left', async () => {
  const [long] = (await server.call('FindClass', { className: 'Long' })).matches;
  assert.equal(long.source, undefined);
  assert.match(long.outline, /\n154 int member0\(int first, int second\) const\n.*more members: GetFileOutline/s);
  const [lengthy] = (await server.call('FindFunction', { name: 'lengthy' })).matches;
  assert.match(lengthy.source, new RegExp(`^int lengthy.*ReadCode has the rest: lines \\d+-${lengthy.endLine}$`, 's'));
});

test('FindFunction gives each overload at its definition, within a class, a file or a folder', async () => {
  const find = async (input) => (await server.call('FindFunction', { name: 'run', ...input })).matches;
  assert.deepEqual(places(await find({ spec: 'Search' })).sort(), [
    'engine::Search::run search.h:7',
    'engine::Search::run src/search.cpp:3',
  ]);
  for (const spec of ['src', 'src/search.cpp', `${root}/src/search.cpp`]) {
    assert.deepEqual(places(await find({ spec })), ['engine::Search::run src/search.cpp:3']);
  }
  assert.deepEqual((await find({ spec: 'engine::Deep' }))[0].overrides, ['engine::Search::run']);
  assert.match(await server.text('FindFunction', { name: 'Deep::run' }), /overrides engine::Search::run/);
});

test('finding nothing gives the nearest names, and what else has the name', async () => {
  const nearest = async (name, input) => {
    const result = await server.call(name, input);
    assert.deepEqual(result.matches, []);
    assert.ok((await server.text(name, input)).includes(result.nearest[0]));
    return result.nearest[0];
  };
  assert.equal(await nearest('FindClass', { className: 'Serach' }), 'engine::Search');
  assert.equal(await nearest('GetInheritanceChain', { className: 'other::deep<int>' }), 'engine::Deep');
  assert.equal(await nearest('FindFunction', { name: 'start', spec: 'Deep' }), 'engine::start');
  assert.equal(await nearest('GetFunctionCalls', { functionName: 'Start(int)' }), 'engine::start');
  assert.equal(await nearest('FindReferences', { name: 'lenghty' }), 'lengthy');
  assert.match(await server.text('FindClass', { className: 'SearchManager' }), /only declared, search.h:2/);
});

test('GetInheritanceChain is transitive, and names bases from outside the tree', async () => {
  const chain = async (className) => (await server.call('GetInheritanceChain', { className })).matches[0];
  assert.deepEqual(depths((await chain('Deeper')).bases), [
    'engine::Deep 1',
    'engine::Search 2 engine::Deep',
    'std::exception 3 engine::Search',
  ]);
  assert.deepEqual(depths((await chain('Search')).derived), ['engine::Deep 1', 'engine::Deeper 2 engine::Deep']);
});

test('GetFunctionCalls follows calls to a depth, through recursion, and lists overriders', async () => {
  const input = { functionName: 'start', direction: 'callees', depth: 9 };
  const [{ callees, callers }] = (await server.call('GetFunctionCalls', input)).matches;
  assert.deepEqual(depths(callees), ['engine::Search::run 1', 'engine::Search::run 2 engine::Search::run']);
  assert.deepEqual(callers, []);
  assert.deepEqual(places(callees[1].overriders), ['engine::Deep::run search.h:9']);
  assert.match(
    await server.text('GetFunctionCalls', input),
    /virtual; depth 2 via .*\n +overridden by engine::Deep::run/,
  );

  const [match] = (await server.call('GetFunctionCalls', { functionName: callees[0].id, depth: 2 })).matches;
  assert.deepEqual(depths(match.callers), ['engine::start 1', 'main 2 engine::start']);
});

test('FindReferences gives the lines that use a symbol, under their enclosing symbols', async () => {
  const { matches } = await server.call('FindReferences', { name: 'engine::Deep' });
  assert.deepEqual(
    matches.map(({ file, line, enclosing }) => `${file}:${line} ${enclosing.qualifiedName}`),
    ['search.h:10 engine::Deeper', 'src/search.cpp:8 main'],
  );
  assert.match(
    await server.text('FindReferences', { name: 'start' }),
    /^src\/search.cpp\n in main \[\S+\]\n {2}8: int main/,
  );
  assert.match(await server.text('FindReferences', { name: 'main' }), /No use/);
});

test('pages give every item of every list once', async () => {
  const distinct = (items) => {
    assert.equal(new Set(items.map((item) => JSON.stringify(item))).size, items.length);
    return items.length;
  };
  const all = async (name, input, key = 'matches') => (await pages(name, input)).flatMap((page) => page[key]);
  assert.equal(distinct(await all('FindFunction', { name: 'go' })), 150);
  assert.equal(distinct(await all('FindReferences', { name: 'hub' })), 750);
  assert.equal(distinct(await all('GetFileOutline', { file: 'many.h' }, 'symbols')), 704);
  assert.equal(
    distinct((await all('GetInheritanceChain', { className: 'Root' })).flatMap(({ derived }) => derived)),
    150,
  );
  const callers = (await all('GetFunctionCalls', { functionName: 'hub', limit: 7 })).flatMap((match) => match.callers);
  assert.equal(distinct(callers), 151);
  assert.equal(callers.find(({ qualifiedName }) => qualifiedName === 'lengthy').callLineCount, 600);
  assert.equal((await server.call('FindFunction', { name: 'go', limit: 500 })).matches.length, 150);
});

test('a result that touches lines which were not understood says so', async () => {
  assert.match(await server.text('GetFunctionCalls', { functionName: 'half' }), /Note: Not understood.*broken.cpp:\d/);
  assert.match((await server.call('GetFileOutline', { file: 'broken.cpp' })).notes[0], /Not understood/);
  assert.equal((await server.call('FindFunction', { name: 'start' })).notes, undefined);
});

test("headings tell a template's specializations apart, and keep a member's qualifier whole", async () => {
  const headings = (await server.text('FindClass', { className: 'Box' })).match(/^.*(?= {2}box\.h)/gm);
  assert.deepEqual(headings, ['struct Box', 'struct Box<T*, Traits::of<T>>']);
  assert.match(await server.text('FindFunction', { name: 'fill' }), /^method Box::fill: void Box<T>::fill\(T item\) /);
});
