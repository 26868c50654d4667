import assert from 'node:assert/strict';
import { it } from 'node:test';
import { fileRoles } from '../../dist/verify/file-roles.js';

const MAIN = 'int main() {}\n';
const library = (name, ...sources) => ({ name, kind: 'library', sources, isTest: false });
const tested = (name, ...sources) => ({ name, kind: 'program', sources, isTest: true });

/** A build in which every source reads the files that it includes, named from ROOT. */
function check({ files, targets, ...evidence }, expected) {
  const sources = targets.flatMap((target) => target.sources);
  const reads = (source, file) => source === file || files[source].includes(`#include "${file}"`);
  const readers = Object.keys(files)
    .map((file) => [file, sources.flatMap((source, at) => (reads(source, file) ? at : []))])
    .filter(([, units]) => units.length > 0);
  const model = { targets, units: sources.map((source) => ({ source })), readers, generated: [], archives: [] };
  const roleOf = fileRoles({ read: (file) => files[file], files: Object.keys(files), models: [model], ...evidence });
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((file) => [file, roleOf(file)])), expected);
}

it("whatever a library compiles is the product's, by any name", () => {
  const included = ['Core', 'round.icc', 'news.txt', 'testing/clock.h'];
  const files = {
    ...Object.fromEntries(included.map((file) => [file, ''])),
    'changeset.cc': included.map((file) => `#include "${file}"`).join('\n'),
    'hit_test.cc': '',
  };
  const targets = [library('core', 'changeset.cc', 'hit_test.cc')];
  check({ files, targets }, Object.fromEntries(Object.keys(files).map((file) => [file, 'code'])));
});

it('a program that a test runs is a test, unless the reproduction uses it', () => {
  const files = { 'trips.cc': MAIN, 'tool.cc': MAIN };
  const targets = [tested('trips', 'trips.cc'), tested('tool', 'tool.cc')];
  check({ files, targets, reproduction: './tool --help' }, { 'trips.cc': 'test', 'tool.cc': 'code' });
});

it('a library that is named for tests is theirs, unless the reproduction links it', () => {
  const files = { 'support/golden.cc': '', 'ui/hit.cc': '' };
  const targets = [library('test_support', 'support/golden.cc'), library('hit_test', 'ui/hit.cc')];
  const reproduction = 'c++ repro.cc libhit_test.a';
  check({ files, targets, reproduction }, { 'support/golden.cc': 'test', 'ui/hit.cc': 'code' });
});

it('of the headers that only tests read, those with nothing but values are theirs', () => {
  const headers = {
    'expected.h': 'const int TOTAL = 3;',
    'limits.h': 'const int MOST = 9;',
    'api.h': 'int next(int n);',
    'detail.h': 'const int STEP = 1;',
    'single.h': '#include "detail.h"\ninline int next(int n) { return n + STEP; }',
  };
  const includes = Object.keys(headers).map((file) => `#include "${file}"\n`);
  const files = { ...headers, 'tests/all.cc': includes.join('') + MAIN };
  check(
    { files, targets: [tested('all', 'tests/all.cc')], reproduction: '#include "limits.h"' },
    { 'expected.h': 'test', 'limits.h': 'code', 'api.h': 'code', 'detail.h': 'code', 'single.h': 'code' },
  );
});

it('any other file is known by what names it', () => {
  const files = {
    'lib.cc': 'open("words.txt");',
    'lib_test.cc': `open("NEWS");${MAIN}`,
    ...Object.fromEntries(['words.txt', 'NEWS', 'README.md', 'CMakeLists.txt'].map((file) => [file, ''])),
  };
  check(
    { files, targets: [library('lib', 'lib.cc'), tested('lib_test', 'lib_test.cc')] },
    { 'words.txt': 'resource', NEWS: 'data', 'README.md': 'document', 'CMakeLists.txt': 'build' },
  );
});
