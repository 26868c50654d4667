import type { Command } from 'commander';
import { loadSettings } from '../config/settings.js';
import { readIssue } from './issue.js';
import { positiveInteger } from './options.js';
import { print, runInTerminal } from './terminal.js';

interface LocateFlags {
  root: string;
  limit?: number;
  json?: boolean;
}

async function locate(source: string, { root, limit, json }: LocateFlags): Promise<void> {
  const { invoke } = await import('../tools/invoke.js');
  const { Projects } = await import('../tools/project.js');
  const tool = (await import('../tools/registry.js')).findTool('QueryCodeIntent');
  const projects = new Projects([root], loadSettings());
  const query = await readIssue(source);
  try {
    const { structured } = await runInTerminal((callContext) =>
      invoke(tool, { query, limit }, projects, { ...callContext, patient: true }),
    );
    const { nextCursor, ...result } = structured;
    print(json, result, tool.text(result) + (nextCursor ? '\n--limit shows more.' : ''));
  } finally {
    await projects.close();
  }
}

export default function register(program: Command): void {
  program
    .command('locate')
    .description("show where an issue's fix probably belongs")
    .argument('<issue>', "a file, - for stdin, or a GitHub issue's URL")
    .option('--root <folder>', 'the repository', '.')
    .option('--limit <count>', 'how many spans and files to show', positiveInteger)
    .option('--json', 'print the result as JSON')
    .action(locate);
}
