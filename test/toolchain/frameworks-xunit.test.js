// CppUnit, the forks of it that projects bundle, and UnitTest++.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';
import { cmakeLists, lineOf } from './projects.js';

const NAMES = ['adds', 'differs', 'throws', 'crashes', 'quits', 'follows'];

const cases = (define, check) => `${define('adds')} { ${check}(1 + 1 == 2); }
${define('differs')} {
  int sum = 3;
  ${check}(sum == 4); // differs
}
${define('throws')} { throw std::runtime_error("out of ink"); }
${define('crashes')} { int *volatile nowhere = nullptr; *nowhere = 1; }
${define('quits')} { _exit(0); }
${define('follows')} { ${check}(true); }`;

const SOURCES = {
  cppunit: `#include <cppunit/TestAssert.h>
#include <cppunit/TestCaller.h>
#include <cppunit/TestFixture.h>
#include <cppunit/ui/text/TestRunner.h>
#include <stdexcept>
#include <unistd.h>
struct Sums : CppUnit::TestFixture {
${cases((name) => `void ${name}()`, 'CPPUNIT_ASSERT')}
};
int main() {
  CppUnit::TextUi::TestRunner runner;
${NAMES.map((name) => `  runner.addTest(new CppUnit::TestCaller<Sums>("Sums::${name}", &Sums::${name}));`).join('\n')}
  return !runner.run();
}`,
  unittest: `#include <UnitTest++/UnitTest++.h>
#include <stdexcept>
#include <unistd.h>
SUITE(Sums) {
${cases((name) => `TEST(${name})`, 'CHECK')}
}
int main() { return UnitTest::RunAllTests(); }`,
};

/** Prints what an older fork's runner does. Two classes have a method of one name. */
const FORK = String.raw`#include <stdio.h>
#include <string.h>
extern "C" void run() __asm__("_ZN7CppUnit10TestRunner3runERKSt6vector");
void run() {}
const char *tests[][2] = {{"Sums", "testAdds"}, {"Sums", "testCrashes"}, {"Dates", "testAdds"}, {"Dates", "testLast"}};
int main(int count, char **words) {
  setbuf(stdout, 0);
  bool lists = !strcmp(words[1], "-print"), failed = false;
  if (lists) puts("All\n    suite Both");
  for (auto test : tests) {
    char name[99];
    sprintf(name, "CppUnit::TestCaller<%s>.%s", test[0], test[1]);
    bool chosen = !strcmp(words[1], "-all");
    for (int at = 1; at < count; ++at) chosen |= strstr(name, words[at]) != 0;
    if (lists) printf("        %s\n", name);
    if (!chosen) continue;
    printf("\n%s: ", test[1]);
    if (test == tests[1]) __builtin_trap();
    if (test == tests[2]) failed = printf("FAILURE");
  }
  puts(!failed ? "\n\nOK (1 tests)" : "\n\n!!!FAILURES!!!\nRuns: 2   Failures: 1   Errors: 0\n\nThere was 1 failure: \n"
    " 1: CppUnit::TestCaller<Dates>.testAdds\n    \"day == 4\"\n    in \"" __FILE__ "\", line 7");
  return failed;
}`;

describe('single cases', () => {
  const root = makeFolder({
    'cppunit.cpp': SOURCES.cppunit,
    'unittest.cpp': SOURCES.unittest,
    'fork.cpp': FORK,
    'CMakeLists.txt': cmakeLists(`enable_testing()
foreach(name cppunit unittest fork)
  add_executable(\${name} \${name}.cpp)
endforeach()
target_link_libraries(cppunit -lcppunit)
target_link_libraries(unittest UnitTest++)
add_test(NAME cppunit COMMAND cppunit)
add_test(NAME unittest COMMAND unittest)
add_test(NAME fork COMMAND fork -all)`),
  });
  let server, run;
  const find = (program, name) => run.tests.find((test) => test.program === program && test.name === name);
  before(async () => {
    server = await serve(null, root);
    run = await server.call('RunTests');
  });
  after(() => server.close());

  for (const [program, source] of Object.entries(SOURCES)) {
    test(`${program}: each failure has its place and message, and hides no later case`, () => {
      const results = NAMES.map((name) => find(program, `Sums::${name}`));
      assert.deepEqual(
        results.map((result) => result?.status),
        ['passed', 'failed', 'failed', 'failed', 'failed', 'passed'],
      );
      const [, differs, throws, crashes, quits] = results;
      assert.match(differs.message, /sum == 4/);
      assert.match(throws.message, /out of ink/);
      assert.match(crashes.message, /SIGSEGV|crashed/);
      assert.deepEqual(
        [differs, throws, crashes, quits].map(({ file, line }) => `${file}:${line}`),
        ['// differs', 'throws', 'crashes', 'quits'].map((mark) => `${program}.cpp:${lineOf(source, mark)}`),
      );
    });
  }

  test("a fork's cases get their classes from its listing", () => {
    assert.deepEqual(
      ['Sums::testAdds', 'Sums::testCrashes', 'Dates::testAdds', 'Dates::testLast'].map(
        (name) => find('fork', name)?.status,
      ),
      ['passed', 'failed', 'failed', 'passed'],
    );
    const { file, line, message } = find('fork', 'Dates::testAdds');
    assert.deepEqual([file, line, message], ['fork.cpp', 7, 'day == 4']);
  });

  test('a filter runs only the cases that it names', async () => {
    const { tests } = await server.call('RunTests', { filter: 'follows|testLast' });
    assert.deepEqual(
      tests.map(({ program, name, status }) => `${program} ${name} ${status}`),
      ['cppunit Sums::follows passed', 'unittest Sums::follows passed', 'fork Dates::testLast passed'],
    );
  });
});
