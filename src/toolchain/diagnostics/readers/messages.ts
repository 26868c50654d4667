import { framesOf, type ToolMessage, matchRange } from './report.js';

const FILE = String.raw`(?<file>[^:\n]{1,1000}?)`;
const LINE = String.raw`(?<line>\d+)`;
/** The lines under a heading, up to an empty one or the next heading. */
const DETAILS = String.raw`(?:\n(?!\[ {2}FAILED|.*:\d+: (?:Failure|FAILED)).+){0,12}`;

/** Reports that are one message at one place, or at none. */
const FORMS: Record<string, [ToolMessage['kind'], string]> = {
  glibc: [
    'assertion',
    String.raw`^(?:[^:\n]{1,200}: )?${FILE}:${LINE}: .*?(?<message>[Aa]ssertion (?:[${'`'}'].{0,1000}?' )?failed.*)`,
  ],
  musl: ['assertion', String.raw`^(?<message>Assertion failed: .{1,1000}?) \((?<file>[^:(\n]+): .{1,1000}: ${LINE}\)$`],
  macOS: [
    'assertion',
    String.raw`^(?<message>Assertion failed: .{1,1000}?), function [^,\n]+, file (?<file>[^,\n]+), line ${LINE}\.$`,
  ],
  glog: ['assertion', String.raw`^F\d{4,8} [\d:.]+ +\w+ ${FILE}:${LINE}\] (?<message>.*)`],
  googleTestAndCatch2: ['assertion', String.raw`^${FILE}:${LINE}: (?:Failure|FAILED:)(?<message>${DETAILS})`],
  doctest: ['assertion', String.raw`^${FILE}[:(]${LINE}\)?: (?:FATAL )?ERROR: (?<message>.*(?:\n {2}.+){0,4})`],
  boostTest: ['assertion', String.raw`^${FILE}\(${LINE}\): (?:fatal )?error: (?<message>in ".*)`],
  uncaught: ['crash', String.raw`(?<message>terminat(?:e called|ing due to uncaught) .*(?:\n {2}what\(\): .*)?)`],
  cmake: ['build', String.raw`^CMake Error (?:at|in) ${FILE}(?::${LINE})?(?: \(\w+\))?:(?<message>(?:\n {2}.+){0,6})`],
  meson: ['build', String.raw`^${FILE}:${LINE}:\d+: ERROR: (?<message>.*)`],
  driver: [
    'build',
    String.raw`^(?:\S{0,200}(?:\+\+|cc|clang|cc1|cc1plus)(?:-\d+)?: (?:fatal )?error: (?!linker command)|\S{0,200}ld: (?=cannot find))(?<message>.*)`,
  ],
};

const PATTERNS = Object.values(FORMS).map(([kind, source]) => ({ kind, pattern: new RegExp(source, 'gm') }));

export function* readMessages(output: string): Generator<ToolMessage> {
  for (const { kind, pattern } of PATTERNS) {
    for (const match of output.matchAll(pattern)) {
      const message = (match.groups?.message ?? '').trim().replace(/\s+/g, ' ') || 'failed';
      yield { kind, severity: 'error', message, ...matchRange(match), frames: framesOf(match) };
    }
  }
}
