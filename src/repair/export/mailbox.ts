// A pull request as one commit, in the mailbox format that `git am` reads.
import type { RepairRequest } from '../options.js';
import type { PullRequest } from '../record/findings.js';
import type { RunResult } from '../record/result.js';
import { headline } from '../report/evidence.js';

const SUBJECT_CHARACTERS = 72;
const NO_AUTHOR = { name: 'cppmend', email: 'cppmend@localhost' };

/** git takes these lines for the start of the patch, of another mail, or of headers that replace ours. */
const RESERVED_LINE = /^(?=---|diff -|Index: |>?From\b.*\d:\d\d|(?:From|Date|Subject):|\[PATCH\]|.*(?:>8|8<).*--)/gim;

type CommitMessage = Pick<PullRequest, 'subject' | 'body'>;

/** Where no model wrote a message, the candidate's summary tells the cause. */
function summaryAsMessage({ candidates, selected }: RunResult): CommitMessage {
  const summary = candidates[selected ?? -1]?.summary.trim() || 'Fix the reported issue';
  const [sentence = ''] = summary.split(/\.(?:\s|$)|\n/);
  const subject = headline(sentence, SUBJECT_CHARACTERS);
  return { subject, body: summary.replace(/\.$/, '') === subject ? '' : summary };
}

/** The pull request that holds the fix alone. */
export function withoutTest(
  result: RunResult,
  reason: string,
  { subject, body } = summaryAsMessage(result),
): PullRequest {
  return { subject, body, patch: result.patch, regressionTest: { included: false, reason, tests: [] } };
}

/** RFC 2047, for a text that is not plain words. */
function headerText(text: string, plain: RegExp): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return plain.test(line) && !line.includes('=?') ? line : `=?UTF-8?B?${Buffer.from(line).toString('base64')}?=`;
}

export function mailboxOf({ subject, body, patch }: PullRequest, author: RepairRequest['author'] = NO_AUTHOR): string {
  const message = body.replace(/\r\n?/g, '\n').replaceAll('\0', '').trim().replace(RESERVED_LINE, ' ');
  const content = `${message}${message && '\n'}---\n${patch}`;
  // git strips the carriage returns of a mail's own lines, and a patch to a CRLF file needs them.
  const isEncoded = content.includes('\r');
  return [
    `From ${'0'.repeat(40)} Mon Sep 17 00:00:00 2001`,
    `From: ${headerText(author.name, /^[\w .-]+$/)} <${author.email}>`,
    `Subject: [PATCH] ${headerText(subject, /^[ -~]*$/)}`,
    'MIME-Version: 1.0',
    'Content-Type: text/plain; charset=UTF-8',
    `Content-Transfer-Encoding: ${isEncoded ? 'quoted-printable' : '8bit'}`,
    '',
    isEncoded ? content.replaceAll('=', '=3D').replaceAll('\r', '=0D') : content,
  ].join('\n');
}
