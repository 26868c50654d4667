import { isUtf8 } from 'node:buffer';
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../config/errors.js';
import { canonicalForm } from '../cpp/compare.js';
import { MAX_SOURCE_BYTES } from '../cpp/limits.js';
import { isSourceFile } from '../workspace/file-kinds.js';
import type { Parse } from '../cpp/syntax.js';
import { sharedParser } from '../index/grammar.js';
import { type Change, type Content, withoutRenames } from '../workspace/change.js';
import { readableHunks } from '../workspace/patch/diff.js';
import { planPatch } from '../workspace/patch/plan.js';
import { hashOf } from '../workspace/versions.js';
import { fixOf, isDocument } from './test-edits.js';

const COMMENT_OR_BLANK = /^.\s*(\/\/|\/\*|\* |\*\/|$)/;

/** A candidate that applies, changes the program, and repeats no earlier one. */
export interface Distinct {
  index: number;
  changes: Change[];
  votes: number;
  size: number;
}

export type Pruned =
  Distinct | { status: 'no-op' | 'does-not-apply'; reason: string } | { status: 'duplicate'; duplicateOf: number };

function sizeOf(changes: Change[]): number {
  const lines = changes.flatMap((change) => readableHunks(change, 0).flatMap((hunk) => hunk.lines));
  return lines.filter((line) => !COMMENT_OR_BLANK.test(line)).length;
}

/** Gives the function that is equal for changes with the same meaning, and empty for those with none. */
function meaningReader(parse: Parse): (changes: Change[]) => string {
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

/** Sorts out the patches that need no run. Candidates that differ only in their tests and documents vote for each other. */
export async function prune(folder: string, patches: string[], signal?: AbortSignal): Promise<Pruned[]> {
  const meaningOf = meaningReader(await sharedParser());
  const firsts = new Map<string, number>();
  const votes = new Map<string, number>();
  const sort = (patch: string, index: number): Pruned | (Omit<Distinct, 'votes'> & { fix: string }) => {
    if (!patch.trim()) return { status: 'no-op', reason: 'It is empty.' };
    let changes: Change[];
    try {
      ({ changes } = planPatch(folder, patch));
    } catch (error) {
      if (error instanceof UserError) return { status: 'does-not-apply', reason: error.message };
      throw error;
    }
    const meaning = meaningOf(changes);
    if (!meaning) return { status: 'no-op', reason: 'It changes nothing but comments, layout or local names.' };
    const code = fixOf(changes).filter((change) => !isDocument(change));
    const fix = meaningOf(code) || meaning;
    votes.set(fix, (votes.get(fix) ?? 0) + 1);
    const duplicateOf = firsts.get(meaning);
    if (duplicateOf !== undefined) return { status: 'duplicate', duplicateOf };
    firsts.set(meaning, index);
    return { index, changes, fix, size: sizeOf(code.length > 0 ? code : changes) };
  };
  const sorted = [];
  for (const [index, patch] of patches.entries()) {
    // Parsing a large header takes a second, and the server has other calls to answer.
    await setImmediate(undefined, { signal });
    sorted.push(sort(patch, index));
  }
  return sorted.map((entry) => ('fix' in entry ? { ...entry, votes: votes.get(entry.fix) ?? 1 } : entry));
}
