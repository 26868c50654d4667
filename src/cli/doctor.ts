import type { Command } from 'commander';
import type { SandboxFlags } from '../config/settings.js';
import type { Finding } from './checks/finding.js';
import { withSandboxFlags } from './options.js';
import { print, runInTerminal } from './terminal.js';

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
    .description("check what works on this machine, and say how to fix what doesn't")
    .argument('[root]', 'also configure this repository, and report what its build is missing')
    .option('--json', 'print the findings as JSON')
    .action(async (root: string | undefined, flags: SandboxFlags & { json?: boolean }) => {
      const { runChecks } = await import('./checks/run-checks.js');
      const checks = await runInTerminal((callContext) => runChecks(flags, root, callContext));
      print(flags.json, { checks }, describe(checks));
      if (checks.some(({ status }) => status === 'failure')) process.exitCode = 1;
    });
}
