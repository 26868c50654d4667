import { z } from 'zod';

const limits = z.strictObject({
  memoryMegabytes: z
    .int()
    .min(16)
    .optional()
    .describe("For all of a command's processes; default: 3/4 of the machine's"),
  processes: z.int().min(8).default(2048).describe('Processes and threads at one time'),
  diskMegabytes: z.int().min(1).default(20_480).describe('What one command may write, temporary files included'),
  outputMegabytes: z.int().min(1).max(256).default(32).describe('What one command may print'),
});

export const sandboxSettings = z.strictObject({
  backend: z.enum(['auto', 'bubblewrap', 'docker', 'podman', 'seatbelt']).default('auto'),
  image: z.string().optional().describe('The container image, for docker and podman'),
  readOnlyPaths: z.array(z.string()).default([]).describe('Further paths that commands may read, such as a toolchain'),
  environment: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.string())
    .default({})
    .describe('Variables that every command gets'),
  limits: limits.prefault({}),
});

export type SandboxSettings = z.output<typeof sandboxSettings> & {
  /** Set by `--unconfined` alone, never by a file. */
  unconfined: boolean;
  /** Set by `--allow-prepare-network`: the project's `prepare` command may use the network. */
  prepareNetwork: boolean;
};
