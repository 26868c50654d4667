import { z } from 'zod';
import { nullAsAbsent, parseJson } from '../../support/json.js';
import { decodeText } from '../../support/text.js';
import { readInside } from '../../workspace/files.js';
import { STANDARD } from './choices.js';
import { BUILD_SYSTEMS } from '../model.js';

export const CONFIG_FILE = '.cppmend.json';

const command = z.string().trim().min(1).optional();

const repositoryConfig = z
  .strictObject({
    system: z.enum(BUILD_SYSTEMS).exclude(['commands']).optional(),
    folder: z.string().optional(),
    preset: z.string().optional(),
    standard: z.coerce.string().regex(STANDARD, 'use a standard such as 17 or "gnu++20"').optional(),
    options: z.array(z.string()).optional(),
    prepare: command,
    regenerate: command,
    build: command,
    test: command,
    reports: command,
    timeoutSeconds: z.number().positive().max(86_400).optional(),
  })
  .refine(({ system, build, test }) => !system || !(build ?? test), 'give either `system`, or `build` and `test`');

export type RepositoryConfig = z.output<typeof repositoryConfig>;

/** Always read from ROOT, because a patch in a workspace must not choose the commands that judge it. */
export function readRepositoryConfig(root: string): RepositoryConfig {
  const text = decodeText(readInside(root, CONFIG_FILE) ?? new Uint8Array());
  const config = parseJson(text.trim() || '{}', nullAsAbsent(repositoryConfig), CONFIG_FILE);
  return { ...config, folder: config.folder?.replaceAll('\\', '/') };
}
