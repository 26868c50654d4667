import type { Command } from 'commander';
import { UserError } from '../support/errors.js';
import type { RepairRequest } from '../repair/options.js';
import { checkRoot } from '../tools/project.js';
import { readIssue } from './issue.js';
import { type RepairFlags, repairOptionsOf, withRepairFlags } from './repair-flags.js';
import { interruption, print } from './terminal.js';

interface FixFlags extends RepairFlags {
  root: string;
  out?: string;
  resume?: boolean;
  apply?: boolean;
  applyTest?: boolean;
  json?: boolean;
}

const EXIT_CODES = { verified: 0, 'needs-review': 3, unverified: 3, none: 4 };

/** The user, as git knows them in this repository. */
async function authorIn(root: string): Promise<RepairRequest['author']> {
  const { git } = await import('../workspace/git.js');
  const [name, email] = await Promise.all(['user.name', 'user.email'].map((key) => git(root, ['config', key])));
  return name && email && /^[^\s<>]+$/.test(email) ? { name, email } : undefined;
}

async function fix(source: string, flags: FixFlags): Promise<void> {
  const { out, resume, apply, applyTest } = flags;
  const root = checkRoot(flags.root);
  const [issue, author] = [await readIssue(source), await authorIn(root)];
  const request = { ...repairOptionsOf(flags), issue, root, out, resume, apply, applyTest, author };
  const { repairIssue } = await import('../repair/run.js');
  const { ProgressDisplay, repairSummary } = await import('./fix-display.js');
  const signal = interruption();
  const display = new ProgressDisplay();
  const result = await repairIssue(request, { signal, onEvent: (event) => display.show(event) })
    .catch((error: unknown) => {
      throw signal.aborted ? new UserError('Interrupted.', 'Run the same command with --resume to go on.') : error;
    })
    .finally(() => display.close());
  print(flags.json, result, repairSummary(result));
  process.exitCode = EXIT_CODES[result.verdict];
}

export default function register(program: Command): void {
  const command = program
    .command('fix')
    .description('reproduce an issue, write candidate patches, select one, and prepare it as a pull request')
    .argument('<issue>', "a file, - for stdin, or a GitHub issue's URL")
    .option('--root <folder>', 'the repository', '.')
    .option(
      '--out <folder>',
      "the folder for the patch, the report and the run's records (default: under CPPMEND_HOME)",
    )
    .option('--apply', 'apply a verified patch to the repository')
    .option('--apply-test', 'apply a verified patch together with its regression test')
    .option('--resume', 'resume the run in --out or, without --out, the latest run on this issue')
    .option('--json', 'print the result as JSON');
  withRepairFlags(command)
    .addHelpText(
      'after',
      '\nThe exit code is 0 for verified, 3 for needs-review or unverified, 4 for none, 1 for an error, and 2 for wrong usage.',
    )
    .action(fix);
}
