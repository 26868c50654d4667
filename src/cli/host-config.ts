import { join, resolve } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { UsageError } from '../support/errors.js';
import { sandboxArguments, type SandboxFlags } from '../config/settings.js';
import { checkRoot, isTooBroad } from '../tools/project.js';
import { type Host, HOSTS } from './hosts/hosts.js';
import { launchOf } from './hosts/launch.js';
import { resultsOption, withSandboxFlags } from './options.js';

interface HostConfigFlags extends SandboxFlags {
  readOnly?: boolean;
  results?: 'text' | 'both';
  write?: boolean;
  file?: string;
  skill: boolean;
  bundle?: string;
}

function serveFlags({ prefersJson }: Host, flags: HostConfigFlags): string[] {
  const isText = flags.results ? flags.results === 'text' : prefersJson;
  return [
    ...(isText ? ['--results', 'text'] : []),
    ...(flags.readOnly ? ['--read-only'] : []),
    ...sandboxArguments(flags),
  ];
}

async function writeBundle(file: string, host: Host, roots: string[], flags: HostConfigFlags): Promise<void> {
  if (host !== HOSTS['claude-desktop'] || roots.length > 1) {
    throw new UsageError('A bundle is for claude-desktop, and serves one repository.', 'Use --write instead.');
  }
  const [root = isTooBroad(process.cwd()) ? undefined : '.'] = roots;
  const { bundleOf } = await import('./hosts/bundle.js');
  const { updateFile } = await import('./hosts/config-file.js');
  updateFile(file, bundleOf(launchOf(serveFlags(host, flags)), root && checkRoot(root)));
  console.log(`Wrote ${file}. Open it with Claude Desktop on this machine, and choose the repository there.`);
}

async function configure(name: keyof typeof HOSTS, given: string[], flags: HostConfigFlags): Promise<void> {
  const host: Host = HOSTS[name];
  if (flags.bundle !== undefined) return writeBundle(resolve(flags.bundle), host, given, flags);
  const [root = checkRoot('.'), ...others] = given.map(checkRoot);
  const entry = host.entry(launchOf([root, ...others, ...serveFlags(host, flags)]));
  const file = resolve(flags.file ?? host.file(root));
  const { updateFile, withEntry, writeEntry } = await import('./hosts/config-file.js');
  if (!flags.write) {
    console.error(`Add this to ${file}, or run the command again with --write:`);
    console.log(withEntry('', host, entry).trimEnd());
    return;
  }
  const report = (path: string, changed: boolean): void =>
    console.log(changed ? `Wrote ${path}.` : `${path} is up to date.`);
  const changed = writeEntry(file, host, entry);
  report(file, changed);
  if (host.skills && flags.skill && !flags.readOnly) {
    const { SKILL_NAME, skillText } = await import('../mcp/procedure.js');
    const skill = join(host.skills(), SKILL_NAME, 'SKILL.md');
    report(skill, updateFile(skill, Buffer.from(skillText())));
  }
  if (changed) console.log('Restart the host to load the server.');
}

export default function register(program: Command): void {
  withSandboxFlags(program.command('host-config'))
    .description("print an MCP host's configuration with this machine's paths, or write it into the host's file")
    .addArgument(new Argument('<host>').choices(Object.keys(HOSTS)))
    .argument('[root...]', 'the repositories to serve (default: the current folder)')
    .option('--write', "merge the entry into the host's file, and install the skill that fixes an issue")
    .option('--file <path>', "the configuration file to use instead of the host's usual one")
    .option('--no-skill', 'with --write, do not install the skill')
    .addOption(
      new Option('--bundle <file>', 'for claude-desktop, write an .mcpb bundle instead').conflicts(['write', 'file']),
    )
    .option('--read-only', 'offer only the tools that neither edit files nor run code')
    .addOption(resultsOption('by default, whichever suits the host'))
    .action(configure);
}
