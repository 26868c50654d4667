import type { Diagnostic, StackFrame } from '../diagnostic.js';

/** One error or warning of a tool, with paths as the tool printed them. */
export interface ToolMessage extends Pick<Diagnostic, 'kind' | 'severity' | 'message'> {
  /** Its span in the output. */
  start: number;
  end: number;
  /** Innermost first. */
  frames: StackFrame[];
  /** The `#include` lines that lead to the first frame. They give the location if no frame is in the project. */
  includers?: StackFrame[];
  notes?: { message: string; frames: StackFrame[] }[];
  /** Where the tool gave no line: names to look for in the file, each after the one before. */
  landmarks?: string[];
}

export function matchRange(match: RegExpExecArray): Pick<ToolMessage, 'start' | 'end'> {
  return { start: match.index, end: match.index + match[0].length };
}

/** The frame in a match's groups `file` and `line`, if it has them. */
export function framesOf({ groups: { file, line = '0' } = {} }: RegExpExecArray): StackFrame[] {
  return file ? [{ file, line: Number(line) }] : [];
}
