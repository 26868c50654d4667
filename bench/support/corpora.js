// The code that is measured: headers from Debian 12's packages, unpacked once into the temporary folder.
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { makeFolder } from '../../test/support/folders.js';

const CACHE_FOLDER = join(tmpdir(), 'cppmend-bench');

/** A folder that outlasts the run. `fill` makes its content the first time. */
export function kept(name, fill) {
  const folder = join(CACHE_FOLDER, name);
  if (!existsSync(folder)) {
    const draft = makeFolder();
    fill(draft);
    mkdirSync(CACHE_FOLDER, { recursive: true });
    renameSync(draft, folder);
  }
  return folder;
}

/** A folder with those files of the packages whose paths match a pattern of `tar`. */
export function unpacked(name, packages, pattern) {
  return kept(name, (folder) => {
    const cwd = makeFolder();
    execaSync('apt-get', ['-qq', 'download', ...packages], { cwd });
    for (const archive of readdirSync(cwd)) {
      execaSync(
        'sh',
        ['-c', 'dpkg-deb --fsys-tarfile "$0" | tar -x -C "$1" --wildcards "$2"', archive, folder, pattern],
        { cwd },
      );
    }
  });
}

const headersOf = (name, packages) => join(unpacked(name, packages, '*/include/*'), 'usr/include');

export const llvmHeaders = () => join(headersOf('llvm', ['llvm-16-dev']), 'llvm-16');

/** LLVM's headers among those of other libraries, so that the same questions can be asked of both. */
export const tenfoldHeaders = () =>
  headersOf('tenfold', [
    'llvm-16-dev',
    'libboost1.74-dev',
    'libcgal-dev',
    'libeigen3-dev',
    'libstdc++-12-dev',
    'libicu-dev',
    'libprotobuf-dev',
    'libabsl-dev',
  ]);

/** For a benchmark that edits, or a peer that writes into the tree. */
export function copyOf(root) {
  const copy = makeFolder();
  cpSync(root, copy, { recursive: true, preserveTimestamps: true });
  return copy;
}

/** Sorted, and relative to the root. */
export function filesOf(root) {
  const isFile = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.isFile();
  return readdirSync(root, { recursive: true }).filter(isFile).sort();
}

export const bytesOf = (root) => filesOf(root).reduce((sum, file) => sum + statSync(join(root, file)).size, 0);

/** Evenly spaced, so that every run takes the same ones. */
export function sampleOf(items, amount) {
  return Array.from({ length: amount }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / amount)]);
}
