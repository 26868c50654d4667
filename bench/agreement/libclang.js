// Builds dump.cpp and runs it on a package. The program and its output are kept until their inputs change.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';
import picomatch from 'picomatch';
import { makeFolder } from '../../test/support/folders.js';
import { filesOf, kept, unpacked } from '../support/corpora.js';
import { rootOf } from './packages.js';

const COMPILER = 'clang++-16';
const SOURCE = fileURLToPath(new URL('dump.cpp', import.meta.url));

const hashOf = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);

function dumpProgram() {
  const headers = join(unpacked('libclang', ['libclang-16-dev'], '*/clang-c/*'), 'usr/lib/llvm-16/include');
  const build = (cwd) =>
    execaSync(COMPILER, ['-std=c++17', `-I${headers}`, SOURCE, '-l:libclang-16.so.1', '-o', 'dump'], { cwd });
  return join(kept(`dump-${hashOf(readFileSync(SOURCE))}`, build), 'dump');
}

function dump(program, debianPackage, output) {
  const { sources, flags = [], needs = [] } = debianPackage;
  const root = rootOf(debianPackage);
  const isSource = picomatch(sources);
  const includes = filesOf(root).flatMap((file) => (isSource(file) ? `#include <${file}>\n` : []));
  const unit = join(makeFolder({ 'unit.cpp': includes.join('') }), 'unit.cpp');
  const resources = execaSync(COMPILER, ['-print-resource-dir']).stdout;
  const others = needs.map((name) => `-I${rootOf({ name })}`);
  execaSync(program, [unit, '-std=c++17', '-w', `-resource-dir=${resources}`, '-I.', ...flags, ...others], {
    cwd: root,
    stdout: { file: output },
  });
}

/** The objects that dump.cpp prints. */
export function recordsOf(debianPackage) {
  const program = dumpProgram();
  const name = `clang-${debianPackage.name}-${hashOf(program + JSON.stringify(debianPackage))}`;
  const folder = kept(name, (draft) => dump(program, debianPackage, join(draft, 'records.jsonl')));
  const lines = new Set(readFileSync(join(folder, 'records.jsonl'), 'utf8').trimEnd().split('\n'));
  return [...lines].map((line) => JSON.parse(line, (key, value) => (key === 'file' ? normalize(value) : value)));
}
