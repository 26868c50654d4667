import type { Cap, Limits } from '../caps/limits.js';

export type BackendName = 'bubblewrap' | 'docker' | 'podman' | 'seatbelt' | 'unconfined';

/** A folder of the host, and where commands see it. The two are the same where a back end cannot remap. */
export interface Mount {
  host: string;
  inside: string;
}

/** What one command may touch. */
export interface Confinement {
  /** Unique to the command. */
  id: string;
  /** The program and its arguments. */
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  network: boolean;
  writable: Mount[];
  /** Host paths that the command can read, mounted at the same paths. */
  readOnly: string[];
  /** Hidden even if they lie in a readable folder, such as a home under /usr. */
  hidden: string[];
  /** A host folder for this command alone. The command can write only in its subfolders that are mounted. */
  scratch: string;
  limits: Limits;
}

interface CommandLine {
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

export interface Backend {
  name: BackendName;
  /** Whether it can mount a host folder at a different path inside the sandbox. */
  remaps: boolean;
  commandLine(confinement: Confinement): CommandLine;
  /** What to tell a command that failed, if its output shows that it ran into a limit of this back end. */
  adviceOn?(output: string): string | undefined;
  /** Set for containers. Their processes are not our descendants, so the engine enforces the caps and stops them. */
  engine?: {
    stop(confinement: Confinement): Promise<void>;
    capHit(confinement: Confinement): Cap | undefined;
    /** Whether the exit code is the engine's own, because it lost the container before the command ended. */
    lostCommand(confinement: Confinement, exitCode: number): boolean;
  };
}

/** Why a back end does not work on this machine, and how to fix that. */
export interface BackendRefusal {
  cause: string;
  remedy: string;
}
