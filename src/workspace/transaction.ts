// Changes several files atomically. A journal is written first, and then the new contents and the backups beside their
// files. The remaining steps are only renames and removals, which need no disk space. If the process dies, the next one
// to find the journal undoes the partial work.
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  readFileSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, UserError } from '../support/errors.js';
import { open, readdir, rename, rmdir, symlink, unlink } from '../support/file-system.js';
import { type Change, type Content, withoutRenames } from './change.js';
import { atEntry, makeFolders, missingFolders, replaceEntry, temporaryName } from './files.js';
import { entryAt } from './paths.js';
import { gitMode, hashOf, LINK_MODE, versionOf, withSource } from './versions.js';

interface JournalStep {
  path: string;
  /** The names, in the file's folder, of its new content and of a copy of the old. */
  staged: string;
  backup?: string;
  /** The hash of the new content. Absent for a deletion. */
  hash?: string;
}

interface Journal {
  steps: JournalStep[];
  /** The folders to create, outermost first. */
  folders: string[];
}

/** The journal's file extension records the phase, since a rename works even on a full disk. */
const PHASES = ['staging', 'swapping', 'done'] as const;
type JournalPhase = (typeof PHASES)[number];

const phaseOf = (journalFile: string): JournalPhase | undefined =>
  PHASES.find((phase) => existsSync(`${journalFile}.${phase}`));

/** True while a patch is being written, or after one was cut off. */
export const isTransactionPending = (journalFile: string): boolean => phaseOf(journalFile) !== undefined;

/** The old file's permissions stay, apart from those to execute where the patch changes the mode. */
function permissions({ mode }: Stats, wanted: number): number {
  if (gitMode(mode) === wanted) return mode & 0o7777;
  return wanted & 0o100 ? (mode & 0o777) | ((mode & 0o444) >> 2) : mode & 0o666;
}

function stage(target: string, { bytes, mode }: Content, old: Stats | undefined): void {
  if (mode === LINK_MODE) return symlink(bytes, target);
  const file = open(target, 'wx', (old?.isFile() ? 0o600 : 0o666) | (mode & 0o111));
  try {
    writeFileSync(file, bytes);
    if (old?.isFile()) {
      if (process.getuid?.() === 0 && fstatSync(file).uid !== old.uid) fchownSync(file, old.uid, old.gid);
      fchmodSync(file, permissions(old, mode));
    }
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

const beside = (entry: string, name: string): string => join(dirname(entry), name);

/** Undoes one step, unless someone else has written the file since. */
function undo(root: string, { path, staged, backup, hash }: JournalStep, entry: string): void {
  if (entryAt(beside(entry, staged)) || withSource(root, path, versionOf)?.hash !== hash) return;
  if (backup === undefined) unlink(entry);
  else if (entryAt(beside(entry, backup))) rename(beside(entry, backup), entry);
}

/**
 * Ends the work that a journal records: undoes it unless it was done, and removes our files. The caller holds the
 * tree's lock.
 */
export function recoverTransaction(root: string, journalFile: string): void {
  const phase = phaseOf(journalFile);
  if (!phase) return;
  const { steps, folders } = JSON.parse(readFileSync(`${journalFile}.${phase}`, 'utf8')) as Journal;
  const hasFolder = (path: string): boolean => entryAt(join(root, dirname(path)))?.isDirectory() === true;
  for (const step of steps.filter(({ path }) => hasFolder(path))) {
    atEntry(root, step.path, (entry) => {
      if (phase === 'swapping') undo(root, step, entry);
      for (const name of [step.staged, step.backup])
        if (name && entryAt(beside(entry, name))) unlink(beside(entry, name));
    });
  }
  for (const folder of phase === 'done' ? [] : folders.toReversed()) {
    if (hasFolder(`${folder}/-`) && readdir(join(root, folder)).length === 0) atEntry(root, folder, rmdir);
  }
  unlink(`${journalFile}.${phase}`);
}

function explain(error: unknown): unknown {
  const code = errorCode(error);
  if (!code || !(error instanceof Error)) return error;
  const full = code === 'ENOSPC' || code === 'EDQUOT' || code === 'EFBIG';
  return new UserError(
    `No file was changed, because one could not be written: ${error.message.split(',')[0] ?? code}.`,
    full ? 'Free some disk space.' : 'Check the permissions of its folder.',
  );
}

/** Makes all the changes or none. The caller holds the tree's lock. */
export function commit(root: string, journalFile: string, changes: Change[]): void {
  const olds = new Map(changes.map(({ path, from }) => [path, from ?? path]));
  const writes = withoutRenames(changes).map(({ path, before, after }) => ({
    before,
    after,
    step: { path, staged: temporaryName(), backup: before && temporaryName(), hash: after && hashOf([after.bytes]) },
  }));
  const folders = [...new Set(writes.flatMap(({ step }) => missingFolders(root, step.path)))];
  const journal: Journal = { steps: writes.map(({ step }) => step), folders };
  const advance = (from: JournalPhase, to: JournalPhase): void =>
    rename(`${journalFile}.${from}`, `${journalFile}.${to}`);
  try {
    replaceEntry(`${journalFile}.staging`, (file) => writeFileSync(file, JSON.stringify(journal), { flush: true }));
    makeFolders(root, folders);
    for (const { step, before, after } of writes) {
      const old = entryAt(join(root, olds.get(step.path) ?? step.path));
      atEntry(root, step.path, (entry) => {
        if (before && step.backup) stage(beside(entry, step.backup), before, old);
        if (after) stage(beside(entry, step.staged), after, old);
      });
    }
    advance('staging', 'swapping');
    for (const { step, after } of writes) {
      atEntry(root, step.path, (entry) => (after ? rename(beside(entry, step.staged), entry) : unlink(entry)));
    }
    advance('swapping', 'done');
  } catch (error) {
    throw explain(error);
  } finally {
    recoverTransaction(root, journalFile);
  }
}
