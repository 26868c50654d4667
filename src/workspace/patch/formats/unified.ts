import { UserError } from '../../../support/errors.js';
import type { EditBody, FileEdit, ParsedEdits, Hunk, PatchText } from '../edit.js';
import { splitNames, unquoteName } from './git-names.js';
import { hunkBody, hunkLines } from './hunk-body.js';
import { isFence, nameAbove } from './names.js';

const GIT_HEADER = 'diff --git ';
const GIT_FIELD =
  /^(old mode|new mode|deleted file mode|new file mode|rename from|rename to|copy from|copy to|(?:dis)?similarity index|index) (.*)/;
const RANGES = /^@@ *-(\d+)(?:,(\d+))? +\+\d+(?:,(\d+))? *(?:@@(.*))?/;
const NO_FILE = '/dev/null';
const EPOCH = /^((1970-01-01|1969-12-31) \d\d:[03]0:00(\.0+)? |(Thu Jan {2}1|Wed Dec 31) \d\d:[03]0:00 19(70|69))/;

function isFileHeader(lines: string[], at: number, inGitDiff: boolean): boolean {
  if (!lines[at]?.startsWith('--- ') || !lines[at + 1]?.startsWith('+++ ')) return false;
  // A hunk can also remove `-- x` and add `++ y`.
  return /^--- "?(a\/|\/dev\/null)/.test(lines[at]) || (!inGitDiff && lines[at + 2]?.startsWith('@@') === true);
}

function readHunks(lines: string[], from: number, inGitDiff: boolean): { hunks: Hunk[]; next: number } {
  const endsHunk = (at: number): boolean =>
    /^(@@|diff -|Index: |Only in |\*\*\* |<{5,9} SEARCH)/.test(lines[at] ?? '@@') ||
    isFence(lines[at]) ||
    isFileHeader(lines, at, inGitDiff);
  const hunks: Hunk[] = [];
  let at = from;
  while (lines[at]?.trim() === '') at++;
  while (lines[at]?.startsWith('@@') || (at === from && /^[-+ ]/.test(lines[at] ?? '') && !endsHunk(at))) {
    const header = lines[at]?.startsWith('@@') ? (lines[at++] ?? '') : '';
    const first = at;
    while (!endsHunk(at)) at++;
    const [ranges, start, olds = '1', news = '1', heading = ''] = RANGES.exec(header) ?? [];
    const body = hunkLines(hunkBody(lines.slice(first, at), ranges ? [Number(olds), Number(news)] : undefined));
    // A hunk with no old line gives the line that it follows.
    const quotesNothing = body.every(({ sign }) => sign === '+');
    hunks.push({
      lines: body,
      start: ranges ? Math.max(0, Number(start) - (quotesNothing && olds === '0' ? 0 : 1)) : undefined,
      headings: [(ranges ? heading : header.replace(/^@@(.*@@)?/, '')).trim()].filter(Boolean),
    });
  }
  return { hunks, next: at };
}

/** `diff -N` marks a missing file by the epoch's date. */
function headerName(line = ''): string {
  const [name = '', date = ''] = line.slice(4).trim().split('\t');
  return EPOCH.test(date) ? NO_FILE : unquoteName(name.trim()).replace(/^([ab])\\/, '$1/');
}

const firstFolder = (name: string): string => name.slice(0, name.indexOf('/') + 1);
const withoutFolder = (name: string): string => name.slice(firstFolder(name).length);

/** The path in two names that may have prefixes (`a/`, `old/`) or be a file and its backup (`x.orig`). */
function pathOf(old: string, fresh: string, { exists }: PatchText): string {
  if (old === NO_FILE || fresh === NO_FILE) return (old === NO_FILE ? fresh : old).replace(/^[ab]\//, '');
  if (old.startsWith('a/') && fresh.startsWith('b/')) return withoutFolder(fresh);
  const prefixed = old !== fresh && withoutFolder(old) === withoutFolder(fresh) && !/^(\/|\.\.)/.test(fresh);
  if (prefixed) return withoutFolder(fresh);
  return [fresh, old, fresh.replace(/^[ab]\//, '')].find(exists) ?? fresh;
}

function readBinary(lines: string[], at: number, index = ''): { body: EditBody; next: number } {
  let next = at + 2;
  while (lines[next]) next++;
  const method = lines[at + 1]?.split(' ')[0] ?? '';
  const oldBlob = /^([\da-f]{40})\.\./.exec(index)?.[1];
  return { body: { form: 'binary', method, lines: lines.slice(at + 2, next), oldBlob }, next };
}

function readFile(patch: PatchText, from: number): ParsedEdits {
  const { lines } = patch;
  let at = from;
  const gitNames = lines[at]?.startsWith(GIT_HEADER) && splitNames(lines[at++]?.slice(GIT_HEADER.length).trim() ?? '');
  const fields = new Map<string | undefined, string>();
  for (let field; (field = GIT_FIELD.exec(lines[at] ?? '')); at++) fields.set(field[1], unquoteName(field[2] ?? ''));
  const named = lines[at]?.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ');
  const [old, fresh] = named ? [headerName(lines[at++]), headerName(lines[at++])] : gitNames || ['', ''];
  const lacksOne = old === NO_FILE || fresh === NO_FILE;
  const path =
    fields.get('rename to') ??
    fields.get('copy to') ??
    (gitNames && lacksOne && gitNames[0] !== NO_FILE ? pathOf(...gitNames, patch) : pathOf(old, fresh, patch));

  if (lines[at]?.startsWith('Binary files ') && !fields.has('deleted file mode')) {
    throw new UserError(`The patch lacks the content of the binary file ${path}.`, 'Make it with `git diff --binary`.');
  }
  const { hunks, next } = readHunks(lines, at, Boolean(gitNames));
  const content =
    lines[at] === 'GIT binary patch'
      ? readBinary(lines, at, fields.get('index'))
      : { body: { form: 'hunks', hunks } as const, next };

  const moved = old.startsWith('a/') && fresh.startsWith('b/') && withoutFolder(old) !== path && !patch.exists(path);
  const source = fields.get('rename from') ?? fields.get('copy from') ?? (moved ? withoutFolder(old) : undefined);
  const mode =
    fields.get('new mode') ?? fields.get('new file mode') ?? fields.get('index')?.match(/ (1[26]0000)$/)?.[1];
  let action: FileEdit['action'] = 'change';
  if (old === NO_FILE || fields.has('new file mode')) action = 'create';
  else if (fresh === NO_FILE || fields.has('deleted file mode')) action = 'delete';
  else if (source !== undefined) action = fields.has('copy from') ? 'copy' : 'rename';
  if (action === 'change' && !mode && content.body.form === 'hunks' && hunks.length === 0) {
    throw new UserError(`The diff of ${path} has no hunk.`, 'Put the changed lines after an `@@` line.');
  }
  const edit = { path, action, from: source, mode: mode ? parseInt(mode, 8) : undefined, body: content.body };
  return { edits: [edit], next: content.next };
}

/** One file of a unified diff, as git, diff or a model writes it. */
export function readUnified(patch: PatchText, at: number, floor: number, previous?: string): ParsedEdits | undefined {
  const { lines } = patch;
  if (lines[at]?.startsWith(GIT_HEADER) || (lines[at]?.startsWith('--- ') && lines[at + 1]?.startsWith('+++ '))) {
    return readFile(patch, at);
  }
  if (!lines[at]?.startsWith('@@')) return undefined;
  const path = nameAbove(patch, at, floor) ?? previous;
  if (path === undefined) {
    throw new UserError(`The hunk at line ${at + 1} names no file.`, 'Put `--- a/PATH` and `+++ b/PATH` above it.');
  }
  const { hunks, next } = readHunks(lines, at, false);
  return { edits: [{ path, action: 'change', body: { form: 'hunks', hunks } }], next };
}
