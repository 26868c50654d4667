import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { BudgetPool } from '../../dist/batch/budget-pool.js';
import { checkOut } from '../../dist/batch/checkout.js';
import { readIssues } from '../../dist/batch/issues.js';
import { NO_SPEND } from '../../dist/batch/outcome.js';
import { history, jsonl } from '../support/batch.js';
import { git, makeFolder } from '../support/folders.js';

process.env.CPPMEND_HOME = makeFolder();

const folder = makeFolder();
const read = (content) => {
  const { issues, badLines } = readIssues([join(makeFolder({ 'in.jsonl': content }), 'in.jsonl')]);
  const placeless = (entry) => ({ ...entry, file: undefined });
  return { issues: issues.map(placeless), badLines };
};
const record = (fields) => ({ id: 'one', repo: 'owner/name', base: 'main', text: 'Größe is wrong', ...fields });

test('a file reads the same however it was saved', () => {
  const clean = `${jsonl([record(), record({ id: 'two' })])}\n`;
  const windows = `\ufeff${clean.replaceAll('\n', ' \r\n')}\r\n`;
  assert.equal(read(clean).issues.length, 2);
  for (const saved of [windows, Buffer.from(windows, 'utf16le')]) assert.deepEqual(read(saved), read(clean));
  assert.throws(() => read(Buffer.from(clean, 'utf16le')), /UTF-16 with no byte order mark/);
});

test('each bad line is named by its number and cause', () => {
  const lines = [
    record(),
    '{"id":',
    '',
    record({ id: 'ONE' }),
    record({ id: '../x' }),
    record({ id: 'a', text: ' ' }),
    record({ id: 'b', base: '--upload-pack=x' }),
    '[]',
  ];
  const { issues, badLines } = read(jsonl(lines));
  assert.equal(issues.length, 1);
  const causes = { 2: /not valid JSON/, 4: /also at .*:1/, 5: /^id: /, 6: /empty/, 7: /^base: /, 8: /expected object/ };
  assert.deepEqual(
    badLines.map(({ line }) => `${line}`),
    Object.keys(causes),
  );
  for (const { line, error } of badLines) assert.match(error, causes[line]);
});

test('an empty, missing or oversized file is refused, and so is a JSON array', () => {
  assert.throws(() => read('\n'), /holds no issue/);
  assert.throws(() => read('[\n  {\n    "id": 1\n  }\n]'), /one JSON array/);
  assert.throws(() => readIssues([folder]), /no file/);
  const huge = join(makeFolder({ huge: '' }), 'huge');
  truncateSync(huge, 501 << 20);
  assert.throws(() => readIssues([huge]), /larger than 500 MB/);
});

test('a checkout holds the base and its ancestors, and no trace of what came later', async () => {
  const { repo, base, fix } = history();
  for (const source of [repo, pathToFileURL(repo).href]) {
    const target = join(makeFolder(), 'checkout');
    await checkOut({ repo: source, base }, target, undefined, new AbortController().signal);
    assert.equal(git(target, 'rev-parse', 'HEAD'), base);
    assert.equal(git(target, 'for-each-ref') + git(target, 'remote') + git(target, 'status', '--short'), '');
    assert.throws(() => git(target, 'cat-file', '-e', fix));
    assert.doesNotMatch(git(target, 'cat-file', '--batch-all-objects', '--batch'), /SECRET/);
  }
});

test('attempts that keep to their shares keep to the total', () => {
  const uses = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(uses, fc.integer({ min: 1, max: 6 }), (fractions, jobs) => {
      const pool = new BudgetPool({ cost: 100 }, { ...NO_SPEND, cost: 10 });
      const running = [];
      let total = 10;
      for (const [started, fraction] of fractions.entries()) {
        if (running.length === jobs) running.shift()();
        const grant = pool.grant({ cost: 40 }, Math.min(jobs - running.length, fractions.length - started));
        if (!grant) continue;
        assert.ok(grant.budget.cost <= 40);
        const cost = fraction * grant.budget.cost;
        total += cost;
        running.push(() => grant.settle({ ...NO_SPEND, cost }));
      }
      assert.ok(total <= 100 + 1e-9);
    }),
    { seed: 3 },
  );
});
