// Branches that hold whole declarations or statements are read one after the other. Where an `#if` splits one, the file
// is read once as a default build sees it, and again for each further choice of branches.
import { type Branch, END, isMacroLike, type Token } from '../tokens.js';
import type { Preprocessed } from './preprocess.js';

export const MAX_CONFIGURATIONS = 16;

type BranchGroup = NonNullable<Branch['group']>;

export interface MacroConfiguration {
  tokens: Token[];
  /** The branches that no earlier configuration held. Absent from the first, in which everything is new. */
  fresh?: ReadonlySet<Branch | undefined>;
}

/** Whether a declaration or statement can end with the token at `last`. A line with an external macro needs no `;`. */
function endsItem(tokens: readonly Token[], last: number, from: number): boolean {
  const { text, line } = tokens[last] ?? END;
  if (text === ';' || text === '}' || text === '{' || text === '') return true;
  let first = last;
  while (first > from && last - first < 200 && tokens[first - 1]?.line === line) first--;
  const opening = tokens[first]?.text ?? '';
  if (text === ':') return /^(?:public|protected|private|case|default)$/.test(opening);
  return isMacroLike(opening) && (first === last || (text === ')' && tokens[first + 1]?.text === '('));
}

/** The `#if` groups whose branches cannot be parsed one after the other, because they split a construct. */
function findSplitGroups({ tokens, spans }: Preprocessed): Set<BranchGroup> {
  const split = new Set<BranchGroup>();
  /** How each branch changes the depth of brackets, and the lowest that it takes it, nested branches included. */
  const balances = new Map<Branch | undefined, { depth: number; lowest: number }>();
  /** The outermost branch measured so far that begins at each token. */
  const measured = new Map<number, Branch>();
  for (const [branch, { from, to }] of [...spans].reverse()) {
    if (from === to || !branch.group) continue;
    let [depth, lowest] = [0, 0];
    for (let at = from; at < to; at++) {
      const nested = measured.get(at);
      const balance = balances.get(nested);
      if (nested && balance) {
        if (nested.chosen) [lowest, depth] = [Math.min(lowest, depth + balance.lowest), depth + balance.depth];
        at = (spans.get(nested)?.to ?? to) - 1;
        continue;
      }
      const text = tokens[at]?.text;
      if (text === '{' || text === '(') depth++;
      else if (text === '}' || text === ')') lowest = Math.min(lowest, --depth);
    }
    balances.set(branch, { depth, lowest });
    measured.set(from, branch);
    const groupStart = spans.get(branch.group.branches[0] ?? branch)?.from ?? from;
    const whole = depth === 0 && lowest === 0 && endsItem(tokens, groupStart - 1, 0) && endsItem(tokens, to - 1, from);
    if (!whole || branch.disabled) split.add(branch.group);
  }
  return split;
}

/** Yields each configuration. Returns the branches that are still unread after `MAX_CONFIGURATIONS`. */
export function* configurations(file: Preprocessed): Generator<MacroConfiguration, Branch[]> {
  const split = findSplitGroups(file);
  if (split.size === 0) {
    yield { tokens: file.tokens };
    return [];
  }
  const unread = new Set<Branch | undefined>();
  for (const { branch } of file.tokens) unread.add(branch);
  for (let count = 0; count < MAX_CONFIGURATIONS && unread.size > 0; count++) {
    const wanted = new Set<Branch>();
    for (let branch of count > 0 ? unread : []) {
      for (; branch && !wanted.has(branch); branch = branch.group?.parent) wanted.add(branch);
    }
    const choices = new Map<BranchGroup, Branch | undefined>();
    for (const group of split) {
      choices.set(group, group.branches.find((each) => wanted.has(each)) ?? group.branches.find((each) => each.chosen));
    }
    const excluded = new Set<Branch | undefined>();
    for (const branch of file.spans.keys()) {
      const { group } = branch;
      if (group && (excluded.has(group.parent) || (split.has(group) && choices.get(group) !== branch)))
        excluded.add(branch);
    }
    const fresh = new Set([...unread].filter((branch) => !excluded.has(branch)));
    for (const branch of fresh) unread.delete(branch);
    yield { tokens: file.tokens.filter(({ branch }) => !excluded.has(branch)), ...(count > 0 && { fresh }) };
  }
  return [...unread].filter((branch) => branch !== undefined);
}
