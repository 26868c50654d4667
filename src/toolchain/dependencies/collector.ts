import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import {
  filesToRun,
  isExecutable,
  isSystemPath,
  leadsThrough,
  mayShow,
  mayShowPackage,
  entryNames,
  outermost,
  prefixFolders,
  realPathOf,
} from '../../sandbox/installations.js';
import { isWithin } from '../../sandbox/layout.js';
import { installationsOf } from '../../sandbox/user-tools.js';
import { entryAt, isInGitFolder, pathWithin } from '../../workspace/paths.js';
import type { BuildEnvironment } from '../building/environment.js';
import { possibleBuildFolders } from '../user-build/build-folders.js';
import { isRealFolder } from '../user-build/checkout.js';

export type SearchVariable = 'CMAKE_PREFIX_PATH' | 'PKG_CONFIG_PATH';

/** Where in a prefix CMake and pkg-config find a package. */
const IN_PREFIX =
  /\/(lib(32|64)?(\/[\w-]+-linux-\w+)?|share)(\/[^/]+)?\/(cmake|pkgconfig)(\/[^/]+)?$|\/share\/[^/]+$|\/(cmake|include|lib(32|64)?)$/;
const HISTORY = ['HEAD', 'objects', 'refs', 'packed-refs', 'shallow'];
const COMPILER_NAME = /(^|-)(cc|c\+\+|gcc|g\+\+|clang(\+\+)?|icp?x)(-[\d.]+)?$/;

/** Whether a folder is an installation prefix. A source tree can have an `include` folder too, and does not count. */
function isInstallation(prefix: string): boolean {
  const has = (name: string): boolean => existsSync(join(prefix, name));
  const hasPackages = ['lib', 'lib64', 'share'].some((name) => has(`${name}/cmake`) || has(`${name}/pkgconfig`));
  const hasConfig = (name: string): boolean =>
    entryNames(join(prefix, name)).some((file) => /(Config|-config)\.cmake$/.test(file));
  const isSourceTree = ['.git', 'CMakeLists.txt', 'meson.build', 'Makefile'].some(has);
  return (
    hasPackages ||
    (!isSourceTree &&
      (has('include') ||
        hasConfig('cmake') ||
        entryNames(join(prefix, 'share')).some((name) => hasConfig(`share/${name}`))))
  );
}

/**
 * Collects the dependencies that a build gets from this machine. It alone decides which of their paths the sandbox
 * shows.
 */
export class DependencyCollector {
  readonly root: string;
  /** The folders of ROOT in which the user may have built. */
  readonly folders: string[];
  readonly cmakeOptions: string[] = [];
  /** Files that CMake's build folder starts with, by their paths in it. */
  readonly buildFiles: Record<string, string> = {};
  readonly environment: Record<string, string> = {};
  /** The dependencies to list in the tool's result. */
  readonly used = new Set<string>();
  /** Paths that the user's build names, but that commands are not allowed to read. */
  readonly refused = new Set<string>();
  readonly #readOnly: string[] = [];
  readonly #hidden: string[] = [];

  /** `project` holds the top build file. `store` holds what was fetched for it, if anything was. */
  constructor(
    readonly buildEnv: BuildEnvironment,
    readonly project: string,
    readonly store: string | undefined,
  ) {
    this.root = buildEnv.location.project.root;
    this.folders = possibleBuildFolders(this.root, project, buildEnv.files);
    if (store) this.#readOnly.push(store);
  }

  /** A folder for dependencies in the copy's build folder. It survives reconfiguring. */
  ownFolder(name: string): string {
    return `${this.buildEnv.location.sandbox.layout.build}/dependencies/${name}`;
  }

  /** Leaves an equal file alone, since one that is written again makes the build system configure again. */
  write(path: string, text: string): void {
    if (!this.buildEnv.stat(path) || this.buildEnv.read(path) !== text) this.buildEnv.write(path, text);
  }

  /** A variable that the user has set, for commands or for cppmend itself. */
  variable(name: string): string | undefined {
    return this.buildEnv.location.project.settings.sandbox.environment[name] ?? process.env[name];
  }

  /**
   * Makes a path readable in the sandbox, if that is allowed. The caller must have found it by a fixed rule. A path in
   * ROOT must not go through a link.
   */
  show(path: string): boolean {
    const { root } = this;
    const isAllowed = isWithin(root, path)
      ? path !== root && realPathOf(path) === path && !isInGitFolder(path.slice(root.length))
      : mayShow(root, path);
    if (isAllowed) this.#readOnly.push(path);
    return isAllowed;
  }

  /** Shows a package's sources without their `.git`, whose remote's address can hold a password. */
  showSources(folder: string): boolean {
    if (!isRealFolder(folder) || !(mayShowPackage(this.root, folder) || this.show(folder))) return false;
    this.#readOnly.push(folder);
    if (entryAt(join(folder, '.git'))?.isDirectory()) this.#hidden.push(join(folder, '.git'));
    return true;
  }

  /** Shows the commits of a repository outside ROOT, and not its settings. */
  showHistory(folder: string): void {
    if (leadsThrough(this.root, join(folder, '.git'))) return;
    this.#readOnly.push(...HISTORY.map((name) => join(folder, '.git', name)).filter(existsSync));
  }

  /** Shows the headers, libraries and programs of an installed package, and nothing of any other folder. */
  showPrefix(prefix: string, kind = 'prefix'): boolean {
    if (prefix === this.root || !isInstallation(prefix)) return false;
    const isShown = prefixFolders(prefix).filter((part) => this.show(part)).length > 0;
    if (isShown) this.used.add(`${kind} ${prefix}`);
    return isShown;
  }

  #isVisible(path: string): boolean {
    const real = realPathOf(path);
    const folders = [...this.#readOnly, ...this.buildEnv.location.sandbox.readOnly];
    return real !== undefined && (isSystemPath(real) || folders.some((folder) => isWithin(folder, path)));
  }

  /**
   * Maps a path that the user's build names to its path in the sandbox. It makes a new folder readable only if `isOwn`
   * says that the user wrote the setting.
   */
  addNamedPath(given: string, isOwn: boolean): string | undefined {
    const path = resolve(this.root, this.project, given);
    const inRoot = pathWithin(this.root, path);
    if (inRoot !== undefined && this.buildEnv.files.some((file) => !inRoot || isWithin(inRoot, file)))
      return this.buildEnv.absolute(inRoot);
    if (!existsSync(path)) return undefined;
    if (
      this.#isVisible(path) ||
      (isOwn && [path, path.replace(IN_PREFIX, '')].some((prefix) => this.showPrefix(prefix)))
    )
      return path;
    if (['include', 'lib'].some((part) => this.#isVisible(join(path, part)))) return path;
    // A path inside ROOT is an output of the user's build. Ours produces its own, so it is not reported as refused.
    if (inRoot === undefined) this.refused.add(path);
    return undefined;
  }

  addSearchPath(variable: SearchVariable, given: string, isOwn: boolean): void {
    const path = this.addNamedPath(given, isOwn);
    if (path) this.extend(variable, path);
  }

  extend(variable: SearchVariable, path: string): void {
    const known = this.environment[variable] ?? this.buildEnv.location.project.settings.sandbox.environment[variable];
    this.environment[variable] = [...new Set([...(known?.split(':') ?? []), path])].join(':');
  }

  addCompiler(path: string, isOwn: boolean): boolean {
    if (!isExecutable(path)) return false;
    if (this.#isVisible(path)) return true;
    const isCompiler =
      COMPILER_NAME.test(basename(path)) && basename(dirname(path)) === 'bin' && !leadsThrough(this.root, path);
    const parts = isOwn && isCompiler ? installationsOf(this.root, [path, ...filesToRun(path)]) : [];
    this.#readOnly.push(...parts);
    if (parts.length > 0) this.used.add(`compiler ${path}`);
    else this.refused.add(path);
    return parts.length > 0;
  }

  /** From now on, the copy's commands see what was gathered. */
  apply(): void {
    this.buildEnv.location.sandbox.show({
      readOnly: outermost(this.#readOnly),
      hidden: [...new Set(this.#hidden)],
      environment: this.environment,
    });
  }
}
