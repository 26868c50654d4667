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

/** A whole build, or a whole suite. Each test has a limit of its own, and a caller can cancel. */
const LONGEST_SECONDS = 4 * 3600;

export const shellLine = (words: string[]): string => words.map(quote).join(' ');

/** A copy as a build sees it. Paths are absolute ones inside the sandbox, or else relative to the source folder. */
export class BuildEnvironment {
  readonly source: string;
  /** Where a build system that builds out of the source folder does so. */
  readonly build: string;
  /** Our scripts, and what they record. */
  readonly tools: string;
  readonly files: string[];
  readonly notes: string[] = [];
  #entries: Set<string> | undefined;
  /** What the machine lacks, if configuring has failed for that. */
  missing: MissingDependency[] = [];
  /** What every command gets. */
  environment: Record<string, string> = {};
  /** Set once a cap has ended one of its commands. */
  hitLimit = false;
  /** ccache's variables. */
  cacheSettings: Record<string, string> = {};

  constructor(readonly site: BuildLocation) {
    const { source, build } = site.sandbox.layout;
    this.source = source;
    this.build = `${build}/project`;
    this.tools = `${build}/.cppmend`;
    const { files, added } = site.copy.readManifest();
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

  /** Runs a shell line with our compilers first on PATH, and the number of processors in `$CPPMEND_JOBS`. */
  async run(phase: BuildPhase, line: string, env: Record<string, string> = {}): Promise<Outcome> {
    const { sandbox, signal, onProgress } = this.site;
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
    const folder = [this.build, this.source, this.site.sandbox.layout.build].find((top) => isWithin(top, path));
    return folder ? posix.relative(folder, path) : path;
  }

  /** A file's name as ROOT has it. One that is not in the source folder keeps its absolute path. */
  nameOf(path: string): string {
    return projectPath(this.site.sandbox.layout, path) ?? this.absolute(path);
  }

  /** The host's folder and the path in it. Undefined for what lies in neither of the copy's folders. */
  onHost(path: string): [root: string, path: string] | undefined {
    const { layout, sourceFolder, buildFolder } = this.site.sandbox;
    const absolute = this.absolute(path);
    if (isWithin(layout.source, absolute)) return [sourceFolder, posix.relative(layout.source, absolute)];
    return isWithin(layout.build, absolute) ? [buildFolder, posix.relative(layout.build, absolute)] : undefined;
  }

  stat(path: string): Stats | undefined {
    const place = this.onHost(path);
    return place && entryAt(join(...place));
  }

  /** Empty for a file that is missing or can't be read. */
  read(path: string): string {
    const place = this.onHost(path);
    return decodeText((place && tryReadInside(...place)) ?? new Uint8Array());
  }

  list(folder: string): string[] {
    const place = this.onHost(folder);
    if (!place || !this.stat(folder)?.isDirectory()) return [];
    return atEntry(place[0], posix.join(place[1], '-'), (entry) => readdirSync(posix.dirname(entry))).sort();
  }

  write(path: string, content: string, mode?: number): void {
    const place = this.onHost(path);
    if (place) writeInside(...place, content, mode);
  }

  remove(path: string): void {
    const place = this.onHost(path);
    if (place?.[1]) removeInside(...place);
  }
}

/** What a command printed, and the cap that ended it. */
export function logOf({ output, stopped }: Outcome): string {
  return stopped ? `${output}\n${stopped}\n` : output;
}

/** The end of some output, where the reason for a failure usually stands. */
export function lastLines(text: string, lines = 6): string {
  return text.slice(-4000).trim().split('\n').slice(-lines).join('\n').slice(-600);
}

/** The start of the first error in a build system's log, on one line. */
export function firstError(log: string): string {
  const start = log.search(/^(CMake Error|\S+ (ERROR|error):)/m);
  return (start < 0 ? lastLines(log) : log.slice(start, start + 600)).replace(/\s+/g, ' ').slice(0, 240);
}
