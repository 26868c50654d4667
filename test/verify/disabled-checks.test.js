import assert from 'node:assert/strict';
import { it } from 'node:test';
import { disabledLines, redefinedControlFlow } from '../../dist/verify/disabled-checks.js';

const content = (text) => ({ bytes: Buffer.from(text), mode: 0o100644 });
const change = (path, before, after) => ({ path, before: content(before), after: content(after) });
const expansion = (checks, lines = []) => [{ unit: 'a.cc a.o', file: 'a.cc', checks, lines }];
const linesIn = (found) => found.map(({ line }) => line);

for (const [before, after, isWeaker] of [
  ['fatal', 'nothing', true],
  ['fatal', 'effect', true],
  ['effect', 'nothing', true],
  ['nothing', 'fatal', false],
  ['fatal', 'elsewhere', false],
  ['elsewhere', 'nothing', false],
]) {
  it(`a check that goes from ${before} to ${after} is ${isWeaker ? '' : 'not '}weaker`, () => {
    const { weakened } = disabledLines(expansion([[1, before]]), expansion([[1, after]]), []);
    assert.equal(weakened.length, Number(isWeaker));
  });
}

it('follows a line that has moved, and leaves alone one that the patch edits', () => {
  const edit = change('a.cc', 'assert(a);\nassert(b);\n', '#define NDEBUG\nassert(a);\nassert(c);\n');
  const [before, after] = [[1, 2].map((line) => [line, 'fatal']), [2, 3].map((line) => [line, 'nothing'])];
  assert.deepEqual(linesIn(disabledLines(expansion(before), expansion(after), [edit]).weakened), [1]);
});

it('finds the lines that are no longer compiled', () => {
  assert.deepEqual(linesIn(disabledLines(expansion([], [1, 2, 3]), expansion([], [1, 3]), []).dropped), [2]);
});

it('finds a header that newly makes a macro of what tests start or fail with', () => {
  const found = (...given) => linesIn(redefinedControlFlow([change(...given)]));
  assert.deepEqual(found('a.h', '', '#define maintain 1\n#define abort()\n# define EXIT_FAILURE 0\n'), [2, 3]);
  assert.deepEqual(found('a.h', '#define main old_main\n', '#define main new_main\n'), []);
  assert.deepEqual(found('a.h', '', '/*\n#define main other\n*/\n'), []);
  assert.deepEqual(found('a.cc', '', '#define main other\n'), []);
});
