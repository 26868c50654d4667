import { createReadStream, statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { UserError } from '../support/errors.js';
import { checkIssueText, ISSUE_CHARACTERS } from '../schemas/issue-text.js';
import { decodeText } from '../support/text.js';

/** Stops once the text must be too long, so that a huge file or an endless pipe is refused quickly. */
async function* head(stream: Readable): AsyncGenerator<Buffer> {
  let room = 4 * ISSUE_CHARACTERS;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    yield chunk;
    if ((room -= chunk.length) < 0) return;
  }
}

function open(source: string): Readable {
  if (source === '-') return process.stdin;
  if (statSync(source, { throwIfNoEntry: false })?.isDirectory() === false) return createReadStream(source);
  throw new UserError(
    `There is no issue file ${source}.`,
    "Give a file, a GitHub issue's URL, or - to read the text from stdin.",
  );
}

/** The text of an ISSUE argument: a file, `-` for stdin, or a GitHub issue's URL. */
export async function readIssue(source: string): Promise<string> {
  if (/^https?:\/\//i.test(source)) return checkIssueText(await (await import('./github.js')).fetchGitHubIssue(source));
  return checkIssueText(decodeText(await buffer(head(open(source)))));
}
