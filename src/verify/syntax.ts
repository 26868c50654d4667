import { decodeText } from '../support/text.js';
import { syntaxErrors } from '../cpp/compare.js';
import { MAX_SOURCE_BYTES } from '../cpp/limits.js';
import { isSourceFile } from '../workspace/file-kinds.js';
import { sharedParser } from '../index/grammar.js';
import type { Change, Content } from '../workspace/change.js';

async function errorsIn(content: Content | undefined): Promise<{ line: number; reason: string; key: string }[]> {
  if (!content || content.bytes.length > MAX_SOURCE_BYTES) return [];
  const text = decodeText(content.bytes);
  const lines = text.split('\n');
  return syntaxErrors(await sharedParser(), text).map(({ line, reason }) => {
    return { line, reason, key: `${reason}\n${lines[line - 1]?.trim() ?? ''}` };
  });
}

/**
 * The first new error of each file that has more than before. Macros can make valid code look wrong, so old errors
 * don't count.
 */
export async function newSyntaxErrors(changes: Change[]): Promise<string[]> {
  const found = [];
  for (const { path, before, after } of changes.filter((change) => isSourceFile(change.path))) {
    const now = await errorsIn(after);
    const old = now.length > 0 ? await errorsIn(before) : [];
    const known = new Set(old.map(({ key }) => key));
    const error = now.length > old.length ? (now.find(({ key }) => !known.has(key)) ?? now.at(-1)) : undefined;
    if (error) found.push(`${path}:${error.line}: a new syntax error: ${error.reason}.`);
  }
  return found;
}
