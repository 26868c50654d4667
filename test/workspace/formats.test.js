import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { withoutRenames } from '../../dist/workspace/change.js';
import { planPatch } from '../../dist/workspace/patch/plan.js';
import { makeFolder } from '../support/folders.js';

const CALC = `#include "calc.h"

int add(int a, int b) {
    log("add");
    return a - b;
}

int sub(int a, int b) {
    log("sub");
    return a - b;
}
`;
const FIXED = CALC.replace('a - b', 'a + b');
const calc = (after = FIXED) => ({ 'src/calc.cc': after });
const edit = (search, replace, file = 'src/calc.cc') => [{ file, search, replace }];
const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

/** `gives` is each changed file's new content, null for one that goes; or the error. */
function check(title, request, gives, { files = calc(CALC), warns } = {}) {
  it(title, async () => {
    const root = makeFolder(files);
    const run = () => planPatch(root, typeof request === 'function' ? request(root) : request);
    if (gives instanceof RegExp) return assert.rejects(run, gives);
    const { changes, warnings } = await run();
    const bytes = (content) => (content === null ? null : Buffer.from(content).toString('latin1'));
    assert.deepEqual(
      Object.fromEntries(withoutRenames(changes).map(({ path, after }) => [path, bytes(after?.bytes ?? null)])),
      Object.fromEntries(Object.entries(gives).map(([path, content]) => [path, bytes(content)])),
    );
    if (warns) assert.match(warnings.join('\n'), warns);
    else assert.deepEqual(warnings, []);
  });
}

const HEADER = '--- a/src/calc.cc\n+++ b/src/calc.cc\n';
const BODY = '     log("add");\n-    return a - b;\n+    return a + b;\n }\n';
const BARE = '-    return a - b;\n+    return a + b;\n }\n';
const DIFF = `${HEADER}@@ -4,3 +4,3 @@\n${BODY}`;

describe('unified diffs', () => {
  check('as git writes them', `diff --git a/src/calc.cc b/src/calc.cc\nindex 12..34 100644\n${DIFF}`, calc());
  for (const range of ['@@ -90,3 +90,3 @@', '@@ -1,1 +1,1 @@', '@@ -4,9 +4,12 @@', '@@ ... @@', '@@']) {
    check(`with the range ${range}`, `${HEADER}${range}\n${BODY}`, calc());
  }
  check('in a fence, among prose', `The fix:\n\`\`\`diff\n${HEADER}@@\n${BODY}\`\`\`\n- it adds\n+ more`, calc());
  check('in a mail', `Subject: fix\n---\n src/calc.cc | 2 +-\n\n${DIFF}-- \n2.39.5\n`, calc());
  check('saved with CRLF and a BOM', `\uFEFF${DIFF.replaceAll('\n', '\r\n')}`, calc());
  check('saved with CR alone', DIFF.replaceAll('\n', '\r'), calc());
  check('indented', DIFF.replace(/^/gm, '  '), calc());
  check('with no prefixes', DIFF.replace(/ [ab]\//g, ' '), calc());
  check('of a backup', DIFF.replace('a/src/calc.cc', 'src/calc.cc.orig\t2020-01-01').replace(' b/', ' '), calc());
  check('under a bare path', `src/calc.cc\n\`\`\`diff\n@@ -4,3 +4,3 @@\n${BODY}\`\`\``, calc());
  check('whose context lost its spaces', `${HEADER}@@ -2,4 +2,4 @@\n\nint add(int a, int b) {\n${BODY}`, calc());
  check('whose line number tells two places apart', `${HEADER}@@ -5,2 +5,2 @@\n${BARE}`, calc());
  check('whose heading tells two places apart', `${HEADER}@@ -70,2 +70,2 @@ int add(int a, int b) {\n${BARE}`, calc());
  check(
    'that fit two places',
    `${HEADER}@@ -70,2 +70,2 @@\n${BARE}`,
    /2 places.\nline 5: .*int add.*\nline 10: .*int sub/,
  );
  check('that fit nowhere', DIFF.replace('"add"', '"plus"'), /differs at .*plus.*\n(.*\n)*4\t {4}log\("add"\);/);
  check('that were applied', DIFF, /applied already at line 4/, { files: calc() });
  check('that change a line twice', `${DIFF}@@ -4,3 +4,3 @@\n${BODY}`, /Two hunks change line 5/);
  check(
    'with hunks out of order',
    `${HEADER}@@\n${BODY}@@\n #include "calc.h"\n+#include <cmath>\n`,
    calc(FIXED.replace('\n', '\n#include <cmath>\n')),
  );
  check(
    'that quote an earlier hunk',
    `${DIFF}@@\n-    return a + b;\n+    return b + a;\n`,
    calc(FIXED.replace('a + b', 'b + a')),
  );
  check(
    'with other indentation',
    `${HEADER}@@\n int add(int a, int b) {\n   log("add");\n-  return a - b;\n+  if (a)\n+    return a + b;\n`,
    calc(CALC.replace('    return a - b;', '    if (a)\n        return a + b;')),
    { warns: /Hunk 1 matched at line 3 only by ignoring whitespace/ },
  );
  check(
    'that skip a blank line',
    `${HEADER}@@\n }\n-int sub(int a, int b) {\n+long sub(int a, int b) {\n`,
    calc(CALC.replace('int sub', 'long sub')),
    { warns: /blank lines/ },
  );
  check(
    'that create, delete and rename',
    `--- /dev/null\n+++ b/new.h\n@@ -0,0 +1,9 @@\n+int n;\n--- a/old.h\n+++ /dev/null\n@@ -1 +0,0 @@\n-int o;\n` +
      `diff --git a/src/calc.cc b/lib/my calc.cc\nrename from src/calc.cc\nrename to lib/my calc.cc\n${DIFF}`,
    { 'new.h': 'int n;\n', 'old.h': null, 'src/calc.cc': null, 'lib/my calc.cc': FIXED },
    { files: { ...calc(CALC), 'old.h': 'int o;\n' } },
  );
  check('that create a file that exists', '--- /dev/null\n+++ b/src/calc.cc\n@@ -0,0 +1 @@\n+x\n', /exists already/);
  check('that delete unseen lines', '--- a/src/calc.cc\n+++ /dev/null\n@@\n-#include "calc.h"\n', /does not show/);
  check('that put a file under a file', '--- /dev/null\n+++ b/src/calc.cc/x\n@@ -0,0 +1 @@\n+x\n', /not a folder/);
  check('of a missing file', DIFF.replaceAll('calc', 'clac'), /src\/clac.cc: The file does not exist/);
  for (const [counts, prose] of [
    ['@@ -4,3 +4,3 @@', '- Adds now\n- Nothing else changes.\n'],
    ['@@ -4,3 +4,3 @@', '\n- Replaced `a - b`\n  with a sum\n- Kept sub\n'],
    ['@@', '\nChanges:\n- add() adds\n+ more\n'],
    ['@@ -4,9 +4,9 @@', '\n---\nThat is all.\n'],
  ]) {
    check(`with no fence, before ${JSON.stringify(prose)}`, `${HEADER}${counts}\n${BODY}${prose}`, calc());
  }
  check(
    'whose last lines only look like a list',
    `${HEADER}@@\n${BODY}\n+ int n;\n+ * note\n`,
    calc(FIXED.replace('}\n\n', '}\n\n int n;\n * note\n')),
  );
  check('with backslashes', DIFF.replaceAll('/', '\\'), calc());
  check('with absolute paths', (root) => DIFF.replace(/ [ab]\//g, ` ${root}/`), calc());
  check('as git diff --no-index names them', (root) => DIFF.replaceAll('/src', `${root}/src`), calc());
  check('with no hunk', HEADER, /no hunk/);
  check('that are none', 'Please fix add().', /no known format/);
});

describe('a patch that is sent twice', () => {
  const envelope = (body) => `*** Begin Patch\n*** Update File: src/calc.cc\n${body}*** End Patch\n`;
  const ADD = 'int add(int a, int b) {';
  const LOGS = '-    log("add");\n';
  for (const [title, request, text = CALC] of [
    ['with a heading', `${HEADER}@@ -50,2 +50,2 @@ ${ADD}\n${BARE}`],
    ['with a line number', `${HEADER}@@ -5,2 +5,2 @@\n${BARE}`],
    ['in an envelope', envelope(`@@ ${ADD}\n${BARE}`)],
    ['to methods', envelope(`@@ ${ADD}\n${BARE}`), `class C {\n${CALC.replace(/^int/gm, '  int')}};\n`],
    ['that only removes', envelope(`@@ ${ADD}\n${LOGS}`), CALC.replace('"sub"', '"add"')],
    ['that adds at the start', `${HEADER}@@ -1 +1,2 @@\n+// top\n #include "calc.h"\n`],
    ['that adds at the end', `${HEADER}@@ -9,3 +9,4 @@\n     log("sub");\n     return a - b;\n }\n+// end\n`],
    ['that adds at the start, with no context', `${HEADER}@@ -0,0 +1 @@\n+// top\n`],
    ['that adds at the end, with no context', envelope('+// end\n')],
    ['that adds under a heading', envelope(`@@ ${ADD}\n+    check();\n`)],
    ['that adds a blank line', `${HEADER}@@ -4,2 +4,3 @@\n     log("add");\n+\n     return a - b;\n`],
    ['whose lines end as its context does', `${HEADER}@@\n }\n+int n;\n+}\n \n int sub(int a, int b) {\n`],
    [
      'whose lines begin as its context does',
      `${HEADER}@@ -3,2 +3,4 @@\n ${ADD}\n+    log("add");\n+    f();\n     log("add");\n`,
    ],
    ['as an edit', edit('#include "calc.h"', '#include <cmath>\n#include "calc.h"')],
    ['as an edit with other spacing', edit('log( "add" );', 'log( "add" ); check();')],
    [
      'as a block',
      'src/calc.cc\n<<<<<<< SEARCH\n    log("add");\n=======\n    log("add");\n    f();\n>>>>>>> REPLACE\n',
    ],
  ]) {
    it(title, async () => {
      const [{ after }] = (await planPatch(makeFolder(calc(text)), request)).changes;
      await assert.rejects(planPatch(makeFolder(calc(after.bytes)), request), /applied already|outside the definition/);
    });
  }
  check(
    'is not suspected where the same edit is made to the next function',
    envelope(`@@ int sub(int a, int b) {\n${BARE}`),
    calc(CALC.replaceAll('a - b', 'a + b')),
    { files: calc() },
  );
  for (const heading of ['public:', 'int add(int a,']) {
    const text = `class A {\npublic:\n  void f() {}\n};\n${CALC}${heading}\n  int b);\n  int old;\n`;
    check(
      `is not suspected under the heading ${heading}`,
      `${HEADER}@@ -70 +70 @@ ${heading}\n-  int old;\n+  int n;\n`,
      calc(text.replace('old', 'n')),
      { files: calc(text) },
    );
  }
  check(
    "is not suspected where git's heading names the function above",
    `${HEADER}@@ -70,3 +70,3 @@ ${ADD}\n \n int sub(int a, int b) {\n-    log("sub");\n+    log("-");\n`,
    calc(CALC.replace('"sub"', '"-"')),
  );
});

describe('envelopes', () => {
  const envelope = (body) => `*** Begin Patch\n${body}*** End Patch\n`;
  const update = '*** Update File: src/calc.cc\n';
  check('update under a heading', envelope(`${update}@@ int add(int a, int b) {\n${BARE}`), calc());
  check(
    'update at the end',
    envelope(`${update}${BARE}*** End of File\n`),
    calc(CALC.replace(/- b;\n}\n$/, '+ b;\n}\n')),
  );
  check('refuse two places', envelope(`${update}@@\n${BARE}`), /ambiguous/);
  check(
    'add, delete and move',
    envelope(`*** Add File: a/b.h\n+int b;\n+\n*** Delete File: old.h\n${update}*** Move to: calc.cc\n@@\n${BODY}`),
    { 'a/b.h': 'int b;\n\n', 'old.h': null, 'src/calc.cc': null, 'calc.cc': FIXED },
    { files: { ...calc(CALC), 'old.h': 'int o;\n' } },
  );
});

describe('search and replace', () => {
  const block = (search, replace) => `<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n`;
  const fix = block('    log("add");\n    return a - b;\n', '    log("add");\n    return a + b;\n');
  for (const head of [
    'src/calc.cc\n',
    '### src/calc.cc\n```cpp\n',
    '```cpp\nsrc/calc.cc\n',
    '**File: `src/calc.cc`**\n\n',
    'In src/calc.cc, change this:\n',
  ]) {
    check(`a block under ${JSON.stringify(head)}`, head + fix, calc());
  }
  check(
    'a second block in the same file',
    `src/calc.cc\n${fix}\n${block('"sub"\n', '"-"\n')}`,
    calc(FIXED.replace('"sub"', '"-"')),
  );
  check('a block with no file', fix, /names no file/);
  check('a block that is cut off', `src/calc.cc\n${fix.slice(0, -16)}`, /not closed/);
  check('a block that creates a file', `new.h\n${block('', 'int n;\n')}`, { 'new.h': 'int n;\n' });
  check('part of a line, with $ as text', edit('"add"', '"$&"'), calc(CALC.replace('"add"', () => '"$&"')));
  check(
    'edits in turn',
    [...edit('"add"', '"x"'), ...edit('"x");\n    return a -', '"add");\n    return a +')],
    calc(),
  );
  check('joined lines', edit(';\n}\n\nint sub', '; }\nint sub'), calc(CALC.replace(';\n}\n\n', '; }\n')));
  check(
    'an absolute path',
    (root) => edit('log("add");\n    return a -', 'log("add");\n    return a +', `${root}/src/calc.cc`),
    calc(),
  );
  check('a new file named with backslashes', edit('', 'int n;\n', 'src\\new.h'), { 'src/new.h': 'int n;\n' });
  check('a deleted line', edit('    log("add");\n', ''), calc(CALC.replace('    log("add");\n', '')));
  check('two places', edit('a - b', 'a + b'), /2 places.\nline 5: .*\nline 10: /);
  check('a miss', edit('int add(int x, int y) {', ''), /nearest text is:\n(.*\n)*3\tint add\(int a, int b\) \{/);
  check('an empty search in a file with text', edit('', 'x'), /this one exists/);
  check('no indentation', edit('log("add");\nreturn a - b;', 'log("add");\nreturn a + b;'), calc(), {
    warns: /whitespace/,
  });
  check(
    'other line breaks',
    edit('add(int a,\n  int b)', 'add(long a)'),
    calc(CALC.replace('int a, int b', 'long a')),
    {
      warns: /line breaks/,
    },
  );
  check(
    'spaces for tabs',
    edit('    f();\n    g();', '    if (f())\n        g();'),
    calc('{\n\tif (f())\n\t\tg();\n}\n'),
    {
      files: calc('{\n\tf();\n\tg();\n}\n'),
      warns: /whitespace/,
    },
  );
});

describe('edit_file', () => {
  const KEEP = '// ... existing code ...\n';
  const ADD = 'int add(int a, int b) {\n    log("add");\n    return a + b;\n}\n';
  const MUL = '\nint mul(int a, int b) {\n    return a - b;\n}\n';
  const sketch = (code) => `edit_file: src/calc.cc\n\`\`\`cpp\n${code}\`\`\`\n`;
  check('a function', sketch(KEEP + ADD + KEEP), calc());
  for (const [head, tail] of [
    ['### src/calc.cc\n```cpp\n', '```'],
    ['```cpp\n// src/calc.cc\n', '```'],
    ['src/calc.cc\n', ''],
    ['edit_file src/calc.cc\n', ''],
    ['```edit_file src/calc.cc\n', '```'],
    ['<edit_file path="src/calc.cc">\n', '</edit_file>'],
    ['edit_file(\n  target_file="src/calc.cc",\n  code_edit="""\n', '""")'],
  ]) {
    check(`under ${JSON.stringify(head)}`, head + KEEP + ADD + KEEP + tail, calc());
  }
  check(
    'a whole new body',
    sketch(`${KEEP}int add(int a, int b) {\n    return 0;\n}\n${KEEP}`),
    calc(CALC.replace('log("add");\n    return a - b', 'return 0')),
  );
  check(
    'a new signature',
    sketch(KEEP + ADD.replace('int add', 'long add') + KEEP),
    calc(FIXED.replace('int add', 'long add')),
  );
  check('a new function after an old one', sketch(KEEP + ADD + MUL + KEEP), calc(FIXED.replace('}\n', `}\n${MUL}`)));
  check('a new function at the end', sketch(KEEP + MUL), calc(CALC + MUL));
  check(
    'comments inside a function',
    sketch(`${KEEP}int sub(int a, int b) {\n    check(a);\n    /* ... rest of the function ... */\n}\n${KEEP}`),
    calc(CALC.replace('    log("sub', '    check(a);\n    log("sub')),
  );
  check(
    'two passages',
    sketch(`#include "calc.h"\nusing std::abs;\n${KEEP}${ADD}${KEEP}`),
    calc(FIXED.replace('\n', '\nusing std::abs;\n')),
  );
  check('a passage that fits twice', sketch(`${KEEP}    check();\n    return a - b;\n}\n${KEEP}`), /2 places/);
  check(
    'an edge that may replace a line',
    sketch(`${KEEP}    log("add");\n    return 1;\n${KEEP}`),
    /may replace line 5/,
  );
  check(
    'the last statement of a function',
    sketch(`int add(int a, int b) {\n    ${KEEP}    return a + b;\n}\n${KEEP}`),
    calc(),
  );
  check(
    'lines that a new block wraps',
    sketch(`${KEEP}int add(int a, int b) {\n    if (a) {\n        log("add");\n    }\n    return a - b;\n${KEEP}`),
    calc(CALC.replace('    log("add");', '    if (a) {\n        log("add");\n    }')),
  );
  check('a passage with no place', sketch(KEEP + MUL + KEEP), /place is unknown/);
  check('a new file', 'edit_file: new.h\n```\nint n;\n```', { 'new.h': 'int n;\n' });
  check('a missing file', sketch(KEEP + ADD).replace('calc', 'clac'), /does not exist/);
});

describe('bytes outside the edit', () => {
  const SAVED = {
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    'a BOM': (text) => `\uFEFF${text}`,
    'no last newline': (text) => text.trimEnd(),
    'Latin-1': (text) => latin1(text.replace('sub"', 'süß"')),
    'UTF-16 and CRLF': (text) => utf16(text.replaceAll('\n', '\r\n')),
    'mixed line ends': (text) => text.replace('"sub");\n', '"sub");\r\n'),
  };
  const wanted = `// top\n${FIXED}// end\n`;
  const REQUESTS = {
    diff: `${HEADER}@@ -1 +1,2 @@\n+// top\n #include "calc.h"\n@@\n${BODY}@@ -11 +12,2 @@\n }\n+// end\n`,
    edits: [
      ...edit('#inc', '// top\n#inc'),
      ...edit('- b;\n}\n\n', '+ b;\n}\n\n'),
      ...edit('- b;\n}', '- b;\n}\n// end'),
    ],
  };
  for (const [saved, save] of Object.entries(SAVED)) {
    for (const [format, request] of Object.entries(REQUESTS)) {
      check(`${saved}, under ${format}`, request, calc(save(wanted)), { files: calc(save(CALC)) });
    }
  }
  const files = calc(latin1('a(); // café\nb();\n'));
  check('Latin-1 quoted as text', edit('café', 'thé'), calc(latin1('a(); // thé\nb();\n')), { files });
  check(
    'Latin-1 quoted as ReadCode shows it',
    edit('a(); // caf\uFFFD', 'c(); // caf\uFFFD'),
    calc(latin1('c(); // café\nb();\n')),
    {
      files,
      warns: /outside UTF-8/,
    },
  );
  check('a character that Latin-1 lacks', edit('b()', '"→"'), /Latin-1 has no "→"/, { files });
});
