import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../support/digest.js';
import { rootFolder } from '../support/folders.js';
import { replaceEntry } from '../workspace/files.js';
import { MEGABYTE } from './caps/limits.js';
import type { CommandOutcome } from './supervise.js';

const KEPT_LOGS = 200;
const KEPT_BYTES = 256 * MEGABYTE;

const folderOf = (root: string): string => join(rootFolder(root), 'logs');

/** `key` says what ran and where. A later run with the same key replaces the log. */
export function logId(key: string): string {
  return digest(key);
}

function dropOldLogs(folder: string): void {
  const logs = readdirSync(folder).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats ? { name, size: stats.size, time: stats.mtimeMs } : [];
  });
  let bytes = 0;
  for (const [index, { name, size }] of logs.sort((a, b) => b.time - a.time).entries()) {
    bytes += size;
    if (index >= KEPT_LOGS || (index > 0 && bytes > KEPT_BYTES)) rmSync(join(folder, name), { force: true });
  }
}

/** Keeps a command's whole output where no command can reach it, and gives the id by which RunInSandbox pages it. */
export function keepLog(root: string, key: string, outcome: CommandOutcome): string {
  const folder = folderOf(root);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  replaceEntry(join(folder, logId(key)), (temporary) => writeFileSync(temporary, JSON.stringify(outcome)));
  dropOldLogs(folder);
  return logId(key);
}

export function readLog(root: string, id: string): CommandOutcome | undefined {
  const file = join(folderOf(root), id);
  return /^\w{1,64}$/.test(id) && existsSync(file)
    ? (JSON.parse(readFileSync(file, 'utf8')) as CommandOutcome)
    : undefined;
}
