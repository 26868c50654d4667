import type { Model } from '../models/providers.js';
import type { CallContext } from '../support/progress.js';
import type { RunEvent } from './events.js';
import type { RepairRequest } from './options.js';
import type { RepairStage } from './record/findings.js';
import { secondsSince } from './record/trajectory.js';
import type { RunRecord } from './record/record.js';
import type { Connection } from './server/connection.js';

/** The state of a run, from when it starts or resumes until it ends or is interrupted. */
export interface RunContext {
  request: RepairRequest;
  models: Model[];
  record: RunRecord;
  server: Connection;
  /** For quick calls, and for SelectPatch, which is told how much time is left. Only the user can abort it. */
  untimed: CallContext;
  /** For all other work. It is aborted early enough to leave some of the time budget for selection. */
  timed: CallContext;
  emit(event: RunEvent): void;
  /** Model calls that have been sent and not answered. */
  pendingModelCalls: number;
  /** Why no more model calls are made. The run then ends with the best patch so far, and can be resumed. */
  stopped?: string;
  /** The model's failure, if that is why the run stopped. */
  failure?: Error;
}

/** Runs a stage, and shows and records how long it took. */
export async function inStage<T>(run: RunContext, stage: RepairStage, work: () => Promise<T>): Promise<T> {
  const began = performance.now();
  run.emit({ type: 'stage', stage });
  const result = await work().finally(() => run.record.addStageSeconds(stage, secondsSince(began)));
  run.emit({ type: 'stage-end', stage, seconds: secondsSince(began) });
  return result;
}

/** Picks from a list in rotation, which is how the models share the candidates and the ballots. */
export function inTurn<T>(list: readonly T[], turn: number): T {
  const item = list[turn % list.length];
  if (item === undefined) throw new RangeError('The list is empty');
  return item;
}
