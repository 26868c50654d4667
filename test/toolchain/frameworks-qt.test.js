import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeFolder } from '../support/folders.js';
import { serve } from '../support/product.js';
import { cmakeLists, lineOf, statuses, testNamed } from './projects.js';

const SOURCE = `#include <QtTest/qtest.h>
#include <stdexcept>
#include <unistd.h>
class Sums : public QObject {
  Q_OBJECT
private slots:
  void adds() { qDebug("adding"); }
  void rows_data() {
    QTest::addColumn<int>("sum");
    QTest::newRow("four (4)") << 4;
    QTest::newRow("three") << 3;
  }
  void rows() {
    QFETCH(int, sum);
    QCOMPARE(sum, 4);
  }
  void skips() { QSKIP("not here"); }
  void expected() { QEXPECT_FAIL("", "known", Continue); QVERIFY(false); }
  void throws() { throw std::runtime_error("out of ink"); }
  void crashes() { int *volatile nowhere = nullptr; *nowhere = 1; }
  void quits() { _exit(0); }
  void hangs() { pause(); }
  void follows() {}
};
QTEST_APPLESS_MAIN(Sums)
#include "sums.moc"
`;

test('Qt Test', async (t) => {
  const root = makeFolder({
    'sums.cpp': SOURCE,
    'CMakeLists.txt': cmakeLists(`enable_testing()
find_package(Qt5Test REQUIRED)
qt5_generate_moc(sums.cpp sums.moc)
add_executable(sums sums.cpp \${CMAKE_BINARY_DIR}/sums.moc)
target_include_directories(sums PRIVATE \${CMAKE_BINARY_DIR})
target_link_libraries(sums Qt5::Test)
add_test(NAME sums COMMAND sums)`),
  });
  const server = await serve(t, root);
  const run = await server.call('RunTests', { timeoutSeconds: 3 });
  const all = (status, names) => Object.fromEntries(names.map((name) => [`Sums::${name}`, status]));
  assert.deepEqual(statuses(run), {
    ...all('passed', ['adds', 'rows(four (4))', 'expected', 'follows']),
    ...all('failed', ['rows(three)', 'throws', 'crashes', 'quits', 'hangs']),
    ...all('skipped', ['skips']),
  });
  for (const [name, mark, pattern] of [
    ['rows(three)', 'QCOMPARE', /Actual +\(sum\): 3/],
    ['throws', 'throws', /out of ink/],
    ['crashes', 'crashes', /SIGSEGV/],
    ['quits', 'quits', /Exited with 0/],
    ['hangs', 'hangs', /Timed out/],
  ]) {
    const { file, line, message } = testNamed(run, `Sums::${name}`);
    assert.deepEqual([file, line], ['sums.cpp', lineOf(SOURCE, mark)]);
    assert.match(message, pattern);
  }
  assert.deepEqual(statuses(await server.call('RunTests', { filter: 'four' })), all('passed', ['rows(four (4))']));
});
