import assert from 'node:assert/strict';
import { it } from 'node:test';
import { addedWarnings, lostTests } from '../../dist/verify/baseline.js';

it('tells the cases of a program that no longer builds from a case that was removed', () => {
  const baseline = [
    { program: 'lexer', name: 'Lexer.Reads', status: 'passed' },
    { program: 'parser', name: 'Parser.Reads', status: 'passed' },
  ];
  const now = [{ program: 'lexer', name: 'lexer', status: 'not-run', message: 'Its program was not built' }];
  assert.deepEqual(
    lostTests(baseline, now).map(({ name, status, message }) => [name, status, message]),
    [
      ['Lexer.Reads', 'not-run', 'Its program was not built'],
      ['Parser.Reads', 'missing', undefined],
    ],
  );
});

it('counts a failure that ROOT has no entry for, unless its program never built there', () => {
  const baseline = [
    { program: 'lexer', name: 'Lexer.Old', status: 'failed' },
    { program: 'parser', name: 'parser', status: 'not-run' },
  ];
  const now = ['Lexer.Old', 'Lexer.New', 'Parser.Reads'].map((name) => {
    return { program: name.split('.')[0].toLowerCase(), name, status: 'failed' };
  });
  assert.deepEqual(
    lostTests(baseline, now).map(({ name }) => name),
    ['Lexer.New'],
  );
});

it('takes a warning for new only if there is one more of its kind', () => {
  const at = (code, message = 'narrowing') => ({ file: 'a.cc', line: 1, message, key: `${message} ${code}` });
  assert.deepEqual(addedWarnings([at('a')], [at('edited')]), []);
  assert.deepEqual(addedWarnings([at('a')], [at('b'), at('a')]), [at('b')]);
  assert.deepEqual(addedWarnings([at('a')], [at('a'), at('a')]), [at('a')]);
  assert.deepEqual(addedWarnings([at('a')], [at('a', 'unused')]), [at('a', 'unused')]);
});
