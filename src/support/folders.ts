import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';
import { digest } from './digest.js';

const platformFolders = (): { cache: string; config: string; data: string } => envPaths('cppmend', { suffix: '' });

/** The folder that holds the indexes, workspaces, caches and models. */
export function homeFolder(): string {
  return resolve(process.env.CPPMEND_HOME || platformFolders().cache);
}

/** The folder for everything that is stored about one root, which is given by its real path. The caller creates it. */
export function rootFolder(root: string): string {
  const name = basename(root).replace(/[^\w.-]/g, '_');
  return join(homeFolder(), 'roots', `${name.slice(0, 40)}-${digest(root).slice(0, 12)}`);
}

export function settingsFile(): string {
  return resolve(process.env.CPPMEND_CONFIG || join(platformFolders().config, 'config.json'));
}

/** A file that ships in the package, such as `agents/patch.md`. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
}
