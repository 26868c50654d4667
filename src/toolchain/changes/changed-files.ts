import { statSync } from 'node:fs';
import type { Change } from '../../workspace/change.js';
import { git } from '../../workspace/git.js';
import { readableHunks } from '../../workspace/patch/diff.js';
import { MIRROR } from '../../workspace/sync.js';
import { isCpp } from '../../workspace/file-kinds.js';
import type { BuildSite } from '../model.js';

const CONTEXT_LINES = 3;

/** A workspace's changes. Without one, ROOT's uncommitted work or, outside git, what changed since it was first copied. */
export async function changedFiles({ project: { root }, copy, signal }: BuildSite): Promise<string[]> {
  if (copy.name !== MIRROR) return copy.changedFiles();
  const [edited, added] = await Promise.all([
    git(root, ['diff', '--name-only', '--relative', '--ignore-submodules', '-z', 'HEAD'], signal),
    git(root, ['ls-files', '--others', '--exclude-standard', '-z'], signal),
  ]);
  const { files } = copy.readManifest();
  const named = edited === undefined ? undefined : new Set(`${edited}\0${added ?? ''}`.split('\0'));
  const { birthtimeMs } = statSync(copy.folder);
  const isNewer = (path: string): boolean =>
    (statSync(`${root}/${path}`, { throwIfNoEntry: false })?.mtimeMs ?? 0) > birthtimeMs;
  return [...files.keys()].filter((path) => named?.has(path) ?? (birthtimeMs > 0 && isNewer(path))).sort();
}

/** The old and new lines of C++ that some changes touch, with those around them. */
export function codeAround(changes: Change[]): string {
  const hunks = changes.filter(({ path }) => isCpp(path)).flatMap((change) => readableHunks(change, CONTEXT_LINES));
  return hunks.flatMap(({ lines }) => lines).join('\n');
}

/** That code for the changes of `changedFiles`. A folder outside git has no old lines to compare with. */
export async function changedCode({ project: { root }, copy, signal }: BuildSite): Promise<string> {
  if (copy.name !== MIRROR) return codeAround(copy.changes());
  const options = ['--no-ext-diff', '--no-textconv', '--no-color', '--relative', '--ignore-submodules'];
  const diff = (await git(root, ['diff', ...options, `-U${CONTEXT_LINES}`, 'HEAD'], signal)) ?? '';
  return diff.match(/^(?!--- |\+\+\+ )[-+ ].*/gm)?.join('\n') ?? '';
}
