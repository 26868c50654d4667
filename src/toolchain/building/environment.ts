import { readdirSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { decodeText } from '../../support/text.js';
import { isWithin, projectPath } from '../../sandbox/layout.js';
import type { Outcome } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { atEntry, tryReadInside, writeInside } from '../../workspace/files.js';
import { entryAt } from '../../workspace/paths.js';
import { removeInside } from '../../workspace/removal.js';
import { type BuildPhase, progressDescriber } from './progress.js';
import type { MissingDependency } from '../dependencies/missing.js';
import type { BuildLocation } from '../model.js';

/** The time limit of a whole build or test suite. Each test has its own limit, and a caller can cancel. */
const LONGEST_SECONDS = 4 * 3600;

export const shellLine = (words: string[]): string => words.map(quote).join(' ');

/**
 * Runs commands and accesses files in a copy, for a build. Paths are absolute ones inside the sandbox, or else relative
 * to the source folder.
 */
export class BuildEnvironment {
  readonly source: string;
  /** The folder for out-of-source builds. */
  readonly build: string;
  /** The folder that holds our scripts and their records. */
  readonly tools: string;
  readonly files: string[];
  readonly notes: string[] = [];
  #entries: Set<string> | undefined;
  /** What the machine lacks, if configuring has failed for that. */
  missing: MissingDependency[] = [];
  /** Variables for every command. */
  environment: Record<string, string> = {};
  /** Set once a cap has ended one of its commands. */
  hitLimit = false;
  /** ccache's variables. */
  cacheSettings: Record<string, string> = {};

  constructor(readonly location: BuildLocation) {
    const { source, build } = location.sandbox.layout;
    this.source = source;
    this.build = `${build}/project`;
    this.tools = `${build}/.cppmend`;
    const { files, added } = location.copy.readManifest();
    this.files = [...new Set([...files.keys(), ...added])].filter((file) => this.stat(file)).sort();
  }

  /** Whether a path from ROOT is one of the project's files, or a folder of them. */
  holds(path: string): boolean {
    this.#entries ??= new Set(this.files);
    if (!this.#entries.has('.')) for (const entry of this.#entries) this.#entries.add(posix.dirname(entry));
    return path !== '.' && this.#entries.has(path);
  }

  note(text: string): void {
    if (!this.notes.includes(text)) this.notes.push(text);
  }

  /** Runs a shell line with the compiler wrappers first on PATH, and the number of processors in `$CPPMEND_JOBS`. */
  async run(phase: BuildPhase, line: string, env: Record<string, string> = {}): Promise<Outcome> {
    const { sandbox, signal, onProgress } = this.location;
    const jobs = 'CPPMEND_JOBS=${CPPMEND_JOBS:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}';
    const compiled = (): number => this.list(`${this.tools}/records`).filter((name) => name.endsWith('.deps')).length;
    const describe = progressDescriber(phase, compiled);
    const outcome = await sandbox.run({
      command: `export PATH=${quote(`${this.tools}/bin`)}:$PATH ${jobs}; ${line}`,
      timeoutSeconds: LONGEST_SECONDS,
      env: { ...this.cacheSettings, ...this.environment, ...(phase !== 'build' && { CPPMEND_PHASE: phase }), ...env },
      projectBuild: phase !== 'test',
      signal,
      onProgress: (progress) => onProgress?.(describe(progress)),
    });
    this.hitLimit ||= outcome.cap !== undefined;
    return outcome;
  }

  absolute(path: string, folder = '.'): string {
    return posix.resolve(this.source, folder, path);
  }

  /** A path's name in results: relative to the build folder or to the source folder. */
  shortName(path: string): string {
    const folder = [this.build, this.source, this.location.sandbox.layout.build].find((top) => isWithin(top, path));
    return folder ? posix.relative(folder, path) : path;
  }

  /** A file's path relative to ROOT. One outside the source folder keeps its absolute path. */
  nameOf(path: string): string {
    return projectPath(this.location.sandbox.layout, path) ?? this.absolute(path);
  }

  /**
   * Maps a sandbox path to a host folder and a path inside it. Undefined outside the copy's source and build folders.
   */
  onHost(path: string): [root: string, path: string] | undefined {
    const { layout, sourceFolder, buildFolder } = this.location.sandbox;
    const absolute = this.absolute(path);
    if (isWithin(layout.source, absolute)) return [sourceFolder, posix.relative(layout.source, absolute)];
    return isWithin(layout.build, absolute) ? [buildFolder, posix.relative(layout.build, absolute)] : undefined;
  }

  stat(path: string): Stats | undefined {
    const hostPath = this.onHost(path);
    return hostPath && entryAt(join(...hostPath));
  }

  /** Empty for a file that is missing or can't be read. */
  read(path: string): string {
    const hostPath = this.onHost(path);
    return decodeText((hostPath && tryReadInside(...hostPath)) ?? new Uint8Array());
  }

  list(folder: string): string[] {
    const hostPath = this.onHost(folder);
    if (!hostPath || !this.stat(folder)?.isDirectory()) return [];
    return atEntry(hostPath[0], posix.join(hostPath[1], '-'), (entry) => readdirSync(posix.dirname(entry))).sort();
  }

  write(path: string, content: string, mode?: number): void {
    const hostPath = this.onHost(path);
    if (hostPath) writeInside(...hostPath, content, mode);
  }

  remove(path: string): void {
    const hostPath = this.onHost(path);
    if (hostPath?.[1]) removeInside(...hostPath);
  }
}

/** What a command printed, and the cap that ended it. */
export function logOf({ output, stopped }: Outcome): string {
  return stopped ? `${output}\n${stopped}\n` : output;
}

/** The last lines of some output, which usually give the reason for a failure. */
export function lastLines(text: string, lines = 6): string {
  return text.slice(-4000).trim().split('\n').slice(-lines).join('\n').slice(-600);
}

/** The start of the first error in a build system's log, on one line. */
export function firstError(log: string): string {
  const start = log.search(/^(CMake Error|\S+ (ERROR|error):)/m);
  return (start < 0 ? lastLines(log) : log.slice(start, start + 600)).replace(/\s+/g, ' ').slice(0, 240);
}
