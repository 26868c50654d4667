import type { IntentAnswer, IntentIndex } from '../../intent/intent-index.js';
import { type Caller, type Code, withIndex } from './indexed.js';

export type Located = Code & IntentAnswer;

export async function intentOf({ project }: Caller): Promise<IntentIndex> {
  const { openIntent } = await import('../../intent/intent-index.js');
  return project.use(openIntent);
}

/** Ranks the files and passages of the caller's tree for a phrase or an issue, and hands them to `use`. */
export function locate<T>(caller: Caller, text: string, use: (located: Located) => T): Promise<T> {
  return withIndex(caller, async (code) => {
    const answer = await (await intentOf(caller)).answer(text, code.view, code.asker);
    return code.compute(() => use({ ...code, ...answer }));
  });
}
