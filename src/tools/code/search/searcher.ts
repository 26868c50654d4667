import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { UserError } from '../../../config/errors.js';
import type { Place } from '../../../sema/model.js';

export const SEARCH_SECONDS = 15;

export interface Search {
  folder: string;
  files: readonly string[];
  /** A string may span lines; a regular expression is tried on each line. */
  pattern: string | RegExp;
  mostHits: number;
  largestFile: number;
}

export interface Findings {
  /** The first `mostHits` lines. */
  hits: (Place & { text: string })[];
  total: number;
  tooLarge: string[];
}

/** Owns the thread that searches, which keeps the texts that it has read. */
class Searcher {
  readonly #inTurn = pLimit(1);
  #worker: Worker | undefined;

  search(request: Search, cancelled: AbortSignal): Promise<Findings> {
    return this.#inTurn(async () => {
      const worker = (this.#worker ??= new Worker(new URL('worker.js', import.meta.url)));
      const late = AbortSignal.timeout(SEARCH_SECONDS * 1000);
      worker.postMessage(request);
      try {
        const [findings] = (await once(worker, 'message', { signal: AbortSignal.any([cancelled, late]) })) as [
          Findings,
        ];
        return findings;
      } catch (error) {
        await this.close();
        if (!late.aborted) throw error;
        throw new UserError(
          `The search was stopped after ${SEARCH_SECONDS} seconds.`,
          'Simplify the pattern (a repetition inside a repetition can take for ever), or narrow it with `path`.',
        );
      }
    });
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}

export const openSearcher = (): Searcher => new Searcher();
