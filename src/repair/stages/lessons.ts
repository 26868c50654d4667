// What the next candidate's agent learns from the earlier candidates.
import { parsePatch } from 'diff';
import { abridgeForPrompt, promptNotice } from '../../roles/roles.js';
import type { Reproduction } from '../record/findings.js';
import type { RunContext } from '../run-context.js';
import { judge, type JudgeRequest } from '../server/judge.js';
import { failureValues } from './patch-tools.js';

export interface Lessons {
  /**
   * Why each failed candidate failed. Working ones are not shown, so two candidates that agree have done so
   * independently.
   */
  attempts: object[];
  /** For each patch that was compiled and passed the whole suite, the files that it changes. */
  workingFiles: string[];
}

export const NO_LESSONS: Lessons = { attempts: [], workingFiles: [] };

const EARLIER_PATCH_CHARACTERS = 4000;

const filesOf = (patch: string): string => JSON.stringify(parsePatch(patch).map(({ newFileName }) => newFileName));

/**
 * If a working patch changes the same files, this one runs only its nearest tests now. It runs the whole suite if it is
 * selected.
 */
export function checksFor(
  patch: string,
  reproduction: Reproduction | undefined,
  { workingFiles }: Lessons,
): JudgeRequest {
  return { candidates: [patch], reproduction, finalists: workingFiles.includes(filesOf(patch)) ? 0 : 1 };
}

/** SubmitPatch has made the same runs, so this costs nothing for a candidate that was submitted. */
export async function learnFrom(
  run: RunContext,
  { patch, summary, gaveUp }: { patch: string; summary: string; gaveUp: boolean },
  reproduction: Reproduction | undefined,
  before: Lessons,
): Promise<Lessons> {
  const [report] = (await judge(run, checksFor(patch, reproduction, before), run.untimed)).candidates;
  if (!report || report.status === 'not-judged' || (!patch && !gaveUp)) return before;
  if (report.status === 'valid' || report.status === 'changes-expectation') {
    const wasCompiled = report.changedLines?.every(({ compiled }) => compiled);
    return wasCompiled ? { ...before, workingFiles: [...before.workingFiles, filesOf(patch)] } : before;
  }
  const diff = abridgeForPrompt(patch.trimEnd(), EARLIER_PATCH_CHARACTERS);
  const attempt = { summary, diff, outcome: promptNotice(`failed-${report.status}`), ...failureValues(report) };
  return { ...before, attempts: [...before.attempts, attempt] };
}
