// A verdict rests on what the compiler and the tests did with the changed lines.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { aboveClamp, assertOutcome, FIX, flavourOf } from './flavours.js';

const { holds, withProject, slowIt } = flavourOf(import.meta.url);

const PARTLY_TESTED = {
  flags: ['-Wall', '-Werror'],
  libraries: { num: ['src/num.cc', 'src/sign.cc', 'src/twice.cc'], text: ['src/width.cc'] },
  files: {
    'src/twice.cc': `int twice(int value) {
  int old_warning = value;
#ifdef NUM_SHIFT
  return value << 2;
#endif
  return value * 3;
}
`,
    'src/width.cc': 'int width(char c) {\n  int old_warning;\n  return c != 0;\n}\n',
  },
};

withProject('line evidence', PARTLY_TESTED, (select) => {
  it('says what ran each changed line, and tolerates old warnings under -Werror', async () => {
    const body = 'if (value > high)\n    return high;\n  if (low > high)\n    return low;\n  return value;';
    const result = await select([[['src/num.cc', 'return value;', body]]]);
    assertOutcome(result, 'verified', 'valid');
    assert.deepEqual(
      result.candidates[0].changedLines.map(({ file, line, compiled, executedBy }) => [
        file,
        line,
        compiled,
        executedBy,
      ]),
      [
        ['src/num.cc', 5, true, ['reproduction', 'tests']],
        ['src/num.cc', 6, true, ['reproduction']],
        ['src/num.cc', 7, true, ['tests']],
        ['src/num.cc', 8, true, []],
      ],
    );
  });

  it('refuses a new warning under -Werror', async () => {
    const result = await select([[FIX, aboveClamp('static int unused;')]]);
    assertOutcome(result, 'none', 'does-not-build');
    assert.match(result.candidates[0].reason, /own flags make this warning an error[^]*src\/num.cc:3.*unused/);
  });

  it('refuses a new warning that the patch itself lets through', async () => {
    const result = await select([[FIX, aboveClamp('static int unused;'), { flags: ['-Wall'] }]]);
    assertOutcome(result, 'none', 'does-not-build');
  });

  slowIt('verifies a fix that turns an old warning off', async () => {
    const flags = [...PARTLY_TESTED.flags, '-Wno-unused-variable'];
    assertOutcome(await select([[FIX, { flags }]]), 'verified', 'valid');
  });

  it('does not count a line that an #if leaves out', async () => {
    const reproduction = holds('twice(2) == 4', { link: '-DNUM_SHIFT src/twice.cc' });
    const result = await select([[['src/twice.cc', '<< 2', '<< 1']]], { reproduction });
    assertOutcome(result, 'unverified', 'valid');
    assert.deepEqual(result.gaps, ["The project's build never compiled src/twice.cc:4, which an #if leaves out."]);
  });

  it('verifies a fix whose library the tests reach through another file, with an old warning on an edited line', async () => {
    const edits = [
      ['src/twice.cc', '* 3', '* 2'],
      ['src/twice.cc', '= value', '= 0'],
    ];
    assertOutcome(await select([edits], { reproduction: holds('twice(2) == 4') }), 'verified', 'valid');
  });

  it('verifies nothing in a library that no test reaches', async () => {
    const reproduction = holds('width(9) == 8', { library: 'text', prelude: 'int width(char c);' });
    const result = await select([[['src/width.cc', 'c != 0', 'c == 9 ? 8 : c != 0']]], { reproduction });
    assertOutcome(result, 'unverified', 'valid');
    assert.deepEqual(result.gaps, ['No test that passes runs any code of the library of src/width.cc.']);
  });

  slowIt('verifies a fix that comes with a test which nothing builds', async () => {
    const files = { 'tests/high_test.cc': 'int main() {}\n' };
    assertOutcome(await select([[FIX, { files }]]), 'verified', 'valid');
  });

  slowIt('verifies nothing that changes only a document', async () => {
    const reproduction = { command: 'grep -q first include/README' };
    const result = await select([[['include/README', 'before src', 'first']]], { reproduction });
    assert.deepEqual(result.gaps, ["The patch changes nothing that the project's build compiles."]);
  });
});

const PARTLY_FAILING = {
  tests: { num_test: ['clamp(3, 0, 9) == 3', 'true'], a_test: ['sign(0) == 0', 'true'], b_test: [] },
  files: { 'tests/b_test.cc': '#include <absent.h>\n' },
};

withProject('a suite of which a part fails on ROOT too', PARTLY_FAILING, (select) => {
  slowIt('verifies a fix that the rest runs', async () => assertOutcome(await select([[FIX]]), 'verified', 'valid'));
});

const ONLY_FAILURES_REACH = { tests: { num_test: ['clamp(3, 0, 9) == 4'], a_test: ['true'] } };

withProject('a suite of which only a failing test reaches the library', ONLY_FAILURES_REACH, (select) => {
  slowIt('verifies nothing', async () => assertOutcome(await select([[FIX]]), 'unverified', 'valid'));
});

const MOSTLY_UNBUILT = {
  tests: { num_test: ['clamp(3, 0, 9) == 3'], a_test: [], b_test: [] },
  files: { 'tests/a_test.cc': '#include <absent.h>\n', 'tests/b_test.cc': '#include <absent.h>\n' },
};

withProject('a suite that mostly does not build', MOSTLY_UNBUILT, (select) => {
  it('verifies nothing', async () => {
    const result = await select([[FIX]]);
    assertOutcome(result, 'unverified', 'valid');
    assert.match(result.gaps.join('\n'), /^Most of the project's test(s| programs) could not run: 2 of 3.$/);
  });
});
