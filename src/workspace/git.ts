import { devNull } from 'node:os';
import { execa } from 'execa';
import { decodePath } from '../support/file-system.js';
import { findProgram } from '../support/programs.js';

/** Overrides for the settings by which a repository's own configuration could make git run a program. */
const SAFE_CONFIG = {
  'core.fsmonitor': 'false',
  'core.hooksPath': devNull,
  'core.pager': 'cat',
  'log.showSignature': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'core.quotePath': 'false',
};

const DRIVERS = String.raw`^(filter\..*\.(clean|smudge|process|required)|diff\.(external|.*\.(command|textconv)))$`;

async function run(
  folder: string,
  args: string[],
  overrides: [string, string][],
  cancelSignal?: AbortSignal,
): Promise<string | undefined> {
  const program = findProgram('git');
  if (program === undefined) return undefined;
  const env = {
    // GIT_DIR and similar variables, set when a hook starts us, would point git at another repository.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_CONFIG_COUNT: String(overrides.length),
    ...Object.fromEntries(overrides.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
    ...Object.fromEntries(overrides.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
  };
  // Only file listings are decoded as paths. Other output may quote text in any encoding.
  const decodeOutput =
    args[0] === 'ls-files' || (args[0] === 'diff' && args.includes('--name-only')) ? decodePath : String;
  const options = { env, extendEnv: false, reject: false, stdin: 'ignore', timeout: 120_000, cancelSignal } as const;
  const result = await execa(program, ['-C', folder, ...args], { ...options, encoding: 'buffer' });
  cancelSignal?.throwIfAborted();
  return result.failed ? undefined : decodeOutput(Buffer.from(result.stdout));
}

/**
 * Asks git about ROOT, with no hook, filter, file monitor or fetch that the repository sets up.
 * Gives undefined where git is missing, the folder is no repository, or the command fails.
 */
export async function git(folder: string, args: string[], signal?: AbortSignal): Promise<string | undefined> {
  const safeConfig = Object.entries(SAFE_CONFIG);
  // Listing reads no file's content, so it starts no driver.
  const drivers =
    args[0] === 'ls-files'
      ? ''
      : await run(folder, ['config', '-z', '--name-only', '--get-regexp', DRIVERS], safeConfig);
  const blanked = (drivers ?? '')
    .split('\0')
    .filter(Boolean)
    .map((key): [string, string] => [key, '']);
  return run(folder, args, [...safeConfig, ...blanked], signal);
}
