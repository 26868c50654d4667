import assert from 'node:assert/strict';
import { test } from 'node:test';
import { canonicalForm } from '../../dist/cpp/compare.js';
import { extractFacts } from '../../dist/cpp/extract.js';
import { scanSource } from '../../dist/cpp/scan/scan.js';
import { factsOf, parse } from './reader.js';

const nested = (open, close, depth) => `${open.repeat(depth)}1${close.repeat(depth)}`;

test('a file past a limit is skipped, with the reason', () => {
  const REASONS = [
    ['int a;\0\0\0', /binary/],
    [' '.repeat(10_000_001), /larger than 10 MB/],
    [`int a = ${nested('(', ')', 10_000)};`, /brackets nest more than 256/],
    [nested('namespace a {', '}', 10_000), /brackets nest more than 256/],
    [nested('#if A\n#define B\n', '\n#endif', 10_000), /#if nests more than 256/],
    [`void f() { ${nested('a<', '', 10_000)}; }`, /too tangled/],
    ['using a\n'.repeat(20_000), /too tangled/],
  ];
  for (const [text, reason] of REASONS) {
    const { facts, skipped } = extractFacts(parse, text);
    assert.match(skipped ?? text.slice(0, 40), reason);
    assert.deepEqual(facts.declarations, []);
    assert.deepEqual(scanSource(text).directives.steps, []);
  }
});

test('a macro that grows without end is named, and the rest of the file is read', () => {
  const doubling = Array.from({ length: 60 }, (_, n) => `#define M${n + 1} M${n} M${n}`).join('\n');
  const SOURCES = {
    M60: `#define M0 x\n${doubling}\n${'int a = M60;\n'.repeat(1000)}`,
    TWICE: `#define TWICE(x) x x\nint a = ${nested('TWICE(', ')', 100)};`,
    LONGER: `#define GLUE(x) x##x\n#define LONGER(x) GLUE(x)\nint a = ${nested('LONGER(', ')', 100)};`,
  };
  for (const [name, source] of Object.entries(SOURCES)) {
    const { declarations, gaps } = factsOf(`${source}\nstruct After {};`);
    assert.match(gaps[0].reason, new RegExp(`macro ${name} is not expanded`));
    assert.ok(declarations.some((declaration) => declaration.name === 'After'));
  }
});

test('what is long or deep but within the limits is read', () => {
  const SOURCES = [
    `void f() { ${nested('g([] { return ', '; })', 120)}; }`,
    `void f() { ${'if (a) '.repeat(5000)} g(); }`,
    `int a = ${'x + '.repeat(5000)} 1;`,
    `int a = ${'x + '.repeat(50_000)} 1;`,
    `int a[] = { ${'1, '.repeat(100_000)} };`,
    `${nested('A<', '>', 10_000)} a;`,
    'ENTRY(a, 1)\n'.repeat(20_000),
    `#if A\n${'#elif B\nint a;\n'.repeat(5000)}#endif`,
    `const char* a = \\" ${`\\"\\'`.repeat(50_000)};`,
  ];
  for (const source of SOURCES) {
    const { declarations } = factsOf(`${source}\nstruct After {};`);
    assert.equal(declarations.at(-1).name, 'After', source.slice(0, 40));
    JSON.stringify(declarations);
  }
});

test('branches past the limit on one declaration are a gap', () => {
  const branches = Array.from({ length: 20 }, (_, n) => `#elif V == ${n + 1}\nvoid f${n}() {`).join('\n');
  const { declarations, gaps } = factsOf(`#if 1\nvoid f() {\n${branches}\n#endif\n}`);
  assert.equal(declarations.length, 16);
  assert.match(gaps[0].reason, /more than 16 #if branches/);
});

test('a file past a limit still has a canonical form', () => {
  const deep = `int a = ${nested('(', ')', 10_000)};`;
  assert.equal(canonicalForm(parse, `/* note */ ${deep}`), canonicalForm(parse, deep));
});
