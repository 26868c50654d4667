import { constants, openSync, readSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { errorCode } from '../support/errors.js';
import { standardProgram } from '../support/programs.js';

/** The largest capacity of a pipe. Any output beyond it comes from a process that is still writing. */
const LARGEST_PIPE_BYTES = 1 << 20;

/** Holds what is left in a pipe that is being closed. */
const rest = Buffer.allocUnsafeSlow(LARGEST_PIPE_BYTES);

export interface OutputPipe {
  /** The descriptor to give to the command. The caller closes it. */
  writer: number;
  /**
   * Delivers what is still in the pipe, and stops reading. It does not wait for the end of the file, which macOS does
   * not signal for a FIFO, and which a process that escaped could put off for ever.
   */
  close(): void;
}

/**
 * One real pipe for both of a command's streams, which keeps their order. Node's own "pipes" are sockets, on which
 * `echo >/dev/stderr` fails. `onData` must copy what it keeps.
 */
export async function openOutputPipe(folder: string, onData: (chunk: Buffer) => void): Promise<OutputPipe> {
  const path = join(folder, 'output');
  await execa(standardProgram('mkfifo'), [path]);
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  const reader = new Socket({ fd, readable: true, writable: false }).on('data', onData).on('error', () => undefined);
  function close(): void {
    if (reader.destroyed) return;
    try {
      for (let length = 0, size; (size = readSync(fd, rest, length, rest.length - length, null)) > 0; length += size) {
        onData(rest.subarray(length, length + size));
      }
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
    } finally {
      reader.destroy();
    }
  }
  return { writer, close };
}
