// A patch to ROOT is a model's work. This record keeps what it wrote from being taken for the user's own.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootFolder } from '../config/places.js';
import type { Change } from './change.js';
import { hashOf } from './versions.js';

const recordOf = (root: string): string => join(rootFolder(root), 'patched-contents');

export function recordPatched(root: string, changes: Change[]): void {
  mkdirSync(rootFolder(root), { recursive: true });
  appendFileSync(recordOf(root), changes.map(({ after }) => (after ? `${hashOf([after.bytes])}\n` : '')).join(''));
}

/** The hash of each content that a patch has given a file of ROOT. */
export function patchedContents(root: string): Set<string> {
  return new Set(existsSync(recordOf(root)) ? readFileSync(recordOf(root), 'utf8').split('\n') : []);
}
