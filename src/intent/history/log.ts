// Reads only HEAD and its ancestors, because a later branch or tag must not influence an answer. Only successful reads
// are stored, so the next query tries again after a failure or a timeout.
import { append } from '../../support/collections.js';
import { logFailure } from '../../support/log.js';
import type { CallContext } from '../../support/progress.js';
import { rowOf, type Store, type Table } from '../../index/store/store.js';
import { git } from '../../workspace/git.js';
import { lineQuote } from '../words/quotes.js';
import { termsOf } from '../words/terms.js';

export interface Commit {
  hash: string;
  subject: string;
  /** The terms of its message, separated by spaces. */
  terms: string;
  /** The files that it changed. It is empty for a commit that changed more than `MOST_FILES`. */
  paths: string[];
}

/** The quotes of the lines that a commit wrote, by path. */
export type WrittenLines = Map<string, string[]>;

const COMMITS: Table<Commit> = { name: 'commit' };
const WRITTEN_LINES: Table<WrittenLines> = { name: 'written' };

const MOST_COMMITS = 3000;
const COMMITS_AT_ONCE = 500;
/** A commit that changes more files, such as a reformatting, says nothing about any one of them. */
const MOST_FILES = 30;
const MOST_QUOTES = 100;
const MESSAGE_CHARACTERS = 1000;
const SUBJECT_CHARACTERS = 72;
const SOURCES = 'c cc cpp cxx c++ cu cppm ixx h hh hpp hxx h++ cuh inl ipp tpp tcc'
  .split(' ')
  .map((extension) => `:(icase)*.${extension}`);
const SHOW = ['log', '--no-walk=unsorted', '--relative', '--no-renames', '--no-color', '--no-notes', '--root'];

function readPatches(log: string, hashes: string[]): Map<string, WrittenLines> {
  const written = new Map(hashes.map((hash): [string, WrittenLines] => [hash, new Map<string, string[]>()]));
  let files: WrittenLines | undefined;
  let path = '';
  for (const [line] of log.matchAll(/^[+\p{Cc}].*/gmu)) {
    if (line.startsWith('\x01')) files = written.get(line.slice(1));
    else if (line.startsWith('+++ ')) path = line.slice(4).trimEnd();
    else {
      const quote = (files?.get(path)?.length ?? 0) < MOST_QUOTES && lineQuote(line.slice(1));
      if (files && quote) append(files, path, quote);
    }
  }
  return written;
}

/**
 * The lines that each commit wrote, keyed by its hash. A commit has none if git fails, as it does when the clone lacks
 * the files' old contents.
 */
export async function writtenLines(
  root: string,
  hashes: string[],
  store: Store,
  signal?: AbortSignal,
): Promise<Map<string, WrittenLines | undefined>> {
  const known = new Map(hashes.map((hash) => [hash, store.find(WRITTEN_LINES, hash)]));
  const missing = hashes.filter((hash) => !known.get(hash));
  const patch = ['-U0', '--no-prefix', '--no-ext-diff', '--no-textconv', '--format=%x01%H'];
  const log =
    missing.length > 0 ? await git(root, [...SHOW, ...patch, ...missing, '--', ...SOURCES], signal) : undefined;
  const read = log === undefined ? [] : [...readPatches(log, missing)];
  store.write(read.map(([hash, lines]) => rowOf(WRITTEN_LINES, hash, lines)));
  return new Map([...known, ...read]);
}

async function readCommits(root: string, hashes: string[], signal?: AbortSignal): Promise<Commit[]> {
  const log = await git(root, [...SHOW, '-z', '--name-only', '--format=%x01%H%x00%B', ...hashes, '--'], signal);
  if (log === undefined) logFailure(`Reading the history of ${root}`, 'git log gave an error, or took too long');
  const wanted = new Set(hashes);
  return (log ?? '')
    .split('\x01')
    .map((record) => record.split('\0'))
    .filter(([hash = '']) => wanted.has(hash))
    .map(([hash = '', message = '', ...names]) => {
      const paths = names.map((name) => name.trim()).filter(Boolean);
      return {
        hash,
        subject: message.slice(0, SUBJECT_CHARACTERS).replace(/\n[^]*/, ''),
        terms: termsOf(message.replace(/^[\w-]+-by:.*/gim, '').slice(0, MESSAGE_CHARACTERS)).join(' '),
        paths: paths.length > MOST_FILES ? [] : paths,
      };
    });
}

export const headCommit = (root: string, signal?: AbortSignal): Promise<string | undefined> =>
  git(root, ['rev-parse', '--verify', 'HEAD'], signal);

/** The latest commits up to `head`, newest first. `isWhole` is false where git failed to give some. */
export async function commitsUpTo(
  root: string,
  head: string,
  store: Store,
  { signal }: CallContext,
): Promise<{ commits: Commit[]; isWhole: boolean }> {
  const listed = await git(root, ['rev-list', '--no-merges', `--max-count=${MOST_COMMITS}`, head, '--'], signal);
  const hashes = listed ? listed.split('\n') : [];
  const known = new Map(hashes.map((hash) => [hash, store.find(COMMITS, hash)]));
  const missing = hashes.filter((hash) => !known.get(hash));
  for (let done = 0; done < missing.length; done += COMMITS_AT_ONCE) {
    const read = await readCommits(root, missing.slice(done, done + COMMITS_AT_ONCE), signal);
    store.write(read.map((commit) => rowOf(COMMITS, commit.hash, commit)));
    for (const commit of read) known.set(commit.hash, commit);
  }
  const commits = hashes.flatMap((hash) => known.get(hash) ?? []);
  return { commits, isWhole: listed !== undefined && commits.length === hashes.length };
}
