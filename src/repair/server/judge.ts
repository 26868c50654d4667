import type { CallContext } from '../../support/progress.js';
import {
  LONGEST_SELECTION_SECONDS,
  type Selection,
  selectionSchema,
  type Test,
  testSchema,
} from '../../schemas/selection.js';
import { budgetIsSpent, secondsLeft } from '../agent/budget.js';
import type { RunContext } from '../run-context.js';
import { UNPAGED } from './connection.js';

/** A reproduction, and how the project has to be built for the bug to be in it. */
export interface ConfiguredTest extends Test {
  standard?: string | undefined;
  options?: string[] | undefined;
}

export interface JudgeRequest {
  candidates?: string[];
  reproduction: ConfiguredTest | undefined;
  /** Builds as the reproduction asks, and does not run it. */
  doubted?: boolean;
  extraTests?: Test[];
  /** How many get the whole suite. */
  finalists?: number;
  /** The candidate together with a regression test. */
  withTest?: string | undefined;
}

/** Without the fields that no tool takes. */
export const testOf = (test: Test): Test => testSchema.parse(test);

/** SelectPatch remembers every run by its content, so asking again with more candidates or tests costs only the new work. */
export async function judge(run: RunContext, trial: JudgeRequest, supervision: CallContext): Promise<Selection> {
  const { reproduction, doubted, ...rest } = trial;
  const left = secondsLeft(run);
  const input = {
    ...rest,
    ...(reproduction && !doubted && { reproduction: testOf(reproduction) }),
    standard: reproduction?.standard,
    options: reproduction?.options,
    issue: run.request.issue,
    maxSeconds: left < LONGEST_SELECTION_SECONDS ? left : undefined,
    ...UNPAGED,
  };
  const selection = await run.server.result('SelectPatch', input, selectionSchema, supervision);
  if (selection.timedOut) run.stopped ??= budgetIsSpent('time');
  return selection;
}

/** Names the present state of the checkout. An empty candidate makes SelectPatch run nothing. */
export async function checkoutNow({ server, supervision }: RunContext): Promise<string | undefined> {
  return (await server.result('SelectPatch', { candidates: [''] }, selectionSchema, supervision)).checkout;
}
