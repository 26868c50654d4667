// What vcpkg has installed: in a build folder, beside the manifest, or in its own root.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, posix } from 'node:path';
import { isWithin } from '../../sandbox/layout.js';
import { realPathOf } from '../../sandbox/installations.js';
import { findProgram } from '../../support/programs.js';
import { quote } from '../../sandbox/shell.js';
import { foldersIn } from '../user-build/checkout.js';
import type { UserSettings } from '../user-build/settings.js';
import type { DependencyCollector } from './collector.js';

const TOOLCHAIN = 'scripts/buildsystems/vcpkg.cmake';
const MARKER_FILE = '.vcpkg-root';
const ROOT_PARTS = ['vcpkg', 'scripts', 'ports', 'triplets', 'versions'];
const SYSTEM = process.platform === 'darwin' ? 'osx' : 'linux';

export const hasVcpkgManifest = ({ buildEnv, project }: Pick<DependencyCollector, 'buildEnv' | 'project'>): boolean =>
  /"dependencies"/.test(buildEnv.read(posix.join(project, 'vcpkg.json')));

function vcpkgRoot(collector: DependencyCollector, user?: UserSettings): string | undefined {
  const { value = '', isOwn = false } = user?.settings.get('CMAKE_TOOLCHAIN_FILE') ?? {};
  const program = findProgram('vcpkg');
  const roots = [
    isOwn && value.endsWith(`/${TOOLCHAIN}`) && value.slice(0, -TOOLCHAIN.length - 1),
    collector.variable('VCPKG_ROOT'),
    program && dirname(realPathOf(program) ?? program),
  ];
  return roots
    .flatMap((folder) => folder || [])
    .find((folder) => isAbsolute(folder) && existsSync(join(folder, MARKER_FILE)));
}

export function useVcpkg(collector: DependencyCollector, user: UserSettings | undefined): void {
  const { root, folders, store, cmakeOptions } = collector;
  const hasManifest = hasVcpkgManifest(collector);
  if (!hasManifest && !user?.settings.get('CMAKE_TOOLCHAIN_FILE')?.value.endsWith(TOOLCHAIN)) return;
  const home = vcpkgRoot(collector, user);
  const places = [
    ...[...folders.map((folder) => join(root, folder)), ...(store ? [store] : [])].map((folder) =>
      join(folder, 'vcpkg_installed'),
    ),
    ...(home && !hasManifest ? [join(home, 'installed')] : []),
  ];
  const wanted = user?.settings.get('VCPKG_TARGET_TRIPLET')?.value;
  const triplets = places.flatMap((place) => foldersIn(place).map((name) => ({ place, name })));
  const found =
    triplets.find(({ name }) => name === wanted) ?? triplets.find(({ name }) => name.includes(`-${SYSTEM}`));
  if (!found) return;
  const prefix = join(found.place, found.name);
  if (!(store && isWithin(store, prefix)) && !collector.show(prefix)) return;
  collector.used.add(`vcpkg ${prefix}`);
  collector.extend('CMAKE_PREFIX_PATH', prefix);
  for (const part of ['lib', 'share']) collector.extend('PKG_CONFIG_PATH', join(prefix, part, 'pkgconfig'));
  // A project that names the toolchain file itself reads these too.
  cmakeOptions.push(
    '-DVCPKG_MANIFEST_INSTALL=OFF',
    `-DVCPKG_INSTALLED_DIR=${found.place}`,
    `-DVCPKG_TARGET_TRIPLET=${found.name}`,
  );
  if (!home || !['scripts', MARKER_FILE].every((part) => collector.show(join(home, part)))) return;
  collector.environment.VCPKG_ROOT = home;
  collector.used.add(`vcpkg ${join(home, 'scripts')}`);
  cmakeOptions.push(`-DCMAKE_TOOLCHAIN_FILE=${join(home, TOOLCHAIN)}`);
}

/** A shell line that installs the manifest's packages into the store. Undefined where the user has no vcpkg. */
export function vcpkgInstallLine(collector: DependencyCollector, store: string): string | undefined {
  const home = vcpkgRoot(collector);
  if (!home) return undefined;
  for (const part of ROOT_PARTS) collector.show(join(home, part));
  // A manifest's baseline is a commit of vcpkg's own repository.
  collector.showHistory(home);
  // vcpkg locks its root and builds in it, so it gets a writable root made of links to the user's.
  const own = collector.ownFolder('vcpkg');
  return `export VCPKG_ROOT=${quote(own)} VCPKG_DISABLE_METRICS=1; PATH=$PATH:${quote(home)}
mkdir -p "$VCPKG_ROOT" && touch "$VCPKG_ROOT"/${MARKER_FILE} && ln -s ${quote(home)}/{${ROOT_PARTS.join(',')},.git} "$VCPKG_ROOT" &&
cd ${quote(collector.buildEnv.absolute(collector.project))} &&
vcpkg install --vcpkg-root="$VCPKG_ROOT" --x-install-root=${quote(join(store, 'vcpkg_installed'))}`;
}
