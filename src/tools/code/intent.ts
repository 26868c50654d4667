import type { Catalogue } from '../../intent/features/catalogue.js';
import type { IntentIndex } from '../../intent/intent-index.js';
import type { Query } from '../../intent/query/query.js';
import type { Ranking } from '../../intent/ranking/rank.js';
import { type Caller, type Code, withIndex } from './indexed.js';

/** Hosts give up on a call after a minute, and the structural index may have had most of this. */
const PATIENCE_MS = 45_000;

export interface Located extends Code, Ranking {
  query: Query;
  catalogue: Catalogue;
  notes: string[];
}

export async function withIntent<T>({ project }: Caller, work: (index: IntentIndex) => Promise<T>): Promise<T> {
  const { openIntent } = await import('../../intent/intent.js');
  return project.use(openIntent).use(work);
}

/** Ranks the files and passages of the caller's tree for a phrase or an issue, and hands them to `use`. */
export async function locate<T>(caller: Caller, text: string, use: (located: Located) => T | Promise<T>): Promise<T> {
  const deadline = caller.patient ? Infinity : performance.now() + PATIENCE_MS;
  const { rank } = await import('../../intent/ranking/rank.js');
  return withIndex(caller, async (code) => {
    code.view.load(code.view.files());
    const search = await withIntent(caller, (index) => index.search(text, code.view, { ...caller, deadline }));
    const ranking = rank(search);
    return code.compute(() => use({ ...code, ...search, ...ranking }));
  });
}
