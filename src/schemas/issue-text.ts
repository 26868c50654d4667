import { UserError } from '../support/errors.js';

/** Room for an issue with a long log pasted in. */
export const ISSUE_CHARACTERS = 4_000_000;

/** The data of an image that Markdown or HTML shows inline. A short one may be what the issue is about. */
const INLINE_IMAGE = /((?:\]\(<?|\]: *<?|src=["']?)data:image\/[\w.+-]{1,30};base64,)[\w+/=%-]+/g;
const LONGEST_KEPT_IMAGE = 1000;

/** An issue's text as every stage reads it, however it was saved. */
export function checkIssueText(given: string): string {
  const raw = given.replace(INLINE_IMAGE, (whole, head: string) =>
    whole.length > LONGEST_KEPT_IMAGE ? `${head}...` : whole,
  );
  if (raw.length > ISSUE_CHARACTERS) {
    throw new UserError(
      `The issue is longer than ${ISSUE_CHARACTERS} characters.`,
      'Cut its logs to the part that shows the fault.',
    );
  }
  if (raw.includes('\0')) {
    throw new UserError(
      'The issue is not text: it is a binary file, or UTF-16 with no byte order mark.',
      'Save it as UTF-8.',
    );
  }
  const text = raw.replace(/\r\n?/g, '\n').trim();
  if (!text) throw new UserError('The issue is empty.', 'Describe what goes wrong and what you expected.');
  return text;
}
