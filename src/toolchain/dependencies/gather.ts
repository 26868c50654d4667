import { settingsFile } from '../../support/folders.js';
import { isAbsolute } from 'node:path';
import type { BuildEnvironment } from '../building/environment.js';
import { textIn } from '../user-build/checkout.js';
import { adoptUserSettings, findUserSettings, type UserBuild } from '../user-build/user-build.js';
import { useConan } from './conan.js';
import { useCpmCache, useFetchedSources } from './fetch-content.js';
import { DependencyCollector } from './collector.js';
import { useSubmodules, useWraps } from './source-folders.js';
import { declarationsIn, existingStore } from './store.js';
import { emptySubmodules } from './submodules.js';
import { useVcpkg } from './vcpkg.js';

/** The dependencies and settings that a build takes from this machine. */
export interface Dependencies {
  user: UserBuild | undefined;
  /** Options for every CMake configure attempt. */
  cmakeOptions: string[];
  /** Files that CMake's build folder starts with, by their paths in it. */
  buildFiles: Record<string, string>;
  environment: Record<string, string>;
  /** The dependencies in use, each as a kind and a host path, such as `vcpkg /opt/vcpkg/scripts`. */
  used: string[];
  emptySubmodules: string[];
  /** The store, while the fetch step downloads into it. */
  fetchInto: string | undefined;
  notes: string[];
}

function notesOn(
  { buildEnv, root, refused, used }: DependencyCollector,
  user: UserBuild | undefined,
  changed: string[],
): string[] {
  const isRedeclared = (): boolean =>
    declarationsIn(changed, (file) => buildEnv.read(file)).join() !==
    declarationsIn(changed, (file) => textIn(root, file)).join();
  return [
    ...(refused.size > 0
      ? [
          `Commands can't read ${[...refused].slice(0, 5).join(', ')}, which ${user?.source ?? 'the environment'} names. If the build needs it, the user adds it to sandbox.readOnlyPaths in ${settingsFile()}.`,
        ]
      : []),
    ...(used.size > 0 && isRedeclared()
      ? ['The changes alter what the project downloads, but the build uses what was downloaded for the checkout.']
      : []),
  ];
}

/** Finds what the user has for this project, and lets the copy's commands read it. It runs no command. */
export async function gatherDependencies(
  buildEnv: BuildEnvironment,
  project: string,
  changed: string[],
  fetchInto?: string,
): Promise<Dependencies> {
  const submodules = await emptySubmodules(buildEnv.location.project.root);
  const collector = new DependencyCollector(buildEnv, project, fetchInto ?? existingStore(buildEnv, submodules));
  for (const variable of ['CMAKE_PREFIX_PATH', 'PKG_CONFIG_PATH'] as const) {
    for (const path of process.env[variable]?.split(':').filter(isAbsolute) ?? [])
      collector.addSearchPath(variable, path, true);
  }
  // These variables serve all of the user's projects, so a path in them that can't be shown is not worth reporting.
  collector.refused.clear();
  const settings = await findUserSettings(collector);
  useConan(collector);
  useVcpkg(collector, settings);
  const user = settings && adoptUserSettings(collector, settings);
  useFetchedSources(collector, settings, fetchInto !== undefined);
  if (fetchInto) collector.cmakeOptions.push(`-DFETCHCONTENT_BASE_DIR=${fetchInto}/_deps`);
  else useCpmCache(collector, settings);
  useWraps(collector);
  const empty = useSubmodules(
    collector,
    submodules.map(({ path }) => path),
  );
  collector.apply();
  const { cmakeOptions, buildFiles, environment, used } = collector;
  return {
    user,
    cmakeOptions,
    buildFiles,
    environment,
    used: [...used],
    emptySubmodules: empty,
    fetchInto,
    notes: notesOn(collector, user, changed),
  };
}
