import type { Command } from 'commander';
import { loadSettings, type SandboxFlags } from '../config/settings.js';
import { invoke, withConfinement } from '../tools/invoke.js';
import { Projects } from '../tools/project.js';
import { withSandboxFlags } from './options.js';
import { print, runInTerminal } from './terminal.js';
import { readToolArguments, toolHelp, toolsHelp } from './tool-arguments.js';

interface CallFlags extends SandboxFlags {
  root: string;
  json?: boolean;
  help?: boolean;
}

export default function register(program: Command): void {
  withSandboxFlags(program.command('call'))
    .description('call one tool and print its result')
    .argument('[tool]', 'the tool; `cppmend call TOOL --help` lists its arguments')
    .argument(
      '[arguments...]',
      'a JSON object, flags such as --className Search, or both; - reads the object from stdin',
    )
    .option('--root <folder>', 'the repository', '.')
    .option('--json', 'print the structured result')
    .helpOption(false)
    .option('-h, --help', 'list the tools, or the arguments of one')
    .allowUnknownOption()
    .action(async (name: string | undefined, words: string[], flags: CallFlags, command: Command) => {
      const { findTool, TOOLS } = await import('../tools/registry.js');
      if (name === undefined) {
        const help = `${command.helpInformation()}\n${toolsHelp(TOOLS)}`;
        if (flags.help) print(false, undefined, help);
        else command.error(help);
        return;
      }
      const tool = findTool(name);
      if (flags.help) {
        print(false, undefined, toolHelp(tool));
        return;
      }
      const input = await readToolArguments(tool, words);
      const projects = new Projects([flags.root], loadSettings(flags));
      try {
        const answer = await runInTerminal((callContext) =>
          invoke(tool, input, projects, { ...callContext, patient: true }),
        );
        const { structured, text } = withConfinement(tool, projects.settings, answer);
        print(flags.json, structured, text);
      } finally {
        await projects.close();
      }
    });
}
