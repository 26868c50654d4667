import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../support/errors.js';
import { realPath } from '../support/file-system.js';
import { type Change, type Content, contentAt } from './change.js';
import { replaceEntry } from './files.js';
import { describeFiles, stampOf, type TreeFile, unignoredPaths } from './listing.js';
import { entryAt, isInGitFolder } from './paths.js';
import { removeInside } from './removal.js';
import { isSame, type Version, versionOf, withSource } from './versions.js';

/**
 * One of ROOT's files as it was copied. While a stamp (see `stampOf`) still matches, that side is known to hold this
 * version.
 */
export interface CopiedFile extends Version {
  rootStamp?: string;
  copyStamp?: string;
}

/** The list of a copy's files. It is written last and removed first, so a folder without one is not a valid copy. */
export interface Manifest {
  files: Map<string, CopiedFile>;
  /** The files that patches added. What commands add is no part of a diff. */
  added: Set<string>;
}

interface StoredManifest {
  format: number;
  files: [string, CopiedFile][];
  added: string[];
}

const FORMAT = 1;

/** This lock is held in shared mode to add to a root's originals, and exclusively to remove any. */
export const originalsLock = (cacheDir: string): string => join(cacheDir, 'locks', 'originals');

/** One private copy of ROOT: its folders, its manifest and its diff. */
export class Copy {
  /** The copied files. Commands may change anything in it. */
  readonly source: string;
  /** Builds, logs and caches. It is removed with the copy. */
  readonly state: string;
  readonly folder: string;
  readonly manifestFile: string;
  /** The content that each workspace of this root started from, by hash. */
  readonly originals: string;
  readonly cacheDir: string;
  /** This file exists while the copy is being synced. If it is left behind, the manifest can't be trusted. */
  readonly unfinishedMark: string;
  readonly journal: string;

  /** `cacheDir` holds the copies of one root. Those that are no workspace have a name that starts with a dot. */
  constructor(
    cacheDir: string,
    readonly name: string,
  ) {
    mkdirSync(cacheDir, { recursive: true });
    this.cacheDir = realPath(cacheDir);
    this.folder = join(this.cacheDir, 'workspaces', name);
    this.source = join(this.folder, 'source');
    this.state = join(this.folder, 'state');
    this.manifestFile = join(this.folder, 'manifest.json');
    this.unfinishedMark = join(this.folder, 'unfinished');
    this.journal = join(this.folder, 'journal');
    this.originals = join(this.cacheDir, 'originals');
  }

  get exists(): boolean {
    return existsSync(this.manifestFile) && !existsSync(this.unfinishedMark);
  }

  get isWorkspace(): boolean {
    return !this.name.startsWith('.');
  }

  discard(): void {
    rmSync(this.manifestFile, { force: true });
    removeInside(this.cacheDir, `workspaces/${this.name}`);
  }

  /** `use` is shared by all who need the copy to stay; `edit` is held while we write in it, and `build` by one build. */
  lock(purpose: 'use' | 'edit' | 'build'): string {
    return join(this.cacheDir, 'locks', `${this.name}.${purpose}`);
  }

  readManifest(): Manifest {
    const { format, files, added } = this.#parseManifest() ?? {};
    if (format === FORMAT) return { files: new Map(files), added: new Set(added) };
    throw new UserError(
      `The record of workspace ${this.name} is damaged, or from another version of cppmend.`,
      `Save what you need from ${this.source}, then remove the workspace.`,
    );
  }

  #parseManifest(): StoredManifest | undefined {
    try {
      return JSON.parse(readFileSync(this.manifestFile, 'utf8')) as StoredManifest;
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
  }

  writeManifest({ files, added }: Manifest): void {
    const stored: StoredManifest = { format: FORMAT, files: [...files], added: [...added] };
    replaceEntry(this.manifestFile, (temporary) => writeFileSync(temporary, JSON.stringify(stored)));
  }

  /** ROOT's files, those that patches added, and those of commands that are neither ignored nor in a build folder. */
  list(): TreeFile[] {
    const { files, added } = this.readManifest();
    const own = [...files.keys(), ...added].filter((path) => !isInGitFolder(path));
    return describeFiles(this.source, [...own, ...unignoredPaths(this.source)]);
  }

  /** What a path holds now. The file is read only if its stamp is not the one in `copied`. */
  versionAt(path: string, copied?: CopiedFile): Version | undefined {
    const stats = entryAt(`${this.source}/${path}`);
    if (stats && copied?.copyStamp && copied.copyStamp === stampOf(stats)) return copied;
    try {
      return withSource(this.source, path, versionOf);
    } catch (error) {
      // A command has put a link that leads out in the place of its folder.
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  /** The paths in the copy's diff: ROOT's files that were changed or deleted, and the files that patches added. */
  changedFiles({ files, added } = this.readManifest()): string[] {
    const differs = (path: string): boolean => !isSame(files.get(path), this.versionAt(path, files.get(path)));
    return [...new Set([...files.keys(), ...added])].filter((path) => !isInGitFolder(path) && differs(path)).sort();
  }

  original({ hash, mode }: Version): Content {
    return { bytes: readFileSync(join(this.originals, hash)), mode };
  }

  /** The copy's diff. A deleted file and a new file with the same content are reported as a rename. */
  changes(): Change[] {
    const manifest = this.readManifest();
    const versions = this.changedFiles(manifest).map((path) => {
      return { path, old: manifest.files.get(path), now: this.versionAt(path) };
    });
    const gone = new Map(versions.flatMap(({ path, old, now }) => (old && !now ? [[old.hash, { path, old }]] : [])));
    const changes = versions.map(({ path, old, now }): Change => {
      const source = now && !old ? gone.get(now.hash) : undefined;
      if (source) gone.delete(source.old.hash);
      const before = source?.old ?? old;
      return {
        path,
        from: source?.path,
        before: before && this.original(before),
        after: now && contentAt(this.source, path),
      };
    });
    const moved = new Set(changes.map(({ from }) => from));
    return changes.filter(({ path }) => !moved.has(path));
  }
}

/** Every copy of a root, also those that were never finished. */
export function copiesIn(cacheDir: string): Copy[] {
  const folder = join(cacheDir, 'workspaces');
  return (existsSync(folder) ? readdirSync(folder) : []).sort().map((name) => new Copy(cacheDir, name));
}
