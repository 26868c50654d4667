import { describeError } from '../../support/errors.js';
import type { CallContext } from '../../support/progress.js';
import type { Settings } from '../../config/settings.js';
import { useSandboxAlone } from '../../sandbox/use-sandbox.js';
import { firstError } from '../../toolchain/building/environment.js';
import { listedOptions } from '../../toolchain/configuring/report.js';
import { missingText } from '../../toolchain/dependencies/missing.js';
import { configureBuild, type ProjectBuild } from '../../toolchain/project-build.js';
import type { Finding } from './finding.js';

async function findingsOn(build: ProjectBuild): Promise<Finding[]> {
  const { configured, buildEnv } = build;
  const told = buildEnv.missing.map(missingText);
  const notes = build.notes
    .filter((note) => !told.includes(note))
    .map((detail): Finding => ({ check: 'note', status: 'warning', detail }));
  if (!configured) {
    const missing = buildEnv.missing.map(({ kind, problem, remedy }): Finding => ({
      check: kind,
      status: 'failure',
      detail: problem,
      remedy,
    }));
    if (missing.length > 0) return [...missing, ...notes];
    // Since configuring failed, this compiles nothing and only returns the log of that failure.
    const { log } = await build.build();
    return [
      {
        check: 'build',
        status: 'failure',
        detail: firstError(log),
        remedy: 'Run `cppmend call RunTests` in the repository for the log.',
      },
      ...notes,
    ];
  }
  const { system, context, options, driver } = configured;
  const { user } = context.dependencies;
  const origin = user?.system === system.name ? `; started from ${user.source}` : '';
  const noTests = {
    status: 'warning',
    detail: 'none was found',
    remedy: 'Name the option or the command in .cppmend.json.',
  } as const;
  return [
    { check: 'build', status: 'ok', detail: [system.name, ...listedOptions(context, options)].join(' ') + origin },
    { check: 'tests', ...(driver.hasTests ? { status: 'ok', detail: 'found' } : noTests) },
    ...context.dependencies.used.map((detail): Finding => ({ check: 'dependency', status: 'ok', detail })),
    ...notes,
  ];
}

/** Configures a repository as RunTests does, in the same copy, and builds nothing. */
export async function checkRepository(root: string, settings: Settings, callContext: CallContext): Promise<Finding[]> {
  const place = { project: { root, settings }, ...callContext };
  try {
    return await useSandboxAlone(place, async (sandbox, copy) =>
      findingsOn(await configureBuild({ ...place, copy, sandbox })),
    );
  } catch (error) {
    callContext.signal?.throwIfAborted();
    return [{ check: 'build', status: 'failure', detail: 'not configured', remedy: describeError(error) }];
  }
}
