import { z } from 'zod';

export const workspaceSettings = z.strictObject({
  include: z
    .array(z.string().min(1))
    .default([])
    .describe(
      'Ignored files, folders or globs to put in copies of the root all the same, such as `third_party` or `.git`',
    ),
  maxGigabytes: z
    .number()
    .positive()
    .default(20)
    .describe('How much disk space all copies may use together, including their builds'),
});

export type WorkspaceSettings = z.output<typeof workspaceSettings>;
