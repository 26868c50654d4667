import { statSync } from 'node:fs';
import { parsePatch, type StructuredPatchHunk } from 'diff';
import type { Change } from '../../workspace/change.js';
import { git } from '../../workspace/git.js';
import { readableHunks } from '../../workspace/patch/diff.js';
import { MIRROR } from '../../workspace/sync.js';
import { isCpp } from '../../workspace/file-kinds.js';
import type { BuildLocation } from '../model.js';

const CONTEXT_LINES = 3;

/**
 * The files that a workspace has changed. Without a workspace, these are ROOT's uncommitted files or, outside git,
 * those modified since ROOT was first copied.
 */
export async function changedFiles({ project: { root }, copy, signal }: BuildLocation): Promise<string[]> {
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

/** A changed file. Where its old text is not known, it has no lines and no code. */
export interface ChangedCode {
  file: string;
  /** The lines of the new text that were added, or that follow a removal. */
  lines: number[];
  /** The old and new lines that changed, with those around them. */
  code: string;
}

function editOf(file: string, hunks: StructuredPatchHunk[]): ChangedCode {
  const lines = hunks.flatMap(({ newStart, lines: own }) => {
    let line = newStart;
    return own.flatMap((text) => {
      const here = /^[+ ]/.test(text) ? line++ : line;
      return /^[-+].*\S/.test(text) ? here : [];
    });
  });
  return { file, lines, code: isCpp(file) ? hunks.flatMap((hunk) => hunk.lines).join('\n') : '' };
}

export const editsOf = (changes: Change[]): ChangedCode[] =>
  changes.map((change) => editOf(change.path, readableHunks(change, CONTEXT_LINES)));

/** The edits behind `changedFiles`. A folder outside git has no old lines to compare with. */
export async function editsIn(
  { project: { root }, copy, signal }: BuildLocation,
  changed: string[],
): Promise<ChangedCode[]> {
  if (copy.name !== MIRROR) return editsOf(copy.changes());
  if (changed.length === 0) return [];
  const options = ['--no-ext-diff', '--no-textconv', '--no-color', '--relative', '--ignore-submodules', '--no-prefix'];
  const diff = (await git(root, ['diff', ...options, `-U${CONTEXT_LINES}`, 'HEAD'], signal)) ?? '';
  const hunks = new Map(parsePatch(diff).map((patch) => [patch.newFileName, patch.hunks]));
  return changed.map((file) => editOf(file, hunks.get(file) ?? []));
}
