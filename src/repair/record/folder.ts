import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { digest } from '../../support/digest.js';
import { UsageError, UserError } from '../../support/errors.js';
import { realPath } from '../../support/file-system.js';
import { tryLock } from '../../support/locks.js';
import { homeFolder } from '../../support/folders.js';
import type { RepairRequest } from '../options.js';

/** The runs on one issue and root are numbered, so that `--resume` finds the latest without being told. */
function defaultFolder({ root, issue, resume }: RepairRequest): string {
  const stem = join(homeFolder(), 'runs', `${basename(root).slice(0, 40)}-${digest(root + issue)}`);
  let runs = 0;
  while (existsSync(`${stem}-${runs + 1}`)) runs++;
  return `${stem}-${resume && runs > 0 ? runs : runs + 1}`;
}

/** Makes the run's folder. `request.root` is a real path. */
export function makeRunFolder(request: RepairRequest): string {
  const folder = resolve(request.out ?? defaultFolder(request));
  mkdirSync(folder, { recursive: true });
  if (!(realPath(folder) + sep).startsWith(request.root + sep)) return folder;
  // Unless it is ignored, the run would copy, search and judge its own records as part of the project.
  const entries = readdirSync(folder);
  if (entries.length === 0) writeFileSync(join(folder, '.gitignore'), '*\n');
  else if (!entries.includes('run.json'))
    throw new UsageError(`${folder} is part of the repository.`, 'Give --out a new folder, best outside it.');
  return folder;
}

/** Locks the folder, and returns the function that unlocks it. The lock ends with its process, even after a kill. */
export function claimRunFolder(folder: string): () => void {
  const release = tryLock(join(homeFolder(), 'runs', 'locks', digest(realPath(folder))), 'exclusive');
  if (!release) throw new UserError(`Another run is using ${folder}.`, 'Wait for it, or give another --out.');
  return release;
}
