// A name or a comment can be the fix, so a patch is run before it is called a no-op or a duplicate of a failure.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { assertOutcome, flavourOf } from './flavours.js';

const { clang, compiler, withProject } = flavourOf(import.meta.url);

const WARNS = {
  files: {
    'src/sign.cc': `int result;

int sign(int value) {
  int result = 0;
  switch (value < 0) {
    case 1:
      result -= 2;
    default:
      return result + 1;
  }
}
`,
  },
};

const compilesWith = (warning) => ({ command: `${compiler} -Werror=${warning} -c src/sign.cc` });
const renamed = (name) => [
  ['src/sign.cc', 'int result = 0', `int ${name} = 0`],
  ['src/sign.cc', 'result -=', `${name} -=`],
  ['src/sign.cc', 'result + 1', `${name} + 1`],
];
const comment = (text) => ['src/sign.cc', '    default:', `      // ${text}\n    default:`];

withProject('pruning', WARNS, (select) => {
  it('keeps a rename that mends -Wshadow', async () => {
    assertOutcome(await select([renamed('sum')], { reproduction: compilesWith('shadow') }), 'verified', 'valid');
  });

  // Clang reads no such comment.
  const reproduction = compilesWith('implicit-fallthrough');

  it('keeps a comment that mends a fall-through, and no other', { skip: clang }, async () => {
    const result = await select([[comment('Go on.')], [comment('fall through')]], { reproduction, finalists: 0 });
    assertOutcome(result, 'unverified', 'no-op', 'valid');
  });

  it('runs the twin of a candidate that fails, and gives it no vote from that one', async () => {
    const edit = ['src/sign.cc', 'value < 0', 'value <= -1'];
    const candidates = [[edit], [edit, comment('Go on.')], [edit, ...renamed('sum')], [edit, ...renamed('total')]];
    const result = await select(candidates, { reproduction: compilesWith('shadow'), finalists: 0 });
    assert.deepEqual(
      result.candidates.map(({ status, duplicateOf }) => duplicateOf ?? status),
      ['still-fails', 0, 'valid', 2],
    );
    assert.deepEqual([result.selected, result.candidates[2].votes], [2, 2]);
  });
});
