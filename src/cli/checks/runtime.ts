import { execa } from 'execa';
import { packageFile } from '../../support/folders.js';
import { quote } from '../../sandbox/shell.js';
import type { Finding } from './finding.js';

/** For each major version of Node, the lowest minor version that the dependencies support. */
const LEAST_MINOR: Record<number, number> = { 20: 19, 22: 12 };

export function checkNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const found = { check: 'node', detail: `${process.versions.node} at ${process.execPath}` };
  if (major > 22 || minor >= (LEAST_MINOR[major] ?? Infinity)) return { ...found, status: 'ok' };
  return { ...found, status: 'failure', remedy: 'Use Node 20.19+, 22.12+ or 24, as with `nvm install 22`.' };
}

const MODULES = [
  {
    check: 'better-sqlite3',
    script: `const db = new (require('better-sqlite3'))(':memory:'); 'SQLite ' + db.prepare('SELECT sqlite_version()').pluck().get()`,
    broken: 'failure',
    command: 'npm rebuild better-sqlite3',
  },
  {
    check: 'onnxruntime',
    script: `require('onnxruntime-node'); require('onnxruntime-node/package.json').version`,
    broken: 'warning',
    command: 'npm install --omit=dev',
  },
] as const;

/** Each loads in a process of its own, because one built for another Node can crash the process that loads it. */
export function checkNativeModules(): Promise<Finding>[] {
  const cwd = packageFile('');
  return MODULES.map(async ({ check, script, broken, command }): Promise<Finding> => {
    const { failed, stdout, stderr, signal } = await execa(process.execPath, ['-p', script], { cwd, reject: false });
    if (!failed) return { check, status: 'ok', detail: stdout };
    const detail = /^\w*Error: (.*)/m.exec(stderr)?.[1] ?? `it crashes with ${signal ?? 'an error'}`;
    return { check, status: broken, detail, remedy: `Run \`cd ${quote(cwd)} && ${command}\`.` };
  });
}
