import { existsSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import picomatch from 'picomatch';
import { encodePath } from '../support/file-system.js';
import { homeFolder } from '../support/folders.js';
import { decodeText } from '../support/text.js';
import { isTemporary, tryReadInside } from './files.js';
import { git } from './git.js';
import { entryAt, pathWithin } from './paths.js';
import { everyPath, filePaths, type TreeEntry, walk } from './walk.js';

/** A regular file or a link. */
export interface TreeFile {
  /** Relative to the tree, with `/`. */
  path: string;
  size: number;
  mtimeMs: number;
  link: boolean;
  /** An equal stamp means equal bytes and mode. Undefined for a file so new that another write could keep its times. */
  stamp: string | undefined;
}

/** The coarsest file systems keep times to two seconds. */
const CLOCK_TICK_MS = 2000;

export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string | undefined {
  return Math.abs(Date.now() - mtimeMs) < CLOCK_TICK_MS ? undefined : `${size}:${mtimeMs}:${ctimeMs}:${ino}`;
}

/** What CMake and Meson leave at the top of a build folder, which is full of absolute paths and no part of the project. */
const BUILD_MARKS = ['CMakeCache.txt', 'meson-private'];
const VERSION_CONTROL = /(^|\/)\.(git|hg|svn|jj)$/;

interface Rules {
  prefix: string;
  patterns: Ignore;
}

/** The innermost .gitignore that matches a path decides. */
function isIgnored(path: string, levels: Rules[]): boolean {
  for (const { prefix, patterns } of levels) {
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** A test for `walk` that rejects what a .gitignore names, version control's own folders and build folders. */
function unignored(root: string): (entry: TreeEntry) => boolean {
  const known = new Map<string, Rules[]>();
  function rulesFor(path: string): Rules[] {
    const prefix = path.slice(0, path.lastIndexOf('/') + 1);
    let levels = known.get(prefix);
    if (!levels) {
      const file = `${prefix}.gitignore`;
      const rules = existsSync(encodePath(`${root}/${file}`)) && tryReadInside(root, file);
      const patterns = rules && ignore({ ignoreCase: false, allowRelativePaths: true }).add(decodeText(rules));
      levels = [...(patterns ? [{ prefix, patterns }] : []), ...(prefix ? rulesFor(prefix.slice(0, -1)) : [])];
      known.set(prefix, levels);
    }
    return levels;
  }
  return ({ path, isFolder }) =>
    !VERSION_CONTROL.test(path) &&
    !isIgnored(isFolder ? `${path}/` : path, rulesFor(path)) &&
    !(isFolder && isBuildFolder(join(root, path)));
}

/** The files and links that no .gitignore leaves out, found without git. */
export const unignoredPaths = (root: string): string[] => filePaths(walk(root, '', unignored(root)));

/** The folders that no .gitignore leaves out, the root ('') first. Each is given before it is read. */
export function* unignoredFolders(root: string): Generator<string> {
  yield '';
  const isKept = unignored(root);
  for (const { path } of walk(root, '', (entry) => entry.isFolder && isKept(entry))) yield path;
}

function isBuildFolder(folder: string): boolean {
  const holds = (name: string): boolean => entryAt(join(folder, name)) !== undefined;
  return BUILD_MARKS.some(holds) && !['CMakeLists.txt', 'meson.build'].some(holds);
}

/** Undefined where git has nothing to say: no repository, or a folder that an outer one ignores. */
async function gitPaths(root: string): Promise<string[] | undefined> {
  const output = await git(root, ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard']);
  if (!output) return undefined;
  const builds = new Map([['.', false]]);
  const isBuilt = (path: string): boolean => {
    const folder = posix.dirname(path);
    const built = builds.get(folder) ?? (isBuilt(folder) || isBuildFolder(join(root, folder)));
    builds.set(folder, built);
    return built;
  };
  const lines = output.split('\0').filter((line) => line && !(line.startsWith('?') && isBuilt(line.slice(2))));
  return lines.map((line) => line.slice(2).replace(/\/$/, ''));
}

/** Those of `paths` that are files or links, sorted. `onFolder` is called for each folder among them. */
export function describeFiles(root: string, paths: Iterable<string>, onFolder?: (path: string) => void): TreeFile[] {
  return [...new Set(paths)].sort().flatMap((path) => {
    const stats = isTemporary(path) ? undefined : entryAt(`${root}/${path}`);
    if (stats?.isDirectory()) onFolder?.(path);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return [];
    return { path, size: stats.size, mtimeMs: stats.mtimeMs, link: stats.isSymbolicLink(), stamp: stampOf(stats) };
  });
}

function includedPaths(root: string, pattern: string): string[] {
  const glob = pattern.replace(/^\.?\/|\/$/g, '');
  const { base } = picomatch.scan(glob);
  if (base.split('/').includes('..')) return [];
  const matches = picomatch([glob, `${glob}/**`], { dot: true });
  return [base, ...everyPath(root, base)].filter((path) => path && matches(path));
}

/** A checkout's files: tracked, or else not ignored, with those of its submodules and those that `include` names. */
export async function listCheckout(root: string, include: string[] = []): Promise<TreeFile[]> {
  const paths = (await gitPaths(root)) ?? unignoredPaths(root);
  const submodules: string[] = [];
  const found = [describeFiles(root, paths, (path) => submodules.push(path))];
  for (const folder of submodules.filter((path) => path !== '.' && entryAt(join(root, path, '.git')))) {
    found.push((await listCheckout(join(root, folder))).map((file) => ({ ...file, path: `${folder}/${file.path}` })));
  }
  found.push(
    describeFiles(
      root,
      include.flatMap((pattern) => includedPaths(root, pattern)),
    ),
  );
  const byPath = new Map(found.flat().map((file) => [file.path, file]));
  const home = pathWithin(root, homeFolder());
  // A CPPMEND_HOME inside the checkout would put copies into copies.
  const own = [...byPath.values()].filter(({ path }) => !home || !path.startsWith(`${home}/`));
  return own.sort((a, b) => (a.path < b.path ? -1 : 1));
}
