// What the Selector is shown of the candidates that are left.
import { parsePatch } from 'diff';
import { digest } from '../../support/digest.js';
import type { Model } from '../../models/providers.js';
import { abridgeForPrompt } from '../../roles/roles.js';
import type { CandidateReport, Selection } from '../../schemas/selection.js';
import { maxPartCharacters } from '../agent/conversation.js';
import { inTurn, type RunContext } from '../run-context.js';
import { readExcerpts, type LineRange, widened } from './excerpts.js';
import type { IssueAnalysis, Candidate } from './generate.js';

export interface Finalist extends Candidate {
  /** Its index among all candidates. */
  index: number;
  report: CandidateReport;
}

/**
 * One prompt can't compare more than this many. The patches that are left out have the fewest votes and the most lines.
 */
const MOST_FINALISTS = 10;
const MARGIN = 12;
const SHOWN_EXPECTATIONS = 20;

/** Best first. */
export function finalistsOf(candidates: Candidate[], selection: Selection): Finalist[] {
  return selection.ranking
    .slice(0, MOST_FINALISTS)
    .map((index) => ({ ...inTurn(candidates, index), index, report: inTurn(selection.candidates, index) }));
}

/** Goes into a conversation's name, so that a resumed run with other finalists does not take its answer. */
export const finalistsDigest = (shown: Finalist[]): string =>
  digest(shown.map(({ patch }) => patch).join()).slice(0, 6);

function changedSpans({ patch }: Candidate): LineRange[] {
  return parsePatch(patch).flatMap(({ oldFileName = '', hunks }) =>
    hunks.map(({ oldStart, oldLines }) => ({
      file: oldFileName.replace(/^a\//, ''),
      line: oldStart,
      endLine: oldStart + oldLines,
    })),
  );
}

/** The values of the Selector's task: the defect region as it is in ROOT, and each finalist with its evidence. */
export async function selectorValues(
  run: RunContext,
  analysis: IssueAnalysis,
  shown: Finalist[],
  model: Model,
): Promise<object> {
  const { toolchain, reproduction, localization } = analysis;
  // They are sorted by index, so that every ballot's prompt is the same up to the list of candidates.
  const changed = shown.toSorted((a, b) => a.index - b.index).flatMap(changedSpans);
  const region = widened([...localization.shortlist.slice(0, 3), ...changed], MARGIN);
  return {
    toolchain,
    reproduction,
    entities: localization.shortlist,
    excerpts: await readExcerpts(run, region, maxPartCharacters(model) / 2),
    finalists: shown.map(({ patch, summary, report }, number) => ({
      ...report,
      number,
      summary,
      patch: abridgeForPrompt(patch, Math.floor((2 * maxPartCharacters(model)) / shown.length)),
      expectations: report.expectations?.slice(0, SHOWN_EXPECTATIONS) ?? [],
      extraPassed: report.extraTests?.filter((outcome) => outcome === 'passed').length,
      suite: report.tests,
      passesReproduction: report.reproduction === 'passed',
    })),
  };
}
