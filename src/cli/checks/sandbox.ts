import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeError, UserError } from '../../support/errors.js';
import { rootFolder } from '../../support/folders.js';
import type { SandboxSettings } from '../../config/sandbox.js';
import { probeSandbox } from '../../sandbox/backends/choose.js';
import { openSandbox, type Sandbox } from '../../sandbox/sandbox.js';
import type { Finding } from './finding.js';
import { checkImagePrograms } from './programs.js';

/** A container's first start can be slow. */
const TRIAL_SECONDS = 120;

/** A back end can pass its probe and still start nothing, as with an image that has no bash. */
async function runTrialCommand(sandbox: Sandbox): Promise<void> {
  const { output } = await sandbox.run({ command: 'echo $((6 * 7)) >file && cat file', timeoutSeconds: TRIAL_SECONDS });
  if (!/^42$/m.test(output))
    throw new UserError(
      `A command could not write a file and print it: ${output.trim().slice(-300) || 'there was no output'}.`,
      'Check that the engine can mount folders of this machine.',
    );
}

async function inEmptySandbox<T>(settings: SandboxSettings, work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const root = mkdtempSync(join(tmpdir(), 'cppmend-doctor-'));
  const state = rootFolder(root);
  try {
    return await work(await openSandbox(settings, { root, source: join(state, 'source'), state }));
  } finally {
    rmSync(root, { recursive: true, force: true });
    rmSync(state, { recursive: true, force: true });
  }
}

/** Runs a command in the sandbox. In a container, it also looks for the toolchain, which is the image's. */
export async function checkSandbox(settings: SandboxSettings): Promise<Finding[]> {
  const probe = await probeSandbox(settings);
  const failure = (cause: string, remedy: string): Finding[] => [
    { check: 'sandbox', status: 'failure', detail: `${cause} The query and edit tools still work.`, remedy },
  ];
  if ('cause' in probe) return failure(probe.cause, probe.remedy);
  try {
    return await inEmptySandbox(settings, async (sandbox) => {
      await runTrialCommand(sandbox);
      return [
        { check: 'sandbox', status: settings.unconfined ? 'warning' : 'ok', detail: probe.name },
        ...(probe.engine ? await checkImagePrograms(sandbox, TRIAL_SECONDS) : []),
      ];
    });
  } catch (error) {
    return failure(`${probe.name} could not run a command.`, describeError(error));
  }
}
