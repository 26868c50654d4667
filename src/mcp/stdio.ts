import { Console } from 'node:console';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { limitLines, MAX_REQUEST_BYTES, REQUEST_TOO_LARGE } from './request-size.js';
import type { ToolService } from './server.js';

const INVALID_REQUEST = -32600;

/** Serves until the client closes its end or `signal` fires. */
export async function serveOnStdio(service: ToolService, signal: AbortSignal): Promise<void> {
  // Stdout belongs to the protocol, whatever a dependency logs.
  globalThis.console = new Console(process.stderr);
  const requests = limitLines((id) => {
    process.stdout.write(
      `${JSON.stringify({ jsonrpc: '2.0', id, error: { code: INVALID_REQUEST, message: REQUEST_TOO_LARGE } })}\n`,
    );
  });
  const transport = new StdioServerTransport(requests, process.stdout, { maxBufferSize: MAX_REQUEST_BYTES });
  const connection = serveStdio(() => service.createServer(), { transport });
  await new Promise((resolve) => {
    process.stdin.once('error', resolve).pipe(requests).once('end', resolve);
    process.stdout.once('error', resolve);
    signal.addEventListener('abort', resolve);
  });
  await connection.close();
  process.stdin.destroy();
}
