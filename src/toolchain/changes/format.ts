import { posix } from 'node:path';
import { UserError } from '../../support/errors.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { Change } from '../../workspace/change.js';
import { isCpp } from '../../workspace/file-kinds.js';
import { readableHunks } from '../../workspace/patch/diff.js';
import { entryAt } from '../../workspace/paths.js';
import { lastLines, shellLine } from '../building/environment.js';

const STYLE_FILES = ['.clang-format', '_clang-format'];
const FORMAT_SECONDS = 40;
const NOT_FOUND = 127;

function hasStyleFile(root: string, file: string): boolean {
  const folder = posix.dirname(file);
  return (
    STYLE_FILES.some((name) => entryAt(posix.join(root, folder, name))) ||
    (folder !== '.' && hasStyleFile(root, folder))
  );
}

const lineOptions = (change: Change): string[] =>
  readableHunks(change, 0)
    .filter(({ newLines }) => newLines > 0)
    .map(({ newStart, newLines }) => `--lines=${newStart}:${newStart + newLines - 1}`);

/** Runs clang-format on the lines that `changes` add, in the files that a style file covers. Gives those files. */
export async function formatChanges(sandbox: Sandbox, changes: Change[], signal?: AbortSignal): Promise<string[]> {
  const files = changes
    .filter(({ path }) => isCpp(path) && hasStyleFile(sandbox.sourceFolder, path))
    .map((change) => ({ file: change.path, lines: lineOptions(change) }))
    .filter(({ lines }) => lines.length > 0);
  for (const { file, lines } of files) {
    const command = shellLine(['clang-format', '-i', '--style=file', '--fallback-style=none', ...lines, `./${file}`]);
    const { exitCode, output, stopped } = await sandbox.run({ command, timeoutSeconds: FORMAT_SECONDS, signal });
    if (exitCode === NOT_FOUND)
      throw new UserError(
        'The project has a .clang-format, but clang-format is not installed.',
        'Install it, so that patches follow that style.',
      );
    if (exitCode !== 0)
      throw new UserError(
        `clang-format failed on ${file}: ${stopped ?? lastLines(output)}`,
        '(The project may need a newer clang-format.)',
      );
  }
  return files.map(({ file }) => file);
}
