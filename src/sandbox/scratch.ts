import { mkdirSync, mkdtempSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { LONGEST_SECONDS } from './caps/limits.js';
import { standardProgram } from '../support/programs.js';

async function remove(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true }).catch(async () => {
    // A command can leave folders that their owner may not enter, or paths too long for Node.
    await execa(standardProgram('chmod'), ['-R', 'u+rwX', folder], { reject: false });
    await execa(standardProgram('rm'), ['-rf', folder], { reject: false });
  });
}

/** A folder that is older than the longest time limit was left behind by a server that was killed. */
function isAbandoned(folder: string): boolean {
  return Date.now() - (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > LONGEST_SECONDS * 1000;
}

/** Runs `work` with a new folder under `parent`, and removes the folder afterwards. */
export async function withScratch<T>(parent: string, work: (folder: string) => Promise<T>): Promise<T> {
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const others = readdirSync(parent).map((name) => join(parent, name));
  await Promise.all(others.filter(isAbandoned).map(remove));
  const folder = mkdtempSync(join(parent, 'run-'));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}
