// Finds whether changed lines survive preprocessing. A marker `#define` is added temporarily to each `#if` branch in
// question, and the recorded commands are run with `-E -dM` to see which markers end up defined.
import { lex } from '../cpp/lexer.js';
import type { BuildEnvironment } from '../toolchain/building/environment.js';
import { readRecords, unitsOf } from '../toolchain/compiler/records.js';
import { commandFor, replay } from '../toolchain/compiler/replay.js';
import { touch } from '../toolchain/compiler/staleness.js';
import { type Content, contentAt } from '../workspace/change.js';
import { writeInside } from '../workspace/files.js';
import { withoutSpaces } from '../workspace/patch/matching.js';
import { decodeFile, encodeFile } from '../workspace/patch/text-file.js';
import { type ConditionalGroup, conditionalGroups, groupAt, contentLines } from './source-lines.js';

const MARK = 'CPPMEND_BRANCH_';

/** Some lines of a file that the build compiled, itself or `through` a file that it generated. */
export interface LineQuestion {
  file: string;
  through?: string | undefined;
  lines: number[];
}

interface Probe {
  /** The file that the compiler read. */
  path: string;
  content: Content;
  /** The name of the macro for each group in question. */
  marks: Map<ConditionalGroup, string>;
  /** For each line, the groups that hold it or its copies. Undefined stands for the file's top level. */
  groups: Map<number, (ConditionalGroup | undefined)[]>;
}

function contentOf(buildEnv: BuildEnvironment, path: string): Content | undefined {
  const hostPath = buildEnv.onHost(path);
  return hostPath && contentAt(...hostPath);
}

/**
 * The lines of a generated file that correspond to a line of `from`: the same number if the files are equally long, or
 * else those with the same text.
 */
function copiesOf(line: number, from: string[], generated: string[]): number[] {
  if (from.length === generated.length) return [line];
  const text = withoutSpaces(from[Math.floor(line) - 1] ?? '');
  return generated.flatMap((other, at) => (text && withoutSpaces(other) === text ? at + 1 + (line % 1) : []));
}

function probeOf(buildEnv: BuildEnvironment, { file, through = file, lines }: LineQuestion, index: number): Probe[] {
  const content = contentOf(buildEnv, through);
  if (!content) return [];
  const [own, read] = [contentLines(contentOf(buildEnv, file)), contentLines(content)];
  const all = conditionalGroups(lex(read.join('\n')).directives);
  const groups = new Map(lines.map((line) => [line, copiesOf(line, own, read).map((copy) => groupAt(all, copy))]));
  const asked = [...new Set([...groups.values()].flat())].filter((group) => group !== undefined);
  const marks = new Map(asked.map((group) => [group, `${MARK}${index}_${group.start}`]));
  return [{ path: buildEnv.absolute(through), content, marks, groups }];
}

/** Runs `work` while the files contain the marker macros. Their mtimes are restored too, so that nothing is rebuilt. */
async function withMarks<T>(buildEnv: BuildEnvironment, probes: Probe[], work: () => Promise<T>): Promise<T> {
  const write = (path: string, bytes: Buffer, mode: number): void => {
    const hostPath = buildEnv.onHost(path);
    if (hostPath) writeInside(...hostPath, bytes, mode);
  };
  const originals = new Map(probes.map(({ path, content }) => [path, { content, time: buildEnv.stat(path)?.mtimeMs }]));
  try {
    for (const [path, { content }] of originals) {
      const file = decodeFile(content.bytes);
      const marks = probes.flatMap((probe) => (probe.path === path ? [...probe.marks] : []));
      for (const [{ start }, name] of marks) file.lines[start - 1] = `${file.lines[start - 1] ?? ''}#define ${name}\n`;
      write(path, encodeFile(file), content.mode);
    }
    return await work();
  } finally {
    for (const [path, { content, time }] of originals) {
      write(path, content.bytes, content.mode);
      touch(buildEnv, [path], time);
    }
  }
}

async function marksSeen(buildEnv: BuildEnvironment, probes: Probe[]): Promise<Set<string>> {
  const units = unitsOf(readRecords(buildEnv).filter(({ succeeded }) => succeeded));
  const seen = new Set<string>();
  const asked = new Set<(typeof units)[number]>();
  // One unit for each file usually covers every branch, so the others are preprocessed only if needed.
  for (const most of [1, Infinity]) {
    const open = probes.filter(({ marks }) => [...marks.values()].some((name) => !seen.has(name)));
    const readers = open.flatMap(({ path }) =>
      units.filter(({ record }) => record.inputs.includes(path)).slice(0, most),
    );
    const next = [...new Set(readers)].filter((unit) => !asked.has(unit));
    for (const unit of next) asked.add(unit);
    const commands = next.map((unit) => commandFor(unit, ['-E', '-dM', '-w']));
    const names = await replay(buildEnv, commands, (output) => output.match(new RegExp(`${MARK}\\w+`, 'g')) ?? []);
    for (const name of names.flat()) seen.add(name);
  }
  return seen;
}

/** For each question, its lines that lie in a branch which no compilation took. */
export async function inactiveLines(buildEnv: BuildEnvironment, questions: LineQuestion[]): Promise<number[][]> {
  const probes = questions.map((question, index) => probeOf(buildEnv, question, index));
  const marked = probes.flat().filter(({ marks }) => marks.size > 0);
  const seen = await withMarks(buildEnv, marked, () => marksSeen(buildEnv, marked));
  return probes.map((own) =>
    own.flatMap(({ groups, marks }) =>
      [...groups].flatMap(([line, holders]) => {
        const isActive = (group: ConditionalGroup | undefined): boolean => !group || seen.has(marks.get(group) ?? '');
        return holders.length === 0 || holders.some(isActive) ? [] : line;
      }),
    ),
  );
}
