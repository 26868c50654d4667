import type { TestStatus } from '../model.js';

export interface Case {
  name: string;
  /** `running` for the case that was in progress when the program ended. */
  status: TestStatus | 'running';
  /** As the framework printed it. */
  file?: string | undefined;
  line?: number | undefined;
  message?: string | undefined;
  /** The part of the log in which to look for the cause of a crash. */
  output?: string | undefined;
}

export interface FrameworkReport {
  cases: Case[];
  /** False if the program may have stopped short of its last case. */
  complete: boolean;
}

/** How to read one test framework. scripts/run-test.sh detects it, and asks it for the report and the listing. */
export interface Framework {
  /** Undefined if the framework left no sign of having run. */
  read(output: { log: string; report: string }): FrameworkReport | undefined;
  readListing(log: string): string[];
  /** The arguments that run these cases alone. */
  select(names: string[]): string[];
  /** Matches an argument by which a command chooses cases itself. */
  selector: RegExp;
}
