import { errorCode, UserError } from '../support/errors.js';
import { logFailure } from '../support/log.js';
import { homeFolder } from '../support/folders.js';
import type { CallContext } from '../support/progress.js';
import { treeToRead } from '../workspace/workspaces.js';
import type { QueryContext, TreeView } from './model.js';
import { IndexSession } from './session.js';
import type { View } from './view.js';
import { isDamage, MissingRecord } from './store/damage.js';
import type { LiveTree, RevisedCheckout } from './tree/live-tree.js';
import { waitFor } from './waiting.js';

/** Hosts time out after a minute, and building the response takes some of that. */
const DEADLINE_MS = 40_000;
const MAX_REBUILDS = 2;

export interface IndexRequest extends CallContext {
  workspace?: string | undefined;
  /** Waits for the complete result. Otherwise a partial result is returned before a host would time out. */
  patient?: boolean;
  /** For an answer that can do without the scan: how long to wait for it. */
  scanWaitMs?: number;
}

async function viewOf(live: LiveTree, request: IndexRequest, deadline: number): Promise<View> {
  const current = live.current();
  let view: View | undefined;
  while (!view) view = (await waitFor(current, () => live.progress, request, deadline)) ?? live.partial();
  return view;
}

function toUserError(error: unknown): unknown {
  if (!(error instanceof Error) || !/^SQLITE_(FULL|IOERR|READONLY|CANTOPEN)/.test(errorCode(error) ?? '')) return error;
  return new UserError(
    `The index can't be written in ${homeFolder()}: ${error.message}.`,
    'Free some disk space if it is full, or set CPPMEND_HOME to a writable folder on another disk.',
  );
}

/** The index of one root and its workspaces. It opens its store on first use, and replaces one that is damaged. */
export class CodeIndex {
  #session: Promise<IndexSession> | undefined;
  #closed = false;

  /** `workerEntry` is the module that the index's threads run. */
  constructor(
    private readonly project: RevisedCheckout,
    private readonly workerEntry: URL,
  ) {}

  /** Runs `use` on the tree as it is now, as `TreeView.compute` does, and again if the store turns out to be damaged. */
  read<T>(request: IndexRequest, use: (view: TreeView, queryContext: QueryContext) => T | Promise<T>): Promise<T> {
    const { signal, onProgress, patient, scanWaitMs = DEADLINE_MS } = request;
    const after = (milliseconds: number): number => (patient ? Infinity : performance.now() + milliseconds);
    const [queryContext, scanDeadline] = [{ signal, onProgress, deadline: after(DEADLINE_MS) }, after(scanWaitMs)];
    return this.#withRecovery(request, async (live) => {
      const view = await viewOf(live, request, scanDeadline);
      return view.compute(() => use(view, queryContext), queryContext);
    });
  }

  /** Waits until the declarations of every file are parsed. */
  complete(request: IndexRequest): Promise<TreeView> {
    return this.#withRecovery(request, async (live) => {
      const view = await viewOf(live, request, Infinity);
      view.parser.abandon();
      await view.compute(() => view.load(view.files()), { ...request, deadline: Infinity });
      return view;
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await (await this.#session?.catch(() => undefined))?.close();
  }

  async #withRecovery<T>(request: IndexRequest, use: (live: LiveTree) => Promise<T>): Promise<T> {
    const { project } = this;
    const tree = await treeToRead({ ...request, project });
    for (let attempt = 0; ; attempt++) {
      const opening = (this.#session ??= this.#open());
      let session: IndexSession | undefined;
      try {
        session = await opening;
        if (!session.isUsable) throw new MissingRecord('The index was removed');
        return await use(session.follow(tree));
      } catch (error) {
        const isReplaced = this.#session !== opening;
        if (!session && !isReplaced) this.#session = undefined;
        if (!session || this.#closed || attempt === MAX_REBUILDS) throw toUserError(error);
        if (isReplaced) continue;
        if (!isDamage(error) && session.isUsable) throw toUserError(error);
        logFailure(`Reading the index of ${project.root}, which is now rebuilt,`, error);
        this.#session = session.discard().then(() => this.#open());
      }
    }
  }

  #open(): Promise<IndexSession> {
    return IndexSession.open(this.project, this.workerEntry);
  }
}
