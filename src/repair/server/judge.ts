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
  /** True if the reproduction may be wrong. Its build options are then used, but it is not run. */
  doubted?: boolean;
  extraTests?: Test[];
  /** How many candidates run the whole test suite. */
  finalists?: number;
  /** The candidate together with a regression test. */
  withTest?: string | undefined;
}

/** Strips the fields that the tools do not accept. */
export const testOf = (test: Test): Test => testSchema.parse(test);

/** SelectPatch remembers every run by its content, so asking again with more candidates or tests costs only the new work. */
export async function judge(run: RunContext, trial: JudgeRequest, callContext: CallContext): Promise<Selection> {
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
  const selection = await run.server.result('SelectPatch', input, selectionSchema, callContext);
  if (selection.timedOut) run.stopped ??= budgetIsSpent('time');
  return selection;
}

/** A digest of the checkout's present state. The candidate is empty so that SelectPatch runs nothing. */
export async function checkoutNow({ server, untimed }: RunContext): Promise<string | undefined> {
  return (await server.result('SelectPatch', { candidates: [''] }, selectionSchema, untimed)).checkout;
}
