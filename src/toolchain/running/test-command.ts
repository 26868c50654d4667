/** One command that a build system runs as a test. */
export interface TestCommand {
  /** The build system's name for it. */
  name: string;
  /** The project's program that it runs, or else the build system. */
  program: string;
  /** The targets that it needs; the first is the one that it runs. */
  targets: string[];
  /** Empty if its program has not been built. */
  words: string[];
  folder: string;
  /** Shell statements that set its variables. */
  setUp?: string[];
  timeoutSeconds?: number | undefined;
  disabled?: boolean;
  /** The names of the commands that must run before it, and of those that clean up after it. */
  fixtures?: { before: string[]; after: string[] };
  /** The names of commands that come first if they run at all. */
  follows?: string[];
  /** How many processors it takes. Infinity is for one that must run alone. */
  processors?: number;
  /** Two commands that name the same lock do not run at once. */
  locks?: string[];
  /** The rest say how the build system judges it. */
  shouldFail?: boolean;
  skipCode?: number | undefined;
  passPatterns?: RegExp[];
  failPatterns?: RegExp[];
  skipPatterns?: RegExp[];
}
