// Writes the pages of docs/ that derive from schemas. A test fails when one differs.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { userSettings } from '../../dist/config/settings.js';
import { table } from './table.js';
import { toolsPage } from './tools.js';

const settingsPage = `${[
  '# Settings',
  '<!-- `npm run docs` writes this page from src/config/. -->',
  'The keys of the [settings file](cli.md#settings). A `?` marks what may be left out. Under `models`, `*` is a `PROVIDER:NAME`.',
  table('Key', userSettings.shape, 'input'),
].join('\n\n')}\n`;

export const PAGES = { 'docs/reference/tools.md': toolsPage, 'docs/reference/settings.md': settingsPage };

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [file, page] of Object.entries(PAGES)) writeFileSync(file, page);
}
