import { readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { z } from 'zod';
import { describeFaults, UserError } from '../support/errors.js';
import { checkIssueText } from '../schemas/issue-text.js';
import { nullAsAbsent, parseJson } from '../support/json.js';
import { decodeText } from '../support/text.js';

/** A file is read as one string, and a V8 string can't be much larger than this. */
const LARGEST_FILE_MEGABYTES = 500;

/** An id names a folder and a queue's job. */
const id = z.string().regex(/^\w[\w.-]{0,149}$/, 'use 1 to 150 letters, digits, _, . or -');
const gitArgument = z.string().regex(/^[^-+\s][^\0\n]*$/, 'give a name that does not start with -, + or a space');
const revision = z.string().regex(/^\w[\w./-]*$/, 'give a commit, a tag or a branch');

/** The only information about an issue that an attempt gets. */
export const batchIssue = z.object({
  id,
  /** `owner/name` on GitHub, a git URL, or an absolute path. */
  repo: gitArgument,
  base: revision,
  text: z.string(),
  image: gitArgument.optional(),
});

export type BatchIssue = z.output<typeof batchIssue>;

const ownRecord = batchIssue
  .extend({ id: z.union([z.string(), z.int()]).transform(String).pipe(id), clone: gitArgument.optional() })
  .transform(({ clone, ...issue }) => ({ ...issue, repo: clone ?? issue.repo }));

/**
 * The record's own title and body come from the pull request and reveal the fix. They are dropped, as are both patches.
 */
const multiSweBenchRecord = z
  .object({
    org: id,
    repo: id,
    number: z.coerce.number().int().min(1),
    base: z.object({ sha: revision }),
    resolved_issues: z.array(z.object({ title: z.string(), body: z.string().nullish() })),
  })
  .transform(({ org, repo, number, base, resolved_issues: issues }) => ({
    id: `${org}__${repo}-${number}`,
    repo: `${org}/${repo}`,
    base: base.sha,
    text: issues.map(({ title, body }) => `${title}\n\n${body ?? ''}`).join('\n\n'),
    image: `mswebench/${org}_m_${repo}:pr-${number}`.toLowerCase(),
  }));

/** A line of the input that is not a valid issue. */
export interface BadLine {
  file: string;
  line: number;
  error: string;
}

export type ListedIssue = BatchIssue & Omit<BadLine, 'error'>;

/** A folder beside the file wins over a GitHub repository of that name. */
function placeRepository(repo: string, file: string): string {
  const folder = resolve(dirname(file), repo);
  const isPath = isAbsolute(repo) || repo.startsWith('.') || statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  return isPath ? folder : repo;
}

function readRecord(line: string, file: string): BatchIssue {
  const record = parseJson(line, nullAsAbsent(z.looseObject({})), 'The line');
  const checked = ('resolved_issues' in record ? multiSweBenchRecord : ownRecord).safeParse(record);
  if (!checked.success)
    throw new UserError(`${describeFaults(checked.error)}.`, 'A line needs id, repo, base and text.');
  return { ...checked.data, repo: placeRepository(checked.data.repo, file), text: checkIssueText(checked.data.text) };
}

function readLines(file: string): string[] {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory() !== false) throw new UserError(`There is no file ${file}.`, 'Give a JSONL file of issues.');
  if (stats.size > LARGEST_FILE_MEGABYTES << 20) {
    throw new UserError(`${file} is larger than ${LARGEST_FILE_MEGABYTES} MB.`, 'Split it, and give all the parts.');
  }
  const text = decodeText(readFileSync(file));
  if (text.includes('\0'))
    throw new UserError(`${file} is a binary file, or UTF-16 with no byte order mark.`, 'Save it as UTF-8.');
  if (/^\s*\[\s*\{/.test(text))
    throw new UserError(`${file} is one JSON array.`, "Put each issue on a line of its own, as `jq -c '.[]'` does.");
  return text.split(/\r\n?|\n/);
}

/** Reads the issues in JSONL files, and reports the lines that are not valid issues. */
export function readIssues(files: string[]): { issues: ListedIssue[]; badLines: BadLine[] } {
  // Two ids that differ only in letter case would share a folder on some file systems.
  const issues = new Map<string, ListedIssue>();
  const badLines: BadLine[] = [];
  for (const file of files) {
    for (const [index, text] of readLines(file).entries()) {
      if (!text.trim()) continue;
      try {
        const issue = readRecord(text.trim(), file);
        const earlier = issues.get(issue.id.toLowerCase());
        if (earlier)
          throw new UserError(
            `The id ${issue.id} is also at ${earlier.file}:${earlier.line}.`,
            'Give one of the two another id.',
          );
        issues.set(issue.id.toLowerCase(), { ...issue, file, line: index + 1 });
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        badLines.push({ file, line: index + 1, error: error.message });
      }
    }
  }
  if (issues.size + badLines.length === 0) throw new UserError('The input holds no issue.', 'Put one on each line.');
  return { issues: [...issues.values()], badLines };
}
