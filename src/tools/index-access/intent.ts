import type { IntentAnswer, IntentIndex } from '../../intent/intent-index.js';
import { type IndexCaller, type IndexedTree, withIndex } from './indexed.js';

export type IntentResult = IndexedTree & IntentAnswer;

export async function intentOf({ project }: IndexCaller): Promise<IntentIndex> {
  const { openIntent } = await import('../../intent/intent-index.js');
  return project.use(openIntent);
}

/** Ranks the files and passages of the caller's tree for a phrase or an issue, and hands them to `use`. */
export function locate<T>(caller: IndexCaller, text: string, use: (located: IntentResult) => T): Promise<T> {
  return withIndex(caller, async (code) => {
    const answer = await (await intentOf(caller)).answer(text, code.view, code.queryContext);
    return code.compute(() => use({ ...code, ...answer }));
  });
}
