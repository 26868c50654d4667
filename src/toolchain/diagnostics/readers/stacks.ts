import type { StackFrame } from '../diagnostic.js';
import { framesOf, type ToolMessage, matchRange } from './report.js';

const STACK = String.raw`(?:\n *#\d+ .*)`;

/** From the headline to the summary, with the dump of shadow memory that follows it. */
const SANITIZER =
  /(?:==\d+== ?(?:ERROR|WARNING)|^WARNING): (?<message>(?!Leak)\w+Sanitizer: .*)(?<body>(?:\n(?!SUMMARY: |==\d+== ?ERROR).*){0,2000})(?:\nSUMMARY: .*(?:\nShadow bytes.*(?:\n(?: {2}|=>|Shadow).*){0,60})?)?/gm;

const LEAK = new RegExp(String.raw`^(?<message>Direct leak of .*) allocated from:(?<body>${STACK}*)`, 'gm');

const UNDEFINED = new RegExp(
  String.raw`^(?<file>[^:\n]{1,1000}):(?<line>\d+)(?::\d+)?: (?<message>runtime error: .*)(?:(?:\n.*: note: .*(?:\n .*){0,4}?)?(?<body>${STACK}+))?`,
  'gm',
);

const DEBUGGER =
  /^(?:Program|Thread .{1,100}) (?:received|terminated with) (?<message>signal .*)\.(?:(?:\n(?!#0 |Program |Thread \d+ ").*){0,12}(?<body>(?:\n#\d+ .*|\n {4}.*)+))?/gm;

/** `#0 0x55 in f(int) src/a.cpp:3:9`. Both the function and the path can hold spaces. */
function sanitizerFrame(text: string): StackFrame[] {
  const place = /:(\d+)(?::\d+)?(?: \([^()]*\)){0,2}$/.exec(text);
  if (!place) return [];
  const both = text.slice(0, place.index).replace(/^ *#\d+ +(?:0x\w+ in )?/, '');
  const name =
    (/^.*?(?= \/)/.exec(both) ?? /^.*[)>\]](?: const| volatile| &&?)*(?= )/.exec(both) ?? /^\S*/.exec(both))?.[0] ?? '';
  return [{ file: both.slice(name.length + 1), line: Number(place[1]), function: name }];
}

/** `#4  0x55 in main (argc=1) at src/a.cpp:7` */
function debuggerFrame(text: string): StackFrame[] {
  const [, name = ''] = /^#\d+ +(?:0x\w+ in )?(.*?) \((?:\w+=|\)|\.\.\.)/.exec(text) ?? [];
  const [, file, line] = /^ at (.+):(\d+)$/.exec(text.slice(text.lastIndexOf(' at '))) ?? [];
  return file ? [{ file, line: Number(line), function: name }] : [];
}

/** Each stack of a sanitizer's report, with the line above it that says what it is. */
function stacksIn(body = ''): { message: string; frames: StackFrame[] }[] {
  return [...body.matchAll(new RegExp(`^(.*)(${STACK}+)`, 'gm'))].map(([, heading = '', stack = '']) => ({
    message: withoutAddresses(heading.trim().replace(/:$/, '')),
    frames: stack.split('\n').flatMap(sanitizerFrame),
  }));
}

/** Addresses and process ids differ from run to run. A small address stays, because it tells of a null pointer. */
function withoutAddresses(text: string): string {
  return text
    .replace(/ at pc .*| \(pc .*| \(pid=\d+\)/, '')
    .replace(/(?: on(?: unknown)?(?: address)?| at)? 0x(?!0{8})[\da-f]{8,}/g, '');
}

export function* readStacks(output: string): Generator<ToolMessage> {
  for (const pattern of [SANITIZER, LEAK, UNDEFINED]) {
    for (const match of output.matchAll(pattern)) {
      const [first, ...notes] = stacksIn(match.groups?.body);
      const access = /^(?:read|write) of size \d+/i.exec(first?.message ?? '')?.[0];
      const message = withoutAddresses(match.groups?.message ?? '') + (access ? `, ${access}` : '');
      const frames = first?.frames.length ? first.frames : framesOf(match);
      yield { kind: 'sanitizer', severity: 'error', message, ...matchRange(match), frames, notes };
    }
  }
  for (const match of output.matchAll(DEBUGGER)) {
    const { message = '', body = '' } = match.groups ?? {};
    const frames = body
      .replace(/\n {4}/g, ' ')
      .split('\n')
      .flatMap(debuggerFrame);
    yield { kind: 'crash', severity: 'error', message, ...matchRange(match), frames };
  }
}
