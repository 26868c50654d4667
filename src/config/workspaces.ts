import { z } from 'zod';

export const workspaceSettings = z.strictObject({
  include: z
    .array(z.string().min(1))
    .default([])
    .describe('Ignored files, folders or globs that copies need, such as `third_party` or `.git`'),
  maxGigabytes: z.number().positive().default(20).describe('The disk space of all copies, with their builds'),
});

export type WorkspaceSettings = z.output<typeof workspaceSettings>;
