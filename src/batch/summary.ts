import { count } from '../support/text.js';
import { costText, tokensText } from '../repair/record/trajectory.js';
import type { BadLine, ListedIssue } from './issues.js';
import { addSpend, NO_SPEND, type IssueOutcome, type TotalSpend, VERDICTS } from './outcome.js';

export interface BatchSummary extends TotalSpend {
  issues: number;
  verdicts: Record<string, number>;
  failed: (BadLine & { id: string })[];
  badLines: BadLine[];
  /** The issues that the budget or an interruption left open. */
  unfinished: string[];
}

export function summarize(
  issues: ListedIssue[],
  outcomes: Map<string, IssueOutcome>,
  badLines: BadLine[],
): BatchSummary {
  const ended = [...outcomes.values()];
  return {
    issues: issues.length,
    verdicts: Object.fromEntries(
      VERDICTS.map((name) => [name, ended.filter(({ verdict }) => verdict === name).length]),
    ),
    ...ended.reduce(addSpend, NO_SPEND),
    failed: issues.flatMap(({ id, file, line }) => {
      const error = outcomes.get(id)?.error;
      return error === undefined ? [] : [{ id, file, line, error }];
    }),
    badLines,
    unfinished: issues.map(({ id }) => id).filter((id) => !outcomes.has(id) || outcomes.get(id)?.cutShort),
  };
}

export function describeSpend({ turns, tokens, cost }: TotalSpend): string {
  return `${count(turns, 'turn')}, ${tokensText(tokens)} tokens, ${costText(cost)}`;
}

export function describeOutcome(id: string, outcome: IssueOutcome): string {
  if (outcome.error !== undefined) return `${id}: failed. ${outcome.error}`;
  return `${id}: ${outcome.verdict ?? ''}${outcome.cutShort ? ', cut short' : ''} (${describeSpend(outcome)})`;
}

export function describeSummary(summary: BatchSummary): string {
  const { issues, verdicts, failed, badLines, unfinished } = summary;
  const tallies = Object.entries({ ...verdicts, failed: failed.length }).map(([name, amount]) => `${amount} ${name}`);
  return [
    ...badLines.map(({ file, line, error }) => `${file}:${line}: ${error}`),
    ...failed.map(({ file, line, id, error }) => `${file}:${line}: ${id} failed. ${error}`),
    `${count(issues, 'issue')}: ${tallies.join(', ')}`,
    describeSpend(summary),
    ...(unfinished.length > 0
      ? [`${count(unfinished.length, 'issue')} unfinished: run the command again, with more budget if that is spent.`]
      : []),
  ].join('\n');
}
