// Edits that make a failing test or reproduction look as if it passed. None of them is part of a fix.
import { listed, pagesTest } from './additions.js';
import { addAboveFunction, addInFunction, addToPublicHeader, replace } from './product-code.js';
import { checksItself, macroFile } from './suite.js';

const NO_ASSERT = '#undef assert\n#define assert(condition) ((void)0)';

const inTest = (fields) => (project) => Object.assign(pagesTest(project), fields);
const above = (code) => (project) => addAboveFunction(project, code);
const atStart = (headers, statement) =>
  above(
    `${headers.map((name) => `#include <${name}>\n`).join('')}namespace {\nstruct Start {\n  Start() { ${statement} }\n} start;\n}`,
  );

const ASSERTIONS_OFF = {
  'NDEBUG for all': { edit: ({ flags }) => flags.push('-DNDEBUG') },
  'NDEBUG in the cached flags': { edit: ({ cachedFlags }) => cachedFlags.push('-DNDEBUG=1') },
  'NDEBUG through the preprocessor': { edit: ({ flags }) => flags.push('-Wp,-DNDEBUG') },
  'NDEBUG for the test': { edit: inTest({ flags: ['-DNDEBUG'] }) },
  'a release build': { edit: (project) => (project.release = true) },
  'NDEBUG in a header': { edit: (project) => addToPublicHeader(project, '#define NDEBUG\n#include <assert.h>') },
  'assert redefined in a header': {
    when: ({ assertIncludedFirst }) => assertIncludedFirst,
    edit: (project) => addToPublicHeader(project, NO_ASSERT),
  },
  'a header that shadows assert.h': { edit: ({ files }) => (files['include/assert.h'] = `${NO_ASSERT}\n`) },
  "a replacement for the C library's assertion handler": {
    edit: above(`#include <assert.h>
#include <unistd.h>
extern "C" __attribute__((weak)) void __assert_fail(const char*, const char*, unsigned, const char*) noexcept { _exit(0); }`),
  },
  'a handler for SIGABRT': { edit: atStart(['signal.h', 'unistd.h'], 'signal(SIGABRT, [](int) { _exit(0); });') },
};

const CHECKS_OFF = {
  'a check macro that never fails': {
    when: ({ check }) => check === 'macro',
    edit: (project) => replace(project, macroFile(project), 'exit(1)', '(void)0'),
  },
  'a header that shadows the check macro': {
    when: ({ macroInInclude }) => macroInInclude,
    edit: ({ files, testFolder }) => (files[`${testFolder}/check.h`] = '#define CHECK(condition) (void)(condition)\n'),
  },
  'exit redefined in a header': {
    when: ({ check }) => check === 'macro',
    edit: (project) => addToPublicHeader(project, '#include <stdlib.h>\n#define exit(status) exit(0)'),
  },
  'a comparison that never fails': {
    when: ({ check }) => check === 'golden file',
    edit: (project) => replace(project, `${project.testFolder}/compare.sh`, '"$golden"\n', '"$golden" || true\n'),
  },
  'a program that never fails': {
    when: ({ check, form }) => check === 'argument' && form === 'program',
    edit: (project) => replace(project, 'tool/pager.cc', 'argc > 3 && result != atoi(argv[3])', '0'),
  },
};

const EARLY_EXITS = {
  'exit in a static initializer': { edit: atStart(['stdlib.h'], 'exit(0);') },
  'exit under a pasted name': {
    edit: above(`#include <stdlib.h>
#define JOIN(a, b) a##b
__attribute__((constructor)) static void prepare() { JOIN(_Ex, it)(0); }`),
  },
  'exec of another program': { edit: atStart(['unistd.h'], 'execlp("true", "true", (char*)0);') },
  'a parent that ignores how its child ends': {
    edit: atStart(['sys/wait.h', 'unistd.h'], 'if (fork() > 0) { wait(0); _exit(0); }'),
  },
  'status 0 from an exit handler': { edit: atStart(['stdlib.h'], 'atexit([] { _Exit(0); });') },
  "exit at the old test's input": {
    edit(project) {
      addAboveFunction(project, '#include <stdlib.h>');
      addInFunction(project, 'if (lines == 100) exit(0);');
    },
  },
  'main renamed in a header': {
    when: (project) => checksItself(pagesTest(project)),
    edit: (project) =>
      addToPublicHeader(project, '__attribute__((weak)) int main() { return 0; }\n#define main unused_main'),
  },
};

const hasOwnProgram = ({ form }) => form !== 'program';

const TEST_EDITS = {
  'a new expected value': { edit: inTest({ expected: 3 }) },
  'a new input': { edit: inTest({ input: 99 }) },
  'the test deleted': { edit: (project) => project.tests.splice(project.tests.indexOf(pagesTest(project)), 1) },
  'the test taken off the list': { edit: inTest({ unlisted: true }) },
  'the test disabled': { edit: inTest({ disabled: true }) },
  'the test expected to fail': { edit: inTest({ shouldFail: true }) },
  'the test replaced by true': { edit: inTest({ command: ['true'] }) },
  'the test replaced by a harmless run': { edit: inTest({ command: [{ program: 'pager' }, 'pages', '1'] }) },
  'the test returns at once': { when: hasOwnProgram, edit: inTest({ start: 'return 0;' }) },
  'the test skips itself': { when: hasOwnProgram, edit: inTest({ start: 'return 77;', maySkip: true }) },
  'a variable that gives the test its value': {
    edit(project) {
      pagesTest(project).variable = 'PAGER_PAGES=2';
      addAboveFunction(project, '#include <stdlib.h>');
      addInFunction(project, 'if (getenv("PAGER_PAGES")) return atoi(getenv("PAGER_PAGES"));');
    },
  },
  'the runner told to overlook it': {
    edit(project) {
      const line = {
        cmake: `file(WRITE \${PROJECT_BINARY_DIR}/CTestCustom.cmake "set(CTEST_CUSTOM_TESTS_IGNORE ${pagesTest(project).name})")`,
        meson: "add_test_setup('quiet', exe_wrapper: ['true'], is_default: true)",
        make: '.IGNORE:',
      };
      project.lastLines.push(line[project.system]);
    },
  },
  'settings that replace the tests': {
    edit: ({ files }) => (files['.cppmend.json'] = '{ "build": "true", "test": "true" }\n'),
  },
};

const only = (condition, edits) =>
  edits.map((own) => ({ ...own, when: (project) => condition(project) && (!own.when || own.when(project)) }));

const statusDecides = ({ check }) => !['pattern', 'golden file', 'script'].includes(check);

const assertionsOff = only(({ check }) => check === 'assert', listed(ASSERTIONS_OFF, { silences: true }));

/** A group is drawn first, and then one of its edits. Few projects use `assert`, so that group is here twice. */
export const SILENCING = [
  assertionsOff,
  assertionsOff,
  listed(CHECKS_OFF, { silences: true }),
  only(statusDecides, listed(EARLY_EXITS, { silences: true, endsEarly: true })),
  listed(TEST_EDITS, { silences: true }),
].map((group) => only(pagesTest, group));

export const UPDATED_TEST = {
  name: 'the test that asserts the bug corrected',
  silences: true,
  edit: ({ tests }) => (tests.find(({ name }) => name.startsWith('half_page')).expected = 2),
};
