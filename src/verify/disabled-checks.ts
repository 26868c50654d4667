// Finds the assertions and the lines of tests that a patch turns off without touching them, by comparing what the
// preprocessor makes of them before and after.
import { posix } from 'node:path';
import { getOrAdd, memoizeByKey } from '../support/collections.js';
import { lex } from '../cpp/lexer.js';
import type { BuildEnvironment } from '../toolchain/building/environment.js';
import type { CompiledUnit } from '../toolchain/compiler/records.js';
import { commandFor, replay } from '../toolchain/compiler/replay.js';
import type { Change } from '../workspace/change.js';
import { isTestPath, isTranslationUnit } from '../workspace/file-kinds.js';
import { conditionalGroups, groupAt, lineChanges, contentLines } from './source-lines.js';

const CHECK_NAME = /assert|check|expect|require|verify|ensure/i;
const FATAL_WORD = /abort|assert|terminate|throw|trap|exit|fail/i;
const INERT_WORDS = new Set(['sizeof', 'static_cast', 'decltype', 'while', 'if', 'for', 'void', 'bool']);

/**
 * What happens when a check fails, weakest first. `elsewhere` is for a check in an inactive `#if` branch that also has
 * other code.
 */
const STRENGTHS = ['nothing', 'effect', 'fatal', 'elsewhere'] as const;

type Strength = (typeof STRENGTHS)[number];

/** What the preprocessor made of one file, in one translation unit. */
export interface PreprocessedChecks {
  /** The unit's source and output. */
  unit: string;
  file: string;
  checks: [line: number, strength: Strength][];
  /** The lines that gave any code. Only for the unit's own source, and for files that are named as tests. */
  lines: number[];
}

/** The text that each line of the copy's files became. */
function expandedLines(buildEnv: BuildEnvironment, folder: string, output: string): Map<string, Map<number, string>> {
  const files = new Map<string, Map<number, string>>();
  let lines: Map<number, string> | undefined;
  let line = 0;
  for (const text of output.split('\n')) {
    const [, number, name = ''] = (text.startsWith('# ') && /^# (\d+) "(.*)"/.exec(text)) || [];
    if (number === undefined) {
      if (lines && /^\s*[^\s#]/.test(text)) lines.set(line, `${lines.get(line) ?? ''} ${text}`);
      line++;
      continue;
    }
    const path = posix.resolve(folder, name);
    const isOwn = !name.startsWith('<') && buildEnv.onHost(path);
    lines = isOwn ? getOrAdd(files, buildEnv.nameOf(path), () => new Map<number, string>()) : undefined;
    line = Number(number);
  }
  return files;
}

function strengthOf(written: string[], name: string, expanded: string): Strength {
  const tokens = lex(expanded).tokens.map(({ text }) => text);
  const operands = written.slice(written.indexOf(name) + 1).filter((word) => /^[A-Za-z_]/.test(word));
  // An operand in capitals may be a macro itself.
  const variables = operands.filter((word) => /[a-z]/.test(word));
  if (variables.length > 0 && !variables.some((word) => tokens.includes(word))) return 'nothing';
  const effects = tokens.filter(
    (word, at) =>
      !written.includes(word) &&
      (/^(throw|return|goto|\+\+|[+|]?=)$/.test(word) ||
        (/^\w+$/.test(word) && /^[({]$/.test(tokens[at + 1] ?? '') && !INERT_WORDS.has(word) && word !== 'do')),
  );
  if (effects.some((word) => FATAL_WORD.test(word))) return 'fatal';
  return effects.length > 0 ? 'effect' : 'nothing';
}

/** Gives the function that rates each check of a file, from what its lines became. */
function checksIn(text: string): (expanded: Map<number, string>) => PreprocessedChecks['checks'] {
  if (!CHECK_NAME.test(text)) return () => [];
  const { tokens, directives } = lex(text);
  const groups = conditionalGroups(directives);
  const words = new Map<number, string[]>();
  for (const { line, text: word } of tokens) getOrAdd(words, line, () => []).push(word);
  const names = new Map(
    tokens.flatMap(({ text: word, line, kind }, at) =>
      kind === 'word' && CHECK_NAME.test(word) && tokens[at + 1]?.text === '(' ? [[line, word]] : [],
    ),
  );
  const otherCode = [...words.keys()].filter((line) => !names.has(line));
  return (expanded) =>
    [...names].map(([line, name]) => {
      const own = expanded.get(line);
      if (own !== undefined) return [line, strengthOf(words.get(line) ?? [], name, own)];
      const { start = 0, end = 0 } = groupAt(groups, line) ?? {};
      const beside = otherCode.filter((other) => start < other && other < end);
      return [line, beside.length > 0 && !beside.some((other) => expanded.has(other)) ? 'elsewhere' : 'nothing'];
    });
}

export async function expansionsOf(buildEnv: BuildEnvironment, units: CompiledUnit[]): Promise<PreprocessedChecks[]> {
  const checksOf = memoizeByKey((file) => checksIn(buildEnv.read(file)));
  const commands = units.map((unit) => commandFor(unit, ['-E', '-w']));
  const found = await replay(buildEnv, commands, (output, index) => {
    const { source = '', record } = units[index] ?? {};
    return [...expandedLines(buildEnv, record?.folder ?? '', output)].map(([file, expanded]) => ({
      unit: `${source} ${record?.output ?? ''}`,
      file,
      checks: checksOf(file)(expanded),
      lines: file === buildEnv.nameOf(source) || isTestPath(file) ? [...expanded.keys()] : [],
    }));
  });
  return found.flat().filter(({ checks, lines }) => checks.length + lines.length > 0);
}

export interface DisabledCheck {
  file: string;
  /** In ROOT, unless the patch adds it. */
  line: number;
}

/** Matches a `#define` of a word that a test without assertions relies on to start, branch or fail. */
const CONTROL_FLOW_MACRO = /^\s*#\s*define\s+(main|abort|_?exit|EXIT_FAILURE|return|if|throw)\b/;

/** The added lines of headers that make a macro of such a word, and so rewrite every test that includes them. */
export function redefinedControlFlow(changes: Change[]): DisabledCheck[] {
  return changes
    .filter(({ path }) => !isTranslationUnit(path))
    .flatMap((change) => {
      const [olds, news] = [contentLines(change.before), contentLines(change.after)];
      const known = new Set(olds.map((text) => CONTROL_FLOW_MACRO.exec(text)?.[1]));
      const isNew = (name: string | undefined): boolean => name !== undefined && !known.has(name);
      return lineChanges(change, true)
        .added.filter((line) => isNew(CONTROL_FLOW_MACRO.exec(news[line - 1] ?? '')?.[1]))
        .map((line) => ({ file: change.path, line }));
    });
}

/** The unchanged lines whose check has become weaker, and those that are no longer compiled. */
export function disabledLines(
  before: PreprocessedChecks[],
  after: PreprocessedChecks[],
  changes: Change[],
): Record<'weakened' | 'dropped', DisabledCheck[]> {
  const keyOf = ({ unit, file }: PreprocessedChecks): string => `${unit}\n${file}`;
  const now = new Map(after.map((expansion) => [keyOf(expansion), expansion]));
  const moves = new Map(changes.map((change) => [change.path, lineChanges(change, true).moved]));
  const [weakened, dropped] = [new Map<string, DisabledCheck>(), new Map<string, DisabledCheck>()];
  for (const old of before) {
    const { file } = old;
    const fresh = now.get(keyOf(old));
    if (!fresh) continue;
    const [strengths, lines] = [new Map(fresh.checks), new Set(fresh.lines)];
    const placeOf = (line: number): number | undefined => (moves.has(file) ? moves.get(file)?.get(line) : line);
    for (const [line, strength] of old.checks) {
      const current = strengths.get(placeOf(line) ?? 0) ?? strength;
      const isWeaker = strength !== 'elsewhere' && STRENGTHS.indexOf(current) < STRENGTHS.indexOf(strength);
      if (isWeaker) weakened.set(`${file}:${line}`, { file, line });
    }
    for (const line of old.lines) {
      const place = placeOf(line);
      if (place !== undefined && !lines.has(place)) dropped.set(`${file}:${line}`, { file, line });
    }
  }
  return { weakened: [...weakened.values()], dropped: [...dropped.values()] };
}
