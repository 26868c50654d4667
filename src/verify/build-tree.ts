import { posix } from 'node:path';
import type { Sandbox } from '../sandbox/sandbox.js';
import { type SandboxContext, sandboxOf } from '../sandbox/use-sandbox.js';
import type { PinnedConfiguration } from '../toolchain/configuring/configure.js';
import { exitsFile, monitorWords } from '../toolchain/coverage/exits.js';
import { configureWrappers, installWrappers, tracingFolder, withWrappers } from '../toolchain/coverage/instrument.js';
import type { BuildChoices } from '../toolchain/model.js';
import { configureBuild, type ProjectBuild } from '../toolchain/project-build.js';
import { restoreCopy } from '../workspace/apply.js';
import type { Change } from '../workspace/change.js';
import type { Copy } from '../workspace/copy.js';

/** The code to instrument for line coverage. */
export interface CoverageRequest {
  /** Translation units. */
  units: string[];
  /** Within those, only the code of these files. */
  files?: string[] | undefined;
}

/** A version of the project to build and test: ROOT with some changes. ROOT itself has none. */
export interface Variant {
  changes: Change[];
  counting?: CoverageRequest | undefined;
}

export interface BuildTree {
  build: ProjectBuild;
  /**
   * The sandbox for a Test's own command. Its compiler wrappers add the same instrumentation as the project's build.
   */
  sandbox: Sandbox;
}

function coverageFlags(counting: CoverageRequest | undefined): string[] {
  if (!counting) return [];
  // GCC matches the path as the command wrote it, so only the last part is known.
  const patterns = counting.files?.map((file) => `(^|/)${posix.basename(file).replace(/\W/g, '.')}$`);
  return ['--coverage', ...(patterns ? [`-fprofile-filter-files=${patterns.join(';')}`] : [])];
}

/** Configures a variant in a copy that holds nothing of any earlier build. Only ccache, by content, saves work. */
export async function freshTree(
  context: SandboxContext,
  copy: Copy,
  { changes, counting }: Variant,
  choices: BuildChoices,
  pinned: PinnedConfiguration | undefined,
): Promise<BuildTree> {
  restoreCopy(copy, context.project.root, changes);
  const plain = await sandboxOf(context, copy);
  const tracing = tracingFolder(plain);
  const coverage = coverageFlags(counting);
  const isMonitored = await installWrappers(plain, 'exit-monitor.c', context);
  const monitor = isMonitored ? [...monitorWords(plain), ...(counting ? ['-Wl,-u,__gcov_dump'] : [])] : [];
  // DWARF 4 avoids a bug in addr2line: see compile.sh.
  configureWrappers(plain, { flags: ['-gdwarf-4', ...coverage], linked: monitor, shared: true });

  // Only tests report exits and coverage here. Programs that the build runs, such as generators, must not count.
  const observed = { GCOV_PREFIX: `${tracing}/counts`, CPPMEND_EXITS: exitsFile(plain) };
  const sandbox: Sandbox = {
    ...plain,
    run: (request) => plain.run(request.projectBuild ? request : { ...request, env: { ...observed, ...request.env } }),
  };
  const counted = counting?.units.map((unit) => posix.resolve(plain.layout.source, unit)) ?? [];
  const instrumentation = { bypassed: `${tracing}/bin`, monitor, coverage, counted };
  const build = await configureBuild({ ...context, copy, sandbox }, choices, { pinned, instrumentation });
  return { build, sandbox: withWrappers(sandbox, build.buildEnv.cacheSettings) };
}
