import { getOrAdd } from '../../support/collections.js';
import type { CallContext } from '../../support/progress.js';
import type { Store } from '../../index/store/store.js';
import type { Corpus } from '../corpus/corpus.js';
import { History } from './history.js';
import { type Commit, commitsUpTo, headCommit } from './log.js';

/** ROOT's history, as each tree sees it. A workspace has no history of its own. */
export class Histories {
  #latest?: { head: string; commits: Promise<Commit[]> } | undefined;
  readonly #histories = new WeakMap<Commit[], WeakMap<Corpus, History>>();

  constructor(
    private readonly root: string,
    private readonly background: CallContext,
  ) {}

  /** A commit or a reset moves HEAD and leaves the code as it was, so HEAD is read each time. */
  async commits(store: Store): Promise<Commit[]> {
    const head = await headCommit(this.root, this.background.signal);
    if (head === undefined) return [];
    if (this.#latest?.head !== head) this.#latest = { head, commits: this.#read(head, store) };
    return this.#latest.commits;
  }

  of(commits: Commit[], corpus: Corpus): History {
    const byCorpus = getOrAdd(this.#histories, commits, () => new WeakMap<Corpus, History>());
    return getOrAdd(byCorpus, corpus, () => new History(commits, corpus));
  }

  async #read(head: string, store: Store): Promise<Commit[]> {
    let isKept = false;
    try {
      const { commits, isWhole } = await commitsUpTo(this.root, head, store, this.background);
      isKept = isWhole;
      return commits;
    } finally {
      if (!isKept) this.#latest = undefined;
    }
  }
}
