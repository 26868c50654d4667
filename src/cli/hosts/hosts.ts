// What each MCP host wants in its configuration, and where it keeps that and its skills.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Launch } from './launch.js';

export interface Host {
  /** The configuration file for a repository. */
  file(root: string): string;
  format: 'json' | 'toml';
  /** The top-level key that holds the servers. */
  section: string;
  entry(launch: Launch): object;
  /** The folder of the user's own Agent Skills. */
  skills?: () => string;
  /** When a result has both text and JSON, this host shows the model the JSON, which takes about twice the tokens. */
  prefersJson?: true;
}

const inHome = (...path: string[]): string => join(homedir(), ...path);
const xdgConfig = (): string => process.env.XDG_CONFIG_HOME || inHome('.config');

function applicationData(): string {
  if (process.platform === 'darwin') return inHome('Library', 'Application Support');
  return process.platform === 'win32' ? process.env.APPDATA || inHome('AppData', 'Roaming') : xdgConfig();
}

const typed = (launch: Launch): object => ({ type: 'stdio', ...launch });

export const HOSTS = {
  'claude-desktop': {
    file: () => join(applicationData(), 'Claude', 'claude_desktop_config.json'),
    format: 'json',
    section: 'mcpServers',
    entry: (launch) => launch,
  },
  'claude-code': {
    file: (root) => join(root, '.mcp.json'),
    format: 'json',
    section: 'mcpServers',
    entry: typed,
    skills: () => join(process.env.CLAUDE_CONFIG_DIR || inHome('.claude'), 'skills'),
    prefersJson: true,
  },
  vscode: {
    file: (root) => join(root, '.vscode', 'mcp.json'),
    format: 'json',
    section: 'servers',
    entry: typed,
    skills: () => inHome('.copilot', 'skills'),
    prefersJson: true,
  },
  cursor: {
    file: (root) => join(root, '.cursor', 'mcp.json'),
    format: 'json',
    section: 'mcpServers',
    entry: typed,
    skills: () => inHome('.cursor', 'skills'),
  },
  codex: {
    file: () => join(process.env.CODEX_HOME || inHome('.codex'), 'config.toml'),
    format: 'toml',
    section: 'mcp_servers',
    // Unless the server is required, Codex starts its first turn without waiting for the tools.
    entry: (launch) => ({ required: true, ...launch }),
    skills: () => inHome('.agents', 'skills'),
    prefersJson: true,
  },
  gemini: {
    file: (root) => join(root, '.gemini', 'settings.json'),
    format: 'json',
    section: 'mcpServers',
    entry: (launch) => launch,
    skills: () => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'skills'),
  },
  opencode: {
    file: (root) => join(root, existsSync(join(root, 'opencode.jsonc')) ? 'opencode.jsonc' : 'opencode.json'),
    format: 'json',
    section: 'mcp',
    entry: ({ command, args, env }) => ({
      type: 'local',
      command: [command, ...args],
      ...(env && { environment: env }),
    }),
    skills: () => join(xdgConfig(), 'opencode', 'skills'),
  },
} satisfies Record<string, Host>;
