import { z } from 'zod';

const limits = z.strictObject({
  memoryMegabytes: z
    .int()
    .min(16)
    .optional()
    .describe(
      "How much memory all of a command's processes may use together. The default is three quarters of the machine's memory",
    ),
  processes: z.int().min(8).default(2048).describe('How many processes and threads a command may have at one time'),
  diskMegabytes: z
    .int()
    .min(1)
    .default(20_480)
    .describe('How much one command may write to disk, including temporary files'),
  outputMegabytes: z.int().min(1).max(256).default(32).describe('How much output one command may print'),
});

export const sandboxSettings = z.strictObject({
  backend: z.enum(['auto', 'bubblewrap', 'docker', 'podman', 'seatbelt']).default('auto'),
  image: z.string().optional().describe('The container image that the `docker` and `podman` back ends use'),
  readOnlyPaths: z.array(z.string()).default([]).describe('Further paths that commands may read, such as a toolchain'),
  environment: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.string())
    .default({})
    .describe('The environment variables to set for every command'),
  limits: limits.prefault({}),
});

export type SandboxSettings = z.output<typeof sandboxSettings> & {
  /** Set by `--unconfined` alone, never by a file. */
  unconfined: boolean;
  /** Set by `--allow-prepare-network`: the project's `prepare` command may use the network. */
  prepareNetwork: boolean;
};
