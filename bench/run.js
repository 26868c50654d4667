// Runs the benchmarks in bench/speed/, or those that are named: `npm run bench -- first-answers queries`.
// Each is a module whose default export gives rows made by support/rows.js. Exits 1 while a target is missed.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { basename } from 'node:path';

const known = readdirSync(new URL('speed', import.meta.url)).map((file) => basename(file, '.js'));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = wanted.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark ${unknown.join(', ')}. These exist: ${known.join(', ')}.`);
  process.exit(2);
}

const tableRow = (cells) => `| ${cells.join(' | ')} |`;

console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}\n`,
);
console.log(tableRow(['Figure', 'cppmend', 'Beside', 'Ratio', 'Target']));
console.log(tableRow(Array(5).fill('---')));
for (const name of wanted) {
  const { default: measure } = await import(`./speed/${name}.js`);
  for (const { figure, ours, beside, ratio, target, met } of await measure()) {
    console.log(tableRow([figure, ours, beside, ratio, met ? target : `${target}, missed`]));
    if (!met) process.exitCode = 1;
  }
}
