// The program in the MCP Bundle. It runs in Claude Desktop's Node, so it imports nothing but Node's own modules.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { Launch } from './launch.js';

const { command, args, env } = JSON.parse(readFileSync(new URL('launch.json', import.meta.url), 'utf8')) as Launch;

const missing = [command, ...args.slice(0, 1)].find((path) => !existsSync(path));
if (missing !== undefined) {
  console.error(
    `cppmend: ${missing} is gone. Install cppmend again, then make a new bundle with \`cppmend host-config claude-desktop --bundle FILE\`.`,
  );
  process.exit(1);
}

// Desktop replaces this process's streams with objects of its own, so the server can't inherit them.
const server = spawn(command, [...args, ...process.argv.slice(2)], {
  env: { ...process.env, ...env },
  windowsHide: true,
});
process.stdin.on('data', (chunk) => server.stdin.write(chunk)).on('end', () => server.stdin.end());
server.stdout.on('data', (chunk: Buffer) => process.stdout.write(chunk));
server.stderr.on('data', (chunk: Buffer) => process.stderr.write(chunk));
server.stdin.on('error', () => undefined);
server.on('close', (code) => process.exit(code ?? 1));
