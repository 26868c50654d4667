import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { UserError } from '../support/errors.js';
import { realPath } from '../support/file-system.js';
import { checkIssueText } from '../schemas/issue-text.js';
import { costOf } from '../models/catalogue.js';
import { type Model, openModels } from '../models/providers.js';
import type { Progress } from '../support/progress.js';
import { loadSettings } from '../config/settings.js';
import { secondsLeft } from './agent/budget.js';
import type { RepairEvent, RunEvent } from './events.js';
import { mailboxOf, withoutTest } from './export/mailbox.js';
import { writeReproduction } from './export/reproduction.js';
import type { RepairOptions, RepairRequest } from './options.js';
import { runStages } from './pipeline.js';
import { withPresetParts } from './presets.js';
import { claimRunFolder, makeRunFolder } from './record/folder.js';
import { RunRecord } from './record/record.js';
import { resultSchema, type RunResult } from './record/result.js';
import { spendOf } from './record/trajectory.js';
import { reportPage } from './report/report.js';
import type { RunContext } from './run-context.js';
import { Connection, unlessToolFails } from './server/connection.js';
import { isOutdated, judgeAgain } from './stages/judge-again.js';

export interface RepairResult extends RunResult {
  /** The run's folder. */
  out: string;
}

export interface RepairObserver {
  signal?: AbortSignal;
  onEvent?: (event: RepairEvent) => void;
}

/** The longest delay that `setTimeout` accepts. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The roles may not use this fraction of the remaining time, so that their patches can still be judged. */
const SELECTION_SHARE = 0.25;
const MOST_JUDGEMENTS = 3;

/** The result of a run that has nothing left to do. */
function finishedResult({ record, request }: RunContext): RunResult | undefined {
  const plan = ({ models, preset, candidates, seed, parts, regressionTest = true }: RepairOptions): unknown[] => [
    models,
    preset,
    candidates,
    seed,
    parts,
    regressionTest,
  ];
  if (!record.earlierOptions || !isDeepStrictEqual(plan(record.earlierOptions), plan(request))) return undefined;
  const result = record.read('result.json', resultSchema);
  if (!result || result.stopped !== undefined) return undefined;
  if (result.pullRequest || !result.patch) return result;
  return {
    ...result,
    pullRequest: withoutTest(result, 'This run was made by an older release, which did not write regression tests.'),
  };
}

function publish({ record, request }: RunContext, result: RunResult): void {
  writeReproduction(record, result);
  record.write('patch.diff', result.patch);
  if (result.pullRequest) record.write('pull-request.patch', mailboxOf(result.pullRequest, request.author));
  else record.remove('pull-request.patch');
  record.write('report.html', reportPage(request, result, record.trajectories));
  record.writeJson('result.json', result);
}

async function apply(run: RunContext, result: RunResult): Promise<RunResult> {
  const { server, untimed, record, request } = run;
  const { patch } = (request.applyTest && result.pullRequest) || result;
  await unlessToolFails(server.result('ApplyPatch', { patch }, z.object({}), untimed), (message) => {
    throw new UserError(`The patch was not applied: ${message}`, `It is in ${record.folder}/patch.diff.`);
  });
  const applied = { ...result, applied: true };
  publish(run, applied);
  return applied;
}

async function completeRun(run: RunContext): Promise<RunResult> {
  const { record, request, server, models } = run;
  run.emit({ type: 'start', out: record.folder, resumed: record.earlierOptions !== undefined, budget: request.budget });
  const nothing = spendOf([]).tokens;
  for (const { id } of models.filter((model) => request.budget.cost !== undefined && costOf(model, nothing) === null))
    run.emit({ type: 'warning', message: `${id} has no known price, so the budget of money does not bind it.` });
  await server.open(request.root, request.sandbox);
  let result = finishedResult(run);
  if (!result) {
    for (const file of ['result.json', 'pull-request.patch']) record.remove(file);
    try {
      result = await runStages(run);
    } finally {
      record.save();
    }
  }
  publish(run, result);
  if (result.applied) {
    run.emit({
      type: 'warning',
      message: 'The patch was applied earlier. Its verdict is about the checkout as it was at that time.',
    });
    return result;
  }
  for (let round = 0; await isOutdated(run, result); round++) {
    if (round === MOST_JUDGEMENTS)
      throw new UserError(
        'The checkout keeps changing while the patch is judged, so no verdict is valid for it.',
        'Stop changing its files, and run again with --resume.',
      );
    result = await judgeAgain(run, result);
    publish(run, result);
  }
  return (request.apply || request.applyTest) && result.verdict === 'verified' ? apply(run, result) : result;
}

async function runInFolder(
  folder: string,
  request: RepairRequest,
  models: Model[],
  observer: RepairObserver,
): Promise<RunResult> {
  const { signal, onEvent } = observer;
  const redact = (text: string): string => models.reduce((rest, model) => model.redact(rest), text);
  const record = new RunRecord(folder, request, redact);
  const emit = (event: RunEvent): void => onEvent?.({ ...event, spend: spendOf(record.turns) });
  const onProgress = ({ message }: Progress): void => emit({ type: 'activity', message });
  const deadline = new AbortController();
  const forRoles = secondsLeft({ request, record }) * (1 - SELECTION_SHARE) * 1000;
  const timer = setTimeout(() => deadline.abort(), Math.min(forRoles, LONGEST_TIMER_MS));
  const untimed = { signal, onProgress };
  const timed = { signal: AbortSignal.any([deadline.signal, ...(signal ? [signal] : [])]), onProgress };
  const server = new Connection();
  try {
    return await completeRun({ request, models, record, server, untimed, timed, emit, pendingModelCalls: 0 });
  } finally {
    clearTimeout(timer);
    await server.close();
  }
}

/** From an issue to a verdict. Throws a `UserError`, or the signal's reason; either way the run can be resumed. */
export async function repairIssue(given: RepairRequest, observer: RepairObserver = {}): Promise<RepairResult> {
  const request = { ...withPresetParts(given), root: realPath(given.root), issue: checkIssueText(given.issue) };
  const models = openModels(request.models, loadSettings().models, request.baseUrl);
  const out = makeRunFolder(request);
  const release = claimRunFolder(out);
  try {
    return { ...(await runInFolder(out, request, models, observer)), out };
  } finally {
    release();
  }
}
