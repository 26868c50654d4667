import { basename } from 'node:path';
import { parsePatch } from 'diff';
import Mustache from 'mustache';
import { type ChangedLines, executionText } from '../../schemas/selection.js';
import { count } from '../../support/text.js';
import type { RepairRequest } from '../options.js';
import type { RunResult } from '../record/result.js';
import {
  type RecordedCall,
  costText,
  ENDINGS,
  spendOf,
  tokensText,
  type Trajectory,
  type Turn,
} from '../record/trajectory.js';
import { durationText, evidenceOf, headline, stageTimes } from './evidence.js';
import { matrixOf } from './matrix.js';
import { PAGE, PARTS } from './template.js';

const TONES: Record<string, string> = {
  verified: 'good',
  valid: 'good',
  'needs-review': 'unsure',
  unverified: 'unsure',
  'changes-expectation': 'unsure',
  duplicate: '',
  'no-op': '',
  'not-judged': '',
};

const LINE_TONES: Record<string, string> = { '+': 'good', '-': 'bad', '@': 'faint' };
const LINE_CHARACTERS = 120;

interface DiffLine {
  tone: string;
  line: string;
  /** Whether an added line was compiled and what ran it. Mustache would look for an absent one in the outer views. */
  note: string;
}

/** An edit that did not apply may not be a diff, so it is shown as it was written. */
function diffLines(patch: string, changed: ChangedLines[] = [], applies = true): DiffLine[] {
  if (!applies) return [{ tone: '', line: patch, note: '' }];
  return parsePatch(patch).flatMap(({ oldFileName = '', newFileName = '', hunks }) => {
    const file = (newFileName === '/dev/null' ? oldFileName : newFileName).replace(/^[ab]\//, '');
    const noteAt = (number: number): string => {
      const range = changed.find((own) => own.file === file && own.line <= number && number <= own.endLine);
      return (range && executionText(range)) ?? '';
    };
    const rows = hunks.flatMap(({ oldStart, newStart, lines }) => {
      let number = newStart - 1;
      return [`@@ line ${oldStart}`, ...lines].map((line) => {
        const sign = line.charAt(0);
        if (sign === '+' || sign === ' ') number++;
        return { tone: LINE_TONES[sign] ?? '', line: line.trimEnd(), note: sign === '+' ? noteAt(number) : '' };
      });
    });
    return [{ tone: 'file', line: file, note: '' }, ...rows];
  });
}

function callView({ name, input, result }: RecordedCall): object {
  return {
    name,
    tone: result?.isError ? 'bad' : '',
    gist: headline(JSON.stringify(input ?? {}), LINE_CHARACTERS),
    input: JSON.stringify(input ?? {}, null, 2),
    result: result?.text ?? 'The run stopped before this call was answered.',
  };
}

function trajectoryView({ name, system, task, turns, ending, error }: Trajectory): object {
  return {
    name,
    system,
    task,
    ending: [count(turns.length, 'turn'), ending ? ENDINGS[ending] : 'unfinished', error].filter(Boolean).join(' · '),
    steps: turns.map(({ text, calls }, at) => ({ number: at + 1, text, calls: calls.map(callView) })),
  };
}

function costRow(name: string, turns: Turn[]): object {
  const { tokens, cost } = spendOf(turns);
  const counts = [turns.length, tokens.input, tokens.cacheRead, tokens.output];
  return {
    name,
    model: [...new Set(turns.map(({ model }) => model))].join(', '),
    amounts: [...counts.map((amount) => amount.toLocaleString('en')), costText(cost, 'unknown')],
  };
}

function candidateViews(result: RunResult): object {
  const { columns, rows } = matrixOf(result);
  const candidates = result.candidates.map((candidate, index) => ({
    ...candidate,
    index,
    isChosen: index === result.selected,
    tone: TONES[candidate.status] ?? 'bad',
    status: candidate.duplicateOf === undefined ? candidate.status : `duplicate of ${candidate.duplicateOf}`,
    stages: candidate.stages.join(', '),
    cells: rows[index],
    ballotsWon: result.ballots.filter((ballot) => ballot.candidate === index).length || '–',
    diff: diffLines(candidate.patch, candidate.changedLines, candidate.status !== 'does-not-apply'),
  }));
  const chosen = candidates.find(({ isChosen }) => isChosen);
  return {
    columns,
    candidates,
    chosen: chosen && { summary: chosen.summary, diff: diffLines(result.patch, chosen.changedLines) },
  };
}

/** The page shows the fix already, so this shows only the files of the diff that the regression test changes. */
function pullRequestView({ pullRequest, patch }: RunResult): object | undefined {
  const added = pullRequest?.patch.split(/^(?=diff --git )/m).filter((file) => !patch.includes(file)) ?? [];
  return pullRequest && { ...pullRequest, diff: added.length > 0 ? diffLines(added.join('')) : [] };
}

/** `report.html`. */
export function reportPage({ issue, root }: RepairRequest, result: RunResult, trajectories: Trajectory[]): string {
  const { verdict, turns, tokens, cost, seconds, localization, build } = result;
  const figures = {
    Candidates: result.candidates.length,
    'Model calls': turns,
    Tokens: tokensText(tokens.input + tokens.output),
    Cost: costText(cost, 'unknown'),
    Time: durationText(seconds),
  };
  const view = {
    ...candidateViews(result),
    verdict,
    tone: TONES[verdict] ?? 'bad',
    issue,
    title: headline(issue.replace(/^#+ /, ''), LINE_CHARACTERS),
    project: basename(root),
    build,
    evidence: evidenceOf(result).map(({ holds, text }) => ({ tone: holds ? 'good' : 'unsure', text })),
    figures: Object.entries(figures).map(([label, value]) => ({ label, value })),
    pullRequest: pullRequestView(result),
    stageTimes: stageTimes(result),
    expectations: result.expectations,
    reproduction: result.reproduction,
    locatedBy: localization.by,
    entities: localization.entities.map((entity) => ({ ...entity, why: entity.evidence ?? '' })),
    extraTests: result.extraTests.map((test, index) => ({ ...test, index })),
    ballots: result.ballots.map((ballot) => ({ ...ballot, order: ballot.order.join(', ') })),
    trajectories: trajectories.map(trajectoryView),
    costColumns: ['Turns', 'Tokens in', 'Of those, cached', 'Tokens out', 'Cost'],
    costs: [
      ...trajectories.map((one) => costRow(one.name, one.turns)),
      costRow(
        'Total',
        trajectories.flatMap((one) => one.turns),
      ),
    ],
  };
  return Mustache.render(PAGE, view, PARTS);
}
