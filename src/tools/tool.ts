import type { z } from 'zod';
import type { Progress } from '../support/progress.js';
import type { Window } from './paging.js';
import type { Project } from './project.js';

export interface ToolContext<Result> {
  project: Project;
  /** The caller's `workspace` argument, checked for form. */
  workspace: string | undefined;
  /** True when the caller passed a `cursor`: it wants more of an earlier answer. */
  continuing: boolean;
  /** True on the command line, which waits for a first index however long it takes. A host gives up after a minute. */
  patient: boolean;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  /** Builds the page that the caller asked for. `build` runs again, on a smaller window, while the result is too long. */
  page: (build: (window: Window) => Result) => Result;
}

/** A tool is defined once: the server, the command line, the reference page and the roles all derive from this. */
export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape, Result = unknown> {
  name: string;
  title: string;
  /** A model reads this on every turn, so it must be short. */
  description: string;
  /**
   * Further description, in Markdown, for the reference page and the roles of `cppmend fix`. A host's model does not
   * get it.
   */
  details?: string;
  effect: 'reads' | 'edits' | 'runs';
  /** Its own arguments. `workspace`, `root`, and those for paging and jobs are added. */
  input: Input;
  /** Its result's fields. `nextCursor` and the fields of a job are added. */
  output: z.ZodObject & z.ZodType<Result>;
  /** How many items a list holds by default. Setting it gives the tool the arguments `limit` and `cursor`. */
  pageSize?: number;
  /** Over MCP, a call that outlasts the wait becomes a job. */
  long?: true;
  run(input: z.output<z.ZodObject<Input>>, context: ToolContext<Result>): Promise<Result>;
  /** The result as a model reads it, complete on its own. */
  text(result: Result): string;
  /** What to call next, if anything. It is added to the text, and to the fields as `hint`. So is advice on `nextCursor`. */
  hint?(result: NoInfer<Result>): string | false | undefined;
}

/** Checks a definition against its own schemas. Its users then treat all tools alike. */
export function defineTool<Input extends z.ZodRawShape, Result>(tool: Tool<Input, Result>): Tool {
  return tool as Tool;
}
