import type { AssistantContent } from 'ai';
import { z } from 'zod';

const tokensSchema = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});

const call = z.object({
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
  /** Missing while the call has not been answered. `edits` is a digest of the workspace's diff after it. */
  result: z.object({ text: z.string(), isError: z.boolean(), edits: z.string() }).optional(),
  seconds: z.number().optional(),
});

const turn = z.object({
  model: z.string(),
  text: z.string(),
  /** The reply as its provider wants it back. */
  content: z.custom<AssistantContent>((content) => Array.isArray(content) || typeof content === 'string'),
  cutOff: z.boolean(),
  calls: z.array(call),
  tokens: tokensSchema,
  cost: z.number().nullable(),
  /** How long the model took. */
  seconds: z.number().optional(),
  warning: z.string().optional(),
});

export const ENDINGS = {
  submitted: 'submitted',
  'gave-up': 'gave up',
  turns: 'used all its turns',
  share: 'used its share of the budget',
  'context-full': 'filled the context',
  repeating: 'kept repeating itself',
  silent: 'stopped calling tools',
  failed: 'got no reply',
};

export type Ending = keyof typeof ENDINGS;

/** One conversation, saved after every step. It is all that a resumed run needs to go on with it. */
export const trajectorySchema = z.object({
  name: z.string().regex(/^[\w-]+$/),
  role: z.string(),
  started: z.iso.datetime(),
  system: z.string(),
  task: z.string(),
  turns: z.array(turn),
  /**
   * The tool results of the turns before index `before` are hidden from the model. `at` is the number of turns when
   * they were hidden.
   */
  masked: z.object({ before: z.int(), at: z.int() }),
  /** The diff of the conversation's workspace. */
  diff: z.string(),
  ending: z.enum(Object.keys(ENDINGS) as Ending[]).optional(),
  /** Why it got no reply, or gave up. */
  error: z.string().optional(),
  /** What the Submit tool accepted. */
  submitted: z.unknown().optional(),
});

export type Trajectory = z.output<typeof trajectorySchema>;
export type Turn = z.output<typeof turn>;
export type RecordedCall = z.output<typeof call>;

export const spendSchema = z.object({
  turns: z.int(),
  tokens: tokensSchema,
  /** US dollars, or null where a model has no known price. */
  cost: z.number().nullable(),
});

export type Spend = z.output<typeof spendSchema>;

export function spendOf(turns: Turn[]): Spend {
  const sum = (amount: (turn: Turn) => number): number => turns.reduce((total, turn) => total + amount(turn), 0);
  return {
    turns: turns.length,
    tokens: {
      input: sum(({ tokens }) => tokens.input),
      output: sum(({ tokens }) => tokens.output),
      cacheRead: sum(({ tokens }) => tokens.cacheRead),
      cacheWrite: sum(({ tokens }) => tokens.cacheWrite),
    },
    cost: turns.some(({ cost }) => cost === null) ? null : sum(({ cost }) => cost ?? 0),
  };
}

/** Rounded to milliseconds. `began` is an earlier value of `performance.now()`. */
export const secondsSince = (began: number): number => Math.round(performance.now() - began) / 1000;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const tokensText = (tokens: number): string => compact.format(tokens);

export const costText = (cost: number | null, unknown = 'cost unknown'): string =>
  cost === null ? unknown : `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;
