// A local alignment of one section of a sketch with a file. Lines are paired only if the braces between pairs balance
// in the same way on both sides.
import { append } from '../../../support/collections.js';
import { UserError } from '../../../support/errors.js';
import { lineSimilarity } from '../matching.js';
import { braceOf, type CodeLines, depthAt, hasWordCharacter, leadingCall } from './code.js';

export const SIMILAR = 0.6;
const CONTROL = /^(if|constexpr|for|while|switch|catch)$/;
/** A place whose score is this near the best one's is as good. */
const MARGIN = 2;
const MOST_PAIRS = 200_000;
const MOST_STEPS = 2e8;

const WEIGHT = { unique: 2, wordy: 1, punctuation: 0.5, changed: 0.75, inARow: 0.5 };
/**
 * A section should start and end with unchanged lines, so an unpaired first or last line is penalized, most of all if
 * the file has that line.
 */
const COST = { gap: 0.5, deletedLine: 0.01, deletedBlock: 1.5, newEdge: 1, knownEdge: 4 };

/**
 * A line of the section (`own`) and its line in the file (`real`). `changed` marks a block's opening line that is only
 * similar.
 */
export interface LinePair {
  own: number;
  real: number;
  weight: number;
  changed?: true;
}

interface Alignment {
  pairs: LinePair[];
  /** The other places that fit as many of its lines, by their first line. */
  rivals: number[];
  /** A first or last line that the file has, but not at this place. */
  unmatchedEdge: number | undefined;
}

/**
 * A changed signature or condition pairs with the lines that open a block under the same name. Macros are excluded,
 * since every test case starts with the same one.
 */
function changedOpenings(file: CodeLines, section: CodeLines, own: number): LinePair[] {
  const key = section.keys[own] ?? '';
  const brace = braceOf(section, own);
  const name = brace === undefined ? undefined : leadingCall(key);
  if (name === undefined || name === name.toUpperCase()) return [];
  const isControl = CONTROL.test(name);
  return file.keys.flatMap((other, real) => {
    const fits = braceOf(file, real) === real + (brace ?? 0) - own && leadingCall(other) === name;
    return fits && (!isControl || lineSimilarity(key, other) >= SIMILAR)
      ? { own, real, weight: WEIGHT.changed, changed: true }
      : [];
  });
}

/**
 * All pairs of matching lines. A wholly new block is skipped, since any line that it shares with the file, such as
 * `return 0;`, matches by chance.
 */
function possiblePairs(file: CodeLines, section: CodeLines, earliest: number): LinePair[] {
  const rows: LinePair[][] = [];
  for (let own = 0, count = 0; own < section.keys.length; own++) {
    const key = section.keys[own] ?? '';
    const places = file.positions.get(key) ?? [];
    const weight = hasWordCharacter(key) ? (places.length === 1 ? WEIGHT.unique : WEIGHT.wordy) : WEIGHT.punctuation;
    const row = places.length > 0 ? places.map((real) => ({ own, real, weight })) : changedOpenings(file, section, own);
    count += row.length;
    if (count > MOST_PAIRS || count * section.keys.length > MOST_STEPS) {
      throw new UserError('A section of the code is too long to place.', 'Give a diff, or shorter sections.');
    }
    rows.push(row);
    const brace = row.length === 0 ? braceOf(section, own) : undefined;
    const depth = depthAt(section, own);
    const end = brace === undefined ? -1 : section.depths.findIndex((after, line) => line > brace && after <= depth);
    if (end > 0) own = end - 1;
  }
  return rows.flat().filter(({ real }) => real >= earliest);
}

interface AlignedPair extends LinePair {
  score: number;
  /** The weight of the chain's pairs, whatever lies between them. */
  evidence: number;
  /** Whether the chain has more than punctuation and changed conditions. */
  anchored: boolean;
  first: number;
  previous?: AlignedPair;
}

/**
 * What deleting the file up to each line would cost. A section seldom means to drop whole blocks at its own outer
 * level.
 */
function deletionCosts(file: CodeLines, outerDepth: number): number[] {
  let cost = 0;
  return file.keys.map((_, line) => {
    const endsBlock = depthAt(file, line + 1) <= outerDepth && depthAt(file, line) > depthAt(file, line + 1);
    return (cost += endsBlock ? COST.deletedBlock : COST.deletedLine);
  });
}

/** The best chain of pairs that ends at each, scored as an alignment of the whole section. */
function chains(
  pairs: LinePair[],
  file: CodeLines,
  section: CodeLines,
  offset: number,
  known: Set<number>,
): AlignedPair[] {
  const last = section.keys.length - 1;

  const edgeCost = (line: number): number => (known.has(line) ? COST.knownEdge : COST.newEdge);
  const deleting = deletionCosts(file, offset + section.depths.reduce((a, b) => Math.min(a, b)));
  const reach = (link: AlignedPair | undefined): number => (link ? link.score + (deleting[link.real] ?? 0) : -Infinity);
  const bestOfRow: (AlignedPair | undefined)[] = [];
  const latestOfRow: (AlignedPair | undefined)[] = [];
  const ends: AlignedPair[] = [];
  for (const pair of pairs.sort((a, b) => a.real - b.real || b.own - a.own)) {
    const { own, real, weight } = pair;
    let previous: AlignedPair | undefined;
    let score = depthAt(section, own) === 0 ? -(own && edgeCost(0)) : -Infinity;
    for (let row = 0; row < own; row++) {
      const afterGap = reach(bestOfRow[row]) - (deleting[real - 1] ?? 0) - COST.gap;
      if (afterGap > score) [previous, score] = [bestOfRow[row], afterGap];
    }
    const above = latestOfRow[own - 1];
    if (above?.real === real - 1 && above.score + WEIGHT.inARow > score)
      [previous, score] = [above, above.score + WEIGHT.inARow];
    if (score === -Infinity) continue;
    const key = section.keys[own] ?? '';
    const anchors = pair.changed ? !CONTROL.test(leadingCall(key) ?? '') : hasWordCharacter(key);
    const link = {
      ...pair,
      previous,
      score: score + weight,
      evidence: (previous?.evidence ?? 0) + weight,
      anchored: anchors || previous?.anchored === true,
      first: previous?.first ?? real,
    };
    latestOfRow[own] = link;
    if (reach(link) > reach(bestOfRow[own])) bestOfRow[own] = link;
    const balanced = depthAt(section, own + 1) === depthAt(section, last + 1);
    if (balanced) ends.push({ ...link, score: link.score - (own < last ? edgeCost(last) : 0) });
  }
  return ends;
}

/**
 * Where the section fits best from line `earliest` on. With `insideBlock`, the brace that closes the open block is
 * enough to place it.
 */
export function align(
  file: CodeLines,
  section: CodeLines,
  earliest: number,
  insideBlock: boolean,
): Alignment | undefined {
  const byOffset = new Map<number, LinePair[]>();
  const possible = possiblePairs(file, section, earliest);
  const known = new Set(possible.flatMap(({ own, changed }) => (changed ? [] : own)));
  for (const pair of possible) {
    const offset = depthAt(file, pair.real) - depthAt(section, pair.own);
    append(byOffset, offset, pair);
  }
  const all = [...byOffset].flatMap(([offset, pairs]) => chains(pairs, file, section, offset, known));
  const closing = file.depths.findIndex((depth, line) => line > earliest && depth < depthAt(file, earliest)) - 1;
  const closesBlock = ({ first, real }: AlignedPair): boolean => insideBlock && first <= closing && closing <= real;
  const ends = all.filter((link) => link.anchored || closesBlock(link)).sort((a, b) => b.score - a.score);
  const [best] = ends;
  if (!best) return undefined;
  const pairs: LinePair[] = [];
  for (let link: AlignedPair | undefined = best; link; link = link.previous) pairs.push(link);
  const rivals = ends.filter(
    ({ first, real, evidence, score }) =>
      evidence >= best.evidence && score > best.score - MARGIN && (first > best.real || real < best.first),
  );
  const unmatchedEdge = [0, section.keys.length - 1].find(
    (edge) => known.has(edge) && !pairs.some(({ own }) => own === edge),
  );
  return { pairs: pairs.reverse(), unmatchedEdge, rivals: [...new Set(rivals.map(({ first }) => first))] };
}
