// Starting from the options, compilers and prefixes that the user builds with.
import { basename, isAbsolute } from 'node:path';
import { realPathOf } from '../../sandbox/installations.js';
import type { DependencyCollector } from '../dependencies/collector.js';
import { isForAnotherPurpose } from '../systems/cmake/preset-names.js';
import { foldersWith } from './build-folders.js';
import { readCmakeCache } from './cmake-cache.js';
import { readMesonFolder } from './meson-folder.js';
import type { BuildVariable, UserSettings } from './settings.js';
import { readUserPresets } from './user-presets.js';

export interface UserBuild extends Omit<UserSettings, 'settings'> {
  /** They are dropped if the project does not configure with them. */
  options: string[];
  /** `CC` and `CXX`. */
  compilers: Record<string, string>;
}

const COMPILERS = new Map([
  ['CMAKE_C_COMPILER', { variable: 'CC', usual: 'cc' }],
  ['CMAKE_CXX_COMPILER', { variable: 'CXX', usual: 'c++' }],
]);
/**
 * Variables that are not copied. Some are handled by the modules in dependencies/, and the rest would override the
 * options that every build gets.
 */
const NOT_TAKEN =
  /^(_?VCPKG_|CPM_SOURCE_CACHE|FETCHCONTENT_(?!SOURCE_DIR_)|CMAKE_(BUILD_TYPE|INSTALL_|MAKE_PROGRAM|EXPORT_|PROJECT_|\w+_(LAUNCHER|CLANG_TIDY|CPPCHECK|OUTPUT_DIRECTORY)))/;
const PACKAGE_MANAGER = /(^|\/)(vcpkg|conan_toolchain)\.cmake$/;

const mayHoldSecret = (name: string, value: string): boolean =>
  /:\/\/[^/]*@/.test(value) ||
  (/key|token|secret|passw|credential/i.test(name) && !/^(on|off|true|false|enabled|disabled|[01])$/i.test(value));

/** The settings of the newest build folder that is for ordinary work, or else those of the user's presets. */
export async function findUserSettings({
  root,
  project,
  folders,
  buildEnv,
}: DependencyCollector): Promise<UserSettings | undefined> {
  const buildFiles = (): string =>
    buildEnv.files.flatMap((file) => (/CMakeLists\.txt$|\.cmake$/.test(file) ? buildEnv.read(file) : [])).join('\n');
  const ordinary = folders.filter((folder) => !isForAnotherPurpose(folder));
  const readers = [
    ...foldersWith(root, ordinary, 'CMakeCache.txt').map(
      (folder) => () => readCmakeCache(root, project, folder, buildFiles),
    ),
    ...foldersWith(root, ordinary, 'meson-info/meson-info.json').map(
      (folder) => () => readMesonFolder(root, project, folder),
    ),
    () => readUserPresets(root, project),
  ];
  for (const read of readers) {
    const found = await read();
    if (found) return found;
  }
  return undefined;
}

/** The name or path by which commands call a compiler. Undefined if the sandbox can't show it. */
function compilerFor(collector: DependencyCollector, { value, isOwn }: BuildVariable): string | undefined {
  const { sandbox } = collector.buildEnv.location;
  const onPath = sandbox.locate(basename(value));
  if (onPath && (!isAbsolute(value) || realPathOf(onPath) === realPathOf(value))) return basename(value);
  return isAbsolute(value) && collector.addCompiler(value, isOwn) ? value : undefined;
}

/** Translates the user's settings to sandbox paths, and asks the collector to show the folders that they name. */
export function adoptUserSettings(
  collector: DependencyCollector,
  { system, source, settings }: UserSettings,
): UserBuild {
  const { sandbox } = collector.buildEnv.location;
  const build: UserBuild = { system, source, options: [], compilers: {} };
  for (const [name, setting] of settings) {
    const { value, isOwn } = setting;
    const compiler = COMPILERS.get(name);
    if (NOT_TAKEN.test(name) || PACKAGE_MANAGER.test(value) || mayHoldSecret(name, value)) continue;
    if (compiler) {
      const chosen = compilerFor(collector, setting);
      if (chosen && sandbox.locate(chosen) !== sandbox.locate(compiler.usual))
        build.compilers[compiler.variable] = chosen;
    } else if (name === 'CMAKE_PREFIX_PATH' || name === 'PKG_CONFIG_PATH') {
      for (const path of value.split(/[;:]/).filter(Boolean)) collector.addSearchPath(name, path, isOwn);
    } else if (isAbsolute(value)) {
      const path = collector.addNamedPath(value, isOwn);
      // CMake would search for a system package as it did before, so that is no choice worth listing.
      const isFound = name.endsWith('_DIR') && /^\/(usr\/)?(lib|share)/.test(value);
      if (path && !isFound)
        (system === 'cmake' && /_(DIR|ROOT)(_|$)/.test(name) ? collector.cmakeOptions : build.options).push(
          `-D${name}=${path}`,
        );
    } else {
      build.options.push(`-D${name}=${value.replaceAll(`${collector.root}/`, `${collector.buildEnv.source}/`)}`);
    }
  }
  return build;
}
