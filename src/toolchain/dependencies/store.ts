// The store holds the fetch step's downloads. Each distinct set of dependencies that ROOT declares has its own folder.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../support/digest.js';
import { realPath } from '../../support/file-system.js';
import { rootFolder } from '../../support/folders.js';
import type { BuildEnvironment } from '../building/environment.js';
import { textIn } from '../user-build/checkout.js';
import type { Submodule } from './submodules.js';

const MANIFEST = /\.wrap$|(^|\/)(conanfile\.(txt|py)|conan\.lock|vcpkg(-configuration)?\.json)$/;
const DOWNLOAD =
  /\b(FetchContent_(Declare|Populate)|CPM\w+Package|ExternalProject_Add)\s*\([^)]*\)|\bfile\s*\(\s*DOWNLOAD[^)]*\)/gi;

export const mayDeclareDownloads = (file: string): boolean =>
  MANIFEST.test(file) || /CMakeLists\.txt$|\.cmake$/.test(file);

/** What some files say is to be downloaded, with the variables that this depends on. */
export function declarationsIn(files: string[], read: (file: string) => string): string[] {
  const cmake = files
    .flatMap((file) => (mayDeclareDownloads(file) && !MANIFEST.test(file) ? read(file) : []))
    .join('\n');
  const calls = cmake.match(DOWNLOAD) ?? [];
  const variables = new Set(calls.join('').match(/(?<=\$\{)\w+/g));
  const settings = [...cmake.matchAll(/\bset\s*\(\s*(\w+)[^)]*\)/gi)].flatMap(([call, name = '']) =>
    variables.has(name) ? call : [],
  );
  return [...files.flatMap((file) => (MANIFEST.test(file) ? read(file) : [])), ...calls, ...settings];
}

const storesOf = (root: string): string => join(rootFolder(root), 'fetched');

/** The store's path, which need not exist. Undefined where ROOT declares nothing to fetch. */
export function storeFor({ location }: BuildEnvironment, submodules: Submodule[]): string | undefined {
  const { root } = location.project;
  const declared = declarationsIn([...location.copy.readManifest().files.keys()].sort(), (file) => textIn(root, file));
  if (declared.length + submodules.length === 0) return undefined;
  mkdirSync(storesOf(root), { recursive: true });
  return join(realPath(storesOf(root)), digest(JSON.stringify([declared, submodules])).slice(0, 12));
}

/** This file exists while the fetch step runs. If it is left behind, the store may hold a partial download. */
export const unfinishedMark = (store: string): string => `${store}.unfinished`;

export function existingStore(buildEnv: BuildEnvironment, submodules: Submodule[]): string | undefined {
  const store = existsSync(storesOf(buildEnv.location.project.root)) ? storeFor(buildEnv, submodules) : undefined;
  return store && existsSync(store) && !existsSync(unfinishedMark(store)) ? store : undefined;
}
