// The demo's own report, in Chromium.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import which from 'which';
import { reportPage } from '../../dist/repair/report/report.js';
import { makeFolder } from '../support/folders.js';
import { environment } from '../support/product.js';

const out = makeFolder();
let demo, browser;

before(async () => {
  const program = fileURLToPath(new URL('../../examples/demo.js', import.meta.url));
  demo = await execa(process.execPath, [program, '--out', out], { env: environment(), cwd: makeFolder() });
  browser = await chromium.launch({ executablePath: await which('chromium'), timeout: 0 });
});
after(() => browser?.close());

async function open(file) {
  const page = await browser.newPage({ offline: true });
  page.setDefaultTimeout(0);
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  assert.deepEqual(requested, [page.url()]);
  return page;
}

test('the demo ends verified, and its page shows why', async () => {
  assert.match(demo.stdout, /Verdict: verified/);
  const page = await open(join(out, 'report.html'));
  const texts = (selector) => page.locator(selector).allInnerTexts();
  assert.deepEqual(await texts('#verdict h2'), ['verified']);
  assert.match(
    (await texts('.evidence')).join(),
    /reproduction fails before[^]*5 tests of the project ran, and 0 could not/,
  );
  assert.deepEqual(await texts('#patch .file'), ['src/compare.cpp']);
  assert.ok((await texts('#patch .good')).some((line) => line.includes('is_number(a) != is_number(b)')));
  assert.match((await texts('#reproduction')).join(), /expected 2\.0\.0-rc\.9 before/);
  assert.deepEqual(
    (await texts('#matrix tr')).map((row) => row.split('\t').map((cell) => cell.trim())),
    [
      ['Candidate', 'Status', 'Build', 'Reproduction', 'Extra 0', 'Extra 1', "Project's tests", 'Ballots'],
      ['0', 'still-fails', '✓', '✓', '✓', '✗', '✓ 5 nearest', '–'],
      ['1 selected', 'valid', '✓', '✓', '✓', '✓', '✓ 5', '–'],
      ['2', 'duplicate of 1', '✓', '✓', '✓', '✓', '✓ 5', '–'],
    ],
  );
  assert.match((await texts('#cost tr')).at(-1), /^Total.*unknown$/);

  await page.locator('#patch-0 > summary').click();
  await page.locator('#patch-0 summary', { hasText: 'SubmitPatch' }).first().click();
  assert.match((await texts('#patch-0')).join(), /no longer do\.\n- orders_names/);

  await page.setViewportSize({ width: 360, height: 700 });
  assert.ok(await page.evaluate('document.documentElement.scrollWidth <= 360'), 'a phone needs no sideways scrolling');
});

test('markup in an issue, in code and from a model stays text', async () => {
  const markup = `"></pre></title><img src=x onerror="document.title='ran'"><script>document.title='ran'</script>{{verdict}}`;
  const texts =
    /^(summary|text|task|system|content|command|output|path|trace|reason|evidence|model|file|qualifiedName|build)$/;
  const read = (path) =>
    JSON.parse(readFileSync(join(out, path), 'utf8'), (key, value) => {
      if (key === 'patch') return value.replace('+bool', `+${markup}`);
      return texts.test(key) && typeof value === 'string' ? markup : value;
    });
  const result = {
    ...read('result.json'),
    reasons: [markup],
    expectations: [{ file: markup, line: 1, old: markup, new: markup }],
    ballots: [{ model: markup, order: [1, 0], candidate: 1, reason: markup }],
  };
  const trajectories = readdirSync(join(out, 'trajectories')).map((name) => read(`trajectories/${name}`));
  const file = join(makeFolder(), 'report.html');
  writeFileSync(file, reportPage({ issue: markup, root: '/project' }, result, trajectories));
  const page = await open(file);
  assert.equal(await page.locator('img, script').count(), 0);
  assert.notEqual(await page.title(), 'ran');
  for (const selector of [
    '#issue pre',
    '#patch .prose',
    '#expectations .bad pre',
    '#reproduction pre',
    '.evidence .unsure',
  ])
    assert.equal(await page.locator(selector).first().innerText(), markup, selector);
});
