import { posix } from 'node:path';
import { quote } from '../../../sandbox/shell.js';
import { optionName, standardYear } from '../../configuring/choices.js';
import { ciOptions, ciStandard } from '../../configuring/ci-settings.js';
import { missingFor } from '../../configuring/report.js';
import { missingText } from '../../dependencies/missing.js';
import { firstError, logOf, shellLine, type BuildEnvironment } from '../../building/environment.js';
import type { BuildContext, BuildConfiguration } from '../system.js';
import { CODEMODEL_QUERY } from './codemodel.js';
import { configureWithoutFolders, withoutSources } from './skip-folders.js';
import { offlineOptions, type Option } from './options.js';

/** Where Debian and its derivatives put the sources of the dependency that tests fetch most. */
const GOOGLETEST_SOURCES = '/usr/src/googletest';

/** CMake retries a host that it can't reach for a minute and a half, but gives up at once on a malformed proxy. */
const NO_DOWNLOADS = { all_proxy: 'no network' };

const NAMED_CHANGES = 8;

/** Options that every build gets. They are not listed in results. */
function internalOptions(buildEnv: BuildEnvironment): string[] {
  return [
    '-Wno-dev',
    '--no-warn-unused-cli',
    '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON',
    // CMake 4 refuses projects that ask for less.
    '-DCMAKE_POLICY_VERSION_MINIMUM=3.5',
    ...['C', 'CXX'].flatMap((language) => [
      `-DCMAKE_${language}_COMPILER_LAUNCHER=${buildEnv.tools}/bin/launch`,
      `-DCMAKE_${language}_LINKER_LAUNCHER=${buildEnv.tools}/bin/launch`,
      `-DCMAKE_${language}_FLAGS_DEBUG=-g1`,
    ]),
  ];
}

/** Gives the log if it fails. */
export async function runCmake(
  { buildEnv, folder, dependencies }: BuildContext,
  options: string[],
): Promise<string | undefined> {
  buildEnv.write(`${buildEnv.build}/${CODEMODEL_QUERY}`, '');
  for (const [path, text] of Object.entries(dependencies.buildFiles)) buildEnv.write(`${buildEnv.build}/${path}`, text);
  const hasNetwork = dependencies.fetchInto !== undefined || buildEnv.location.project.settings.sandbox.unconfined;
  const generator = '-G "$(type -P ninja >/dev/null && echo Ninja || echo Unix Makefiles)"';
  const words = shellLine([
    ...(options.some((option) => option.startsWith('-S')) ? [] : ['-S.']),
    '-B',
    buildEnv.build,
    ...internalOptions(buildEnv),
    ...options,
  ]);
  const outcome = await buildEnv.run(
    'configure',
    `cd ${quote(buildEnv.absolute(folder))} && cmake ${generator} ${words}`,
    hasNetwork ? {} : NO_DOWNLOADS,
  );
  return outcome.exitCode === 0 ? undefined : logOf(outcome);
}

/** Points FetchContent at what the `prepare` command downloaded, in a build folder of its own. */
function preparedSources(buildEnv: BuildEnvironment): string[] {
  const top = posix.dirname(buildEnv.build);
  const folders = [top, ...buildEnv.list(top).map((name) => `${top}/${name}`)].filter(
    (folder) => folder !== buildEnv.build,
  );
  return folders.flatMap((folder) =>
    buildEnv
      .list(`${folder}/_deps`)
      .filter((name) => name.endsWith('-src') && buildEnv.list(`${folder}/_deps/${name}`).length > 0)
      .map(
        (name) => `-DFETCHCONTENT_SOURCE_DIR_${name.slice(0, -'-src'.length).toUpperCase()}=${folder}/_deps/${name}`,
      ),
  );
}

async function installedPackages(buildEnv: BuildEnvironment): Promise<string[]> {
  const { exitCode } = await buildEnv.run('configure', `test -f ${GOOGLETEST_SOURCES}/CMakeLists.txt`);
  const sources =
    exitCode === 0
      ? ['GOOGLETEST', 'GTEST'].map((name) => `-DFETCHCONTENT_SOURCE_DIR_${name}=${GOOGLETEST_SOURCES}`)
      : [];
  return ['-DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=ALWAYS', '-DCPM_USE_LOCAL_PACKAGES=ON', ...sources];
}

/** If an option is set twice, the later setting wins. */
function distinct(options: string[]): string[] {
  return [...new Map(options.map((option) => [optionName(option), option])).values()];
}

async function attempt(
  context: BuildContext,
  options: string[],
  notes: string[] = [],
): Promise<BuildConfiguration | string> {
  const { buildEnv, choices, ci, dependencies } = context;
  const year = choices.standard ? standardYear(choices.standard).replace('03', '98') : ciStandard(ci);
  const usual = ['-DCMAKE_BUILD_TYPE=Debug', '-DBUILD_TESTING=ON', ...(year ? [`-DCMAKE_CXX_STANDARD=${year}`] : [])];
  const asked = choices.options.map((option) => option.replace(/^(?!-)/, '-D'));
  const all = distinct([...usual, ...options, ...dependencies.cmakeOptions, ...preparedSources(buildEnv), ...asked]);
  buildEnv.remove(buildEnv.build);
  return (await runCmake(context, all)) ?? { options: all, notes };
}

/**
 * Configures an empty build folder. If that fails, it drops the `optional` options, then downloads, then folders whose
 * dependencies are missing. It always keeps `needed`.
 */
export async function configureAfresh(
  context: BuildContext,
  declared: Option[],
  optional: string[],
  needed: string[],
): Promise<BuildConfiguration | string> {
  const { buildEnv, ci, config, choices, dependencies } = context;
  const user = dependencies.user?.system === 'cmake' && !config.preset ? dependencies.user : undefined;
  const usual = user?.options ?? ciOptions(ci, (name) => declared.some((option) => option.name === name));
  const preferred = [
    ...optional,
    ...usual.filter((option) => !choices.standard || optionName(option) !== 'CMAKE_CXX_STANDARD'),
  ];
  const first = await attempt(context, [...preferred, ...needed]);
  // No option gets past the top file's demand for a newer CMake.
  if (typeof first !== 'string' || /^CMake Error at CMakeLists\.txt:\d+ \(cmake_minimum_required\)/im.test(first))
    return first;
  const sourceless = withoutSources(context, first);
  if (sourceless?.options.some((option) => !needed.includes(option))) {
    const rest = await configureAfresh(context, declared, optional, [...needed, ...sourceless.options]);
    return typeof rest === 'string' ? rest : { ...rest, notes: [...sourceless.notes, ...rest.notes] };
  }
  const gaveUpFor = firstError(first);
  const remedies = missingFor(context, first).map(missingText);
  const givingUp = async (options: string[], more: string[] = []): Promise<BuildConfiguration | string> => {
    const added = options.filter((option) => !needed.includes(option) && /=(ON|OFF|ALWAYS)$/.test(option));
    const changes = [...preferred.map((option) => `without ${option}`), ...added.map((option) => `with ${option}`)];
    const note = `CMake failed at first, so it was configured ${changes.slice(0, NAMED_CHANGES).join(', ')}${changes.length > NAMED_CHANGES ? ' and more' : ''}: ${gaveUpFor}`;
    const result = await attempt(context, options, [note, ...remedies, ...more]);
    return typeof result === 'string' ? result : { ...result, gaveUpFor };
  };
  const plain = preferred.length > 0 ? await givingUp(needed) : first;
  if (typeof plain !== 'string') return plain;
  const offline = [...offlineOptions(declared), ...needed, ...(await installedPackages(buildEnv))];
  const result = await givingUp(offline);
  if (typeof result !== 'string') return result;
  const partial = await configureWithoutFolders(context, result, (options, more) =>
    givingUp([...offline, ...options], more),
  );
  return partial ?? plain;
}
