// A feeder and its workers share no disk, so a run's files travel with its issue, both ways.
import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { realPath } from '../../support/file-system.js';
import { writeInside } from '../../workspace/files.js';
import { everyPath } from '../../workspace/walk.js';
import { task } from '../attempt.js';
import { outcome } from '../outcome.js';

const LARGEST_FILE = 256 << 20;

/** Maps each file's path to its content, gzipped and in base64. */
const files = z.record(z.string(), z.base64());

type Files = z.output<typeof files>;

export const queuedIssue = task.extend({ files });
export const delivery = z.object({ outcome, files });

export type QueuedIssue = z.output<typeof queuedIssue>;
export type Delivery = z.output<typeof delivery>;

export function pack(folder: string): Files {
  const packed = everyPath(folder)
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => [path, gzipSync(readFileSync(join(folder, path))).toString('base64')] as const);
  return Object.fromEntries(packed);
}

/**
 * Replaces the content of `folder` with the delivered files. An attempt that never began delivers no files, and the
 * folder is then left alone.
 */
export function unpack(delivered: Files, folder: string): void {
  if (Object.keys(delivered).length === 0) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [path, packed] of Object.entries(delivered)) {
    writeInside(realPath(folder), path, gunzipSync(Buffer.from(packed, 'base64'), { maxOutputLength: LARGEST_FILE }));
  }
}
