// A sketch is an `edit_file` body: sections of new code, separated by comments such as `// ... existing code ...`. Each
// section replaces the file's lines from the first to the last that it has in common with them.
import { UserError } from '../../../support/errors.js';
import type { HunkLine } from '../edit.js';
import { isElision } from '../formats/edit-file.js';
import { looseMatchNote } from '../hunks.js';
import { ambiguityError, lineSimilarity } from '../matching.js';
import { hunkBetween, noteIndent, type PlacedHunk, reindent, splice } from '../splice.js';
import type { TextBuffer } from '../text-buffer.js';
import { isBlank, displayLine, type TextFile } from '../text-file.js';
import { align, type LinePair, SIMILAR } from './align.js';
import { braceOf, type CodeLines, codeOf, depthAt, hasWordCharacter, leadingCall } from './code.js';

interface SketchSection {
  what: string;
  lines: string[];
  code: CodeLines;
}

function sectionsOf(sketch: string[]): SketchSection[] {
  const parts: string[][] = [[]];
  for (const line of sketch) {
    if (isElision(line)) parts.push([]);
    else parts.at(-1)?.push(`${line}\n`);
  }
  return parts.map((lines) => {
    const first = lines.find((line) => !isBlank(line)) ?? '';
    return { what: `The code from ${JSON.stringify(first.trim().slice(0, 60))}`, lines, code: codeOf(lines) };
  });
}

/**
 * New lines at the edge of a section are an insertion. If the nearest one resembles its neighbour in the file, it could
 * also be a replacement, and the edit is refused as ambiguous. The exception is a `return` before a closing brace,
 * which always replaces the old one.
 */
function edgePair(
  { what, code }: SketchSection,
  file: CodeLines,
  edge: LinePair | undefined,
  step: 1 | -1,
): LinePair[] {
  const [own, real] = [(edge?.own ?? NaN) + step, (edge?.real ?? NaN) + step];
  const [fresh, old] = [code.keys[own], file.keys[real]];
  if (fresh === undefined || old === undefined) return [];
  const bothReturn = [fresh, old].every((key) => /^return\b.*;/.test(key));
  if (bothReturn && step < 0 && code.keys[own + 1] === '}') return [{ own, real, weight: 0, changed: true }];
  const isNewBlock = braceOf(code, own) !== undefined && leadingCall(fresh) !== leadingCall(old);
  if (!bothReturn && (isNewBlock || lineSimilarity(fresh, old) < SIMILAR)) return [];
  throw new UserError(
    `${what} is ambiguous: "${fresh.slice(0, 100)}" may replace line ${(file.indexes[real] ?? 0) + 1}, or be added beside it.`,
    'Put an unchanged line between it and the comment.',
  );
}

/** Paired lines stay as the file has them, and the others are indented to match. */
function hunkOf(
  { lines, code }: SketchSection,
  file: TextFile,
  fileCode: CodeLines,
  pairs: LinePair[],
): PlacedHunk & { whitespaceDiffers: boolean } {
  const placed = pairs.map(({ own, real, changed }) => ({
    own: code.indexes[own] ?? 0,
    real: fileCode.indexes[real] ?? 0,
    changed,
  }));
  const indents = new Map<string, string>();
  for (const { own, real } of placed) noteIndent(indents, lines[own] ?? '', file.lines[real] ?? '');
  const news = lines.map((line) => reindent(line, indents));
  const start = placed[0]?.real ?? 0;
  const next = { own: code.indexes[0] ?? 0, real: start };
  const upTo = (own: number, real: number): HunkLine[] =>
    hunkBetween(file.lines.slice(next.real, real), news.slice(next.own, own));
  const hunk = placed.flatMap(({ own, real, changed }): HunkLine[] => {
    const part = changed
      ? upTo(own + 1, real + 1)
      : [...upTo(own, real), { sign: ' ' as const, text: file.lines[real] ?? '' }];
    Object.assign(next, { own: own + 1, real: real + 1 });
    return part;
  });
  const all = [...hunk, ...upTo((code.indexes.at(-1) ?? 0) + 1, next.real)];
  return {
    start,
    lines: all.map(({ sign, text }) => ({ sign, text: `${displayLine(text)}\n` })),
    whitespaceDiffers: placed.some(
      ({ own, real, changed }) => !changed && displayLine(lines[own] ?? '') !== displayLine(file.lines[real] ?? ''),
    ),
  };
}

/** With no comment before it, new code starts the file; with none after it, it ends the file. */
function placeWithoutAnchor(
  { what, code }: SketchSection,
  file: TextFile,
  fileCode: CodeLines,
  isFirst: boolean,
  isLast: boolean,
): number {
  const name = leadingCall(code.keys[0]);
  const redefines =
    name !== undefined && name !== name.toUpperCase() && fileCode.keys.some((key) => leadingCall(key) === name);
  if (isFirst !== isLast && !redefines && code.depths.at(-1) === 0) return isFirst ? 0 : file.lines.length;
  throw new UserError(
    `${what} matches no lines of the file, so its place is unknown.`,
    'Put unchanged lines of the file around it.',
  );
}

export function applySketch(file: TextBuffer, sketch: string[]): string[] {
  const sections = sectionsOf(sketch);
  if (file.lines.length === 0 && sections.length === 1) {
    file.replace(
      0,
      0,
      sections.flatMap(({ lines }) => lines),
    );
    return [];
  }
  const fileCode = codeOf(file.lines);
  const placed: PlacedHunk[] = [];
  const notes: string[] = [];
  let earliest = 0;
  let openBlocks = 0;
  for (const [index, section] of sections.entries()) {
    const { what, code } = section;
    const insideBlock = openBlocks > 0;
    openBlocks += depthAt(code, code.keys.length);
    // Braces alone close what an earlier section opened, and are in the file already.
    if (!code.keys.some(hasWordCharacter)) continue;
    const alignment = align(fileCode, code, earliest, insideBlock);
    if (!alignment) {
      const start = placeWithoutAnchor(section, file, fileCode, index === 0, index === sections.length - 1);
      placed.push({ lines: hunkBetween([], section.lines), start });
      continue;
    }
    const { pairs, rivals, unmatchedEdge } = alignment;
    if (rivals.length > 0) {
      const starts = [pairs[0]?.real ?? 0, ...rivals].map((line) => fileCode.indexes[line] ?? 0);
      throw ambiguityError(
        what,
        file.lines,
        starts.sort((a, b) => a - b),
      );
    }
    if (unmatchedEdge !== undefined) {
      throw new UserError(
        `${what} fits at line ${(fileCode.indexes[pairs[0]?.real ?? 0] ?? 0) + 1}, but the file has its line "${code.keys[unmatchedEdge]?.slice(0, 100) ?? ''}" only elsewhere.`,
        'Start and end it with unchanged lines, or give a diff.',
      );
    }
    const whole = [
      ...edgePair(section, fileCode, pairs[0], -1),
      ...pairs,
      ...edgePair(section, fileCode, pairs.at(-1), 1),
    ];
    const hunk = hunkOf(section, file, fileCode, whole);
    if (hunk.whitespaceDiffers) notes.push(looseMatchNote(what, hunk.start, 'whitespace'));
    placed.push(hunk);
    earliest = (whole.at(-1)?.real ?? 0) + 1;
  }
  splice(file, placed);
  return notes;
}
