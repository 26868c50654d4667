// Writes the pages of docs/ that are generated from schemas. A test fails when one of them is out of date.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { userSettings } from '../../dist/config/settings.js';
import { table } from './table.js';
import { toolsPage } from './tools.js';

const settingsPage = `${[
  '# Settings',
  '<!-- `npm run docs` writes this page from src/config/. -->',
  'This page lists the keys of the [settings file](cli.md#settings). A `?` marks a key that you may leave out. Under `models`, `*` stands for a model, written as `PROVIDER:NAME`.',
  table('Key', userSettings.shape, 'input'),
].join('\n\n')}\n`;

export const PAGES = { 'docs/reference/tools.md': toolsPage, 'docs/reference/settings.md': settingsPage };

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [file, page] of Object.entries(PAGES)) writeFileSync(file, page);
}
