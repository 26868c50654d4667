import { digest } from '../../support/digest.js';
import { logFailure } from '../../support/log.js';
import type { Progress } from '../../support/progress.js';
import type { TreeView } from '../../index/model.js';
import { inBatches } from '../../index/workers/batches.js';
import { isMarkup } from '../../workspace/file-kinds.js';
import { Corpus } from './corpus.js';
import { roleOf } from './roles.js';
import { COUNT_WORDS, type FileWords, type TextRequest } from './tasks.js';

const LONGEST_DOCUMENT = 200_000;
/** Counting a file's words costs about this share of parsing it. */
const COUNTING_WEIGHT = 0.25;

type UncountedFile = TextRequest & { path: string };

function wantedFiles(view: TreeView): UncountedFile[] {
  return [...view.files(), ...view.allFiles.filter(isMarkup)].flatMap((path) => {
    const role = roleOf(path, view.origin(path));
    const document = role === 'doc' ? view.text(path) : undefined;
    const hash = document && document.length <= LONGEST_DOCUMENT ? digest(document) : view.hash(path);
    return hash === undefined ? [] : { key: `${hash} ${role === 'generated'}`, path, hash, role, document };
  });
}

/** Counts the words in the files of one view. The work continues even if the caller that began it stops waiting. */
export class CorpusBuilder {
  readonly finished: Promise<Corpus>;
  readonly progress = { message: 'Indexing words', done: 0, total: 0 } satisfies Progress;
  readonly #wanted: UncountedFile[];
  readonly #words = new Map<string, FileWords>();

  /** Reuses the `earlier` builder's counts for the files that have not changed. */
  constructor(
    private readonly view: TreeView,
    earlier: CorpusBuilder | undefined,
  ) {
    this.#wanted = wantedFiles(view);
    for (const { key } of earlier ? this.#wanted : []) {
      const words = earlier && earlier.#words.get(key);
      if (words) this.#words.set(key, words);
    }
    this.finished = this.#count().then(() => this.soFar());
  }

  soFar(): Corpus {
    const files = this.#wanted.flatMap(({ key, path, hash, role }) => {
      const words = this.#words.get(key);
      return words ? { path, hash, role, words } : [];
    });
    return new Corpus(
      this.view,
      files.map((file, at) => ({ ...file, at })),
    );
  }

  /** The product's code comes first, in case a caller can't wait for the rest. */
  async #count(): Promise<void> {
    const { view, progress } = this;
    const missing = this.#wanted.filter(({ key }) => !this.#words.has(key));
    progress.total = missing.length;
    await inBatches(
      missing.sort((a, b) => Number(b.role === 'product') - Number(a.role === 'product')),
      {
        cost: ({ path, document }) => (document?.length ?? view.length(path)) * COUNTING_WEIGHT,
        work: async (batch) => {
          const counted = await view.pool.run(COUNT_WORDS, batch);
          counted.forEach((words, at) => this.#words.set(batch[at]?.key ?? '', words));
          progress.done += batch.length;
        },
        onFailure: ({ path }, reason) => logFailure(`Counting the words of ${path}`, reason),
      },
    );
  }
}
