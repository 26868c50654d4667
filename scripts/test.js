// Runs test/**/*.test.js, or those whose path holds one of the arguments. Node 20's runner takes no glob.
// Files named *.slow.test.js are a second tier, which --slow runs in place of the first.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const { values, positionals: wanted } = parseArgs({ options: { slow: { type: 'boolean' } }, allowPositionals: true });
const files = readdirSync('test', { recursive: true })
  .map((file) => join('test', file))
  .filter((file) => file.endsWith('.test.js') && file.endsWith('.slow.test.js') === Boolean(values.slow))
  .filter((file) => wanted.length === 0 || wanted.some((part) => file.includes(part)));
if (files.length === 0) throw new Error(`No test file of this tier matches ${wanted.join(' ')}`);

const options = ['--test', '--test-reporter=spec', `--test-concurrency=${availableParallelism() + 1}`];
process.exitCode = spawnSync(process.execPath, [...options, ...files], { stdio: 'inherit' }).status ?? 1;
