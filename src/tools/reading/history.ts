// The commits that last changed some lines. Only HEAD and its ancestors are read, so no later fix can show.
import { diffArrays } from 'diff';
import { z } from 'zod';
import { abridge } from '../../toolchain/diagnostics/abridge.js';
import { git } from '../../workspace/git.js';

const MOST_COMMITS = 5;
const MOST_EDITS_COMPARED = 5000;
const LONGEST_PART = 1500;

export const commitSchema = z.object({
  hash: z.string(),
  author: z.string(),
  date: z.string(),
  message: z.string(),
  diff: z.string().describe('What the commit removed and added within these lines'),
});

type ShownCommit = z.output<typeof commitSchema>;

interface HistoryRange {
  file: string;
  /** The whole file, as the caller reads it. */
  lines: readonly string[];
  startLine: number;
  endLine: number;
}

/** git counts lines as HEAD has them. An edited line stands for the lines that it replaced. */
function rangeAtHead(committed: string, { lines, startLine, endLine }: HistoryRange): [number, number] | undefined {
  const old = committed.split(/\r?\n/);
  const found: number[] = [];
  let [oldLine, line] = [1, 1];
  for (const { added, removed, count } of diffArrays(old, [...lines], { maxEditLength: MOST_EDITS_COMPARED }) ?? []) {
    for (let step = 0; step < count; step++) {
      if (!added && line >= startLine && line <= endLine) found.push(oldLine);
      if (!added) oldLine++;
      if (!removed) line++;
    }
  }
  const [first, last] = [found.at(0), found.at(-1)];
  return first === undefined || last === undefined ? undefined : [first, last];
}

/**
 * Returns the commits, newest first, in about `characters` characters. If there are none, returns a text that says why.
 */
export async function historyOf(
  root: string,
  range: HistoryRange,
  characters: number,
  signal?: AbortSignal,
): Promise<ShownCommit[] | string> {
  const committed = await git(root, ['cat-file', 'blob', `HEAD:./${range.file}`], signal);
  if (committed === undefined) return `There is no history, because git has no ${range.file} at HEAD.`;
  const atHead = rangeAtHead(committed, range);
  if (!atHead) return 'There is no history, because these lines are not committed.';
  const plain = ['--no-ext-diff', '--no-textconv', '--no-color', '--no-notes', '--encoding=UTF-8'];
  const format = '--format=%x00%h%x00%an%x00%as%x00%B%x00';
  const log = await git(
    root,
    ['log', ...plain, format, `-${MOST_COMMITS}`, `-L${atHead.join()}:./${range.file}`, 'HEAD', '--'],
    signal,
  );
  if (log === undefined) return 'git could not read the history. A partial clone lacks the old files.';
  const room = Math.min(LONGEST_PART, Math.floor(characters / MOST_COMMITS / 2));
  return [...log.matchAll(/\0([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)/g)].map(
    ([, hash = '', author = '', date = '', message = '', patch = '']) => ({
      hash,
      author: author.slice(0, 80),
      date,
      message: abridge(message.trim(), room),
      diff: abridge(
        patch
          .slice(patch.indexOf('\n@@'))
          .match(/^[-+].*/gm)
          ?.join('\n') ?? '',
        room,
      ),
    }),
  );
}

export function commitText({ hash, author, date, message, diff }: ShownCommit): string {
  return `commit ${hash} by ${author} on ${date}\n${message.replace(/^(?=.)/gm, '    ')}\n${diff}`;
}
