import { z } from 'zod';

export const indexSettings = z.strictObject({
  exclude: z
    .array(z.string().min(1))
    .default([])
    .describe('The files to leave out of the index and of searches, as patterns like those of .gitignore'),
});

export type IndexSettings = z.output<typeof indexSettings>;
