// What a verdict rests on, in the same words for the terminal and the page.
import { sum } from '../../support/collections.js';
import type { ChangedLines } from '../../schemas/selection.js';
import { count } from '../../support/text.js';
import { STAGE_TITLES } from '../record/findings.js';
import type { RunResult } from '../record/result.js';

export interface EvidenceLine {
  /** False for something that the run did not prove, or that a person should check. */
  holds: boolean;
  text: string;
}

const NAMED_TESTS = 3;

function executionSummary(changed: ChangedLines[], hasReproduction: boolean): string | undefined {
  const linesWhere = (holds: (by: string[]) => boolean): number =>
    sum(changed.map(({ line, endLine, executedBy }) => (executedBy && holds(executedBy) ? endLine - line + 1 : 0)));
  const all = linesWhere(() => true);
  const [reproduction, tests] = ['reproduction', 'tests'].map((runner) => linesWhere((by) => by.includes(runner)));
  const byReproduction = hasReproduction ? `the reproduction ran ${reproduction ?? 0} and ` : '';
  return all > 0
    ? `Of ${count(all, 'changed line')} with code to run, ${byReproduction}the project's tests ran ${tests ?? 0}.`
    : undefined;
}

export function evidenceOf(result: RunResult): EvidenceLine[] {
  const { verdict, tests, reasons, stopped, unconfined, applied, warnings, pullRequest } = result;
  const { included, reason = '', tests: added = [] } = pullRequest?.regressionTest ?? {};
  const named = added.slice(0, NAMED_TESTS).join(', ') + (added.length > NAMED_TESTS ? ', …' : '');
  const chosen = result.candidates[result.selected ?? -1];
  const counts = `${count(tests.ran, 'test')} of the project ran, and ${tests.notRun} could not.`;
  const passesAll = tests.ran > 0 && chosen?.stages.includes('all-tests') && !chosen.failures?.length;
  const shown = [
    chosen?.reproduction === 'passed' && 'The reproduction fails before the patch and passes after it.',
    (verdict === 'verified' || verdict === 'needs-review') && "The project's own build compiled the changed lines.",
    executionSummary(chosen?.changedLines ?? [], chosen?.reproduction !== undefined),
    passesAll && `${counts} None that passed before fails now.`,
    included && `The pull request has a regression test (${named}). ${reason}`,
    applied && 'The patch was applied to the checkout.',
  ];
  const doubts = [
    !passesAll && counts,
    chosen?.status === 'changes-expectation' && 'The patch changes what old tests expect, and passes them as changed.',
    ...reasons,
    included === false && `The pull request has no regression test. ${reason}`,
    ...warnings,
    stopped && `The run stopped early. ${stopped}`,
    unconfined && 'Commands ran unconfined, with no sandbox.',
  ];
  const listed = (texts: unknown[], holds: boolean): EvidenceLine[] =>
    texts.flatMap((text) => (typeof text === 'string' ? { holds, text } : []));
  return [...listed(shown, true), ...listed(doubts, false)];
}

export function durationText(seconds: number): string {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/** How long each stage took, in their order. */
export function stageTimes({ stageSeconds }: RunResult): { title: string; time: string }[] {
  return Object.entries(STAGE_TITLES).flatMap(([stage, title]) => {
    const seconds = stageSeconds[stage];
    return seconds === undefined ? [] : { title, time: durationText(seconds) };
  });
}

/** The first line of a text, cut to a length. */
export function headline(text: string, characters: number): string {
  const [line = ''] = text.trim().split('\n', 1);
  return line.length > characters ? `${line.slice(0, characters - 1)}…` : line;
}
