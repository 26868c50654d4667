import { UserError } from '../support/errors.js';
import type { Selection } from '../schemas/selection.js';
import { FIXED_LAYOUT } from '../sandbox/layout.js';
import type { SandboxContext } from '../sandbox/use-sandbox.js';
import type { BuildChoices } from '../toolchain/model.js';
import type { Copy } from '../workspace/copy.js';
import { diffOf } from '../workspace/patch/diff.js';
import { checkPath } from '../workspace/paths.js';
import { readingCopy, useScratchCopy } from '../workspace/workspaces.js';
import { CandidatePool, type CandidateChecks } from './candidate-pool.js';
import { CandidateRunner } from './candidate-runner.js';
import { prune } from './prune.js';
import { checkoutDigest } from './result-cache.js';

export interface SelectionRequest extends CandidateChecks {
  candidates: string[];
  workspaces: string[];
  choices: BuildChoices;
  /** The selected candidate together with a regression test, as one patch. */
  withTest?: string | undefined;
  /** After this time, the selection stops and returns what it knows so far. */
  maxSeconds?: number | undefined;
}

function deadlineAfter(seconds: number | undefined): AbortSignal {
  if (seconds === undefined) return new AbortController().signal;
  return seconds > 0 ? AbortSignal.timeout(Math.ceil(seconds * 1000)) : AbortSignal.abort();
}

/** Prunes the candidates, validates the distinct ones in stages, and picks the best. */
export async function selectPatch(context: SandboxContext, request: SelectionRequest): Promise<Selection> {
  const deadline = deadlineAfter(request.maxSeconds);
  for (const { files } of [request.reproduction ?? [], request.extraTests].flat())
    for (const { path } of files) checkPath(path);
  const patches = [...request.candidates];
  for (const workspace of request.workspaces)
    patches.push(diffOf(await readingCopy({ ...context, workspace }, (copy) => copy.changes())));

  async function select(root: Copy, candidates: Copy): Promise<Selection> {
    const checkout = checkoutDigest(root);
    if (checkoutDigest(candidates) !== checkout)
      throw new UserError('The checkout changed while it was being copied.', 'Call SelectPatch again.');
    const pool = new CandidatePool(
      await prune(root.source, patches, [context.project.root, FIXED_LAYOUT.source], context.signal),
      request,
    );
    const signal = AbortSignal.any([deadline, ...(context.signal ? [context.signal] : [])]);
    try {
      const runner = new CandidateRunner({ ...context, signal }, { root, candidates }, request.choices);
      await pool.judge(runner);
      const { withTest } = request;
      const regressionTest =
        withTest === undefined ? undefined : await pool.checkTest(runner, context.project.root, withTest);
      return { ...pool.selection(), regressionTest, checkout };
    } catch (error) {
      if (context.signal?.aborted || !deadline.aborted) throw error;
      return { ...pool.selection(), checkout, timedOut: true };
    }
  }
  const atRoot = { ...context, workspace: undefined };
  return useScratchCopy(atRoot, '.select', (candidates) =>
    useScratchCopy(atRoot, '.baseline', (root) => select(root, candidates)),
  );
}
