import { basename, dirname, join } from 'node:path';
import type { IndexSettings } from '../../config/indexing.js';
import { describeFiles, type TreeFile } from '../../workspace/listing.js';
import { entryAt } from '../../workspace/paths.js';
import { copyAt, type WorkspaceContext, type Tree } from '../../workspace/workspaces.js';
import { type CommandsFile, findCompileCommands } from './compile-commands.js';
import { withoutExcluded } from './limits.js';
import { Watch } from './watch.js';

/** A root, with the user's settings for it. */
export type Checkout = WorkspaceContext['project'] & { settings: { index: IndexSettings } };

/** A tree's files at one moment. */
export interface Listing {
  root: string;
  folder: string;
  files: readonly TreeFile[];
  /** Always ROOT's: a workspace has no build folder in it. */
  commands: CommandsFile | undefined;
  /** A file's content hash, where that is known without reading it. */
  knownHash(file: TreeFile): string | undefined;
}

/** A workspace's manifest has the hash of each file that is still as it was copied. */
function copiedHashes(project: Checkout, { workspace }: Tree): Listing['knownHash'] {
  const copied = workspace === undefined ? undefined : copyAt({ project, workspace }).readManifest().files;
  return ({ path, stamp }) => (stamp && copied?.get(path)?.copyStamp === stamp ? copied.get(path)?.hash : undefined);
}

/** Lists a tree, and starts a watch that reports when the listing may be out of date. */
export async function listWatched(project: Checkout, tree: Tree): Promise<{ listing: Listing; watch: Watch }> {
  const { root, settings } = project;
  const watch = new Watch(tree.folder);
  try {
    const commands = findCompileCommands(root);
    if (commands) watch.add(dirname(join(root, commands.file)));
    // What else decides which files count: git's index and exclusions, or the workspace's manifest.
    for (const folder of tree.workspace === undefined ? ['.git', '.git/info'] : ['..'])
      watch.add(join(tree.folder, folder));
    let files = await tree.list();
    const unwatched = watch.listed(files.map(({ path }) => path));
    for (const folder of unwatched) watch.add(folder);
    if (unwatched.length > 0) files = await tree.list();
    const knownHash = copiedHashes(project, tree);
    const listing = {
      root,
      folder: tree.folder,
      files: withoutExcluded(files, settings.index.exclude),
      commands,
      knownHash,
    };
    return { listing, watch };
  } catch (error) {
    watch.close();
    throw error;
  }
}

/** The listing after events on these paths, if they only changed what is in listed files. Otherwise it is undefined. */
export function relisted(listing: Listing, changed: readonly string[]): Listing | undefined {
  const { root, folder, files, commands } = listing;
  if (findCompileCommands(root)?.stamp !== commands?.stamp) return undefined;
  const paths = new Set(changed);
  const listed = files.filter(({ path }) => paths.has(path)).map(({ path }) => path);
  const described = new Map(describeFiles(folder, listed).map((file) => [file.path, file]));
  // A path that no longer exists, such as an editor's temporary file, is ignored.
  const isNew = (path: string): boolean => !described.has(path) && entryAt(join(folder, path)) !== undefined;
  if (described.size < listed.length || changed.some((path) => basename(path) === '.gitignore' || isNew(path)))
    return undefined;
  return { ...listing, files: files.map((file) => described.get(file.path) ?? file) };
}
