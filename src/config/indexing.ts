import { z } from 'zod';

export const indexSettings = z.strictObject({
  exclude: z
    .array(z.string().min(1))
    .default([])
    .describe('Patterns, as in .gitignore, of files to leave out of the index and of searches'),
});

export type IndexSettings = z.output<typeof indexSettings>;
