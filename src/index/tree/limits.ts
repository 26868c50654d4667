import ignore from 'ignore';
import { UserError } from '../../support/errors.js';
import { settingsFile } from '../../support/folders.js';
import { MAX_SOURCE_BYTES } from '../../cpp/limits.js';
import type { TreeFile } from '../../workspace/listing.js';

const MAX_FILES = 200_000;
const MAX_BYTES = 2e9;
const FOLDERS_NAMED = 5;

const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

export const TOO_LARGE = `larger than ${megabytes(MAX_SOURCE_BYTES)}`;

export function withoutExcluded(files: TreeFile[], patterns: readonly string[]): TreeFile[] {
  if (patterns.length === 0) return files;
  const excluded = ignore({ ignoreCase: false, allowRelativePaths: true }).add(patterns);
  return files.filter(({ path }) => !excluded.ignores(path));
}

/** Throws if the tree is too large to index, naming its largest folders. No file is read. */
export function checkSize(sources: readonly TreeFile[]): void {
  const read = sources.filter(({ size }) => size <= MAX_SOURCE_BYTES);
  const bytes = read.reduce((sum, { size }) => sum + size, 0);
  if (read.length <= MAX_FILES && bytes <= MAX_BYTES) return;
  const folders = new Map<string, { files: number; bytes: number }>();
  for (const { path, size } of read) {
    const folder = path.slice(0, path.indexOf('/') + 1) || './';
    const sum = folders.get(folder) ?? { files: 0, bytes: 0 };
    folders.set(folder, { files: sum.files + 1, bytes: sum.bytes + size });
  }
  const measure = bytes > MAX_BYTES ? 'bytes' : 'files';
  const heaviest = [...folders]
    .sort(([, a], [, b]) => b[measure] - a[measure])
    .slice(0, FOLDERS_NAMED)
    .map(([folder, sum]) => `${folder} (${sum.files} files, ${megabytes(sum.bytes)})`);
  throw new UserError(
    `This tree has ${read.length} source files of ${megabytes(bytes)}, but the index accepts at most ${MAX_FILES} files of ${megabytes(MAX_BYTES)}. The largest folders: ${heaviest.join(', ')}.`,
    `Use a folder inside it as the root, or list what to leave out under "index": {"exclude": [...]} in ${settingsFile()}.`,
  );
}
