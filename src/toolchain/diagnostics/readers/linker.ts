import { posix } from 'node:path';
import type { StackFrame } from '../diagnostic.js';
import { type ToolMessage, matchRange } from './report.js';

/** GNU ld names the object and the function once, before all of that function's errors. */
const GNU =
  /^(?:\S*ld(?:\.\w+)?: )?(?:(?<object>[^:\n]+): in function [`'‘](?<user>.*)['’]:$|(?<place>.{1,1000}?): (?:error: )?(?<message>(?:undefined reference to|multiple definition of) [`'‘](?<symbol>[^'’\n]*)['’])(?:; (?<first>.*): first defined here)?)/gm;

const LLD =
  /^\S{1,200}: error: (?<message>(?:undefined|duplicate) (?:\w+ )?symbol: (?<symbol>.*))(?<places>(?:\n>>> .*){0,40})/gm;

const APPLE = /^ {2}"_?(?<symbol>.*)", referenced from:\n\s+_?(?<user>.*) in (?<object>.*\.o\)?)$/gm;

/** CMake names an object after its source's path: `CMakeFiles/app.dir/src/main.cpp.o`. */
function sourceOf(object: string): string {
  return object.replace(/^.*(?:\.dir\/|\()/, '').replace(/\.o\)?$/, '');
}

/** `a.cpp:12`, `a.cpp:(.text+0x16)` or `a.cpp:function main`, perhaps after an object's name. */
function frameAt(place: string, object = ''): StackFrame {
  const parts = place.split(':');
  const file = parts.find((part) => !/\.o\)?$|\.a\(/.test(part)) ?? sourceOf(place);
  const line = Number(parts[parts.indexOf(file) + 1]) || 0;
  return { file: posix.basename(sourceOf(object)) === file ? sourceOf(object) : file, line };
}

/** The identifier that stands for a demangled symbol in source: `size` for `ns::Shelf<int>::size() const`. */
export function identifierOf(symbol = ''): string {
  let name = symbol
    .slice(0, 1000)
    .replaceAll('(anonymous namespace)', '')
    .replace(/\[abi:\w+\]|\(.*/g, '');
  while (/<[^<>]*>/.test(name)) name = name.replace(/<[^<>]*>/g, '');
  return /operator/.exec(name)?.[0] ?? name.match(/\w+/g)?.at(-1) ?? '';
}

function report(match: RegExpExecArray, message: string, [frame, ...others]: StackFrame[], user?: string): ToolMessage {
  return {
    kind: 'linker',
    severity: 'error',
    message,
    ...matchRange(match),
    frames: frame ? [frame] : [],
    notes: others.map((other) => ({
      message: message.startsWith('undef') ? 'also used here' : 'also defined here',
      frames: [other],
    })),
    landmarks: [...new Set([user, match.groups?.symbol].map(identifierOf))].filter(Boolean),
  };
}

export function* readLinkers(output: string): Generator<ToolMessage> {
  let within: { object?: string; user?: string } = {};
  // The pattern is costly on every line, and most outputs have no such error.
  for (const match of /undefined reference to|multiple definition of/.test(output) ? output.matchAll(GNU) : []) {
    const { object, user, place = '', message, first } = match.groups ?? {};
    if (message)
      yield report(
        match,
        message,
        [frameAt(place, within.object), ...(first ? [frameAt(first)] : [])],
        /:function (.*)/.exec(place)?.[1] ?? within.user,
      );
    else within = { object, user };
  }
  for (const match of output.matchAll(LLD)) {
    const { message = '', places = '' } = match.groups ?? {};
    const frames = [...places.matchAll(/(?:referenced by|defined at) (?:.* \((.*)\)|(.*))/g)].map(([, long, short]) =>
      frameAt(long ?? short ?? ''),
    );
    yield report(match, message, frames);
  }
  for (const match of output.matchAll(APPLE)) {
    const { symbol = '', user, object = '' } = match.groups ?? {};
    yield report(match, `undefined symbol: ${symbol}`, [{ file: sourceOf(object), line: 0 }], user);
  }
}
