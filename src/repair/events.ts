import type { RepairOptions } from './options.js';
import type { RepairStage } from './record/findings.js';
import type { Spend } from './record/trajectory.js';

export type RunEvent =
  /** The run has its folder. */
  | { type: 'start'; out: string; resumed: boolean; budget: RepairOptions['budget'] }
  | { type: 'stage'; stage: RepairStage }
  | { type: 'stage-end'; stage: RepairStage; seconds: number }
  /** What is going on now. The next one replaces it. */
  | { type: 'activity'; message: string }
  /** What a stage found, or what became of a candidate. */
  | { type: 'finding'; message: string }
  /** Something went wrong, and the run goes on. */
  | { type: 'warning'; message: string };

/** Each event carries what the run has spent so far, and one follows every model call. */
export type RepairEvent = RunEvent & { spend: Spend };
