import { z } from 'zod';
import { selectionSchema } from '../schemas/selection.js';

export const VERDICTS = selectionSchema.shape.verdict.options;

const spend = z.object({
  turns: z.number(),
  tokens: z.number(),
  /** US dollars, or null where a model has no price. */
  cost: z.number().nullable(),
  minutes: z.number(),
});

export type TotalSpend = z.output<typeof spend>;

export const NO_SPEND: TotalSpend = { turns: 0, tokens: 0, cost: 0, minutes: 0 };

export function addSpend(a: TotalSpend, b: TotalSpend): TotalSpend {
  const cost = a.cost === null || b.cost === null ? null : a.cost + b.cost;
  return { turns: a.turns + b.turns, tokens: a.tokens + b.tokens, cost, minutes: a.minutes + b.minutes };
}

/** How an issue ended: with a verdict, or with an error. */
export const outcome = spend.extend({
  verdict: z.enum(VERDICTS).optional(),
  error: z.string().optional(),
  patch: z.string(),
  /** True if something other than the issue's own budget stopped the attempt, so that a later run resumes it. */
  cutShort: z.boolean().optional(),
});

export type IssueOutcome = z.output<typeof outcome>;

export const failure = (error: string, spent: TotalSpend = NO_SPEND): IssueOutcome => ({ ...spent, error, patch: '' });

export const isFinal = (known: IssueOutcome | undefined): boolean => known?.verdict !== undefined && !known.cutShort;
