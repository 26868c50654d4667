import { UserError } from '../../support/errors.js';
import { checkIssueText } from '../../schemas/issue-text.js';
import type { ReproductionCheck, Test } from '../../schemas/selection.js';
import { keepLog, logId, readLog } from '../../sandbox/logs.js';
import type { Outcome } from '../../sandbox/sandbox.js';
import { type SandboxContext, useScratchSandbox } from '../../sandbox/use-sandbox.js';
import { type Trace, traceReproduction, untraced } from '../../toolchain/coverage/trace.js';
import type { Diagnostic } from '../../toolchain/diagnostics/diagnostic.js';
import { fitDiagnostics } from '../../toolchain/diagnostics/read.js';
import { configureBuild } from '../../toolchain/project-build.js';
import { checkReproduction } from '../../toolchain/reproduction/check.js';
import { compilerOf } from '../../toolchain/reproduction/compiler.js';
import { updateLibrariesFor } from '../../toolchain/reproduction/libraries.js';
import { readingCopy } from '../../workspace/workspaces.js';

interface TraceArguments {
  reproduction: Test;
  issue?: string | undefined;
  passing?: Test[] | undefined;
  rank: boolean;
  timeoutSeconds?: number | undefined;
}

interface TraceSummary extends ReproductionCheck {
  exitCode: number | null;
  log: string;
  diagnostics: Diagnostic[];
  compiler?: string;
  options: string[];
}

/** The reproduction's log, with all that was learnt by running things, so that a later page runs nothing. */
interface TraceRecord extends Outcome {
  summary: TraceSummary;
  trace: Trace;
}

const DIAGNOSTICS_CHARACTERS = 5000;

/** Only these kinds are traced. The others are build failures, which execute nothing, or do not reproduce the issue. */
const TRACED_KINDS: ReproductionCheck['kind'][] = ['wrong-result', 'crash', 'hang', 'sanitizer'];

const keyOf = ({ reproduction, passing, rank }: TraceArguments, { workspace }: SandboxContext): string =>
  JSON.stringify([workspace, reproduction, passing, rank]);

const MENDED =
  "The command exits 0 with this workspace's changes. Without `workspace` it runs on ROOT, where it must fail.";

async function hasChanges(place: SandboxContext): Promise<boolean> {
  return place.workspace !== undefined && readingCopy(place, (copy) => copy.changedFiles().length > 0);
}

export function earlierRecord(request: TraceArguments, place: SandboxContext): TraceRecord {
  const record = readLog(place.project.root, logId(keyOf(request, place))) as TraceRecord | undefined;
  if (record) return record;
  throw new UserError('No trace is stored for these arguments.', 'Repeat the call without `cursor`.');
}

export async function newRecord(request: TraceArguments, place: SandboxContext): Promise<TraceRecord> {
  const { reproduction, passing, rank, timeoutSeconds } = request;
  const issue = request.issue === undefined ? undefined : checkIssueText(request.issue);
  const key = keyOf(request, place);
  const { outcome, summary } = await useScratchSandbox(place, '.reproduction', async (sandbox, copy) => {
    const build = await configureBuild({ ...place, sandbox, copy }, {});
    const isLinked = await updateLibrariesFor(build, reproduction);
    const { run, ...check } = await checkReproduction(sandbox, reproduction, { ...place, issue, timeoutSeconds });
    const compiler = await compilerOf(sandbox, reproduction, isLinked ? await build.toolchain() : undefined, place);
    const diagnostics = fitDiagnostics(run.diagnostics, DIAGNOSTICS_CHARACTERS);
    const isMended = check.kind === 'passes' && (await hasChanges(place));
    return {
      outcome: run.outcome,
      summary: {
        ...check,
        ...(isMended && { reason: MENDED }),
        exitCode: run.outcome.exitCode,
        log: logId(key),
        diagnostics,
        ...compiler,
      },
    };
  });
  const trace =
    rank && TRACED_KINDS.includes(summary.kind)
      ? await useScratchSandbox(place, '.trace', (sandbox, copy) =>
          traceReproduction(
            { ...place, sandbox, copy },
            { reproduction, passing, timeoutSeconds, hangs: summary.kind === 'hang' },
          ),
        )
      : untraced();
  const record = { ...outcome, summary, trace };
  keepLog(place.project.root, key, record);
  return record;
}
