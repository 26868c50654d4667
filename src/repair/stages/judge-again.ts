// A verdict belongs to one state of the checkout.
import type { RunResult } from '../record/result.js';
import { checkoutNow, judge } from '../server/judge.js';
import { inTurn, type RunContext } from '../run-context.js';
import { checkedAgain } from './pull-request.js';
import { withDisputes } from './select.js';

/** Whether the checkout has changed since the result's patch was judged, or the result does not say. */
export async function isOutdated(run: RunContext, { selected, checkout }: RunResult): Promise<boolean> {
  return selected !== null && checkout !== (await checkoutNow(run));
}

/** The same result with the verdict that its patch gets on the checkout as it is now. No model is asked. */
export async function judgeAgain(run: RunContext, result: RunResult): Promise<RunResult> {
  const index = result.selected ?? 0;
  const { name, model, editFormat, context, summary, patch, votes, extraTests } = inTurn(result.candidates, index);
  run.emit({ type: 'finding', message: 'Judging the patch again, on the checkout as it is now' });
  const trial = { candidates: [patch], reproduction: result.reproduction ?? undefined };
  const selection = await judge(run, trial, run.untimed);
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
  const judged = {
    ...result,
    verdict,
    reasons: gaps,
    tests: selection.tests,
    expectations: report.expectations ?? [],
    patch: selection.patch ?? result.patch,
    build: selection.build,
    checkout: selection.checkout,
    stopped: run.stopped,
    candidates: result.candidates.with(index, candidate),
  };
  return { ...judged, pullRequest: result.pullRequest && (await checkedAgain(run, judged, result.pullRequest)) };
}
