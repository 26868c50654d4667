// Installs four real MCP hosts into .hosts/, and runs test/hosts/ against them with no network.
// Usage: npm run test:hosts [-- PATTERN], where PATTERN chooses tests by name, such as codex.
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';

const [WANTED, INSTALLED] = ['test/hosts/versions.json', '.hosts/package.json'];
const isInstalled =
  existsSync('.hosts/node_modules/.package-lock.json') && readFileSync(WANTED).equals(readFileSync(INSTALLED));
if (!isInstalled) {
  mkdirSync('.hosts', { recursive: true });
  copyFileSync(WANTED, INSTALLED);
  await execa('npm', ['install', '--ignore-scripts', '--loglevel', 'error'], { cwd: '.hosts', stdio: 'inherit' });
}

// A network namespace of its own has only loopback, so nothing that a host sends can leave the machine.
const isolated = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
const patterns = process.argv.slice(2).map((pattern) => `--test-name-pattern=${pattern}`);
const run = [process.execPath, '--test-reporter=spec', ...patterns, 'test/hosts/conversations.js'];
process.exitCode = (await execa('bwrap', [...isolated, ...run], { stdio: 'inherit', reject: false })).exitCode ?? 1;
