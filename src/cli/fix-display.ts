import { join } from 'node:path';
import { stripVTControlCharacters, styleText } from 'node:util';
import { count } from '../support/text.js';
import type { RepairEvent } from '../repair/events.js';
import type { RepairOptions } from '../repair/options.js';
import { STAGE_TITLES } from '../repair/record/findings.js';
import { costText, secondsSince, type Spend, tokensText } from '../repair/record/trajectory.js';
import { durationText, evidenceOf, headline } from '../repair/report/evidence.js';
import type { RepairResult } from '../repair/run.js';
import { notice } from './terminal.js';

const COLOURS = { verified: 'green', 'needs-review': 'yellow', unverified: 'yellow', none: 'red' } as const;
const FINDING_CHARACTERS = 160;
/** Where there is no terminal to redraw a line on, the activity is printed after this much silence. */
const QUIET_SECONDS = 30;
const CLEAR_LINE = '\r\x1b[K';

/** Much of the text comes from models and from the project's code, which must not be able to control the terminal. */
const withoutControlCodes = (text: string): string => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');

const painter =
  (stream: NodeJS.WriteStream) =>
  (style: Parameters<typeof styleText>[0], text: string): string =>
    stream.isTTY && stream.hasColors() ? styleText(style, text) : text;

const spendText = ({ turns, tokens, cost }: Spend): string =>
  `${count(turns, 'turn')}, ${tokensText(tokens.input + tokens.output)} tokens, ${costText(cost)}`;

export function budgetText({ cost, minutes, turns, tokens }: RepairOptions['budget']): string {
  const limits = [
    cost && `${costText(cost)} (--max-cost)`,
    minutes && `${count(minutes, 'minute')} (--max-minutes)`,
    turns && `${count(turns, 'turn')} (--max-turns)`,
    tokens && `${tokensText(tokens)} tokens (--max-tokens)`,
  ].filter(Boolean);
  return limits.join(', ') || "none beyond each role's turns";
}

function lineOf(event: RepairEvent): string | undefined {
  const paint = painter(process.stderr);
  switch (event.type) {
    case 'start':
      return `${event.resumed ? 'Resuming the run in' : 'Recording the run in'} ${event.out}\nBudget: ${budgetText(event.budget)}`;
    case 'stage':
      return (
        paint('bold', STAGE_TITLES[event.stage]) +
        (event.spend.turns ? paint('dim', `  (so far ${spendText(event.spend)})`) : '')
      );
    case 'stage-end':
      return event.seconds < 1 ? undefined : paint('dim', `  Took ${durationText(event.seconds)}`);
    case 'finding':
      return `  ${withoutControlCodes(headline(event.message, FINDING_CHARACTERS))}`;
    case 'warning':
      return paint('yellow', `  ${withoutControlCodes(event.message)}`);
    case 'activity':
      return undefined;
  }
}

/** Prints a line for each stage and finding, and keeps showing the current activity and how long the stage has run. */
export class ProgressDisplay {
  readonly #ticker = setInterval(() => this.#showActivity(), 1000).unref();
  #activity = '';
  #stageBegan = performance.now();
  #lastPrinted = performance.now();

  show(event: RepairEvent): void {
    if (event.type === 'stage') this.#stageBegan = performance.now();
    if (event.type === 'activity') this.#activity = `${spendText(event.spend)} | ${withoutControlCodes(event.message)}`;
    const line = lineOf(event);
    if (line !== undefined) this.#print(line);
    else if (process.stderr.isTTY) this.#showActivity();
  }

  close(): void {
    clearInterval(this.#ticker);
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }

  #print(line: string): void {
    notice(line);
    this.#lastPrinted = performance.now();
  }

  #showActivity(): void {
    const { stderr } = process;
    const width = stderr.isTTY ? (stderr.columns || 80) - 3 : FINDING_CHARACTERS;
    const line = `  ${headline(`${durationText(secondsSince(this.#stageBegan))} | ${this.#activity}`, width)}`;
    if (stderr.isTTY) stderr.write(CLEAR_LINE + painter(stderr)('dim', line));
    else if (secondsSince(this.#lastPrinted) >= QUIET_SECONDS) this.#print(line);
  }
}

export function repairSummary(result: RepairResult): string {
  const paint = painter(process.stdout);
  const { verdict, candidates, selected, expectations, out, patch } = result;
  const indented = (sign: string, text: string): string => withoutControlCodes(text).replace(/^/gm, `    ${sign} `);
  return [
    ...(candidates.length > 0 ? ['', paint('bold', 'Candidates')] : []),
    ...candidates.map(({ status, duplicateOf }, index) =>
      [
        `  Candidate ${index}: ${status}`,
        duplicateOf === undefined ? '' : ` of ${duplicateOf}`,
        index === selected ? ', selected' : '',
      ].join(''),
    ),
    '',
    paint(['bold', COLOURS[verdict]], `Verdict: ${verdict}`),
    ...evidenceOf(result).map(
      ({ holds, text }) => `  ${holds ? paint('green', '✓') : paint('yellow', '!')} ${withoutControlCodes(text)}`,
    ),
    ...expectations.flatMap((one) => [
      `    ${withoutControlCodes(one.file)}:${one.line}`,
      indented('-', one.old),
      indented('+', one.new),
    ]),
    '',
    `Spent:  ${spendText(result)}, ${durationText(result.seconds)}`,
    ...(patch ? [`Patch:  ${join(out, 'patch.diff')}`] : []),
    ...(result.pullRequest ? [`Commit: ${join(out, 'pull-request.patch')} (for git am)`] : []),
    `Report: ${join(out, 'report.html')}`,
    ...(result.stopped ? ['To go on, run the same command with --resume, and a larger budget if one is spent.'] : []),
  ].join('\n');
}
