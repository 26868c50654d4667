import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { mailboxOf } from '../../dist/repair/export/mailbox.js';
import { commitAll, git, makeFolder, writeFiles } from '../support/folders.js';

test('git am keeps CRLF files and a message that looks like mail or a diff', () => {
  const root = commitAll(makeFolder({ 'a.cpp': 'int a = 1;\r\n' }));
  writeFiles(root, { 'a.cpp': 'int a =41;\r\n' });
  const patch = `${git(root, '-c', 'core.autocrlf=false', 'diff')}\r\n`;
  git(root, 'checkout', '.');
  const lines = [
    'From: Another <a@example.invalid>',
    '---',
    'diff --git a/x b/x',
    'From abc Mon Sep 17 00:00:00 2001',
    'x =41',
  ];
  const mail = mailboxOf({ subject: 'Keep “é”\nCc: nobody =?x?=', body: lines.join('\n'), patch });
  git(root, 'am', join(makeFolder({ mail }), 'mail'));
  assert.equal(readFileSync(join(root, 'a.cpp'), 'utf8'), 'int a =41;\r\n');
  const [author, subject, ...body] = git(root, 'log', '-1', '--format=%an%n%s%n%b').trim().split(/\n */);
  assert.deepEqual([author, subject, body], ['cppmend', 'Keep “é” Cc: nobody =?x?=', lines]);
});
