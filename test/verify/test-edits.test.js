import assert from 'node:assert/strict';
import { it } from 'node:test';
import { fileRoles } from '../../dist/verify/file-roles.js';
import { expectationsOf, withRootTests } from '../../dist/verify/test-edits.js';

const content = (text) => ({ bytes: Buffer.from(text), mode: 0o100644 });
const change = (path, before, after = before.replaceAll('OLD', 'NEW')) => ({
  path,
  before: content(before),
  after: content(after),
});
/** With no build at hand, so that names and texts decide. */
const kept = (edit, ownBuild = true) =>
  withRootTests([edit], fileRoles({ read: () => edit.before.bytes.toString() }), ownBuild);
const judged = (...given) => kept(change(...given))[0]?.after.bytes.toString();
const expectations = (edit) => expectationsOf([edit], kept(edit));

const PROGRAM = 'int main() { assert(OLD); }\n';

for (const [path, text = 'int x = OLD;\n'] of [
  ['tests/a.cc'],
  ['SelfTest/Baselines/console.approved.txt'],
  ['parser_test.cc'],
  ['src/parser_test.cc', 'TEST(Parser, Reads) {\n  EXPECT_EQ(f(), OLD);\n}\n'],
  ['check_parser.cc', PROGRAM],
  ['examples/hello.out'],
  ['run-tests.sh'],
]) {
  it(`keeps ROOT's ${path}`, () => assert.equal(judged(path, text), undefined));
}

for (const [path, text = 'int x = OLD;\n'] of [
  ['src/test_registry.cc'],
  ['include/format_spec.h'],
  ['src/type_checker.cc'],
  ['unit.cc'],
  ['latest.h'],
  ['src/main.cc', PROGRAM],
  ['src/bits.cc', 'void f() {\n  BIT_TEST(OLD);\n}\n'],
  ['CMakeLists.txt', 'check_include_file(OLD.h HAVE_IT)\n'],
]) {
  it(`takes the candidate's ${path}`, () => assert.equal(judged(path, text), text.replace('OLD', 'NEW')));
}

it('parts a fix from the test cases in the same file', () => {
  const text = 'int f() {\n  return OLD;\n}\n\nTEST_CASE("f")\n{\n  CHECK(f() == OLD);\n}\n';
  assert.equal(judged('src/f.cc', text), text.replace('OLD', 'NEW'));
  assert.deepEqual(expectations(change('src/f.cc', text)), [
    { file: 'src/f.cc', line: 7, old: '  CHECK(f() == OLD);', new: '  CHECK(f() == NEW);' },
  ]);
});

it("puts ROOT's build file back whole, unless the fix needs it", () => {
  const edit = change('Makefile', 'CXXFLAGS = -DOLD\n\ncheck: app\n\t./app OLD\n');
  assert.deepEqual([kept(edit, false), kept(edit, true)], [[], [edit]]);
});

it('shows a line that was only added to an old test', () => {
  const edit = change('tests/a.cc', 'int main() {\n  f();\n}\n', 'int main() {\n  return 0;\n  f();\n}\n');
  assert.deepEqual(expectations(edit), [{ file: 'tests/a.cc', line: 2, old: '', new: '  return 0;' }]);
});
