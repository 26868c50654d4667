import type { Command } from 'commander';
import type { SandboxFlags } from '../config/settings.js';
import type { Finding } from './checks/finding.js';
import { withSandboxFlags } from './options.js';
import { print, supervised } from './terminal.js';

const MARKS = { ok: 'ok  ', warning: 'warn', failure: 'FAIL' };

function describe(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ check }) => check.length));
  return findings
    .flatMap(({ check, status, detail, remedy }) => [
      `${MARKS[status]}  ${check.padEnd(width)}  ${detail}`,
      ...(remedy?.split('\n').map((line) => `${' '.repeat(width + 8)}${line}`) ?? []),
    ])
    .join('\n');
}

export default function register(program: Command): void {
  withSandboxFlags(program.command('doctor'))
    .description("say what works on this machine, and how to mend what doesn't")
    .argument('[root]', 'also configure this repository, and say what it lacks')
    .option('--json', 'print the findings as JSON')
    .action(async (root: string | undefined, flags: SandboxFlags & { json?: boolean }) => {
      const { runChecks: examine } = await import('./checks/run-checks.js');
      const checks = await supervised((supervision) => examine(flags, root, supervision));
      print(flags.json, { checks }, describe(checks));
      if (checks.some(({ status }) => status === 'failure')) process.exitCode = 1;
    });
}
