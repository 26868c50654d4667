import { stripVTControlCharacters } from 'node:util';
import { count, decodeText } from '../../support/text.js';
import { tryReadInside } from '../../workspace/files.js';
import { abridge, clip } from './abridge.js';
import { type Diagnostic, diagnosticText, type StackFrame, placeText } from './diagnostic.js';
import { folderTracker, type Locate, type SourceFolders, locator } from './locate.js';
import { readCompilers } from './readers/compiler.js';
import { readLinkers } from './readers/linker.js';
import { readMessages } from './readers/messages.js';
import type { ToolMessage } from './readers/report.js';
import { readStacks } from './readers/stacks.js';

export interface ParsedOutput {
  /** Errors first, each once. */
  diagnostics: Diagnostic[];
  /** Errors that name no file, such as an uncaught exception or a missing library. */
  unplaced: Pick<Diagnostic, 'kind' | 'message'>[];
  /** The output, with long reports folded, and cut in the middle if it is still too long. */
  output: string;
  /** Whether `output` leaves anything out. */
  abridged: boolean;
}

const MESSAGE_CHARACTERS = 500;
const REMARK_CHARACTERS = 160;
const FRAMES = 24;
const NOTES = 4;
/** A report up to this size reads best as its tool wrote it. */
const UNFOLDED_CHARACTERS = 2500;

const distinct = <T>(list: T[], key: (item: T) => string): T[] => {
  const seen = new Set<string>();
  return list.filter((item) => !seen.has(key(item)) && seen.add(key(item)));
};

/** Estimates a line by searching the file for names, since a linker gives no line without debug information. */
function lineOf(landmarks: string[], folder: string, file: string): number {
  const lines = decodeText(tryReadInside(folder, file) ?? new Uint8Array()).split('\n');
  let found = -1;
  for (const name of landmarks) {
    const word = new RegExp(String.raw`\b${name}\b`);
    const next = lines.findIndex((line, index) => index >= found && word.test(line.replace(/\/\/.*|^\s*#.*/, '')));
    found = Math.max(found, next);
  }
  return found + 1;
}

/**
 * Locates a message in the project's files. `previous` is the error just before it, since a compiler does not repeat an
 * instantiation trace that has not changed.
 */
function locateMessage(report: ToolMessage, locate: Locate, previous: Diagnostic | undefined): Diagnostic | undefined {
  const own = (frames: StackFrame[] = []): StackFrame[] =>
    frames.flatMap(({ file: printed, line, function: name }) => {
      const file = locate(printed);
      return file ? { file, line, ...(name && { function: clip(name, REMARK_CHARACTERS) }) } : [];
    });
  const { kind, severity, frames } = report;
  const trace = distinct(own(frames), placeText);
  const [origin] = frames;
  const at = trace[0] ?? previous ?? own(report.includers)[0] ?? (severity === 'error' ? origin : undefined);
  if (!at) return undefined;
  const elsewhere = kind === 'compiler' && origin && at !== origin && !locate(origin.file);
  const notes = (report.notes ?? []).flatMap(({ message, frames: noted }) =>
    own(noted)
      .slice(0, 1)
      .map(({ file, line }) => ({ file, line, message: clip(message, REMARK_CHARACTERS) })),
  );
  return {
    file: clip(at.file, MESSAGE_CHARACTERS),
    line: at.line,
    message:
      clip(report.message, MESSAGE_CHARACTERS) + (elsewhere ? ` (in ${placeText(origin).replace(/^.*\//, '')})` : ''),
    kind,
    severity,
    // Deep traces lose their middle: the outermost frame is the caller's own line.
    ...((trace.length > 1 || trace[0]?.function) && {
      trace: trace.toSpliced(FRAMES - 4, Math.max(0, trace.length - FRAMES)),
    }),
    ...(notes.length > 0 && { notes: distinct(notes, placeText).slice(0, NOTES) }),
  };
}

/** A stretch of the output that is about one diagnostic. */
interface OutputSection {
  start: number;
  end: number;
  diagnostic: Diagnostic;
  /** Whether an earlier section reported the same diagnostic. */
  repeated: boolean;
}

function fold(text: string, { diagnostic, repeated }: OutputSection): string {
  if (!repeated && text.length <= UNFOLDED_CHARACTERS) return text;
  const lines = count(text.trimEnd().split('\n').length, 'line');
  const folded = repeated
    ? `[${lines} folded: more about ${placeText(diagnostic)}]`
    : `${diagnosticText(diagnostic)}\n  [folded from ${lines}]`;
  return folded + (text.endsWith('\n') ? '\n' : '');
}

function foldAll(output: string, sections: OutputSection[]): string {
  const pieces = sections.map((section, index) => {
    const { start, end } = section;
    return output.slice(sections[index - 1]?.end ?? 0, start) + fold(output.slice(start, end), section);
  });
  return pieces.join('') + output.slice(sections.at(-1)?.end ?? 0);
}

/** Finds what compilers, linkers, sanitizers and assertions reported in a command's output. */
export function readOutput(raw: string, sandbox: SourceFolders, characters = 8000): ParsedOutput {
  const text = stripVTControlCharacters(raw).replaceAll('\r\n', '\n');
  // CTest puts the test's number before each line.
  const output = /^\d+: Test command: /m.test(text) ? text.replace(/^\d+: /gm, '') : text;
  const reports = [readCompilers, readLinkers, readStacks, readMessages].flatMap((read) => [...read(output)]);
  const locateFrom = locator(sandbox);
  const folderAt = folderTracker(output);
  const found = new Map<string, Diagnostic>();
  const unplaced: ParsedOutput['unplaced'] = [];
  const sections: OutputSection[] = [];
  for (const report of reports.sort((a, b) => a.start - b.start)) {
    const { kind, start, end, landmarks, frames } = report;
    const cwd = folderAt(start);
    const locate: Locate = (printed) => locateFrom(printed, cwd);
    const last = sections.at(-1);
    const previous = kind === 'compiler' && last?.diagnostic.kind === kind && last.end === start ? last : undefined;
    const diagnostic = locateMessage(report, locate, previous?.diagnostic);
    if (!diagnostic) {
      if (report.severity === 'error') unplaced.push({ kind, message: clip(report.message, MESSAGE_CHARACTERS) });
      continue;
    }
    for (const at of [diagnostic, ...(diagnostic.notes ?? [])]) {
      if (landmarks && at.line === 0) at.line = lineOf(landmarks, sandbox.sourceFolder, at.file);
    }
    // One bad argument to a library's template makes many errors inside that library, and the first is the cause.
    const inLibrary = kind === 'compiler' && !locate(frames[0]?.file ?? '');
    const key = `${diagnostic.severity} ${placeText(diagnostic)} ${inLibrary ? '' : diagnostic.message}`;
    const first = found.get(key) ?? diagnostic;
    found.set(key, first);
    const repeated = kind === 'compiler' && first !== diagnostic;
    if (previous?.diagnostic === first) previous.end = end;
    else if (start >= (last?.end ?? 0))
      sections.push({ start, end, diagnostic: repeated ? first : diagnostic, repeated });
  }
  const shown = abridge(foldAll(output, sections), characters);
  const isWarning = ({ severity }: Diagnostic): number => Number(severity === 'warning');
  return {
    diagnostics: [...found.values()].sort((a, b) => isWarning(a) - isWarning(b)),
    unplaced,
    output: shown,
    abridged: shown !== output,
  };
}

/** The first diagnostics that fit in a result. */
export function fitDiagnostics(diagnostics: Diagnostic[], characters: number): Diagnostic[] {
  let room = characters;
  return diagnostics.filter((diagnostic, index) => (room -= JSON.stringify(diagnostic).length) >= 0 || index === 0);
}
