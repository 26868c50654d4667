// Checks everything that a batch needs except the model: each issue's image, its checkout, the sandbox and the build.
import pLimit from 'p-limit';
import { describeError } from '../support/errors.js';
import type { CallContext } from '../support/progress.js';
import { count } from '../support/text.js';
import type { RepairOptions } from '../repair/options.js';
import { Connection } from '../repair/server/connection.js';
import { buildLibraries } from '../repair/stages/prepare.js';
import { withCheckout } from './attempt.js';
import type { BadLine, ListedIssue } from './issues.js';
import { type Batch, taskOf } from './run.js';

export interface Readiness {
  id: string;
  ready: boolean;
  /** How the project builds, or what stops it. */
  detail: string;
}

const DETAIL_CHARACTERS = 1000;

async function checkBuild(
  root: string,
  sandbox: RepairOptions['sandbox'],
  signal: AbortSignal,
): Promise<Omit<Readiness, 'id'>> {
  const server = new Connection();
  try {
    await server.open(root, sandbox);
    const { built, toolchain, text } = await buildLibraries(server, { signal });
    if (!built || !toolchain) return { ready: false, detail: text.slice(0, DETAIL_CHARACTERS) };
    return { ready: true, detail: `${toolchain.system}, ${toolchain.compiler}` };
  } finally {
    await server.close();
  }
}

/** Writes nothing in the batch's folder. */
export async function dryRun(
  batch: Pick<Batch, 'issues' | 'options' | 'images' | 'jobs'> & { clones: string | undefined },
  { signal, onProgress }: Required<CallContext>,
): Promise<Readiness[]> {
  const { issues, clones, jobs } = batch;
  let done = 0;
  const check = async (issue: ListedIssue): Promise<Readiness> => {
    const { id } = issue;
    const place = { key: `dry run of ${id}`, clones, signal };
    const found = await withCheckout(taskOf(issue, batch), place, (root, sandbox) =>
      checkBuild(root, sandbox, signal),
    ).catch((error: unknown) => ({ ready: false, detail: signal.aborted ? 'Interrupted.' : describeError(error) }));
    onProgress({ message: id, done: ++done, total: issues.length });
    return { id, ...found };
  };
  const limit = pLimit(jobs);
  return Promise.all(issues.map((issue) => limit(check, issue)));
}

export function describeReadiness(checked: Readiness[], badLines: BadLine[]): string {
  return [
    ...badLines.map(({ file, line, error }) => `${file}:${line}: ${error}`),
    ...checked.map(
      ({ id, ready, detail }) => `${id}: ${ready ? 'ready' : 'NOT READY'}. ${detail.replaceAll('\n', '\n  ')}`,
    ),
    `${checked.filter(({ ready }) => ready).length} of ${count(checked.length, 'issue')} ready. No model was asked.`,
  ].join('\n');
}
