import type { SortedOptions } from '../configuring/choices.js';
import type { CiSettings } from '../configuring/ci-settings.js';
import type { CompilerInvocation } from '../compiler/records.js';
import type { Instrumentation } from '../compiler/shims.js';
import type { Dependencies } from '../dependencies/gather.js';
import type { BuildOutcome, TestRequest, TestResult, Toolchain } from '../model.js';
import type { RepositoryConfig } from '../configuring/repository-config.js';
import type { TestCommand } from '../running/test-command.js';
import type { BuildEnvironment } from '../building/environment.js';

export interface BuildTarget {
  name: string;
  kind: 'program' | 'library' | 'other';
  /** The absolute path of what it makes. */
  artifact?: string | undefined;
  /** The absolute paths of an object library's objects, or of those that a program takes from such libraries. */
  objects?: string[];
  /** Whether the project installs it, where the build system tells. */
  isInstalled?: boolean;
  /** Relative to ROOT. */
  sources: string[];
  /** The names of the targets that it needs, where the build system tells. */
  dependencies?: string[];
  isTest: boolean;
  /** Set for a program that only the goal which runs the tests builds. */
  onlyForTests?: boolean;
}

/** A test as the build files declare it, which is known before anything is built. */
export interface DeclaredTest {
  name: string;
  /** The targets that its command names; the first is the one that it runs. */
  targets: string[];
  /** What to ask the build system for in order to run it, if that differs from `targets`. */
  goals?: string[];
  /** The project's scripts, data and folders that its command names. */
  files: string[];
}

/** The project's files and folders among a command's words, which may be options such as `--data=PATH`. */
export function filesNamedIn(buildEnv: BuildEnvironment, words: string[], folder: string): string[] {
  const names = words.map((word) => buildEnv.nameOf(buildEnv.absolute(word.replace(/^-[^=/]*=/, ''), folder)));
  return [...new Set(names)].filter((name) => !name.startsWith('/') && buildEnv.holds(name));
}

/** What a build system is configured from. */
export interface BuildContext {
  buildEnv: BuildEnvironment;
  /** Holds the top build file; relative to ROOT. */
  folder: string;
  config: RepositoryConfig;
  choices: SortedOptions;
  ci: CiSettings;
  dependencies: Dependencies;
  /** The files that differ from what the project has committed. */
  changed: string[];
  instrumentation?: Instrumentation | undefined;
}

/** The result of configuring. It is saved to disk, so it is plain data. */
export interface BuildConfiguration {
  options: string[];
  notes: string[];
  /** The start of the error that caused options or folders to be dropped. */
  gaveUpFor?: string | undefined;
}

/** A configured build. */
export interface Driver {
  /** Where the build runs. */
  folder: string;
  targets(): BuildTarget[];
  /** True if `targets` is all that there is to ask for. */
  knowsAllTargets: boolean;
  hasTests: boolean;
  build(targets?: string[]): Promise<BuildOutcome>;
  /** `rebuilt` is the outcome of what running the tests compiled, if that failed. */
  runTests(request: TestRequest): Promise<{ tests: TestResult[]; rebuilt?: BuildOutcome | undefined }>;
  declaredTests?(): DeclaredTest[];
  /** The tests, where the build system lists them. */
  testCommands?(): Promise<TestCommand[]>;
  /** For other build systems, the shell commands or settings that run the tests, if they can be found. */
  testRecipe?(): Promise<string[]>;
  /** A target's linker command, or the libraries in it. */
  linkOf(target: BuildTarget): Promise<CompilerInvocation | undefined>;
  /** Brings up to date those of some absolute paths, or ends of paths, that the build generates. True if any changed. */
  generate?(paths: string[]): Promise<boolean>;
  /** For each file that the build generates, the files that it is made from. */
  generatorInputs?(): Promise<Map<string, string[]>>;
}

export interface BuildSystem {
  name: Toolchain['system'];
  /** The names of its top build file. */
  buildFileNames: string[];
  /** True if it builds among the sources and starts the tests itself. */
  inSource: boolean;
  /** `earlier` worked for the same choices, before files were added or build files changed. A string is a failure's log. */
  configure(context: BuildContext, earlier?: BuildConfiguration): Promise<BuildConfiguration | string>;
  /** Configures an empty build with exactly the options of another. Gives the log if it fails. */
  configureAs(context: BuildContext, configuration: BuildConfiguration): Promise<string | undefined>;
  /** False if what `configure` wrote has been removed since. */
  isConfigured(context: BuildContext): boolean;
  open(context: BuildContext, configuration: BuildConfiguration): Promise<Driver>;
}
