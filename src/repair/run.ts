import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { UserError } from '../config/errors.js';
import { realPath } from '../config/file-system.js';
import { checkIssueText } from '../config/issue-text.js';
import { costOf } from '../config/models/catalogue.js';
import { type Model, openModels } from '../config/models/providers.js';
import type { Progress } from '../config/progress.js';
import { loadSettings } from '../config/settings.js';
import { secondsLeft, withinTimeBudget } from './agent/budget.js';
import type { RunEvent, RepairEvent } from './events.js';
import type { RepairOptions, RepairRequest } from './options.js';
import { claimRunFolder, makeRunFolder } from './record/folder.js';
import { RunRecord } from './record/record.js';
import { type RunResult, resultOf, resultSchema, writeReproduction } from './record/result.js';
import { spendOf } from './record/trajectory.js';
import { reportPage } from './report/report.js';
import { Connection, unlessToolFails } from './server/connection.js';
import type { RunContext } from './run-context.js';
import { generate } from './stages/generate.js';
import { isOutdated, judgeAgain } from './stages/judge-again.js';
import { localize } from './stages/localize.js';
import { findToolchain, reproduce } from './stages/reproduce.js';
import { NO_CHOICE, select } from './stages/select.js';

export interface RepairResult extends RunResult {
  /** The run's folder. */
  out: string;
}

export interface RepairObserver {
  signal?: AbortSignal;
  onEvent?: (event: RepairEvent) => void;
}

/** What `setTimeout` can hold. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Of the time that is left, this much is kept from the roles, so that their patches can be judged. */
const SELECTION_SHARE = 0.25;
const MOST_JUDGEMENTS = 3;

async function runStages(run: RunContext): Promise<RunResult> {
  const toolchain = await withinTimeBudget(run, findToolchain(run));
  const reproduction = run.request.parts.reproducer ? await reproduce(run, toolchain) : undefined;
  // A run that stops while reproducing has not found out that there is no reproduction, so it must rank nothing yet.
  const found = run.stopped ? undefined : await withinTimeBudget(run, localize(run, reproduction));
  const localization = found ?? { shortlist: [], byAgent: false, ranking: [] };
  const analysis = { toolchain, reproduction, localization };
  const candidates = await generate(run, analysis);
  if (run.failure && !candidates.some(({ patch }) => patch)) throw run.failure;
  const choice = candidates.length > 0 ? await select(run, analysis, candidates) : NO_CHOICE;
  return resultOf(run, analysis, candidates, choice);
}

/** The result of a run that has nothing left to do. */
function finishedResult({ record, request }: RunContext): RunResult | undefined {
  const plan = ({ models, preset, candidates, seed, parts }: RepairOptions): unknown[] => [
    models,
    preset,
    candidates,
    seed,
    parts,
  ];
  if (!record.earlierOptions || !isDeepStrictEqual(plan(record.earlierOptions), plan(request))) return undefined;
  const result = record.read('result.json', resultSchema);
  return result?.stopped === undefined ? result : undefined;
}

function publish({ record, request }: RunContext, result: RunResult): void {
  writeReproduction(record, result);
  record.write('patch.diff', result.patch);
  record.write('report.html', reportPage(request, result, record.trajectories));
  record.writeJson('result.json', result);
}

async function apply(run: RunContext, result: RunResult): Promise<RunResult> {
  const { server, supervision, record } = run;
  await unlessToolFails(server.result('ApplyPatch', { patch: result.patch }, z.object({}), supervision), (message) => {
    throw new UserError(`The patch was not applied: ${message}`, `It is in ${record.folder}/patch.diff.`);
  });
  const applied = { ...result, applied: true };
  publish(run, applied);
  return applied;
}

async function completeRun(run: RunContext): Promise<RunResult> {
  const { record, request, server, models } = run;
  run.emit({ type: 'start', out: record.folder, resumed: record.earlierOptions !== undefined });
  const nothing = spendOf([]).tokens;
  for (const { id } of models.filter((model) => request.budget.cost !== undefined && costOf(model, nothing) === null))
    run.emit({ type: 'warning', message: `${id} has no known price, so the budget of money does not bind it.` });
  await server.open(request.root, request.sandbox);
  let result = finishedResult(run);
  if (!result) {
    record.remove('result.json');
    try {
      result = await runStages(run);
    } finally {
      record.save();
    }
    publish(run, result);
  }
  if (result.applied) {
    run.emit({
      type: 'warning',
      message: 'The patch was applied earlier. Its verdict is that of the checkout then.',
    });
    return result;
  }
  for (let round = 0; await isOutdated(run, result); round++) {
    if (round === MOST_JUDGEMENTS)
      throw new UserError('The checkout keeps changing, so no verdict holds for it.', 'Let it rest, and add --resume.');
    result = await judgeAgain(run, result);
    publish(run, result);
  }
  return request.apply && result.verdict === 'verified' ? apply(run, result) : result;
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
  const supervision = { signal, onProgress };
  const timed = { signal: AbortSignal.any([deadline.signal, ...(signal ? [signal] : [])]), onProgress };
  const server = new Connection();
  try {
    return await completeRun({ request, models, record, server, supervision, timed, emit, asking: 0 });
  } finally {
    clearTimeout(timer);
    await server.close();
  }
}

/** From an issue to a verdict. Throws a `UserError`, or the signal's reason; either way the run can be resumed. */
export async function repairIssue(given: RepairRequest, observer: RepairObserver = {}): Promise<RepairResult> {
  const request = { ...given, root: realPath(given.root), issue: checkIssueText(given.issue) };
  const models = openModels(request.models, loadSettings().models, request.baseUrl);
  const out = makeRunFolder(request);
  const release = claimRunFolder(out);
  try {
    return { ...(await runInFolder(out, request, models, observer)), out };
  } finally {
    release();
  }
}
