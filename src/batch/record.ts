import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { UserError } from '../support/errors.js';
import { realPath } from '../support/file-system.js';
import { parseJson } from '../support/json.js';
import { decodeText } from '../support/text.js';
import { type RepairOptions, repairOptions } from '../repair/options.js';
import { writeInside } from '../workspace/files.js';
import { tryLock } from '../support/locks.js';
import { type IssueOutcome, outcome } from './outcome.js';

const FORMAT = 1;

const format = z.literal(FORMAT, 'a newer cppmend wrote this; upgrade to read it');

/** These options must stay the same for a whole batch. Budgets, endpoints and sandbox flags may change between runs. */
const method = repairOptions.pick({ models: true, preset: true, candidates: true, seed: true, parts: true });

const header = z.object({ format, id: z.string().regex(/^\w+$/), method });

/** A batch's folder, which records its options and how each issue ended. Only one process uses it at a time. */
export class BatchRecord {
  readonly folder: string;
  /** Tells this batch's jobs from those of others on one queue. */
  readonly id: string;
  readonly close: () => void;

  constructor(folder: string, options: RepairOptions) {
    mkdirSync(folder, { recursive: true });
    this.folder = realPath(folder);
    const release = tryLock(join(this.folder, '.lock'), 'exclusive');
    if (!release) throw new UserError(`Another batch is running in ${folder}.`, 'Wait for it, or give another --out.');
    this.close = release;
    if (!existsSync(join(this.folder, 'batch.json'))) {
      this.#writeJson('batch.json', { id: randomBytes(6).toString('hex'), method: method.parse(options) });
    }
    const begun = this.#readJson('batch.json', header);
    const changed = method.keyof().options.filter((key) => !isDeepStrictEqual(begun.method[key], options[key]));
    if (changed.length > 0) {
      const before = changed.map((key) => `${key} ${JSON.stringify(begun.method[key] ?? 'unset')}`).join(', ');
      throw new UserError(
        `The batch in ${folder} began with ${before}.`,
        'Repeat those options, or give another --out.',
      );
    }
    this.id = begun.id;
  }

  /** Where an issue's run keeps its files, as `cppmend fix --out` does. */
  runFolder(issue: string): string {
    return join(this.folder, 'runs', issue);
  }

  outcome(issue: string): IssueOutcome | undefined {
    const path = `outcomes/${issue}.json`;
    if (!existsSync(join(this.folder, path))) return undefined;
    return outcome.parse(this.#readJson(path, outcome.extend({ format })));
  }

  saveOutcome(issue: string, ended: IssueOutcome): void {
    this.#writeJson(`outcomes/${issue}.json`, ended);
  }

  write(path: string, text: string): void {
    writeInside(this.folder, path, text);
  }

  #readJson<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
    const file = join(this.folder, path);
    return parseJson(decodeText(readFileSync(file)), schema, file);
  }

  #writeJson(path: string, value: object): void {
    this.write(path, `${JSON.stringify({ format: FORMAT, ...value }, null, 2)}\n`);
  }
}
