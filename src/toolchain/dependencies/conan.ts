// Conan 2's generated files, and the packages in its cache that they name.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, posix } from 'node:path';
import { z } from 'zod';
import { tryParseJson } from '../../support/json.js';
import { entryNames, realPathOf } from '../../sandbox/installations.js';
import { quote } from '../../sandbox/shell.js';
import { writeInside } from '../../workspace/files.js';
import { foldersWith, possibleBuildFolders } from '../user-build/build-folders.js';
import { foldersIn, isRealFolder, textIn } from '../user-build/checkout.js';
import type { DependencyCollector } from './collector.js';

/** `conan install` writes this beside whatever else it generates. */
const MARKER_FILE = 'conanrun.sh';
const PACKAGE = /\/p\/((?:b\/)?\w[\w.+-]*\/p)\b/g;
const BUILD_TYPES = ['Debug', 'RelWithDebInfo', 'Release', 'MinSizeRel'];
const remotesSchema = z.object({
  remotes: z.array(
    z.object({
      name: z.string(),
      url: z.string(),
      verify_ssl: z.boolean().default(true),
      disabled: z.boolean().optional(),
    }),
  ),
});

/** Conan's home folder. Its top level holds logins, so only folders under `p`, the package cache, are ever shown. */
export function conanHome(collector: DependencyCollector): string | undefined {
  const home = collector.variable('CONAN_HOME') ?? join(homedir(), '.conan2');
  return isAbsolute(home) ? realPathOf(home) : undefined;
}

export function conanfileOf({
  buildEnv,
  project,
}: Pick<DependencyCollector, 'buildEnv' | 'project'>): string | undefined {
  const files = ['conanfile.txt', 'conanfile.py'].map((name) => posix.join(project, name));
  return files.find((file) => /requires|requirements/.test(buildEnv.read(file)));
}

function generatedFolder({ root, folders, store }: DependencyCollector): string | undefined {
  const output = store && join(store, 'conan-output');
  const stored = output
    ? foldersWith(output, possibleBuildFolders(output, '.', []), MARKER_FILE).map((folder) => join(output, folder))
    : [];
  return [...foldersWith(root, folders, MARKER_FILE).map((folder) => join(root, folder)), ...stored].find(isRealFolder);
}

/** Gives the build a copy of what `conan install` generated. Those files can pick packages, but only from the cache. */
export function useConan(collector: DependencyCollector): void {
  const folder = conanfileOf(collector) && generatedFolder(collector);
  if (!folder) return;
  const own = collector.ownFolder('conan');
  const home = conanHome(collector);
  const names = entryNames(folder).filter((name) => /\.(cmake|pc)$/.test(name));
  for (const name of names) {
    const text = textIn(folder, name);
    collector.write(`${own}/${name}`, text);
    for (const [, path = ''] of text.matchAll(PACKAGE)) {
      const place = home && join(home, 'p', path);
      if (place && isRealFolder(place) && collector.show(place)) collector.used.add(`Conan ${place}`);
    }
  }
  collector.used.add(`Conan ${folder}`);
  collector.extend('CMAKE_PREFIX_PATH', own);
  collector.extend('PKG_CONFIG_PATH', own);
  if (names.includes('conan_toolchain.cmake'))
    collector.cmakeOptions.push(`-DCMAKE_TOOLCHAIN_FILE=${own}/conan_toolchain.cmake`);
  // Conan's targets have their headers and libraries only in the build types that were installed.
  const type = BUILD_TYPES.find((known) => names.some((name) => name.endsWith(`-${known.toLowerCase()}.cmake`)));
  if (type) collector.cmakeOptions.push(`-DCMAKE_BUILD_TYPE=${type}`);
}

/**
 * Copies the default profile's settings and options, and the remotes without their logins. Other sections of a profile
 * can hold secrets.
 */
function copySettings(home: string, store: string): void {
  const sections = textIn(home, 'profiles/default').split(/^(?=\[)/m);
  const profile = sections.filter((section) => /^\[(settings|options)\]/.test(section)).join('');
  if (profile && !/\{[{%]/.test(profile)) writeInside(store, 'conan/profiles/default', profile);
  const remotes = tryParseJson(textIn(home, 'remotes.json'), remotesSchema);
  if (remotes) writeInside(store, 'conan/remotes.json', JSON.stringify(remotes).replace(/:\/\/[^/"]*@/g, '://'));
}

/** A shell line that installs into the store, with a Conan home there that links to the packages of the user's. */
export function conanInstallLine(
  collector: DependencyCollector,
  conanfile: string,
  store: string,
  hasNetwork: boolean,
): string {
  const home = conanHome(collector);
  const lines = [`export CONAN_HOME=${quote(join(store, 'conan'))}`, 'mkdir -p "$CONAN_HOME/p"'];
  if (home) copySettings(home, store);
  if (home && existsSync(join(home, 'p/cache.sqlite3'))) {
    const cache = join(home, 'p');
    const packages = [...foldersIn(cache), ...foldersIn(join(cache, 'b')).map((name) => `b/${name}`)];
    const parts = packages
      .flatMap((name) => ['e', 'es', 'p'].map((part) => join(cache, name, part)))
      .filter(isRealFolder);
    for (const path of [join(cache, 'cache.sqlite3'), ...parts]) collector.show(path);
    lines.push(`(cd ${quote(cache)} && cp cache.sqlite3 "$CONAN_HOME/p" && for part in */{e,es,p} b/*/p; do
      [[ -d $part && ! -e $CONAN_HOME/p/$part ]] && mkdir -p "$CONAN_HOME/p/\${part%/*}" && ln -s "$PWD/$part" "$CONAN_HOME/p/$part"
    done)`);
  }
  const generator = /CMakeDeps|CMakeConfigDeps|PkgConfigDeps/.test(collector.buildEnv.read(conanfile))
    ? ''
    : '-g CMakeDeps';
  return [
    ...lines,
    'conan profile detect --exist-ok >/dev/null 2>&1',
    `conan install ${quote(conanfile)} --output-folder ${quote(join(store, 'conan-output'))} ${generator} ${hasNetwork ? '--build=missing' : '--no-remote'}`,
  ].join('\n');
}
