import type { Command } from 'commander';
import { rootFolder } from '../support/folders.js';
import { count } from '../support/text.js';
import { checkRoot } from '../tools/project.js';
import { print } from './terminal.js';

interface CleanFlags {
  all?: boolean;
  force?: boolean;
  json?: boolean;
}

async function clean(root: string, { all, force, json }: CleanFlags): Promise<void> {
  const { copiesIn } = await import('../workspace/copy.js');
  const { allCacheDirs, evict, sweepCacheDir } = await import('../workspace/disk.js');
  const { bytesIn } = await import('../workspace/walk.js');
  const result = { freedBytes: 0, removed: 0, kept: [] as { name: string; folder: string; reason: string }[] };
  for (const cacheDir of all ? allCacheDirs() : [rootFolder(checkRoot(root))]) {
    const before = await bytesIn(cacheDir);
    for (const copy of copiesIn(cacheDir)) {
      const outcome = await evict(copy, force);
      if (outcome === 'removed') result.removed++;
      else result.kept.push({ name: copy.name, folder: copy.source, reason: outcome });
    }
    sweepCacheDir(cacheDir);
    result.freedBytes += Math.max(0, before - (await bytesIn(cacheDir)));
  }
  const lines = [
    `Removed ${count(result.removed, 'copy', 'copies')} and freed ${(result.freedBytes / 2 ** 20).toFixed(1)} MB.`,
    ...result.kept.map(({ name, folder, reason }) => `Kept ${name} (${reason}): ${folder}`),
    ...(result.kept.some(({ reason }) => reason === 'edited') ? ['--force removes edited workspaces too.'] : []),
  ];
  print(json, result, lines.join('\n'));
}

export default function register(program: Command): void {
  program
    .command('clean')
    .description("free the disk space that cppmend's copies and builds of a repository use")
    .argument('[root]', 'the repository', '.')
    .option('--all', 'clean the copies and builds of every repository')
    .option('--force', 'also remove workspaces that hold edits')
    .option('--json', 'print the result as JSON')
    .action(clean);
}
