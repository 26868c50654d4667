import type { CallContext } from '../support/progress.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { SandboxContext } from '../sandbox/use-sandbox.js';
import type { Copy } from '../workspace/copy.js';

/** Where a build happens. The caller holds the copy alone (`useCopyAlone`) for as long as it uses the build. */
export interface BuildLocation extends CallContext {
  project: SandboxContext['project'];
  copy: Copy;
  sandbox: Sandbox;
}

/** What the caller asks of a build, overriding the project and its CI files. A change rebuilds everything. */
export interface BuildChoices {
  /** `17`, `c++20`, `gnu++2b`. */
  standard?: string | undefined;
  /** `NAME=VALUE` or `-DNAME=VALUE` for the build system, `--enable-x` for configure, or a compiler flag. */
  options?: string[] | undefined;
  /** Added to every compiler and linker command, such as `--coverage`. */
  flags?: string[] | undefined;
}

export const BUILD_SYSTEMS = ['cmake', 'meson', 'autotools', 'make', 'commands'] as const;

/** How the project is built here. */
export interface Toolchain {
  system: (typeof BUILD_SYSTEMS)[number];
  /** Its path inside the sandbox. */
  buildFolder: string;
  /** The first line of the compiler's `--version`. */
  compiler: string;
  /** Such as `gnu++17`. */
  standard: string;
  /** What the build system was given, and the compiler flags that were added. */
  options: string[];
  /** The user's build folder or preset that the options and compilers start from. */
  startedFrom?: string | undefined;
  /** The dependencies that the build reads outside the system's folders, each as a kind and a path. */
  dependencies?: string[] | undefined;
  /** What the project's CI files also try. */
  ci: { standards: string[]; options: string[] };
  /** A shell line that compiles `repro.cpp` as the project's tests are compiled, and links it to its libraries. */
  compileCommand: string;
}

export const TEST_STATUSES = ['failed', 'not-run', 'skipped', 'passed'] as const;

export type TestStatus = (typeof TEST_STATUSES)[number];

/** One case of a test framework, or else one whole test command. `program` and `name` together are its key. */
export interface TestResult {
  program: string;
  name: string;
  status: TestStatus;
  /** What to put in `targets` to build and run it again. */
  target?: string;
  /** Where it failed, relative to ROOT. */
  file?: string;
  line?: number;
  message?: string;
}

export interface BuildOutcome {
  /** False if anything that was asked for could not be prepared, configured, compiled or linked. */
  built: boolean;
  /** The targets that did not build, where the build system tells. */
  brokenTargets: string[];
  /** What the build printed. Relative paths in it start from `Toolchain.buildFolder`. */
  log: string;
}

/**
 * A pattern for a test case's name. The name must contain `title` if that is set, or else all of `words` (any one of
 * them, with `anyWord`).
 */
export interface CaseName {
  words: string[];
  anyWord?: true;
  title?: string;
}

/** A file that holds tests: a source, a script or data. */
export interface TestFile {
  file: string;
  /** The program that a source is part of. */
  target?: string | undefined;
  /** The build system's tests that run just this file, or that name it. */
  tests?: string[] | undefined;
  /** Without these or `tests`, all of the target's tests are meant. */
  cases?: CaseName[] | undefined;
}

export interface TestRequest {
  /** Build and run only these. */
  targets?: string[] | undefined;
  /** Part of a test's or program's name, a glob or a regular expression. */
  filter?: string | undefined;
  /** Of those targets' tests, run only the ones in these files. */
  files?: TestFile[] | undefined;
  /** Sources of other tests in the same programs, which need not be compiled. */
  omitted?: string[] | undefined;
  /** For a verdict: no failure is run again, and tests run side by side only if the project expects them to. */
  strict?: boolean | undefined;
  /** Run these again, and report only them. */
  only?: Pick<TestResult, 'program' | 'name' | 'target'>[] | undefined;
  /** Lowers the limits that the build system gives, unless the user has set one. */
  longestSeconds?: number | undefined;
  /** For each test command, in place of the project's own limit. */
  timeoutSeconds?: number | undefined;
}

export interface TestRun extends BuildOutcome {
  /** Failures first. A program that fails outside its cases, as by a leak, adds an entry that a clean run lacks. */
  tests: TestResult[];
}

/** Which of some changed files the builds in this copy have compiled as they now are. */
export interface CompiledChanges {
  /** `through` is the generated file that holds its code, with an absolute path if it lies in the build folder. */
  compiled: { file: string; through?: string }[];
  /** Only code is listed: no document, script or build file. */
  uncompiled: string[];
}
