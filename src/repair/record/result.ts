import { posix } from 'node:path';
import { z } from 'zod';
import { selectionSchema, testSchema } from '../../config/selection.js';
import type { RunContext } from '../run-context.js';
import type { IssueAnalysis, Candidate } from '../stages/generate.js';
import { entitySchema } from '../stages/localize.js';
import { contextText } from '../stages/presets.js';
import { reproductionSchema } from '../stages/reproduce.js';
import type { Choice } from '../stages/select.js';
import { ballotSchema } from '../stages/vote.js';
import type { RunRecord } from './record.js';
import { spendOf, spendSchema } from './trajectory.js';

const report = selectionSchema.shape.candidates.element;

/** `result.json`. docs/repair.md describes its fields. */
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
  reproduction: reproductionSchema.extend({ trace: z.string().optional() }).nullable(),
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
  seconds: z.number(),
});

export type RunResult = z.output<typeof resultSchema>;

export function resultOf(run: RunContext, analysis: IssueAnalysis, candidates: Candidate[], choice: Choice): RunResult {
  const { record, request, stopped } = run;
  const { reproduction, localization } = analysis;
  return resultSchema.parse({
    ...choice,
    ...spendOf(record.turns),
    reasons: choice.gaps,
    expectations: choice.reports[choice.selected ?? -1]?.expectations ?? [],
    applied: false,
    stopped,
    unconfined: request.sandbox.unconfined ?? false,
    reproduction: reproduction ? { ...reproduction, trace: localization.trace } : null,
    localization: { by: localization.byAgent ? 'agent' : 'ranking', entities: localization.shortlist },
    candidates: candidates.map(({ format, context, ...candidate }, index) => ({
      ...candidate,
      ...choice.reports[index],
      editFormat: format,
      context: contextText(context),
    })),
    seconds: record.seconds,
  });
}

/** The reproduction's files, to copy over the top of a checkout, and its command. */
export function writeReproduction(record: RunRecord, { reproduction, build }: RunResult): void {
  if (!reproduction) return;
  // A model chose these paths. Joined to `/` first, none can climb out of the folder.
  for (const { path, content } of reproduction.files)
    record.write(`reproduction/files${posix.join('/', path)}`, content);
  record.write('reproduction/command.sh', `${reproduction.command}\n`);
  const parts = [reproduction.summary, reproduction.trace ?? reproduction.output, build];
  record.write('reproduction/summary.txt', `${parts.filter(Boolean).join('\n\n')}\n`);
}
