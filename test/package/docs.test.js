import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { PAGES } from '../../scripts/reference/pages.js';

const pages = readdirSync('docs', { recursive: true }).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
const read = (file) => readFileSync(file, 'utf8');

test('the generated pages agree with the schemas', () => {
  for (const [file, page] of Object.entries(PAGES))
    assert.ok(read(file) === page, `${file} is out of date: run \`npm run docs\``);
});

test('the README lists every page', () => {
  assert.deepEqual(
    pages.filter((page) => !read('README.md').includes(`(${page})`)),
    [],
  );
});

test('every link leads to a file, and to a heading where it names one', () => {
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .trim()
      .replaceAll(' ', '-');
  for (const page of ['README.md', ...pages]) {
    for (const [link, path, heading] of read(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)) {
      const file = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(file), `${page}: ${link}`);
      if (heading)
        assert.ok(
          read(file)
            .match(/^#+ .*/gm)
            .map(anchor)
            .includes(heading),
          `${page}: ${link}`,
        );
    }
  }
});
