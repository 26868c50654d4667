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
  const { ProgressDisplay, repairSummary: resultText } = await import('./fix-display.js');
  const signal = interruption();
  const display = new ProgressDisplay();
  const result = await repairIssue(request, { signal, onEvent: (event) => display.show(event) })
    .catch((error: unknown) => {
      throw signal.aborted ? new UserError('Interrupted.', 'Run the same command with --resume to go on.') : error;
    })
    .finally(() => display.close());
  print(flags.json, result, resultText(result));
  process.exitCode = EXIT_CODES[result.verdict];
}

export default function register(program: Command): void {
  const command = program
    .command('fix')
    .description('reproduce an issue, write patches, select one, and make it a pull request')
    .argument('<issue>', "a file, - for stdin, or a GitHub issue's URL")
    .option('--root <folder>', 'the repository', '.')
    .option('--out <folder>', 'where the patch, the report and the records go (default: under CPPMEND_HOME)')
    .option('--apply', 'apply a verified patch to the repository')
    .option('--apply-test', 'apply a verified patch together with its regression test')
    .option('--resume', 'go on with the run in --out, or with the latest on this issue')
    .option('--json', 'print the result as JSON');
  withRepairFlags(command)
    .addHelpText('after', '\nExit: 0 verified, 3 needs-review or unverified, 4 none, 1 an error, 2 wrong usage.')
    .action(fix);
}
