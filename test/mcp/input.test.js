import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readIssues } from '../../dist/batch/issues.js';
import { describeError, writing } from '../../dist/support/errors.js';
import { checkIssueText } from '../../dist/schemas/issue-text.js';
import { homeFolder } from '../../dist/support/folders.js';
import { readLines } from '../../dist/intent/query/sections.js';
import { makeFolder } from '../support/folders.js';

const base64 = (bytes) => createHash('shake256', { outputLength: bytes }).digest('base64');

test('encoded data in an issue is not read as words, but long names and paths are', () => {
  const names = [
    '_ZN3fmt2v86detail10vformat_toIcEEvRNS1_6bufferIT_EENS0_17basic_string_viewIS4_EE',
    '/opt/build/x86_64-linux-gnu/Release/SourceFiles/Lib2D/RenderQueue/DrawCall',
  ];
  const read = (data) =>
    readLines(checkIssueText(`Crash\n${names.join('\n')}\n${data}`), new Set()).map(({ text }) => text);
  for (const [data, left] of [
    [`![](data:image/png;base64,${base64(5_000_000)})`, ['![]()']],
    [`<img src="data:image/gif;base64,${base64(60)}">`, ['<img src="">']],
    [base64(57 * 20).replace(/.{76}/g, '$&\n'), []],
  ]) {
    assert.deepEqual(read(data), ['Crash', ...names, ...left]);
  }
});

test('null in a batch counts as absent', () => {
  const line = JSON.stringify({ id: 1, repo: 'a/b', base: 'main', text: 'Crash', image: null, clone: null });
  const { issues, badLines } = readIssues([join(makeFolder({ 'issues.jsonl': line }), 'issues.jsonl')]);
  assert.deepEqual([issues.map(({ repo, image }) => [repo, image]), badLines], [[['a/b', undefined]], []]);
});

test('a full disk is blamed on the folder that was being written', () => {
  function message(file) {
    try {
      writing(file, () => writeFileSync('/dev/full', 'x'));
    } catch (error) {
      return describeError(error);
    }
  }
  assert.match(
    message('/results/run/patch.diff'),
    /Free some disk space, or use another folder than \/results\/run\.$/,
  );
  assert.match(message(join(homeFolder(), 'runs/patch.diff')), /set CPPMEND_HOME/);
});
