// A verdict belongs to one state of the checkout.
import type { Result } from '../record/result.js';
import { checkoutNow, judge } from '../server/judge.js';
import { inTurn, type Sitting } from '../sitting.js';
import { withDisputes } from './select.js';

/** Whether the checkout has changed since the result's patch was judged, or the result does not say. */
export async function isOutdated(sitting: Sitting, { selected, checkout }: Result): Promise<boolean> {
  return selected !== null && checkout !== (await checkoutNow(sitting));
}

/** The same result with the verdict that its patch gets on the checkout as it is now. No model is asked. */
export async function judgeAgain(sitting: Sitting, result: Result): Promise<Result> {
  const index = result.selected ?? 0;
  const { name, model, editFormat, context, summary, patch, votes, extraTests } = inTurn(result.candidates, index);
  sitting.emit({ type: 'finding', message: 'Judging the patch again, on the checkout as it is now' });
  const trial = { candidates: [patch], reproduction: result.reproduction ?? undefined };
  const selection = await judge(sitting, trial, sitting.supervision);
  const report = inTurn(selection.candidates, 0);
  const unusable = [
    `On the checkout as it is now, the patch's status is ${report.status}.`,
    report.reason ?? [],
  ].flat();
  const { verdict, gaps } = withDisputes(
    { verdict: report.verdict ?? 'none', gaps: report.gaps ?? unusable },
    result.extraTests,
  );
  const candidate = { ...report, name, model, editFormat, context, summary, patch, votes, extraTests };
  return {
    ...result,
    verdict,
    reasons: gaps,
    tests: selection.tests,
    expectations: report.expectations ?? [],
    patch: selection.patch ?? result.patch,
    build: selection.build,
    checkout: selection.checkout,
    stopped: sitting.stopped,
    candidates: result.candidates.with(index, candidate),
  };
}
