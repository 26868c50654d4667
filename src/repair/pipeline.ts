// The stages in their order, from an issue to a run's result.
import { withinTimeBudget } from './agent/budget.js';
import { contextText, PRESETS } from './presets.js';
import type { RunRecord } from './record/record.js';
import { resultSchema, type RunResult } from './record/result.js';
import { ENDINGS, spendOf } from './record/trajectory.js';
import { inStage, type RunContext } from './run-context.js';
import { type Candidate, generate, type IssueAnalysis } from './stages/generate.js';
import { localizationBy, localize } from './stages/localize.js';
import { prepare, UNPREPARED } from './stages/prepare.js';
import { writePullRequest } from './stages/pull-request.js';
import { reproduce, sandboxPathsOf } from './stages/reproduce.js';
import { type SelectionOutcome, NO_CHOICE, select } from './stages/select.js';

/** What went wrong with the models, which the verdict alone would hide. */
function warningsOf({ trajectories, turns }: RunRecord): string[] {
  const byModel = new Map(turns.flatMap(({ model, warning }) => (warning ? [[model, warning]] : [])));
  const ended = trajectories.flatMap(({ name, ending, error }) =>
    ending && error ? `${name} ${ENDINGS[ending]}: ${error}` : [],
  );
  return [...byModel.values(), ...ended];
}

function totalsOf({ record, stopped }: RunContext): Partial<RunResult> {
  const { seconds, stageSeconds } = record;
  return { ...spendOf(record.turns), seconds, stageSeconds, stopped, warnings: warningsOf(record) };
}

async function resultOf(
  run: RunContext,
  analysis: IssueAnalysis,
  candidates: Candidate[],
  choice: SelectionOutcome,
): Promise<RunResult> {
  const { reproduction, localization, toolchain } = analysis;
  return resultSchema.parse({
    ...choice,
    ...totalsOf(run),
    reasons: choice.gaps,
    expectations: choice.reports[choice.selected ?? -1]?.expectations ?? [],
    applied: false,
    unconfined: run.request.sandbox.unconfined ?? false,
    reproduction: reproduction
      ? { ...reproduction, sandbox: await sandboxPathsOf(run, reproduction, toolchain) }
      : null,
    localization: { by: localization.byAgent ? 'agent' : 'ranking', entities: localization.shortlist },
    candidates: candidates.map(({ format, context, ...candidate }, index) => ({
      ...candidate,
      ...choice.reports[index],
      editFormat: format,
      context: contextText(context),
    })),
  });
}

async function analyze(run: RunContext): Promise<IssueAnalysis> {
  const { preset, parts } = run.request;
  if (preset === 'shell')
    return { toolchain: undefined, reproduction: undefined, localization: localizationBy(UNPREPARED.ranking) };
  const preparation = (await inStage(run, 'prepare', () => withinTimeBudget(run, prepare(run)))) ?? UNPREPARED;
  const { toolchain, ranking } = preparation;
  const reproduction = parts.reproducer
    ? await inStage(run, 'reproduce', () => reproduce(run, preparation))
    : undefined;
  const localization = run.stopped
    ? localizationBy(ranking)
    : await inStage(run, 'localize', () => localize(run, ranking, reproduction));
  return { toolchain, reproduction, localization };
}

export async function runStages(run: RunContext): Promise<RunResult> {
  const analysis = await analyze(run);
  // After a model's failure no new candidate is written, but a resumed run may have earlier ones to choose from.
  const hasCandidates = run.record.trajectories.some(({ role }) => role === PRESETS[run.request.preset].role);
  if (run.failure && !hasCandidates) throw run.failure;
  const candidates = await inStage(run, 'generate', () => generate(run, analysis));
  if (run.failure && !candidates.some(({ patch }) => patch)) throw run.failure;
  const choice =
    candidates.length > 0 ? await inStage(run, 'select', () => select(run, analysis, candidates)) : NO_CHOICE;
  const result = await resultOf(run, analysis, candidates, choice);
  if (!result.patch) return result;
  // The fix is saved before work on the test begins, so that an interruption does not lose it.
  run.record.write('patch.diff', result.patch);
  const pullRequest = await inStage(run, 'pull-request', () => writePullRequest(run, analysis, result));
  return { ...result, ...totalsOf(run), pullRequest };
}
