// The table of candidates against tests. A test of the project gets its own column only if some candidate breaks it.
import type { TestFailure } from '../../schemas/selection.js';
import type { RunResult } from '../record/result.js';

type ReportedCandidate = RunResult['candidates'][number];

interface Cell {
  tone: string;
  text: string;
}

const NAMED_TESTS = 8;

const PASSED: Cell = { tone: 'good', text: '✓' };
const FAILED: Cell = { tone: 'bad', text: '✗' };
const NOT_RUN: Cell = { tone: '', text: '–' };

const cellOf = (outcome: string | undefined): Cell => (outcome ? (outcome === 'passed' ? PASSED : FAILED) : NOT_RUN);
const keyOf = ({ program, name }: TestFailure): string => (program === name ? name : `${program}: ${name}`);
const brokenTone = ({ status }: ReportedCandidate): string => (status === 'changes-expectation' ? 'unsure' : 'bad');

function buildCell({ status, stages }: ReportedCandidate): Cell {
  if (status === 'does-not-build') return FAILED;
  return stages.some((stage) => stage !== 'prune') ? PASSED : NOT_RUN;
}

function suiteCell(candidate: ReportedCandidate): Cell {
  const { failures = [], tests, stages } = candidate;
  if (failures.length > 0) return { tone: brokenTone(candidate), text: `✗ ${failures.length}` };
  if (!tests?.ran) return NOT_RUN;
  return { tone: 'good', text: `✓ ${tests.ran}${stages.includes('all-tests') ? '' : ' nearest'}` };
}

function namedCell(candidate: ReportedCandidate, key: string): Cell {
  const failure = candidate.failures?.find((one) => keyOf(one) === key);
  if (failure) return { tone: brokenTone(candidate), text: failure.status === 'failed' ? '✗' : failure.status };
  return candidate.stages.includes('all-tests') ? PASSED : NOT_RUN;
}

export function matrixOf({ candidates, extraTests }: RunResult): { columns: string[]; rows: Cell[][] } {
  const named = [...new Set(candidates.flatMap(({ failures = [] }) => failures.map(keyOf)))].slice(0, NAMED_TESTS);
  return {
    columns: ['Build', 'Reproduction', ...extraTests.map((_, at) => `Extra ${at}`), "Project's tests", ...named],
    rows: candidates
      .map((candidate) => candidates[candidate.duplicateOf ?? -1] ?? candidate)
      .map((judged) => [
        buildCell(judged),
        cellOf(judged.reproduction),
        ...extraTests.map((_, at) => cellOf(judged.extraTests?.[at])),
        suiteCell(judged),
        ...named.map((key) => namedCell(judged, key)),
      ]),
  };
}
