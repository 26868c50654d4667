import { isUtf8 } from 'node:buffer';
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../support/errors.js';
import { decodeText } from '../support/text.js';
import { canonicalForm } from '../cpp/compare.js';
import { MAX_SOURCE_BYTES } from '../cpp/limits.js';
import { isSourceFile } from '../workspace/file-kinds.js';
import type { Parse } from '../cpp/syntax.js';
import { sharedParser } from '../index/grammar.js';
import { type Change, type Content, isSameContent, withoutRenames } from '../workspace/change.js';
import { readableHunks } from '../workspace/patch/diff.js';
import { planPatch } from '../workspace/patch/plan.js';
import { hashOf } from '../workspace/versions.js';
import { fileRoles } from './file-roles.js';
import { changesKey } from './result-cache.js';
import { fixOf } from './test-edits.js';

const COMMENT_OR_BLANK = /^.\s*(\/\/|\/\*|\* |\*\/|$)/;

/** A candidate that applies. */
export interface AppliedCandidate {
  index: number;
  changes: Change[];
  /** Equal for candidates that change the same bytes. */
  content: string;
  /** Equal for candidates that differ only in comments, layout and the names of locals. */
  canonical: string;
  /** Equal for candidates that also differ in their tests and documents. These count as votes for the same fix. */
  fix: string;
  /** It changes nothing but comments, layout and the names of locals. That can still fix a warning or a name clash. */
  isCosmetic: boolean;
  size: number;
}

export interface RefusedCandidate {
  status: 'no-op' | 'does-not-apply';
  reason: string;
}

function sizeOf(changes: Change[]): number {
  const lines = changes.flatMap((change) => readableHunks(change, 0).flatMap((hunk) => hunk.lines));
  return lines.filter((line) => !COMMENT_OR_BLANK.test(line)).length;
}

/**
 * Gives the function that computes a key from the canonical form of the changed code. The key is empty for cosmetic
 * changes.
 */
function canonicalKeyReader(parse: Parse): (changes: Change[]) => string {
  const forms = new Map<string, string>();
  const formOf = (path: string, content: Content | undefined): string => {
    if (!content) return 'absent';
    const { bytes, mode } = content;
    const hash = hashOf([bytes]);
    if (!isSourceFile(path) || bytes.length > MAX_SOURCE_BYTES || bytes.includes(0)) return `${mode} ${hash}`;
    // Two bytes of a legacy encoding must not become the same U+FFFD.
    const form = forms.get(hash) ?? hashOf([canonicalForm(parse, bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1'))]);
    forms.set(hash, form);
    return form;
  };
  return (changes) =>
    withoutRenames(changes)
      .flatMap(({ path, before, after }) =>
        formOf(path, before) === formOf(path, after) ? [] : `${path}\0${formOf(path, after)}`,
      )
      .sort()
      .join('\0');
}

/** Reads the patches against the files in `folder`, and tells which are alike. It runs nothing. */
export async function prune(
  folder: string,
  patches: string[],
  aliases: string[],
  signal?: AbortSignal,
): Promise<(AppliedCandidate | RefusedCandidate)[]> {
  const canonicalKeyOf = canonicalKeyReader(await sharedParser());
  const read = async (patch: string, index: number): Promise<AppliedCandidate | RefusedCandidate> => {
    let changes: Change[];
    try {
      changes = patch.trim() ? (await planPatch(folder, patch, aliases, signal)).changes : [];
    } catch (error) {
      if (error instanceof UserError) return { status: 'does-not-apply', reason: error.message };
      throw error;
    }
    if (withoutRenames(changes).every(({ before, after }) => isSameContent(before, after)))
      return { status: 'no-op', reason: 'It is empty.' };
    const texts = new Map(changes.map(({ path, from = path, before, after }) => [from, (before ?? after)?.bytes]));
    const roleOf = fileRoles({ read: (file) => decodeText(texts.get(file) ?? new Uint8Array()) });
    const code = fixOf(changes, roleOf).filter(({ path }) => roleOf(path) !== 'document');
    const [content, canonical] = [changesKey(changes), canonicalKeyOf(changes)];
    const size = sizeOf(code.length > 0 ? code : changes);
    const fix = canonicalKeyOf(code) || canonical || content;
    return { index, changes, content, canonical: canonical || content, fix, isCosmetic: !canonical, size };
  };
  const entries = [];
  for (const [index, patch] of patches.entries()) {
    // Parsing a large header takes a second, and the server has other calls to answer.
    await setImmediate(undefined, { signal });
    entries.push(await read(patch, index));
  }
  return entries;
}
