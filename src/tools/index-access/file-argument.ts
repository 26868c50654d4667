import { basename } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import type { Test } from '../../schemas/selection.js';
import type { TreeView } from '../../index/model.js';
import { FIXED_LAYOUT } from '../../sandbox/layout.js';
import * as paths from '../../workspace/paths.js';
import { similarTo } from '../results/similar-names.js';
import { firstOf } from '../results/notes.js';
import { shortened } from '../results/symbol.js';

export const fileArgument = z.string().min(1).max(4096);

/**
 * Makes a path that a model gave relative to the tree. An absolute path may start with any of `folders`, or with the
 * path at which sandboxed commands see the tree.
 */
export const pathInTree = (given: string, ...folders: string[]): string =>
  paths.relativePath(given, ...folders, FIXED_LAYOUT.source);

export function withRelativePaths({ files, command }: Test, root: string): Test {
  return { files: files.map((file) => ({ ...file, path: pathInTree(file.path, root) })), command };
}

export function missingFile(file: string, files: readonly string[]): UserError {
  const names = similarTo(basename(file), new Set(files.map((path) => basename(path)))).slice(0, 3);
  const nearest = names.flatMap((name) => files.filter((path) => basename(path) === name));
  return new UserError(
    `There is no file ${shortened(file, 300)}.`,
    nearest.length > 0 ? `The nearest: ${firstOf(nearest)}.` : 'Give a path relative to the root, as results do.',
  );
}

/** A glob with no folder in it, such as `*.h`, matches at any depth. */
export function filesUnder({ allFiles }: TreeView, given: string): readonly string[] {
  if (['', '.', './'].includes(given)) return allFiles;
  const path = paths.checkPath(given);
  const matches = picomatch(path, { dot: true, basename: !path.includes('/') });
  const files = allFiles.filter((file) => file === path || file.startsWith(`${path}/`) || matches(file));
  if (files.length === 0) throw missingFile(path, allFiles);
  return files;
}
