import { posix } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import { tryParseJson } from '../../support/json.js';
import { hashOf } from '../../workspace/versions.js';
import { sortChoices } from './choices.js';
import { ciStandard, readCi } from './ci-settings.js';
import { cacheEnvironment } from '../compiler/cache.js';
import { type Instrumentation, linkCompilers, writeScripts } from '../compiler/shims.js';
import { touch } from '../compiler/staleness.js';
import { missingFor, reportChoice, reportFailure } from './report.js';
import { fetchDependencies } from '../dependencies/fetch.js';
import { gatherDependencies } from '../dependencies/gather.js';
import { missingText } from '../dependencies/missing.js';
import { isBuildFile, isTranslationUnit, isTestName, isVendored } from '../../workspace/file-kinds.js';
import type { BuildChoices } from '../model.js';
import { CONFIG_FILE, type RepositoryConfig } from './repository-config.js';
import { cmake } from '../systems/cmake/cmake.js';
import { commands } from '../systems/commands.js';
import { autotools } from '../systems/make/autotools.js';
import { isTestMakefile, make } from '../systems/make/make.js';
import { meson } from '../systems/meson.js';
import type { BuildContext, BuildSystem, BuildConfiguration, Driver } from '../systems/system.js';
import { firstError, type BuildEnvironment } from '../building/environment.js';

/** In order of preference: the earlier ones report more about their targets and tests. */
const SYSTEMS = [cmake, meson, autotools, make];

/**
 * A build folder caches the paths of these programs, so it is configured afresh when PATH resolves them differently.
 */
const CONFIGURED_PROGRAMS = ['cmake', 'meson', 'ninja', 'cc', 'c++'];

const SWITCH = /^(-D)?\w[\w-]*(:BOOL)?=(on|off|true|false|enabled|disabled|[01])$/i;

export interface ConfiguredBuild extends BuildConfiguration {
  system: BuildSystem;
  context: BuildContext;
  driver: Driver;
}

/** What is kept of the last configuration that worked. `choices` and `files` are digests. */
const savedSchema = z.object({
  choices: z.string(),
  files: z.string(),
  system: z.string(),
  options: z.array(z.string()),
  notes: z.array(z.string()),
  gaveUpFor: z.string().optional(),
});

type SavedConfiguration = z.output<typeof savedSchema>;

/** The top folder if it has a build file, or else the nearest that does. */
function projectFolder(buildEnv: BuildEnvironment, systems: BuildSystem[]): string {
  const buildFileNames = systems.flatMap((system) => system.buildFileNames);
  const rank = (folder: string): number =>
    folder === '.' ? 0 : folder.split('/').length * 2 + Number(isTestName(folder));
  const folders = buildEnv.files
    .filter(
      (file) =>
        buildFileNames.includes(posix.basename(file)) &&
        !isVendored(file) &&
        !/(^|\/)(docs?|examples?|samples?|contrib)\//i.test(file),
    )
    .map((file) => posix.dirname(file));
  return folders.sort((a, b) => rank(a) - rank(b))[0] ?? '.';
}

function candidatesOf(
  buildEnv: BuildEnvironment,
  config: RepositoryConfig,
): { folder: string; systems: BuildSystem[] } {
  const own = config.folder && posix.normalize(config.folder).replace(/\/$/, '');
  if (own && (own.startsWith('/') || own.startsWith('..') || !buildEnv.stat(own)?.isDirectory())) {
    throw new UserError(
      `${CONFIG_FILE}: folder: ${own} is not a folder of the repository.`,
      'Correct it and try again.',
    );
  }
  if (config.build ?? config.test) return { folder: own ?? '.', systems: [commands] };
  const allowed = SYSTEMS.filter(({ name }) => name === (config.system ?? name));
  const folder = own ?? projectFolder(buildEnv, allowed);
  const has = (name: string): boolean => buildEnv.files.includes(posix.join(folder, name));
  const makesTests = buildEnv.files.some((file) => isTestMakefile(folder, file));
  return {
    folder,
    systems: allowed.filter((system) => system.buildFileNames.some(has) || (system === make && makesTests)),
  };
}

async function contextFor(
  buildEnv: BuildEnvironment,
  folder: string,
  { config, asked, changed, instrumentation, fetchInto }: ConfigureInputs,
): Promise<BuildContext> {
  const dependencies = await gatherDependencies(buildEnv, folder, changed, fetchInto);
  const { environment } = buildEnv.location.project.settings.sandbox;
  const compilers = Object.entries(dependencies.user?.compilers ?? {}).filter(([name]) => !(name in environment));
  const isOption = (name: string): boolean =>
    /^(CMAKE_|BUILD_|FETCHCONTENT_|[a-z][a-z_:.-]*$)/.test(name) ||
    buildEnv.files.some(
      (file) => /CMakeLists\.txt$|\.cmake$|meson[._]options/.test(file) && buildEnv.read(file).includes(name),
    );
  const choices = sortChoices([{ options: compilers.map((variable) => variable.join('=')) }, config, asked], isOption);
  const ci = readCi(buildEnv.files, (file) => buildEnv.read(file));
  return { buildEnv, folder, config, choices, changed, ci, dependencies, instrumentation };
}

function installScripts(system: BuildSystem, { buildEnv, choices, ci, instrumentation }: BuildContext): void {
  // CMake leaves -std out where the compiler's default will do, so it is told CI's standard by an option.
  const year = system === cmake ? undefined : ciStandard(ci);
  writeScripts(buildEnv, {
    ...choices,
    defaultStandard: year && `gnu++${year}`,
    hook: system.inSource,
    instrumentation,
  });
}

async function open(
  system: BuildSystem,
  context: BuildContext,
  configuration: BuildConfiguration,
): Promise<ConfiguredBuild> {
  return {
    options: configuration.options,
    notes: configuration.notes,
    gaveUpFor: configuration.gaveUpFor,
    system,
    context,
    driver: await system.open(context, configuration),
  };
}

/** Configures from nothing: in the way that the system finds best, or exactly as `given`. */
async function start(
  system: BuildSystem,
  context: BuildContext,
  given?: BuildConfiguration,
): Promise<ConfiguredBuild | string> {
  const { buildEnv, changed } = context;
  buildEnv.remove(buildEnv.tools);
  installScripts(system, context);
  await linkCompilers(buildEnv);
  const result = given ? ((await system.configureAs(context, given)) ?? given) : await system.configure(context);
  if (system.inSource) {
    // Forces a rebuild, since objects from other options or from a plain `make` may still be among the sources.
    touch(buildEnv, buildEnv.files.filter(isTranslationUnit), Date.now() - 1);
    touch(
      buildEnv,
      changed.filter((file) => !isBuildFile(file)),
    );
  }
  return typeof result === 'string' ? result : open(system, context, result);
}

/**
 * Configures each system in turn until one has tests. If none has, the result is that of the first, even if it failed.
 */
async function configureFirstWithTests(
  systems: BuildSystem[],
  context: BuildContext,
): Promise<ConfiguredBuild | string> {
  const { config, changed } = context;
  const [best, ...others] = systems;
  if (!best) {
    const wanted = config.system ?? 'CMake, Meson, Autotools or Make';
    return `No build file of ${wanted} was found. Name the \`build\` and \`test\` commands in ${CONFIG_FILE}.`;
  }
  const first = await start(best, context);
  const failed = typeof first === 'string';
  const missing = failed ? missingFor(context, first) : [];
  // Falling back to another system would hide a build file that the changes broke, or spend minutes building when
  // installing one package or tool would fix the failure.
  const mustStop = changed.some(isBuildFile) || missing.some(({ kind }) => kind === 'version' || kind === 'package');
  if (others.length === 0 || context.dependencies.fetchInto || (failed ? mustStop : first.driver.hasTests))
    return first;
  const obstacles: string[] = [];
  for (const system of others) {
    const result = await start(system, context);
    if (typeof result === 'string') {
      obstacles.push(
        ...missingFor(context, result).map(
          (own) => `${system.name} may have tests, but did not configure. ${missingText(own)}`,
        ),
      );
    } else if (result.driver.hasTests) {
      const gaveUpFor = failed ? firstError(first) : result.gaveUpFor;
      const reason = failed
        ? `Configuring with ${best.name} failed, so ${system.name} is used: ${firstError(first)}`
        : `The ${best.name} build has no tests.`;
      return { ...result, gaveUpFor, notes: [reason, ...missing.map(missingText), ...obstacles, ...result.notes] };
    }
  }
  const again = failed ? first : await start(best, context);
  return typeof again === 'string' ? again : { ...again, notes: [...again.notes, ...obstacles] };
}

/** A configuration as plain data. */
export interface PinnedConfiguration extends BuildConfiguration {
  system: string;
}

/** The extra inputs of a build that verifies a candidate. */
export interface VerificationInputs {
  /** ROOT's configuration. A candidate must use exactly this one, since dropping an option could hide what it broke. */
  pinned?: PinnedConfiguration | undefined;
  instrumentation?: Instrumentation | undefined;
}

/** What a configuration depends on, besides the files. */
export interface ConfigureInputs extends VerificationInputs {
  config: RepositoryConfig;
  asked: BuildChoices;
  changed: string[];
  isPrepared: boolean;
  /** Set for the fetch step, which downloads into this folder. */
  fetchInto?: string;
}

interface ConfigureAttempt {
  context: BuildContext;
  systems: BuildSystem[];
  result: ConfiguredBuild | string;
}

/** Configures with what the machine has now, or does nothing where nothing has changed. */
async function configureOnce(buildEnv: BuildEnvironment, inputs: ConfigureInputs): Promise<ConfigureAttempt> {
  const { config, changed, isPrepared, pinned } = inputs;
  const { folder, systems: found } = candidatesOf(buildEnv, config);
  const context = await contextFor(buildEnv, folder, inputs);
  const { notes: dependencyNotes, ...dependencies } = context.dependencies;
  const isUsers = ({ name }: BuildSystem): number => Number(name === dependencies.user?.system);
  const systems = found.toSorted((a, b) => isUsers(b) - isUsers(a));
  buildEnv.environment = context.choices.compilers;
  buildEnv.cacheSettings = cacheEnvironment(buildEnv, changed);
  const programs = CONFIGURED_PROGRAMS.map((name) => buildEnv.location.sandbox.locate(name));
  // A build folder is full of absolute paths, and each back end shows the copy at paths of its own.
  const { layout } = buildEnv.location.sandbox;
  const choices = hashOf([
    JSON.stringify([config, context.choices, folder, isPrepared, programs, dependencies, layout]),
  ]);
  const files = hashOf(buildEnv.files.map((file) => `${file}\0${isBuildFile(file) ? buildEnv.read(file) : ''}\0`));
  const keptFile = `${buildEnv.tools}/configuration.json`;
  // Commands can write to this file, so a malformed one is ignored.
  const kept = tryParseJson(buildEnv.read(keptFile), savedSchema);

  async function resume(system: BuildSystem, earlier: SavedConfiguration): Promise<ConfiguredBuild | string> {
    installScripts(system, context);
    const result = earlier.files === files ? earlier : await system.configure(context, earlier);
    return typeof result === 'string' ? result : open(system, context, result);
  }

  const system = systems.find(({ name }) => name === kept?.system && kept.choices === choices);
  // A failure or a kill leaves a half-configured build, so the saved state is invalidated first.
  if (kept && kept.files !== files) buildEnv.write(keptFile, JSON.stringify({ ...kept, files: '' }));
  const pinnedSystem = systems.find(({ name }) => name === pinned?.system);
  let result: ConfiguredBuild | string;
  if (pinnedSystem) result = await start(pinnedSystem, context, pinned);
  else if (kept && system?.isConfigured(context)) result = await resume(system, kept);
  else result = await configureFirstWithTests(systems, context);
  if (typeof result !== 'string') {
    const { options, notes, gaveUpFor } = result;
    buildEnv.write(
      keptFile,
      JSON.stringify({
        choices,
        files,
        system: result.system.name,
        options,
        notes,
        gaveUpFor,
      } satisfies SavedConfiguration),
    );
  }
  return { context, systems, result };
}

/**
 * Runs the fetch step if an attempt lacked something that could be downloaded. True if another attempt is worthwhile.
 */
async function fetchFor(
  { context, systems: [system], result }: ConfigureAttempt,
  inputs: ConfigureInputs,
): Promise<boolean> {
  const { buildEnv, folder, dependencies } = context;
  const isHopeless = typeof result === 'string' && missingFor(context, result).some(({ kind }) => kind === 'version');
  const isComplete = typeof result !== 'string' && !result.gaveUpFor && dependencies.emptySubmodules.length === 0;
  if (isComplete || isHopeless || inputs.pinned || inputs.config.prepare) return false;
  // A model chooses the call's options, and any option but an on/off switch could name code to run with the network.
  const switches = inputs.asked.options?.filter((option) => SWITCH.test(option)) ?? [];
  return fetchDependencies(buildEnv, {
    project: folder,
    switches,
    async configure(own, fetchInto) {
      if (system !== cmake && system !== meson) return undefined;
      const asked = { standard: inputs.asked.standard, options: switches };
      const fetched = await configureOnce(own, {
        config: inputs.config,
        asked,
        changed: [],
        isPrepared: false,
        fetchInto,
      });
      if (typeof fetched.result === 'string') return fetched.result;
      const { gaveUpFor = '' } = fetched.result;
      return missingFor(context, gaveUpFor).some(({ kind }) => kind === 'package') ? undefined : gaveUpFor;
    },
  });
}

/** Finds the build system and configures it, or does nothing where nothing has changed. A string is a failure's log. */
export async function configure(
  buildEnv: BuildEnvironment,
  inputs: ConfigureInputs,
): Promise<ConfiguredBuild | string> {
  const first = await configureOnce(buildEnv, inputs);
  const { context, systems, result } = (await fetchFor(first, inputs)) ? await configureOnce(buildEnv, inputs) : first;
  if (typeof result === 'string') return reportFailure(context, systems, result);
  reportChoice(context, result.system, result);
  return result;
}
