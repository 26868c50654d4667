import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { UserError } from '../support/errors.js';
import { realPath } from '../support/file-system.js';
import type { Settings } from '../config/settings.js';

export interface Resource {
  close(): void | Promise<void>;
}

/** One root, and whatever has been opened on it. Making one does no work. */
export class Project {
  /** Incremented whenever a tool may have changed files, so that the next query checks the files again at once. */
  revision = 0;
  readonly #resources = new Map<unknown, Resource>();

  constructor(
    readonly root: string,
    readonly settings: Settings,
  ) {}

  /** The resource that `open` makes: opened on first use, and closed with the project. */
  use<T extends Resource>(open: (project: Project) => T): T {
    if (!this.#resources.has(open)) this.#resources.set(open, open(this));
    return this.#resources.get(open) as T;
  }

  async close(): Promise<void> {
    for (const resource of [...this.#resources.values()].reverse()) await resource.close();
    this.#resources.clear();
  }
}

/** Desktop hosts start servers in `/` or the home folder, which nobody means to index. */
export function isTooBroad(folder: string): boolean {
  return folder === dirname(folder) || (existsSync(homedir()) && folder === realPath(homedir()));
}

/** The real path of a folder that can be a root. */
export function checkRoot(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`The root ${resolve(path)} is not a folder.`, "Give the path of the repository's top folder.");
  }
  const root = realPath(path);
  if (isTooBroad(root)) {
    throw new UserError(`${root} is too broad to be a root.`, "Give the path of the repository's top folder.");
  }
  return root;
}

/** The roots that a server or a command works on. */
export class Projects {
  readonly #projects: Project[];

  constructor(
    roots: string[],
    readonly settings: Settings,
  ) {
    this.#projects = [...new Set(roots.map(checkRoot))].map((root) => new Project(root, settings));
  }

  get roots(): string[] {
    return this.#projects.map(({ root }) => root);
  }

  /** The project that a tool's `root` argument names, by its path or its folder's name. */
  select(wanted: string | undefined): Project {
    if (this.#projects.length === 0) {
      throw new UserError(
        'This server was started without a repository.',
        "Ask the user for the repository's path: it goes after `serve` in the host's configuration, which `cppmend host-config HOST ROOT` prints.",
      );
    }
    const path = wanted !== undefined && (existsSync(wanted) ? realPath(wanted) : resolve(wanted));
    const [match, ...others] = this.#projects.filter(
      ({ root }) => wanted === undefined || wanted === basename(root) || path === root,
    );
    if (match && others.length === 0) return match;
    const cause = match ? 'This server has several roots.' : `${wanted ?? ''} is not a root of this server.`;
    throw new UserError(cause, `Set \`root\` to one of: ${this.roots.join(', ')}.`);
  }

  async close(): Promise<void> {
    await Promise.all(this.#projects.map((project) => project.close()));
  }
}
