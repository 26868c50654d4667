// Decides which host paths a program or a package needs, and which must never be visible in the sandbox.
import { closeSync, existsSync, openSync, readdirSync, readlinkSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { realPath } from '../support/file-system.js';
import { homeFolder, settingsFile } from '../support/folders.js';
import { isWithin } from './layout.js';

/** Every command sees these. */
export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];

/** Folders that hold the host's devices and sockets, or that the sandbox makes for itself. */
export const RESERVED = ['/proc', '/dev', '/run', '/var/run', '/tmp', '/cppmend'];

/**
 * The folders of an installation prefix that may be shown. Its top level and `etc` are left out because they hold
 * settings and logins, such as ~/.cargo/credentials and conda's .condarc.
 */
const PREFIX_PARTS =
  /^(bin|lib(32|64|exec)?|include|share|cmake|plugins|mkspecs|sysroot|Cellar|pyvenv\.cfg|\w+(-\w+)?-(linux|none|w64)-\w+)$/;
const CERTIFICATES = ['ssl/cacert.pem', 'ssl/cert.pem'];
/** The only entries that are shown from a `share` folder that also holds the user's data, such as ~/.local/share. */
const BUILD_DATA = /^(cmake|aclocal|autoconf|automake|libtool|bison|pkgconfig)(-[\d.]+)?$/;

const KEY_NAMES =
  /^(\.(ssh|gnupg|aws|azure|kube|docker|config|netrc|env|git|git-credentials|npmrc|pypirc)|credentials(\.\w+)?|keyrings|id_(rsa|ecdsa|ed25519))$/;
const KEY_FOLDERS = /\/\.(ssh|gnupg|aws|azure|kube|git)(\/|$)/;
const LINK_HOPS = 8;

/** A path that the user named may be missing, unreadable or a loop of links. None of that should stop a command. */
function tryOrUndefined<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const realPathOf = (path: string): string | undefined => tryOrUndefined(() => realPath(path));
export const entryNames = (folder: string): string[] => tryOrUndefined(() => readdirSync(folder).sort()) ?? [];
export const isSystemPath = (path: string): boolean => SYSTEM_FOLDERS.some((folder) => isWithin(folder, path));

/**
 * Whether `path` is in `folder`, or passes through it while links are resolved. A link in `folder` could redirect such
 * a path anywhere.
 */
export function leadsThrough(folder: string, path: string, hops = LINK_HOPS): boolean {
  const parent = dirname(path);
  if (parent === path) return isWithin(folder, path);
  if (hops === 0 || isWithin(folder, realPathOf(path) ?? path) || leadsThrough(folder, parent, hops)) return true;
  const target = tryOrUndefined(() => readlinkSync(path));
  return target !== undefined && leadsThrough(folder, resolve(realPathOf(parent) ?? parent, target), hops - 1);
}

function dataFolders(): string[] {
  const folders = [join(homedir(), '.local/share'), join(homedir(), 'share'), process.env.XDG_DATA_HOME ?? []];
  return folders.flat().map((folder) => realPathOf(folder) ?? folder);
}

/** False for the home folder, its ancestors, and any folder in which keys are kept. */
export function holdsNoKeys(path: string): boolean {
  const real = realPathOf(path);
  if (!real || KEY_FOLDERS.test(real) || KEY_NAMES.test(basename(real))) return false;
  const personal = [homedir(), settingsFile(), homeFolder(), ...dataFolders()].map((own) => realPathOf(own) ?? own);
  return (
    ![...personal, ...RESERVED].some((own) => isWithin(real, own)) && !/^\/(proc|dev|sys|run|etc)(\/|$)/.test(real)
  );
}

/** Whether a package's folder may be shown. It must hold no keys, and lie outside the checkout and cppmend's home. */
export function mayShowPackage(root: string, path: string): boolean {
  const isOurs = isWithin(realPathOf(homeFolder()) ?? homeFolder(), realPathOf(path) ?? path);
  return !isOurs && !leadsThrough(root, path) && holdsNoKeys(path);
}

/** Whether any other path outside the checkout may be shown whole, although no setting names it. */
export function mayShow(root: string, path: string): boolean {
  return mayShowPackage(root, path) && !entryNames(path).some((name) => KEY_NAMES.test(name));
}

/** The folders of a prefix that programs and compilers read. */
export function prefixFolders(prefix: string): string[] {
  const names = entryNames(prefix);
  // Homebrew's programs find their libraries through `opt`.
  const parts = names.filter((name) => PREFIX_PARTS.test(name) || (name === 'opt' && names.includes('Cellar')));
  return [...parts, ...CERTIFICATES]
    .map((name) => join(prefix, name))
    .filter(existsSync)
    .flatMap((part) =>
      dataFolders().includes(realPathOf(part) ?? part)
        ? entryNames(part).flatMap((name) => (BUILD_DATA.test(name) ? join(part, name) : []))
        : part,
    );
}

/** The prefix of a `bin` folder. */
export const prefixOf = (folder: string): string | undefined =>
  /^(s?bin|libexec)$/.test(basename(folder)) && dirname(folder) !== '/' ? dirname(folder) : undefined;

export function isExecutable(path: string): boolean {
  const stats = tryOrUndefined(() => statSync(path));
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}

function interpreterOf(script: string): string | undefined {
  const head = Buffer.alloc(512);
  const descriptor = openSync(script, 'r');
  try {
    readSync(descriptor, head);
  } finally {
    closeSync(descriptor);
  }
  // pip writes the first form where the interpreter's path is long or has a space.
  const [, quoted, bare, plain] =
    /^#!(?:\/bin\/sh\n'''exec' (?:["'](.+?)["']|(\S+))| ?(\S+))/.exec(head.toString()) ?? [];
  return quoted ?? bare ?? plain;
}

/** The files that running `program` goes through: each link's target, and a script's interpreter. */
export function filesToRun(program: string, hops = LINK_HOPS): string[] {
  if (hops === 0 || !isExecutable(program)) return [];
  const target = tryOrUndefined(() => resolve(realPath(dirname(program)), readlinkSync(program)));
  const next = target ?? (isSystemPath(program) ? undefined : tryOrUndefined(() => interpreterOf(program)));
  return next && isAbsolute(next) ? [next, ...filesToRun(next, hops - 1)] : [];
}

/**
 * The paths to mount: each one, also with its links resolved since programs find their files that way, but none that
 * lies inside another.
 */
export function outermost(paths: string[]): string[] {
  const all = [...new Set(paths.flatMap((path) => [path, realPathOf(path) ?? path]))];
  const mountable = all.filter((path) => !isSystemPath(path) && !/^\/(var\/)?run\//.test(path));
  return mountable.filter((path) => !mountable.some((other) => other !== path && isWithin(other, path)));
}
