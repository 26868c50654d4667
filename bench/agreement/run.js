// Compares the MCP server's answers with libclang's, on all of packages.js or on the packages that are named:
// `npm run bench:agreement -- [--misses] [PACKAGE...]`. `--misses` prints each disagreement to stderr.
import { parseArgs } from 'node:util';
import { environment } from '../../test/support/product.js';
import { withServer } from '../support/product.js';
import { compareCalls } from './calls.js';
import { clangViewOf } from './clang-view.js';
import { PACKAGES, rootOf } from './packages.js';
import { questionsFor } from './questions.js';
import { compareReferences } from './references.js';
import { compareClasses, compareFunctions, compareOutlines } from './structure.js';
import { tableOf } from './table.js';

const COMPARISONS = [compareClasses, compareFunctions, compareOutlines, compareCalls, compareReferences];
const TABLES = [
  ['Classes', 'Functions', 'Outline right', 'Bases', 'Overrides', 'Calls found', 'Calls right'],
  ['Uses found', 'Template uses found', 'Found or guessed', 'Lines right', 'Writes marked'],
];

const { values, positionals } = parseArgs({ options: { misses: { type: 'boolean' } }, allowPositionals: true });
const known = PACKAGES.map(({ name }) => name);
const unknown = positionals.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`There is no package ${unknown.join(', ')}. These exist: ${known.join(', ')}.`);
  process.exit(2);
}

const checks = [];
for (const debianPackage of PACKAGES.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
  const clang = clangViewOf(debianPackage);
  await withServer(rootOf(debianPackage), environment(), async (call) => {
    const ask = questionsFor(call);
    for (const compare of COMPARISONS) {
      for await (const [column, agrees, subject] of compare(clang, ask)) {
        checks.push({ row: debianPackage.name, column, agrees });
        if (values.misses && !agrees) console.error(`${debianPackage.name}, ${column}: ${subject}`);
      }
    }
  });
}
console.log(TABLES.map((columns) => tableOf(checks, columns)).join('\n\n'));
