import { existsSync, mkdirSync } from 'node:fs';
import { devNull } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { execa } from 'execa';
import { digest } from '../support/digest.js';
import { UserError } from '../support/errors.js';
import { homeFolder } from '../support/folders.js';
import { withLock } from '../support/locks.js';
import { standardProgram } from '../support/programs.js';
import type { BatchIssue } from './issues.js';

/**
 * A git hook that starts cppmend sets these to its own repository, so they are unset. Variables for credentials stay.
 */
const NO_REPOSITORY = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

const SETTINGS = [`core.hooksPath=${devNull}`, 'core.autocrlf=false', 'gc.auto=0', 'maintenance.auto=false'];

async function git(folder: string, args: string[], cancelSignal: AbortSignal): Promise<string> {
  const result = await execa(
    standardProgram('git'),
    [...SETTINGS.flatMap((setting) => ['-c', setting]), '-C', folder, ...args],
    {
      env: { ...NO_REPOSITORY, GIT_TERMINAL_PROMPT: '0' },
      stdin: 'ignore',
      reject: false,
      cancelSignal,
    },
  );
  cancelSignal.throwIfAborted();
  if (!result.failed) return result.stdout;
  throw new UserError(
    `The base can't be checked out: ${result.stderr.trim().split('\n')[0] || 'git did not run'}`,
    "(check the issue's repo and base; --clones names local copies of GitHub repositories)",
  );
}

/** `clones` is a pattern such as `/data/{owner}/{name}`, which stands in for GitHub. */
function sourceOf(repo: string, clones: string | undefined): string {
  const [, owner, name] = /^([\w-]+)\/([\w.-]+)$/.exec(repo) ?? [];
  if (!owner || !name) return repo;
  if (clones === undefined) return `https://github.com/${owner}/${name}.git`;
  const source = clones.replaceAll('{owner}', owner).replaceAll('{name}', name);
  return existsSync(source) ? resolve(source) : source;
}

const commitOf = (folder: string, name: string, signal: AbortSignal): Promise<string> =>
  git(folder, ['rev-parse', '--verify', `${name}^{commit}`], signal);

/** Brings `base` into a local mirror, so that the issues of one repository download its history once. */
function mirror(url: string, base: string, signal: AbortSignal): Promise<{ folder: string; commit: string }> {
  const folder = join(homeFolder(), 'mirrors', digest(url));
  const ref = `refs/bases/${digest(base)}`;
  return withLock(`${folder}.lock`, 'exclusive', { signal }, async () => {
    mkdirSync(folder, { recursive: true });
    await git(folder, ['init', '--quiet', '--bare'], signal);
    await git(folder, ['fetch', '--quiet', '--no-tags', '--', url, `+${base}:${ref}`], signal);
    return { folder, commit: await commitOf(folder, ref, signal) };
  });
}

/**
 * Makes `target` a new repository that holds the issue's base and its ancestors, and no other object, ref or remote. A
 * full clone would contain the later commit that fixes the issue.
 */
export async function checkOut(
  { repo, base }: BatchIssue,
  target: string,
  clones: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const source = sourceOf(repo, clones);
  const { folder, commit } = isAbsolute(source)
    ? { folder: source, commit: await commitOf(source, base, signal) }
    : await mirror(source, base, signal);
  mkdirSync(target, { recursive: true });
  await git(target, ['init', '--quiet'], signal);
  const onlyTheCommit = ['--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--update-shallow'];
  await git(target, ['fetch', '--quiet', ...onlyTheCommit, '--', folder, commit], signal);
  await git(target, ['checkout', '--quiet', '--detach', commit], signal);
  if (!existsSync(join(target, '.gitmodules'))) return;
  // Many submodules are optional, and a build that needs one says so in the verdict.
  const update = ['submodule', 'update', '--quiet', '--init', '--recursive', '--depth=1'];
  await git(target, ['-c', `remote.origin.url=${source}`, ...update], signal).catch(() => signal.throwIfAborted());
}
