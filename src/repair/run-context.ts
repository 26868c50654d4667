import type { Model } from '../models/providers.js';
import type { CallContext } from '../support/progress.js';
import type { RunEvent } from './events.js';
import type { RepairRequest } from './options.js';
import type { RepairStage } from './record/findings.js';
import { secondsSince } from './record/trajectory.js';
import type { RunRecord } from './record/record.js';
import type { Connection } from './server/connection.js';

/** One stretch of a run, from its start or a resume to its end or an interruption. */
export interface RunContext {
  request: RepairRequest;
  models: Model[];
  record: RunRecord;
  server: Connection;
  /** Only the user can interrupt it. It is for quick calls, and for SelectPatch, which is told the time that is left. */
  supervision: CallContext;
  /** For all other work, which ends early enough to leave selection some of the time. */
  timed: CallContext;
  emit(event: RunEvent): void;
  /** Model calls that have been sent and not answered. */
  asking: number;
  /** Why no more model calls are made. The run then ends with the best patch so far, and can be resumed. */
  stopped?: string;
  /** Set where a model's failure is why. */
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

/** The models take candidates and ballots in turn. */
export function inTurn<T>(list: readonly T[], turn: number): T {
  const item = list[turn % list.length];
  if (item === undefined) throw new RangeError('The list is empty');
  return item;
}
