import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { realPath } from '../../support/file-system.js';
import { packageFile } from '../../support/folders.js';

/** How a host starts the server. The paths are absolute, because a desktop host gives it a bare PATH. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** Homebrew and Snap keep each version in a folder that an upgrade deletes, and link to the current one. */
const VERSIONED_FOLDERS: [RegExp, string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/\/Cellar\/[^/]+\/[^/]+\//, '/'],
  [/^(\/snap\/[^/]+)\/\d+\//, '$1/current/'],
];

/** A name for the same file that survives an upgrade, where there is one. */
export function stablePath(path: string): string {
  const aliases = VERSIONED_FOLDERS.map(([pattern, link]) => path.replace(pattern, link));
  return aliases.find((alias) => alias !== path && existsSync(alias) && realPath(alias) === realPath(path)) ?? path;
}

/** A host passes on little of the user's environment, so those of our variables that are set go in its file. */
const PATH_VARIABLES = ['CPPMEND_HOME', 'CPPMEND_CONFIG'];
const VARIABLES = [...PATH_VARIABLES, 'CPPMEND_EMBEDDING_MODEL', 'HF_ENDPOINT'];

/** Starts this installation's `serve` with these arguments, under the Node for which its native modules were built. */
export function launchOf(serveArguments: string[]): Launch {
  const env = VARIABLES.flatMap((name) => {
    const value = process.env[name];
    return value ? [[name, PATH_VARIABLES.includes(name) ? resolve(value) : value] as const] : [];
  });
  return {
    command: stablePath(process.execPath),
    args: [stablePath(packageFile('dist/cli/main.js')), 'serve', ...serveArguments],
    ...(env.length > 0 && { env: Object.fromEntries(env) }),
  };
}
