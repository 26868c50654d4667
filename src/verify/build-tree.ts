import { posix } from 'node:path';
import type { Sandbox } from '../sandbox/sandbox.js';
import { type SandboxPlace, sandboxOf } from '../sandbox/use-sandbox.js';
import type { PinnedConfiguration } from '../toolchain/configuring/configure.js';
import { exitsFile, monitorWords } from '../toolchain/coverage/exits.js';
import { configureStandIns, installStandIns, kitFolder, withStandIns } from '../toolchain/coverage/instrument.js';
import type { BuildChoices } from '../toolchain/model.js';
import { configureBuild, type ProjectBuild } from '../toolchain/project-build.js';
import { restoreCopy } from '../workspace/apply.js';
import type { Change } from '../workspace/change.js';
import type { Copy } from '../workspace/copy.js';

/** What counts its executed lines. */
export interface CoverageRequest {
  /** Translation units. */
  units: string[];
  /** Within those, only the code of these files. */
  files?: string[] | undefined;
}

/** The files that a run is made on. ROOT has no changes. */
export interface Variant {
  changes: Change[];
  counting?: CoverageRequest | undefined;
}

export interface BuildTree {
  build: ProjectBuild;
  /** For a Test's own command, whose compilers instrument as the project's do. */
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
  place: SandboxPlace,
  copy: Copy,
  { changes, counting }: Variant,
  choices: BuildChoices,
  pinned: PinnedConfiguration | undefined,
): Promise<BuildTree> {
  restoreCopy(copy, place.project.root, changes);
  const plain = await sandboxOf(place, copy);
  const kit = kitFolder(plain);
  const coverage = coverageFlags(counting);
  const isMonitored = await installStandIns(plain, 'exit-monitor.c', place);
  const monitor = isMonitored ? [...monitorWords(plain), ...(counting ? ['-Wl,-u,__gcov_dump'] : [])] : [];
  // The version is for addr2line, as in compile.sh.
  configureStandIns(plain, { flags: ['-gdwarf-4', ...coverage], linked: monitor, shared: true });

  // What the build itself runs, such as a generator, is not what the tests do.
  const observed = { GCOV_PREFIX: `${kit}/counts`, CPPMEND_EXITS: exitsFile(plain) };
  const sandbox: Sandbox = {
    ...plain,
    run: (request) => plain.run(request.projectBuild ? request : { ...request, env: { ...observed, ...request.env } }),
  };
  const counted = counting?.units.map((unit) => posix.resolve(plain.layout.source, unit)) ?? [];
  const instrumentation = { bypassed: `${kit}/bin`, monitor, coverage, counted };
  const build = await configureBuild({ ...place, copy, sandbox }, choices, { pinned, instrumentation });
  return { build, sandbox: withStandIns(sandbox, build.buildEnv.cacheSettings) };
}
