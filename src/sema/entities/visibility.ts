// What a place can see: the files that it includes, and the `#if` branches that are compiled with it.
import { isHeader } from '../../workspace/file-kinds.js';
import { type FactSource, STANDARD_LIBRARY } from '../model.js';
import { lowest, memoize } from './memoize.js';
import type { Decl, SourceFile, SemaContext } from './context.js';

interface NumberedIncludes {
  numbers: Map<string, number>;
  files: readonly string[];
  edges: (number[] | undefined)[];
}

const graphOf = memoize(({ source }: SemaContext): NumberedIncludes => {
  const files = source.files();
  return { files, numbers: new Map(files.map((file, number) => [file, number])), edges: [] };
});

const has = (bits: Uint8Array, number: number): boolean => ((bits[number >> 3] ?? 0) & (1 << (number & 7))) !== 0;

function add(bits: Uint8Array, number: number): void {
  bits[number >> 3] = (bits[number >> 3] ?? 0) | (1 << (number & 7));
}

/** A file with only one includer is compiled inside it, and so sees what that file included earlier. */
function inclusionContextOf(source: FactSource, file: string): { includers: string[]; earlier: string[] } {
  const [includers, earlier]: [string[], string[]] = [[], []];
  for (let part = file; ;) {
    const [includer, other] = source.includedBy(part);
    if (includer === undefined || other !== undefined || includers.includes(includer)) break;
    const included = source.includes(includer);
    earlier.push(...included.slice(0, included.indexOf(part)));
    // What a translation unit declares itself comes after its headers.
    if (isHeader(part) && !isHeader(includer)) break;
    includers.push((part = includer));
  }
  return { includers, earlier };
}

/** The files that a file sees, as a bit set, since thousands of files may each include thousands. */
const closureOf = memoize(({ sema, file }: SourceFile): Uint8Array => {
  const { files, numbers, edges } = graphOf(sema);
  const numbered = (names: readonly string[]): number[] => names.flatMap((name) => numbers.get(name) ?? []);
  const bits = new Uint8Array((files.length >> 3) + 1);
  const { includers, earlier } = inclusionContextOf(sema.source, file);
  const waiting = numbered([file, ...earlier]);
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    if (has(bits, next)) continue;
    add(bits, next);
    for (const included of (edges[next] ??= numbered(sema.source.includes(files[next] ?? '')))) waiting.push(included);
  }
  for (const includer of numbered(includers)) add(bits, includer);
  return bits;
});

export function sees(sourceFile: SourceFile, file: string): boolean {
  const number = graphOf(sourceFile.sema).numbers.get(file);
  return number === undefined ? file === STANDARD_LIBRARY : has(closureOf(sourceFile), number);
}

/** The files that include one of these, directly or not, and these themselves. */
export function filesSeeing({ source }: SemaContext, files: Iterable<string>): Set<string> {
  const seeing = new Set(files);
  for (const file of seeing) for (const includer of source.includedBy(file)) seeing.add(includer);
  return seeing;
}

const conjunctsOf = memoize(({ declaration }: Decl): string[] => declaration.condition?.split(' && ') ?? []);

/** 0 in a branch that `from` is in too, 1 in a default build, and 2 otherwise. */
export function branchDistance(decl: Decl, from: Decl): number {
  const { condition, inactive } = decl.declaration;
  if (condition === undefined) return 1;
  if (conjunctsOf(decl).every((conjunct) => conjunctsOf(from).includes(conjunct))) return 0;
  return inactive ? 2 : 1;
}

/** Whether `from` is in the default build and all the declarations are in `#if` branches that it does not take. */
export function isCompiledOut(decls: readonly Decl[], from: Decl): boolean {
  return !from.declaration.inactive && decls.every((decl) => branchDistance(decl, from) === 2);
}

function sharedPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

const OTHER_PLATFORM =
  /(?<![a-z])(?:win(?:32|64|dows)?|msvc|mac(?:os)?x?|osx|darwin|ios|android|wasm|\w*bsd)(?![a-z])/i;

/** The build system chooses between `io_posix.cc` and `io_win32.cc`, and the default build is for Linux. */
function isForAnotherPlatform(file: string, from: string): boolean {
  return OTHER_PLATFORM.exec(file)?.[0] !== OTHER_PLATFORM.exec(from)?.[0];
}

function distance(decl: Decl, from: Decl): number {
  const { file, origin } = decl.sourceFile;
  const ranks = [
    file === STANDARD_LIBRARY,
    branchDistance(decl, from) === 2,
    decl.sourceFile !== from.sourceFile,
    !sees(from.sourceFile, file) && !sees(decl.sourceFile, from.sourceFile.file),
    origin !== undefined,
    !sees(from.sourceFile, file),
    branchDistance(decl, from) !== 0,
    isForAnotherPlatform(file, from.sourceFile.file),
  ];
  return ranks.reduce((score, rank) => score * 2 + Number(rank), 0);
}

/** Among competing declarations of one name, the one that `from` most likely means. */
export function nearest<Candidate extends Decl>(decls: readonly Candidate[], from: Decl): Candidate | undefined {
  if (decls.length < 2) return decls[0];
  const closest = lowest(decls, (decl) => distance(decl, from));
  return lowest(closest, (decl) => -sharedPrefix(decl.sourceFile.file, from.sourceFile.file))[0];
}
