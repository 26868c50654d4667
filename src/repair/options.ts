import { z } from 'zod';

export const PRESET_NAMES = ['default', 'infcode', 'cortexa', 'shell'] as const;

/** How to repair, as plain JSON that holds no key and no path, so that it can travel through a queue. */
export const repairOptions = z.object({
  /** Each is `PROVIDER:NAME`. The first reproduces and localizes; candidates and ballots take them in turn. */
  models: z.array(z.string()).min(1),
  baseUrl: z.string().optional(),
  preset: z.enum(PRESET_NAMES),
  /** How many candidates to write, instead of the preset's number. */
  candidates: z.int().min(1).optional(),
  /** Shuffles the ballots. */
  seed: z.int(),
  /** For the whole run, over all its resumptions. `cost` is in US dollars. */
  budget: z.object({
    turns: z.number().optional(),
    tokens: z.number().optional(),
    cost: z.number().optional(),
    minutes: z.number().optional(),
  }),
  /** The parts that are switched on. */
  parts: z.object({ intent: z.boolean(), structure: z.boolean(), reproducer: z.boolean(), selector: z.boolean() }),
  /** False where no model is to write a regression test and a commit message for the patch. */
  regressionTest: z.boolean().optional(),
  sandbox: z.object({
    unconfined: z.boolean().optional(),
    allowPrepareNetwork: z.boolean().optional(),
    image: z.string().optional(),
  }),
});

export type RepairOptions = z.output<typeof repairOptions>;

export interface RepairRequest extends RepairOptions {
  /** The issue's text. */
  issue: string;
  root: string;
  /** The run's folder. By default a new one under CPPMEND_HOME. */
  out?: string;
  /** Goes on with the run in `out`, or else with the latest run on this issue and root. Starts one where there is none. */
  resume?: boolean;
  /** Applies a `verified` patch to the root. */
  apply?: boolean;
  /** Applies its regression test with it. */
  applyTest?: boolean;
  /** The author of the pull request's commit. */
  author?: { name: string; email: string } | undefined;
}
