import type { StackFrame } from '../diagnostic.js';
import { framesOf, type ToolMessage } from './report.js';

const PLACE = String.raw`(?<file>[^:\n]{1,1000}):(?<line>\d+)(?::\d+)?`;

/** One line of a GCC or Clang diagnostic, and the source excerpt under it. */
const STATEMENT = new RegExp(
  [
    String.raw`^(?:(?<includer>In file included from | {8,}from )?${PLACE}`,
    String.raw`(?:: (?<level>(?:fatal |internal compiler )?error|sorry, unimplemented|warning|note): (?<message>.*)|: {3}(?<context>.*)|[:,]$)`,
    String.raw`|(?:[^:\n]{1,1000}: )?(?:In (?:[a-z]+ ){1,4}[‘']|In lambda function|At global scope).*`,
    String.raw`| {4}inlined from .*)\n?`,
    String.raw`(?: *[\d+]* \|.*\n?|.*\n(?= *\| |[ ~]*\^)(?<!\d: (?:error|warning|note): .*\n)|[ ~]*\^.*\n?){0,20}`,
  ].join(''),
  'gm',
);

/** Clang gives the instantiation trace as notes after the error, and GCC as lines before it. */
const TRACE_NOTE =
  /^(?:in (?:instantiation|call to|expansion of macro|definition of macro|implicit|evaluation|defaulted)|while (?:substituting|checking|declaring)|during template|expanded from macro)/;

/** The gold linker prints its errors in the compiler's form. */
const LINKER_MESSAGE = /^undefined reference to /;

/** Lines that may come between the parts of one error: Clang's fix-it text, and GCC's notes about skipped contexts. */
const FILLER_LINES = /^(?:(?: .*|note: .*)\n){0,3}$/;

export function* readCompilers(output: string): Generator<ToolMessage> {
  let report: ToolMessage | undefined;
  let lead: { start: number; frames: StackFrame[]; includers: StackFrame[] } | undefined;
  let previousEnd = 0;
  for (const match of output.matchAll(STATEMENT)) {
    const { includer, level, message = '', context } = match.groups ?? {};
    const frames = framesOf(match);
    if (match.index - previousEnd > 1000 || !FILLER_LINES.test(output.slice(previousEnd, match.index))) {
      if (report) yield report;
      report = lead = undefined;
    }
    previousEnd = match.index + match[0].length;
    lead ??= { start: match.index, frames: [], includers: [] };
    if (!level) {
      // GCC lists includers from the innermost, and Clang, which repeats the opening words, from the outermost.
      if (includer?.startsWith('In')) lead.includers.unshift(...frames);
      else if (includer) lead.includers.push(...frames);
      else if (context) lead.frames.push(...frames);
      continue;
    }
    if (level !== 'note') {
      if (report) yield report;
      const severity = level === 'warning' ? level : 'error';
      report = LINKER_MESSAGE.test(message)
        ? undefined
        : { kind: 'compiler', severity, message, ...lead, end: 0, frames: [...frames, ...lead.frames], notes: [] };
    } else if (TRACE_NOTE.test(message)) report?.frames.push(...frames);
    else report?.notes?.push({ message: message.trim(), frames });
    if (report) report.end = previousEnd;
    lead = undefined;
  }
  if (report) yield report;
}
