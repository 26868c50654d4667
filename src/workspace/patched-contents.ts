// Records what patches wrote to ROOT. Patches come from a model, so that content must not be trusted as the user's own.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootFolder } from '../support/folders.js';
import type { Change } from './change.js';
import { hashOf } from './versions.js';

const recordOf = (root: string): string => join(rootFolder(root), 'patched-contents');

export function recordPatched(root: string, changes: Change[]): void {
  mkdirSync(rootFolder(root), { recursive: true });
  const entries = changes.map(({ path, after }) => (after ? `${hashOf([after.bytes])} ${path}\0` : ''));
  appendFileSync(recordOf(root), entries.join(''));
}

/** Each content that a patch has given a file of ROOT, which may have changed again since. */
export function patchedContents(root: string): { hash: string; path: string }[] {
  const text = existsSync(recordOf(root)) ? readFileSync(recordOf(root), 'utf8') : '';
  return [...new Set(text.split('\0'))].flatMap((entry) => {
    const [, hash, path] = /^(\S+) (.+)$/s.exec(entry) ?? [];
    return hash && path ? { hash, path } : [];
  });
}
