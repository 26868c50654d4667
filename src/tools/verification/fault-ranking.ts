// Each kind of evidence multiplies the odds that a function holds the fault. docs/reference/tracing.md has the measurements.
import { count } from '../../support/text.js';
import type { FaultEvidence } from './fault-evidence.js';

/** The odds from the text fall as 1 / (rank + this). */
const INTENT_OFFSET = 3;
/** The rank given to a function that the text did not rank. */
const UNRANKED = 300;
const REACHED = 10;
const UNSHARED = 3;
const INNERMOST_FRAME = 3;
const REMARKED = 2;
const SHOWN_LINES = 6;

function oddsOf({ executed, frame, remark, intentRank }: FaultEvidence, passingRuns: number): number {
  const fewestPasses = Math.min(passingRuns, ...executed.values());
  const unshared = passingRuns > 0 ? 1 - fewestPasses / passingRuns : 0;
  return (
    (1 / ((intentRank ?? UNRANKED) + INTENT_OFFSET)) *
    (executed.size > 0 || frame || remark ? REACHED : 1) *
    // More of its code ran, so more of it can be wrong.
    Math.sqrt(1 + executed.size) *
    UNSHARED ** unshared *
    (frame ? INNERMOST_FRAME ** (1 / Math.sqrt(1 + frame.depth)) : 1) *
    (remark ? REMARKED : 1)
  );
}

export function mostSuspectFirst(gathered: FaultEvidence[], passingRuns: number): FaultEvidence[] {
  return gathered
    .map((evidence) => ({ evidence, odds: oddsOf(evidence, passingRuns) }))
    .sort((a, b) => b.odds - a.odds)
    .map(({ evidence }) => evidence);
}

/** `frame 0 at line 12; ran 9 lines, no passing test runs 11, 12; rank 4 by the text`. */
export function describeEvidence({ executed, frame, remark, intentRank }: FaultEvidence, passingRuns: number): string {
  const alone = passingRuns > 0 ? [...executed].flatMap(([line, passes]) => (passes === 0 ? line : [])) : [];
  const listed =
    alone
      .sort((a, b) => a - b)
      .slice(0, SHOWN_LINES)
      .join(', ') + (alone.length > SHOWN_LINES ? ', …' : '');
  const apart = alone.length === executed.size ? ', none in a passing test' : `, no passing test runs ${listed}`;
  return [
    frame && `frame ${frame.depth} at line ${frame.line}`,
    remark,
    executed.size > 0 && `ran ${count(executed.size, 'line')}${alone.length > 0 ? apart : ''}`,
    intentRank !== undefined && `rank ${intentRank + 1} by the issue's text`,
  ]
    .filter(Boolean)
    .join('; ');
}
