import { randomBytes } from 'node:crypto';
import { type Command, InvalidArgumentError } from 'commander';
import { UserError } from '../support/errors.js';
import { loadSettings, type SandboxFlags } from '../config/settings.js';
import type { ToolService } from '../mcp/server.js';
import { isTooBroad, Projects } from '../tools/project.js';
import { resultsOption, withSandboxFlags } from './options.js';
import { interruption } from './terminal.js';

interface ServeFlags extends SandboxFlags {
  http?: number;
  readOnly?: boolean;
  results?: 'text' | 'both';
}

function portNumber(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65535) throw new InvalidArgumentError('Give a port from 0 to 65535.');
  return Number(value);
}

async function listen(service: ToolService, port: number | undefined): Promise<void> {
  if (port === undefined) return (await import('../mcp/stdio.js')).serveOnStdio(service, interruption());
  const token = process.env.CPPMEND_TOKEN || randomBytes(24).toString('base64url');
  if (/[^!-~]/.test(token))
    throw new UserError(
      'CPPMEND_TOKEN holds a character that is not allowed in an HTTP header.',
      'Use ASCII with no spaces.',
    );
  const shown = process.env.CPPMEND_TOKEN ? '$CPPMEND_TOKEN' : token;
  const onListening = (url: string): void => console.error(`Listening on ${url}\nAuthorization: Bearer ${shown}`);
  return (await import('../mcp/http.js')).serveOnHttp(service, { port, token, signal: interruption(), onListening });
}

export default function register(program: Command): void {
  withSandboxFlags(program.command('serve'))
    .description('run the MCP server')
    .argument('[root...]', 'the repositories to serve (default: the current folder)')
    .option(
      '--http <port>',
      'serve Streamable HTTP on this loopback port instead of stdio; 0 picks a free port',
      portNumber,
    )
    .option('--read-only', 'offer only the tools that neither edit files nor run code')
    .addOption(resultsOption('by default, both'))
    .action(async (roots: string[], flags: ServeFlags) => {
      const { ToolService } = await import('../mcp/server.js');
      const here = isTooBroad(process.cwd()) ? [] : ['.'];
      const projects = new Projects(roots.length > 0 ? roots : here, loadSettings(flags));
      const service = new ToolService(projects, {
        readOnly: flags.readOnly ?? false,
        textOnly: flags.results === 'text',
        transport: flags.http === undefined ? 'stdio' : 'http',
      });
      try {
        await listen(service, flags.http);
      } finally {
        await service.close();
      }
    });
}
