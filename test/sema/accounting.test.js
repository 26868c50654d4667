// Nothing is dropped in silence: a line that uses a symbol is listed for it, whatever stands around the name.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { identifiersIn } from '../../dist/cpp/identifiers.js';
import { lex } from '../../dist/cpp/lexer.js';
import { withProgram } from './check.js';

const OPTIONS = { seed: 20_261_229, numRuns: 40, endOnFailure: true };
const OWNERS = ['Left', 'Right'];

const HEADER = `#define DROP(...)
#define KEEP(x) (x)
struct Left { static int item; };
struct Right { static int item; };
template <class T> struct Holder { T* operator->(); };
`;

/** Expressions that name `Owner::item`. */
const USES = [
  (owner) => `${owner}::item`,
  (owner) => `${owner}().item`,
  (owner) => `a${owner}.item`,
  (owner) => `(&a${owner})->item`,
  (owner) => `Holder<${owner}>()->item`,
  (owner) => `static_cast<${owner}*>(nullptr)->item`,
  (owner) => `generated().${owner.toLowerCase()}->item`,
  (owner) => `[](auto& any) { return any.item; }(a${owner})`,
];

const inBody = (statement) => (use, n) => `void run${n}(Left& aLeft, Right& aRight) { ${statement(use)} }`;

/** Lines that hold an expression. Some of them are not valid C++. */
const PLACES = [
  inBody((use) => `return ${use};`),
  inBody((use) => `DROP("text" << ${use});`),
  inBody((use) => `KEEP(${use}) = 1;`),
  inBody((use) => `FOREIGN_CHECK(int, ${use})`),
  inBody((use) => `switch (0) { case ${use}: break; }`),
  inBody((use) => `int item = 0; item = ${use};`),
  inBody((use) => `if (@ ${use} ]) ;`),
  inBody((use) => `asm("" : : "r"(${use}));`),
  (use) => `static_assert(sizeof(${use}) > 0);`,
  (use, n) => `struct S${n} { int bits : sizeof(${use}); };`,
  (use, n) => `struct S${n} { alignas(sizeof(${use})) char bytes[2]; };`,
  (use, n) => `[[gnu::aligned(sizeof(${use}))]] int aligned${n};`,
  (use, n) => `void defaulted${n}(int = ${use});`,
  (use, n) => `#define UNUSED${n} ${use}`,
  (use) => `FOREIGN_REGISTER(${use})`,
  (use, n) => `template <class T> int never${n}(T) { return ${use}; }`,
  (use) => `) @@ ${use} ;`,
];

/** Lines that spell the name and use neither symbol. */
const DECOYS = [
  () => '// Left::item',
  (n) => `const char* text${n} = "Right::item";`,
  (n) => `int local${n}(int item) { DROP(item); return item; }`,
  (n) => `struct Other${n} { int item; int get() { return item; } };`,
];

const line = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      owner: fc.constantFrom(...OWNERS),
      use: fc.nat(USES.length - 1),
      place: fc.nat(PLACES.length - 1),
    }),
  },
  { weight: 1, arbitrary: fc.record({ decoy: fc.nat(DECOYS.length - 1) }) },
);

const written = ({ owner, use, place, decoy }, n) => (owner ? PLACES[place](USES[use](owner), n) : DECOYS[decoy](n));

test('every use is listed for its symbol, and for another symbol at most as a guess', () => {
  const property = (lines, file, isInactive) => {
    const opening = [
      '#include "items.h"',
      'extern Left aLeft; extern Right aRight;',
      isInactive ? '#ifdef OTHER' : '#if 1',
    ];
    const text = [...opening, ...lines.map(written), '#endif'].join('\n');
    withProgram({ 'items.h': HEADER, [file]: text }, (semantics) => {
      for (const owner of OWNERS) {
        const listed = new Map(
          semantics.references(semantics.find(`${owner}::item`)[0]).map((use) => [use.line, use.certainty]),
        );
        lines.forEach((each, n) => {
          const certainty = listed.get(opening.length + n + 1);
          const message = `${owner}::item is ${certainty} in: ${written(each, n)}`;
          if (each.owner === owner) assert.ok(certainty, message);
          else if (each.owner || file.endsWith('.mm')) assert.ok([undefined, 'guess'].includes(certainty), message);
          else assert.equal(certainty, undefined, message);
        });
      }
    });
  };
  const files = fc.constantFrom('main.cpp', 'main.cpp', 'part.h', 'view.mm');
  fc.assert(fc.property(fc.array(line, { minLength: 8, maxLength: 16 }), files, fc.boolean(), property), OPTIONS);
});

test('the quick search for a name finds the identifiers that the lexer does, on any text', () => {
  const piece = fc.constantFrom(...'item|items| |\n|\\\n|"|\'|//|/*|*/|#define |#if |R"(|)"|(|1.|é'.split('|'));
  const property = (pieces) => {
    const text = pieces.join('');
    const { tokens, directives } = lex(text);
    const all = [...tokens, ...directives.flatMap((directive) => directive.tokens)].filter(
      (token) => token.text === 'item',
    );
    const found = identifiersIn(text, 'item');
    assert.deepEqual(
      found.map(({ spelling }) => spelling.line),
      all.map(({ line }) => line).sort((a, b) => a - b),
    );
    for (const { spelling, locate } of found) {
      const { tokens: around, index } = locate();
      assert.deepEqual([around[index].text, around[index].line], ['item', spelling.line]);
    }
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), property), { ...OPTIONS, numRuns: 500 });
});
