// What a place can see: the files that it includes, and the `#if` branches that are compiled with it.
import { isHeader } from '../../../workspace/file-kinds.js';
import type { FactSource } from '../../model.js';
import { lowest, remembered } from './memory.js';
import { STANDARD_LIBRARY } from './standard-library.js';
import type { Site, Unit, World } from './world.js';

interface IncludeGraph {
  numbers: Map<string, number>;
  files: readonly string[];
  edges: (number[] | undefined)[];
}

const graphOf = remembered(({ source }: World): IncludeGraph => {
  const files = source.files();
  return { files, numbers: new Map(files.map((file, number) => [file, number])), edges: [] };
});

const has = (bits: Uint8Array, number: number): boolean => ((bits[number >> 3] ?? 0) & (1 << (number & 7))) !== 0;

function add(bits: Uint8Array, number: number): void {
  bits[number >> 3] = (bits[number >> 3] ?? 0) | (1 << (number & 7));
}

/** A part that only one file includes is compiled inside that file, after what it has included so far. */
function surroundingsOf(source: FactSource, file: string): { includers: string[]; earlier: string[] } {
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

/** One bit for each file of the tree, since thousands of files may each include thousands. */
const closureOf = remembered(({ world, file }: Unit): Uint8Array => {
  const { files, numbers, edges } = graphOf(world);
  const numbered = (names: readonly string[]): number[] => names.flatMap((name) => numbers.get(name) ?? []);
  const bits = new Uint8Array((files.length >> 3) + 1);
  const { includers, earlier } = surroundingsOf(world.source, file);
  const waiting = numbered([file, ...earlier]);
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    if (has(bits, next)) continue;
    add(bits, next);
    for (const included of (edges[next] ??= numbered(world.source.includes(files[next] ?? '')))) waiting.push(included);
  }
  for (const includer of numbered(includers)) add(bits, includer);
  return bits;
});

export function sees(unit: Unit, file: string): boolean {
  const number = graphOf(unit.world).numbers.get(file);
  return number === undefined ? file === STANDARD_LIBRARY : has(closureOf(unit), number);
}

/** The files that include one of these, directly or not, and these themselves. */
export function filesSeeing({ source }: World, files: Iterable<string>): Set<string> {
  const seeing = new Set(files);
  for (const file of seeing) for (const includer of source.includedBy(file)) seeing.add(includer);
  return seeing;
}

const conjunctsOf = remembered(({ declaration }: Site): string[] => declaration.condition?.split(' && ') ?? []);

/** 0 in a branch that `from` is in too, 1 in a default build, and 2 otherwise. */
export function branchDistance(site: Site, from: Site): number {
  const { condition, inactive } = site.declaration;
  if (condition === undefined) return 1;
  if (conjunctsOf(site).every((conjunct) => conjunctsOf(from).includes(conjunct))) return 0;
  return inactive ? 2 : 1;
}

/** Code of a default build does not mean what only other builds declare, as long as it can mean something else. */
export function isCompiledOut(sites: readonly Site[], from: Site): boolean {
  return !from.declaration.inactive && sites.every((site) => branchDistance(site, from) === 2);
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

function distance(site: Site, from: Site): number {
  const { file, origin } = site.unit;
  const ranks = [
    file === STANDARD_LIBRARY,
    branchDistance(site, from) === 2,
    site.unit !== from.unit,
    !sees(from.unit, file) && !sees(site.unit, from.unit.file),
    origin !== undefined,
    !sees(from.unit, file),
    branchDistance(site, from) !== 0,
    isForAnotherPlatform(file, from.unit.file),
  ];
  return ranks.reduce((score, rank) => score * 2 + Number(rank), 0);
}

/** Among rival declarations of one name, the one that `from` most likely means. */
export function nearest<Rival extends Site>(sites: readonly Rival[], from: Site): Rival | undefined {
  if (sites.length < 2) return sites[0];
  const closest = lowest(sites, (site) => distance(site, from));
  return lowest(closest, (site) => -sharedPrefix(site.unit.file, from.unit.file))[0];
}
