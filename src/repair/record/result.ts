import { z } from 'zod';
import { selectionSchema, testSchema } from '../../schemas/selection.js';
import { ballotSchema, entitySchema, pullRequestSchema, reproductionSchema, sandboxPathsSchema } from './findings.js';
import { spendSchema } from './trajectory.js';

const report = selectionSchema.shape.candidates.element;

/** `result.json`. docs/reference/repair.md describes its fields. */
export const resultSchema = spendSchema.extend({
  verdict: selectionSchema.shape.verdict,
  reasons: z.array(z.string()),
  tests: selectionSchema.shape.tests,
  expectations: report.shape.expectations.unwrap(),
  selected: z.int().nullable(),
  patch: z.string(),
  applied: z.boolean(),
  stopped: z.string().optional(),
  unconfined: z.boolean(),
  build: z.string().optional(),
  checkout: z.string().optional(),
  reproduction: reproductionSchema
    .extend({ trace: z.string().optional(), sandbox: sandboxPathsSchema.optional() })
    .nullable(),
  localization: z.object({ by: z.enum(['agent', 'ranking']), entities: z.array(entitySchema) }),
  candidates: z.array(
    report.extend({
      name: z.string(),
      model: z.string(),
      editFormat: z.string(),
      context: z.string(),
      summary: z.string(),
      patch: z.string(),
    }),
  ),
  extraTests: z.array(testSchema.extend({ setAside: z.boolean(), disputed: z.boolean().optional() })),
  ballots: z.array(ballotSchema),
  pullRequest: pullRequestSchema.optional(),
  warnings: z.array(z.string()).default([]),
  seconds: z.number(),
  stageSeconds: z.record(z.string(), z.number()).default({}),
});

export type RunResult = z.output<typeof resultSchema>;
