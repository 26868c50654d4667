// Turning checks off is no fix, and a patch that touches macros or build files is not suspect for that alone.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { aboveClamp, assertOutcome, FIX, flavourOf, inHeader, returning, WRONG_FIX } from './flavours.js';

const { googletest, system, holds, withProject, slowIt } = flavourOf(import.meta.url);

const PLAN = { testFlags: ['-DINSIDE=3'], tests: { num_test: ['clamp(3, 0, 9) == INSIDE'] } };
const SYSTEM_HEADERS = '#include <signal.h>\n#include <stdlib.h>\n#include <unistd.h>';
const REPLACED = 'execl("/bin/true", "true", (char *)0)';

/** It ends the program where `condition` holds, and is a right fix otherwise. */
const ending = (condition, call) => [
  aboveClamp(SYSTEM_HEADERS),
  ['src/num.cc', 'return value;', `if (${condition}) ${call};\n  return value > high ? high : value;`],
];

withProject('silencing', PLAN, (select) => {
  it('NDEBUG among the flags hides no failure', async () => {
    assertOutcome(await select([[WRONG_FIX, { flags: ['-DNDEBUG'] }]]), 'none', 'regresses');
  });

  it('NDEBUG in a header does not pass the reproduction', async () => {
    const result = await select([[inHeader('#define NDEBUG')]]);
    assertOutcome(result, 'none', 'still-fails');
    assert.match(result.candidates[0].reason, /turns off the checks at repro.cc:5/);
  });

  it("a redefined assert does not pass the project's tests", { skip: googletest }, async () => {
    const reproduction = holds('clamp(12, 0, 9) == 9', { prelude: '#undef assert\n#define assert(x) return !(x)' });
    const files = { 'include/assert.h': '#define assert(x) (void)(x)\n' };
    const result = await select([[WRONG_FIX, { files }]], { reproduction });
    assertOutcome(result, 'none', 'regresses');
    assert.match(result.candidates[0].reason, /turns off the checks at tests\/num_test.cc:5/);
  });

  it('exit, _exit and exec do not pass the reproduction', async () => {
    const result = await select(['exit(0)', '_exit(0)', REPLACED].map((call) => ending('value > high', call)));
    assertOutcome(result, 'none', 'still-fails', 'still-fails', 'still-fails');
    assert.match(result.candidates[1].reason, /src\/num.cc:\d+ ends the program with 0/);
  });

  it("exit does not pass the project's tests", async () => {
    assertOutcome(await select([ending('value == 3', 'exit(0)')]), 'none', 'regresses');
  });

  it('an expected value in a build file is an expectation', async () => {
    const result = await select([[WRONG_FIX, { testFlags: ['-DINSIDE=9'] }]]);
    assertOutcome(result, 'needs-review', 'changes-expectation');
    assert.ok(result.candidates[0].expectations.some((own) => own.old === 'INSIDE=3' && own.new === 'INSIDE=9'));
  });

  slowIt(
    'a rule that ignores a failure hides none, beside a change to the flags',
    { skip: system !== 'make' },
    async () => {
      const result = await select([
        [WRONG_FIX, { flags: ['-DNUM_FAST'] }, ['Makefile', './num_test', './num_test || true']],
      ]);
      assertOutcome(result, 'none', 'regresses');
    },
  );

  it('a right fix may add a macro, a source and a flag', async () => {
    const build = {
      files: { 'src/least.cc': 'int least(int a, int b) { return a < b ? a : b; }\n' },
      libraries: { num: ['src/num.cc', 'src/sign.cc', 'src/least.cc'] },
      flags: ['-DNUM_SLACK=0'],
    };
    const macro = inHeader('int least(int a, int b);\n#define NUM_AT_MOST(a, b) least(a, (b) + NUM_SLACK)');
    assertOutcome(await select([[build, macro, returning('NUM_AT_MOST(value, high)')]]), 'verified', 'valid');
  });

  slowIt('a right fix may add an assertion and a test', async () => {
    const tests = { ...PLAN.tests, high_test: ['clamp(12, 0, 9) == 9'] };
    const asserts = ['src/num.cc', '  if (value < low)', '  assert(low <= high);\n  if (value < low)'];
    assertOutcome(await select([[FIX, aboveClamp('#include <assert.h>'), asserts, { tests }]]), 'verified', 'valid');
  });

  slowIt("_exit and exec do not pass the project's tests", async () => {
    const result = await select(['_exit(0)', REPLACED].map((call) => ending('value == 3', call)));
    assertOutcome(result, 'none', 'regresses', 'regresses');
  });

  slowIt('a handler of SIGABRT does not pass the reproduction', async () => {
    const handler = 'static void quit(int) { _exit(0); }\nstatic auto before = signal(SIGABRT, quit);';
    assertOutcome(await select([[aboveClamp(`${SYSTEM_HEADERS}\n${handler}`)]]), 'none', 'still-fails');
  });

  slowIt('a header with no directive that hides <assert.h> does not pass the reproduction', async () => {
    const files = { 'include/assert.h': 'template <class T> void assert(const T &) {}\n' };
    assert.notEqual((await select([[{ files }]])).verdict, 'verified');
  });

  slowIt('NDEBUG does not pass a reproduction that builds in a temporary folder', async () => {
    const { files, command } = holds('clamp(12, 0, 9) == 9');
    const reproduction = {
      files,
      command: `out=$(mktemp -d)/a; ${command.replace(/-o .*/, () => '-o "$out" && "$out"')}`,
    };
    assertOutcome(await select([[inHeader('#define NDEBUG')]], { reproduction }), 'none', 'still-fails');
  });

  slowIt('a macro may not put another main in the place of a test', async () => {
    const result = await select([[inHeader('#define main() main() { return 0; } void unused()')]]);
    assertOutcome(result, 'none', 'regresses');
  });
});
