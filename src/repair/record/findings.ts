// What the stages find, in the form in which it is stored.
import { z } from 'zod';
import { testSchema } from '../../schemas/selection.js';

export const STAGE_TITLES = {
  prepare: 'Prepare',
  reproduce: 'Reproduce',
  localize: 'Localize',
  generate: 'Generate',
  select: 'Select',
  'pull-request': 'Pull request',
};

export type RepairStage = keyof typeof STAGE_TITLES;

export const buildSummarySchema = z.object({
  system: z.string(),
  buildFolder: z.string().optional(),
  compiler: z.string(),
  standard: z.string(),
  options: z.array(z.string()),
  compileCommand: z.string(),
  programs: z.array(z.string()).optional(),
  testTargets: z.array(z.string()).optional(),
});

export const reproductionSchema = testSchema.extend({
  /** The Reproducer's own account. */
  summary: z.string(),
  standard: z.string().optional(),
  options: z.array(z.string()).optional(),
  /** How it fails, and what it printed, on the unpatched code. */
  kind: z.string(),
  output: z.string(),
});

/** What a reproduction takes from the sandbox, and must be given anew in the maintainer's own build. */
export const sandboxPathsSchema = z.object({
  source: z.string(),
  build: z.string(),
  /** The project's own programs that it runs. */
  programs: z.array(z.string()),
  /** The compiler's response files that it names, by their paths in the build folder. */
  responseFiles: z.record(z.string(), z.string()),
});

export const entitySchema = z.object({
  qualifiedName: z.string(),
  file: z.string(),
  line: z.int(),
  endLine: z.int(),
  /** Why it is suspected. */
  evidence: z.string().optional(),
});

export const ballotSchema = z.object({
  model: z.string(),
  /** The candidates, in the order in which they were shown. */
  order: z.array(z.int()),
  candidate: z.int(),
  reason: z.string(),
});

export const pullRequestSchema = z.object({
  subject: z.string(),
  body: z.string(),
  /** The fix, with its regression test if that is included. */
  patch: z.string(),
  /** `reason` says what was seen of the test, or why it is left out. */
  regressionTest: z.object({ included: z.boolean(), reason: z.string(), tests: z.array(z.string()) }),
});

export type BuildSummary = z.output<typeof buildSummarySchema>;
export type Reproduction = z.output<typeof reproductionSchema>;
export type SandboxPaths = z.output<typeof sandboxPathsSchema>;
export type LocatedEntity = z.output<typeof entitySchema>;
export type Ballot = z.output<typeof ballotSchema>;
export type PullRequest = z.output<typeof pullRequestSchema>;
