import { realpathSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { UserError } from '../config/errors.js';
import { checkIssueText } from '../config/issue-text.js';
import { costOf } from '../config/models/catalogue.js';
import { type Model, openModels } from '../config/models/providers.js';
import type { Progress } from '../config/progress.js';
import { loadSettings } from '../config/settings.js';
import { secondsLeft, unlessTimeIsUp } from './agent/budget.js';
import type { Happening, RepairEvent } from './events.js';
import type { RepairOptions, RepairRequest } from './options.js';
import { claimRunFolder, makeRunFolder } from './record/folder.js';
import { RunRecord } from './record/record.js';
import { type Result, resultOf, resultSchema, writeReproduction } from './record/result.js';
import { spendOf } from './record/trajectory.js';
import { reportPage } from './report/report.js';
import { Connection, unlessToolFails } from './server/connection.js';
import type { Sitting } from './sitting.js';
import { generate } from './stages/generate.js';
import { isOutdated, judgeAgain } from './stages/judge-again.js';
import { localize } from './stages/localize.js';
import { findToolchain, reproduce } from './stages/reproduce.js';
import { NO_CHOICE, select } from './stages/select.js';

export interface RepairResult extends Result {
  /** The run's folder. */
  out: string;
}

export interface Watching {
  signal?: AbortSignal;
  onEvent?: (event: RepairEvent) => void;
}

/** What `setTimeout` can hold. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Of the time that is left, this much is kept from the roles, so that their patches can be judged. */
const SELECTION_SHARE = 0.25;
const MOST_JUDGEMENTS = 3;

async function runStages(sitting: Sitting): Promise<Result> {
  const toolchain = await unlessTimeIsUp(sitting, findToolchain(sitting));
  const reproduction = sitting.request.parts.reproducer ? await reproduce(sitting, toolchain) : undefined;
  // A run that stops while reproducing has not found out that there is no reproduction, so it must rank nothing yet.
  const found = sitting.stopped ? undefined : await unlessTimeIsUp(sitting, localize(sitting, reproduction));
  const localization = found ?? { shortlist: [], byAgent: false, ranking: [] };
  const briefing = { toolchain, reproduction, localization };
  const candidates = await generate(sitting, briefing);
  if (sitting.failure && !candidates.some(({ patch }) => patch)) throw sitting.failure;
  const choice = candidates.length > 0 ? await select(sitting, briefing, candidates) : NO_CHOICE;
  return resultOf(sitting, briefing, candidates, choice);
}

/** The result of a run that has nothing left to do. */
function finishedResult({ record, request }: Sitting): Result | undefined {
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

function publish({ record, request }: Sitting, result: Result): void {
  writeReproduction(record, result);
  record.write('patch.diff', result.patch);
  record.write('report.html', reportPage(request, result, record.trajectories));
  record.writeJson('result.json', result);
}

async function apply(sitting: Sitting, result: Result): Promise<Result> {
  const { server, supervision, record } = sitting;
  await unlessToolFails(server.result('ApplyPatch', { patch: result.patch }, z.object({}), supervision), (message) => {
    throw new UserError(`The patch was not applied: ${message}`, `It is in ${record.folder}/patch.diff.`);
  });
  const applied = { ...result, applied: true };
  publish(sitting, applied);
  return applied;
}

async function sit(sitting: Sitting): Promise<Result> {
  const { record, request, server, models } = sitting;
  sitting.emit({ type: 'start', out: record.folder, resumed: record.earlierOptions !== undefined });
  const nothing = spendOf([]).tokens;
  for (const { id } of models.filter((model) => request.budget.cost !== undefined && costOf(model, nothing) === null))
    sitting.emit({ type: 'warning', message: `${id} has no known price, so the budget of money does not bind it.` });
  await server.open(request.root, request.sandbox);
  let result = finishedResult(sitting);
  if (!result) {
    record.remove('result.json');
    try {
      result = await runStages(sitting);
    } finally {
      record.save();
    }
    publish(sitting, result);
  }
  if (result.applied) {
    sitting.emit({
      type: 'warning',
      message: 'The patch was applied earlier. Its verdict is that of the checkout then.',
    });
    return result;
  }
  for (let round = 0; await isOutdated(sitting, result); round++) {
    if (round === MOST_JUDGEMENTS)
      throw new UserError('The checkout keeps changing, so no verdict holds for it.', 'Let it rest, and add --resume.');
    result = await judgeAgain(sitting, result);
    publish(sitting, result);
  }
  return request.apply && result.verdict === 'verified' ? apply(sitting, result) : result;
}

async function sitIn(folder: string, request: RepairRequest, models: Model[], watching: Watching): Promise<Result> {
  const { signal, onEvent } = watching;
  const redact = (text: string): string => models.reduce((rest, model) => model.redact(rest), text);
  const record = new RunRecord(folder, request, redact);
  const emit = (happening: Happening): void => onEvent?.({ ...happening, spend: spendOf(record.turns) });
  const onProgress = ({ message }: Progress): void => emit({ type: 'activity', message });
  const deadline = new AbortController();
  const forRoles = secondsLeft({ request, record }) * (1 - SELECTION_SHARE) * 1000;
  const timer = setTimeout(() => deadline.abort(), Math.min(forRoles, LONGEST_TIMER_MS));
  const supervision = { signal, onProgress };
  const timed = { signal: AbortSignal.any([deadline.signal, ...(signal ? [signal] : [])]), onProgress };
  const server = new Connection();
  try {
    return await sit({ request, models, record, server, supervision, timed, emit, asking: 0 });
  } finally {
    clearTimeout(timer);
    await server.close();
  }
}

/** From an issue to a verdict. Throws a `UserError`, or the signal's reason; either way the run can be resumed. */
export async function repairIssue(given: RepairRequest, watching: Watching = {}): Promise<RepairResult> {
  const request = { ...given, root: realpathSync(given.root), issue: checkIssueText(given.issue) };
  const models = openModels(request.models, loadSettings().models, request.baseUrl);
  const out = makeRunFolder(request);
  const release = claimRunFolder(out);
  try {
    return { ...(await sitIn(out, request, models, watching)), out };
  } finally {
    release();
  }
}
