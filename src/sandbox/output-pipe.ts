import { constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { standardProgram } from '../config/programs.js';

/**
 * One real pipe for both of a command's streams, which keeps their order. Node's own "pipes" are sockets, on which
 * `echo >/dev/stderr` fails.
 */
export async function openOutputPipe(folder: string): Promise<{ reader: Socket; writer: number }> {
  const path = join(folder, 'output');
  await execa(standardProgram('mkfifo'), [path]);
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return { writer: openSync(path, constants.O_WRONLY), reader: new Socket({ fd, readable: true, writable: false }) };
}
