// The fetch step, which downloads dependencies if the user allows the network. It runs on ROOT's own files, and its
// downloads serve every copy.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { sandboxOf, type SandboxContext } from '../../sandbox/use-sandbox.js';
import { restoreCopy } from '../../workspace/apply.js';
import { isBuildFile } from '../../workspace/file-kinds.js';
import { git } from '../../workspace/git.js';
import { patchedContents } from '../../workspace/patched-contents.js';
import { removeInside } from '../../workspace/removal.js';
import { versionOf, withSource } from '../../workspace/versions.js';
import { useScratchCopy } from '../../workspace/workspaces.js';
import { BuildEnvironment, firstError, lastLines, logOf } from '../building/environment.js';
import { conanfileOf, conanHome, conanInstallLine } from './conan.js';
import { DependencyCollector } from './collector.js';
import { storedSources } from './source-folders.js';
import { mayDeclareDownloads, storeFor, unfinishedMark } from './store.js';
import { emptySubmodules, type Submodule, submodulesLine } from './submodules.js';
import { hasVcpkgManifest, vcpkgInstallLine } from './vcpkg.js';

const FETCH_COPY = '.fetch';

export interface FetchRequest {
  /** Holds the top build file. */
  project: string;
  /** The switches that the build is configured with. Others may need other downloads. */
  switches: string[];
  /** Configures ROOT's files, downloading into the store. Gives the reason if a download failed. */
  configure(buildEnv: BuildEnvironment, store: string): Promise<string | undefined>;
}

/**
 * Reverts, in the fetch copy, the uncommitted changes that patches made to ROOT. Gives the path of a file that can't be
 * safely reverted, if there is one.
 */
async function undoPatches(buildEnv: BuildEnvironment): Promise<string | undefined> {
  const { project, copy } = buildEnv.location;
  const { files } = copy.readManifest();
  for (const { path: file, hash } of patchedContents(project.root)) {
    const copied = files.get(file);
    // An ignored file can be one of the user's presets or downloads, which configuring reads from ROOT itself.
    if (!copied && withSource(project.root, file, versionOf)?.hash === hash) return file;
    if (copied?.hash !== hash) continue;
    const committed = await git(project.root, ['cat-file', 'blob', `HEAD:./${file}`]);
    if (committed?.trimEnd() === buildEnv.read(file).trimEnd()) continue;
    if (isBuildFile(file) || mayDeclareDownloads(file) || file === '.gitmodules') return file;
    buildEnv.remove(file);
    buildEnv.write(file, `${committed ?? ''}\n`, 0o755);
  }
  return undefined;
}

/** A shell line that copies into the store what configuring downloaded to folders of the project's own choice. */
function saveDownloadsLine(buildEnv: BuildEnvironment, project: string, store: string): string {
  const subprojects = posix.join(project, 'subprojects');
  const kept = quote(join(storedSources(store), subprojects));
  return `shopt -s nullglob; store=${quote(store)} build=${quote(buildEnv.build)}; mkdir -p "$store"/{_deps,cmake} ${kept}
keep() { for path in "\${@:2}"; do [[ -e $1/\${path##*/} ]] || cp -RPp "$path" "$1"; done; }
base=$(sed -n 's/^FETCHCONTENT_BASE_DIR:[A-Z]*=//p' "$build/CMakeCache.txt" 2>/dev/null)
[[ $base ]] && keep "$store/_deps" "$base"/*-src
keep "$store/cmake" "$build"/cmake/CPM*.cmake
[[ -d $build/meson-private ]] && for file in ${quote(subprojects)}/*/{meson.build,CMakeLists.txt}; do [[ -f $file ]] && keep ${kept} "\${file%/*}"; done`;
}

/** Downloads the dependencies into the store, and gives the reason for each failure. */
async function fillStore(
  buildEnv: BuildEnvironment,
  request: FetchRequest,
  submodules: Submodule[],
  store: string,
): Promise<string[]> {
  const { root, settings } = buildEnv.location.project;
  const hasNetwork = settings.sandbox.prepareNetwork;
  const collector = new DependencyCollector(buildEnv, request.project, store);
  const conanfile = conanfileOf(collector);
  const lines = [
    hasNetwork && submodules.length > 0 && (await submodulesLine(root, submodules, store)),
    conanfile && buildEnv.location.sandbox.locate('conan') && conanInstallLine(collector, conanfile, store, hasNetwork),
    hasNetwork && hasVcpkgManifest(collector) && vcpkgInstallLine(collector, store),
  ];
  collector.apply();
  const failures: string[] = [];
  for (const line of lines.flatMap((own) => own || [])) {
    const outcome = await buildEnv.run('configure', line);
    if (outcome.exitCode !== 0) failures.push(lastLines(logOf(outcome)));
  }
  if (!hasNetwork) return failures;
  const failure = await request.configure(buildEnv, store);
  await buildEnv.run('configure', saveDownloadsLine(buildEnv, request.project, store));
  return failure ? [...failures, firstError(failure)] : failures;
}

/** Without the network, the step can still install from the user's Conan cache. */
function canInstallOffline(buildEnv: BuildEnvironment, project: string): boolean {
  const isAsked =
    conanfileOf({ buildEnv, project }) !== undefined && buildEnv.location.sandbox.locate('conan') !== undefined;
  return isAsked && conanHome(new DependencyCollector(buildEnv, project, undefined)) !== undefined;
}

/** Fetches what ROOT declares, until that has once succeeded. True if the store may hold more than it did. */
export async function fetchDependencies(buildEnv: BuildEnvironment, request: FetchRequest): Promise<boolean> {
  const { project, signal, onProgress } = buildEnv.location;
  const { prepareNetwork } = project.settings.sandbox;
  if (!prepareNetwork && !canInstallOffline(buildEnv, request.project)) return false;
  const submodules = await emptySubmodules(project.root);
  const store = storeFor(buildEnv, submodules);
  if (!store) return false;
  const record = `${store}.done`;
  const entry = `${JSON.stringify([prepareNetwork, request.switches])}\n`;
  const isDone = (): boolean =>
    existsSync(store) &&
    existsSync(record) &&
    !existsSync(unfinishedMark(store)) &&
    readFileSync(record, 'utf8').includes(entry);
  if (isDone()) return false;
  const context: SandboxContext = { project, signal, onProgress };
  return useScratchCopy(context, FETCH_COPY, async (copy) => {
    // Another call may have done it while this one waited.
    if (isDone()) return true;
    restoreCopy(copy, project.root, []);
    const plain = await sandboxOf(context, copy);
    const sandbox: Sandbox = { ...plain, run: (command) => plain.run({ ...command, network: true, writable: store }) };
    const own = new BuildEnvironment({ ...context, copy, sandbox });
    const patched = prepareNetwork ? await undoPatches(own) : undefined;
    if (patched) {
      buildEnv.note(
        `Nothing was fetched, since a patch has changed ${patched} and no patch gets the network. The user can review it, and commit or remove it.`,
      );
      return false;
    }
    onProgress?.({ message: 'Fetching the dependencies' });
    if (existsSync(unfinishedMark(store)))
      for (const path of [store, record]) removeInside(dirname(path), basename(path));
    mkdirSync(store, { recursive: true });
    writeFileSync(unfinishedMark(store), '');
    const failures = await fillStore(own, request, submodules, store);
    if (!own.hitLimit) rmSync(unfinishedMark(store));
    if (failures.length === 0) appendFileSync(record, entry);
    for (const failure of failures) buildEnv.note(`Fetching the dependencies failed: ${failure}`);
    return true;
  });
}
