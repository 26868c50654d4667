import assert from 'node:assert/strict';
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { makeFolder, writeFiles } from '../support/folders.js';
import { openIndex } from './opened.js';

/** Each file's versions differ in what other files depend on: macros, includes, bases, overloads, types and lines. */
const VERSIONS = {
  'include/config.h': [
    '#define OPEN namespace shop {\n#define CLOSE }\n',
    '#define OPEN namespace depot {\n#define CLOSE }\n#define WIDE 1\n',
    '#include "names.h"\n#define OPEN namespace NAME {\n#define CLOSE }\n',
    '#define OPEN\n#define CLOSE\n#define weigh measure\n',
  ],
  'include/names.h': ['#define NAME shop\n', '\n\n#define NAME market\n', 'const int NAME = 1;\n'],
  'src/config.h': ['#define OPEN namespace local {\n#define CLOSE }\n', 'binary\0'],
  'include/base.h': [
    '#include "config.h"\nOPEN\nstruct Base { virtual int weigh(int); };\nstruct Other { int weigh(int); };\nusing Held = Base;\nCLOSE\n',
    '#include "config.h"\nOPEN\nstruct Base { int weigh(long); int weigh(int); };\nstruct Other { int weigh(int); };\nusing Held = Other;\nCLOSE\n',
    '// moved\n\n#include "config.h"\nOPEN\nstruct Base { virtual int weigh(int); };\nstruct Other { int weigh(int); };\nusing Held = Base;\nCLOSE\n',
  ],
  'include/crate.h': [
    '#include "base.h"\nOPEN\nstruct Crate : Base { int weigh(int n) { return Base::weigh(n); } };\ninline auto pick() { return Base(); }\nCLOSE\n',
    '#include "base.h"\nOPEN\nstruct Crate : Base { int weigh(int n) { return n; } };\ninline auto pick() { return Other(); }\nCLOSE\n',
    'OPEN\n#ifdef WIDE\nstruct Crate : Other {};\n#else\nstruct Crate : Held {};\n#endif\nHeld pick();\nCLOSE\n',
  ],
  'src/main.cpp': [
    '#include <crate.h>\nOPEN\nint run(Held& held, Crate crate) { return held.weigh(1) + crate.weigh(2) + pick().weigh(3); }\nCLOSE\n',
    '#include "config.h"\n#include <crate.h>\nOPEN\nint run(Held& held, Crate) {\n  return held.weigh(1);\n}\nCLOSE\n',
    '#include <base.h>\nOPEN\nint Base::weigh(int n) { return Other().weigh(n); }\nCLOSE\n',
  ],
  '.gitignore': ['', 'names.h\n', 'src/\n'],
};

const fileName = fc.constantFrom(...Object.keys(VERSIONS));
const step = fc.oneof(
  { weight: 8, arbitrary: fc.record({ write: fileName, version: fc.nat(11) }) },
  { weight: 1, arbitrary: fc.record({ remove: fileName }) },
  { weight: 1, arbitrary: fc.record({ move: fileName }) },
  { weight: 1, arbitrary: fc.constant({ restart: true }) },
);

/** All that the tools can be told about a tree. */
function everything({ view, semantics }) {
  const about = (symbol) => ({
    symbol,
    bases: semantics.bases(symbol),
    derived: semantics.derived(symbol),
    overrides: semantics.overrides(symbol),
    callees: semantics.callees(symbol),
    callers: semantics.callers(symbol),
    references: semantics.references(symbol),
  });
  view.load(view.files());
  const names = view.names().toSorted();
  const files = view
    .files()
    .map((file) => [file, view.text(file), view.facts(file), view.includes(file), semantics.symbolsIn(file)]);
  return JSON.parse(
    JSON.stringify([view.allFiles, [...view.skipped], files, names.map((name) => semantics.find(name).map(about))]),
  );
}

function apply(root, { write, version, remove, move }) {
  if (write) writeFiles(root, { [write]: VERSIONS[write][version % VERSIONS[write].length] });
  if (remove) rmSync(join(root, remove), { force: true });
  if (move && existsSync(join(root, move))) renameSync(join(root, move), join(root, move.replace('.', '_old.')));
}

async function freshAnswers(root) {
  const copy = makeFolder();
  cpSync(root, copy, { recursive: true });
  const index = openIndex(null, copy);
  return index.read(everything).finally(index.close);
}

test('after any series of edits the index equals a fresh one, however much of it was parsed', async () => {
  const series = fc.array(fc.tuple(step, fc.constantFrom('ask', 'complete', 'neither')), {
    minLength: 4,
    maxLength: 12,
  });
  const property = fc.asyncProperty(series, async (steps) => {
    const root = makeFolder();
    for (const write of Object.keys(VERSIONS)) apply(root, { write, version: 0 });
    let index = openIndex(null, root);
    try {
      await index.complete();
      for (const [change, then] of steps) {
        apply(root, change);
        if (change.restart) index = await index.close().then(() => openIndex(null, root));
        if (then !== 'neither') await index.read(everything);
        if (then === 'complete') await index.complete();
      }
      assert.deepEqual(await index.read(everything), await freshAnswers(root));
    } finally {
      await index.close();
    }
  });
  await fc.assert(property, { seed: 20261225, numRuns: Number(process.env.PROPERTY_RUNS ?? 10), endOnFailure: true });
});
