// Resolved calls and references. What a name in one file means depends on the declarations of all, so each state of a
// tree's declarations has a database of its own. They only save time: a file that is not in one is resolved when asked.
import { existsSync, mkdtempSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Database, Statement } from 'better-sqlite3';
import { append } from '../../config/collections.js';
import { errorCode } from '../../config/errors.js';
import { rename } from '../../config/file-system.js';
import type { Use } from '../../sema/answers.js';
import { MissingRecord } from './damage.js';
import { connect, createDatabase, removeFolder } from './database.js';

const FILE = 'uses.db';
const PREFIX = 'links-';
const STATES_KEPT = 3;

const SCHEMA = `
  CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL, facts TEXT NOT NULL, UNIQUE (path, facts));
  CREATE TABLE uses (target TEXT NOT NULL, file INTEGER NOT NULL, data TEXT NOT NULL)`;

/** A file under one key of its facts. */
export interface Linked {
  path: string;
  facts: string;
}

type StoredUse = Omit<Use, 'target' | 'file'>;

function create(store: string, folder: string): void {
  const others = readdirSync(store).flatMap((name) => (name.startsWith(PREFIX) ? join(store, name) : []));
  const age = (other: string): number => -(statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  for (const old of others.sort((a, b) => age(a) - age(b)).slice(STATES_KEPT - 1))
    if (old !== folder) removeFolder(old);
  const draft = mkdtempSync(join(store, 'draft-'));
  createDatabase(join(draft, FILE), SCHEMA);
  try {
    rename(draft, folder);
  } catch (error) {
    removeFolder(draft);
    // Another thread was first.
    if (errorCode(error) !== 'ENOTEMPTY') throw error;
  }
}

function byTarget(uses: readonly Use[]): [string, string][] {
  const groups = new Map<string, StoredUse[]>();
  for (const { target, file, ...use } of uses) append(groups, target, use);
  return [...groups].map(([target, group]) => [target, JSON.stringify(group)]);
}

export class Links {
  readonly #database: Database;
  #usesOf: Statement | undefined;

  private constructor(folder: string) {
    this.#database = connect(join(folder, FILE));
  }

  static forWriting(store: string, state: string): Links {
    const folder = join(store, PREFIX + state);
    if (!existsSync(folder)) create(store, folder);
    return new Links(folder);
  }

  /** Undefined until the state has been linked once to the end. */
  static forReading(store: string, state: string): Links | undefined {
    const folder = join(store, PREFIX + state);
    const links = existsSync(folder) ? new Links(folder) : undefined;
    if (!links || links.#database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'uses_by_target'").get())
      return links;
    links.close();
    return undefined;
  }

  files(): (Linked & { id: number })[] {
    return this.#database.prepare('SELECT id, path, facts FROM files').all() as (Linked & { id: number })[];
  }

  has(file: Linked): boolean {
    return this.#database.prepare('SELECT 1 FROM files WHERE path = @path AND facts = @facts').get(file) !== undefined;
  }

  /** The uses of a symbol in those of the linked files that `paths` has, by id. */
  usesOf(target: string, paths: ReadonlyMap<number, string>): Use[] {
    this.#usesOf ??= this.#database.prepare('SELECT file, data FROM uses WHERE target = ?').raw();
    const rows = this.#usesOf.all(target) as [number, string][];
    try {
      return rows.flatMap(([id, data]) => {
        const file = paths.get(id);
        return file === undefined ? [] : (JSON.parse(data) as StoredUse[]).map((use) => ({ target, file, ...use }));
      });
    } catch {
      throw new MissingRecord('The index has a use that cannot be read');
    }
  }

  add(files: readonly (Linked & { uses: readonly Use[] })[]): void {
    const addFile = this.#database.prepare('INSERT OR IGNORE INTO files VALUES (NULL, ?, ?)');
    const addUses = this.#database.prepare('INSERT INTO uses VALUES (?, ?, ?)');
    const grouped = files.map(({ uses, ...file }) => ({ ...file, groups: byTarget(uses) }));
    const write = this.#database.transaction(() => {
      for (const { path, facts, groups } of grouped) {
        const { changes, lastInsertRowid } = addFile.run(path, facts);
        if (changes > 0) for (const [target, data] of groups) addUses.run(target, lastInsertRowid, data);
      }
    });
    if (grouped.length > 0) write.immediate();
  }

  /** Sorting all the rows at the end is many times faster than keeping them sorted as they come. */
  finish(): void {
    this.#database
      .transaction(() => this.#database.exec('CREATE INDEX IF NOT EXISTS uses_by_target ON uses (target)'))
      .immediate();
  }

  close(): void {
    this.#database.close();
  }
}
