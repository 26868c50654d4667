import { append } from '../../support/collections.js';
import { logFailure } from '../../support/log.js';
import type { QueryContext } from '../../index/model.js';
import { waitFor } from '../../index/waiting.js';
import { inBatches } from '../../index/workers/batches.js';
import type { Corpus, CorpusFile } from './corpus.js';
import { CUT_PASSAGES, type StoredPassage, type TextRequest } from './tasks.js';

export interface Passage extends StoredPassage {
  file: CorpusFile;
}

export const lineCount = ({ line, endLine }: Passage): number => endLine - line + 1;

/** The name by which reasons and features refer to a passage, such as `Shelf::add`. */
export function shortName({ scope, declares: [first], kind, file }: Passage): string {
  if (!first) return file.path;
  return kind === 'function' ? [...scope.slice(-1), first[0]].join('::') : first[0];
}

/** The files that have been parsed and cut into passages for one query. */
export class Shortlist {
  /** `files` and `passages` are both in the order in which the files were added. */
  readonly files: CorpusFile[] = [];
  readonly passages: Passage[] = [];
  readonly #byFile = new Map<CorpusFile, Passage[]>();
  readonly #byName = new Map<string, Passage[]>();

  constructor(
    readonly corpus: Corpus,
    private readonly queryContext: QueryContext,
  ) {}

  has(file: CorpusFile): boolean {
    return this.#byFile.has(file);
  }

  passagesOf(file: CorpusFile): Passage[] {
    return this.#byFile.get(file) ?? [];
  }

  passageAt(file: CorpusFile, line: number): Passage | undefined {
    return this.passagesOf(file).find(({ endLine }) => line <= endLine);
  }

  declaring(name: string): Passage[] {
    return this.#byName.get(name) ?? [];
  }

  async add(files: Iterable<CorpusFile>): Promise<void> {
    const added = [...new Set(files)].filter((file) => !this.has(file));
    const cut = await this.#cut(added);
    for (const file of added) {
      const passages = (cut.get(file) ?? []).map((passage) => Object.assign(passage, { file }));
      this.files.push(file);
      this.#byFile.set(file, passages);
      for (const passage of passages) {
        this.passages.push(passage);
        for (const name of new Set(passage.declares.map(([declared]) => declared))) append(this.#byName, name, passage);
      }
    }
  }

  async #cut(files: CorpusFile[]): Promise<Map<CorpusFile, StoredPassage[]>> {
    const { view } = this.corpus;
    const requestFor = ({ path, hash, role }: CorpusFile): TextRequest => {
      const factsKey = view.factsKey(path);
      const key = `${factsKey ?? hash} ${role === 'generated'}`;
      return { key, hash, role, factsKey, document: role === 'doc' ? (view.text(path) ?? '') : undefined };
    };
    await view.compute(() => view.load(files.map(({ path }) => path)), this.queryContext);
    const cut = new Map<CorpusFile, StoredPassage[]>();
    const cutting = inBatches(files, {
      cost: ({ path }) => view.length(path),
      work: async (batch) => {
        const all = await view.pool.run(CUT_PASSAGES, batch.map(requestFor));
        batch.forEach((file, at) => cut.set(file, all[at] ?? []));
      },
      onFailure: ({ path }, reason) => logFailure(`Cutting ${path} into passages`, reason),
    });
    await waitFor(
      cutting,
      () => ({ message: 'Cutting passages', done: cut.size, total: files.length }),
      this.queryContext,
    );
    return cut;
  }
}
