import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { UserError, writing } from '../../support/errors.js';
import { rename } from '../../support/file-system.js';
import { parseJson } from '../../support/json.js';
import { packageVersion } from '../../support/folders.js';
import { decodeText } from '../../support/text.js';
import { repairOptions, type RepairRequest } from '../options.js';
import { type Trajectory, trajectorySchema, type Turn } from './trajectory.js';

/** Increase this when a stored file changes in a way that an older cppmend would misread. */
const FORMAT = 1;

const runSchema = z.object({
  root: z.string(),
  issue: z.string(),
  /** The options with which the run was last started or resumed. */
  options: repairOptions,
  seconds: z.number(),
  stageSeconds: z.record(z.string(), z.number()).default({}),
  /** What the steps that ask no model have found. */
  findings: z.record(z.string(), z.unknown()),
});

/** A run's folder. Every file is replaced in one step, so a kill at any moment leaves a run that can be resumed. */
export class RunRecord {
  readonly #run: z.output<typeof runSchema>;
  readonly #trajectories = new Map<string, Trajectory>();
  readonly #began: number;
  /** The options that the run had before it was resumed. */
  readonly earlierOptions;

  constructor(
    readonly folder: string,
    request: RepairRequest,
    /** Removes API keys from everything that is written. */
    private readonly redact: (text: string) => string,
  ) {
    const earlier = this.read('run.json', runSchema);
    const saved = earlier && existsSync(join(folder, 'trajectories')) ? readdirSync(join(folder, 'trajectories')) : [];
    for (const file of saved.filter((name) => name.endsWith('.json'))) {
      const trajectory = this.read(`trajectories/${file}`, trajectorySchema);
      if (trajectory?.turns.length || trajectory?.ending) this.#trajectories.set(trajectory.name, trajectory);
    }
    const kept = this.turns.length > 0 ? earlier : undefined;
    if (!kept) this.#trajectories.clear();
    else if (!request.resume)
      throw new UserError(`${folder} holds a run already.`, 'Add --resume to go on with it, or give another --out.');
    else if (redact(kept.issue) !== redact(request.issue))
      throw new UserError(`The run in ${folder} is about another issue.`, 'Give the same issue, or another --out.');
    const { root, issue } = request;
    this.#run = {
      seconds: 0,
      stageSeconds: {},
      findings: {},
      ...kept,
      root,
      issue,
      options: repairOptions.parse(request),
    };
    this.#began = performance.now() - this.#run.seconds * 1000;
    this.earlierOptions = kept?.options;
  }

  /** The run's total time, including the time before it was resumed. */
  get seconds(): number {
    return Math.round(performance.now() - this.#began) / 1000;
  }

  get stageSeconds(): Record<string, number> {
    return { ...this.#run.stageSeconds };
  }

  addStageSeconds(stage: string, seconds: number): void {
    this.#run.stageSeconds[stage] = Math.round(((this.#run.stageSeconds[stage] ?? 0) + seconds) * 1000) / 1000;
  }

  /** In the order in which they began. */
  get trajectories(): Trajectory[] {
    return [...this.#trajectories.values()].sort((a, b) => a.started.localeCompare(b.started));
  }

  get turns(): Turn[] {
    return this.trajectories.flatMap(({ turns }) => turns);
  }

  trajectory(name: string): Trajectory | undefined {
    return this.#trajectories.get(name);
  }

  save(trajectory?: Trajectory): void {
    this.writeJson('run.json', { cppmend: packageVersion(), ...this.#run, seconds: this.seconds });
    if (!trajectory) return;
    this.#trajectories.set(trajectory.name, trajectory);
    this.writeJson(`trajectories/${trajectory.name}.json`, trajectory);
  }

  /** Calls `find` and stores its result under `key`. A resumed run gets the stored result instead. */
  async once<T>(key: string, schema: z.ZodType<T>, find: () => Promise<T>): Promise<T> {
    if (key in this.#run.findings) return schema.parse(this.#run.findings[key]);
    const found = await find();
    this.#run.findings[key] = found;
    this.save();
    return found;
  }

  read<T>(path: string, schema: z.ZodType<T>): T | undefined {
    const file = join(this.folder, path);
    if (!existsSync(file)) return undefined;
    const text = decodeText(readFileSync(file));
    const { format } = parseJson(text, z.object({ format: z.int() }), file);
    if (format !== FORMAT)
      throw new UserError(
        `${file} has format ${format}, and this cppmend reads format ${FORMAT}.`,
        'Resume it with the version that wrote it, or give another --out.',
      );
    return parseJson(text, schema, file);
  }

  remove(path: string): void {
    rmSync(join(this.folder, path), { force: true });
  }

  writeJson(path: string, value: object): void {
    this.write(path, `${JSON.stringify({ format: FORMAT, ...value }, null, 2)}\n`);
  }

  write(path: string, text: string): void {
    const file = join(this.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writing(file, () => writeFileSync(`${file}.tmp`, this.redact(text), { flush: true }));
    rename(`${file}.tmp`, file);
  }
}
