import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { errorCode, UserError } from '../support/errors.js';
import { MAX_REQUEST_BYTES } from './request-size.js';
import type { ToolService } from './server.js';

const LOOPBACK = '127.0.0.1';
const PATH = '/mcp';

export interface HttpOptions {
  /** 0 takes a free one. */
  port: number;
  token: string;
  signal: AbortSignal;
  onListening: (url: string) => void;
}

/** Answers the request itself, and returns false, when it may not pass. */
type Guard = (request: IncomingMessage, response: ServerResponse) => boolean;

function refuse(response: ServerResponse, status: number, message: string, headers = {}): false {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
  return false;
}

function tokenGuard(token: string): Guard {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return ({ headers }, response) =>
    timingSafeEqual(digest(/^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? ''), digest(token)) ||
    refuse(response, 401, 'The token is missing or wrong. Send the header "Authorization: Bearer TOKEN".', {
      'www-authenticate': 'Bearer',
    });
}

const pathGuard: Guard = ({ url }, response) =>
  url?.split('?')[0] === PATH || refuse(response, 404, `The MCP endpoint is ${PATH}.`);

/** Serves Streamable HTTP on loopback until `signal` fires. */
export async function serveOnHttp(
  service: ToolService,
  { port, token, signal, onListening }: HttpOptions,
): Promise<void> {
  const limits = { maxRequestBodySize: MAX_REQUEST_BYTES };
  const handler = createMcpHandler(() => service.createServer(), limits);
  const answer = toNodeHandler(handler, limits);
  const guards = [localhostHostValidation(), localhostOriginValidation(), tokenGuard(token), pathGuard];
  const server = createServer((request, response) => {
    if (guards.every((guard) => guard(request, response))) answer(request, response).catch(() => response.destroy());
  });
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    if (errorCode(error) !== 'EADDRINUSE' && errorCode(error) !== 'EACCES') throw error;
    throw new UserError(`Port ${port} is taken or reserved.`, 'Choose another, or 0 for any free one.');
  }
  onListening(`http://${LOOPBACK}:${(server.address() as AddressInfo).port}${PATH}`);
  if (!signal.aborted) await once(signal, 'abort');
  server.close().closeAllConnections();
  await handler.close();
}
