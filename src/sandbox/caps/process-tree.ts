import { readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { groupBy } from '../../support/collections.js';
import { standardProgram } from '../../support/programs.js';

interface Process {
  pid: number;
  parent: number;
  threads: number;
  name: string;
}

/** Empty where there is no /proc. */
export function listProcesses(): number[] {
  return process.platform === 'linux' ? readdirSync('/proc').map(Number).filter(Boolean) : [];
}

/** Empty once the process has gone, which it may do at any moment. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

/** The sum of some fields of a file in /proc, in bytes. */
function sizeIn(pid: number, file: string, fields: RegExp): number {
  return [...readProc(pid, file).matchAll(fields)].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);
}

function readProcess(pid: number): Process[] {
  const stat = readProc(pid, 'stat');
  // The second field is the program's name, which can hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const name = stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')'));
  return stat ? [{ pid, parent: Number(fields[1]), threads: Number(fields[17]), name }] : [];
}

/**
 * A process and its descendants. Resource limits cannot do this job: ASan does not start under a limit on address
 * space, and the limit on processes does not bind root.
 */
export class ProcessTree {
  /** The programs in the tree when it was last measured. */
  programs: string[] = [];
  #members: Set<number>;
  /** Processes seen to be outside the tree, which are not read again while they live. */
  #outsiders: Set<number>;

  /** `earlier` has the processes that existed before `top` started, none of which can descend from it. */
  constructor(top: number, earlier: readonly number[]) {
    this.#members = new Set([top]);
    this.#outsiders = new Set(earlier.filter((pid) => pid !== top));
  }

  /** The tree's processes and threads, and its memory in bytes, which is exact only where it comes near `memoryCap`. */
  async measure(memoryCap: number): Promise<{ processes: number; memory: number }> {
    if (process.platform !== 'linux') return this.#measureByPs();
    const pids = listProcesses();
    const unknown = pids.filter((pid) => !this.#outsiders.has(pid)).flatMap(readProcess);
    const tree = this.#adopt(unknown);
    const outsiders = new Set(pids.filter((pid) => this.#outsiders.has(pid)));
    // A process whose parent exited during the scan is classified in the next scan, after it has been reparented.
    for (const { pid, parent } of unknown) {
      if (!this.#members.has(pid) && (parent === 0 || outsiders.has(parent))) outsiders.add(pid);
    }
    this.#outsiders = outsiders;

    const total = (size: (pid: number) => number): number => tree.reduce((sum, { pid }) => sum + size(pid), 0);
    const resident = (pid: number): number => sizeIn(pid, 'status', /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm);
    // Forked processes share pages, which the quick figure counts once for each of them.
    const share = (pid: number): number =>
      sizeIn(pid, 'smaps_rollup', /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm) || resident(pid);
    const quick = total(resident);
    return {
      processes: tree.reduce((sum, { threads }) => sum + threads, 0),
      memory: quick > memoryCap ? total(share) : quick,
    };
  }

  /** Kills every process that was in the tree when last measured, also those that left its process group. */
  kill(): void {
    for (const pid of this.#members) killQuietly(pid);
  }

  async #measureByPs(): Promise<{ processes: number; memory: number }> {
    const { stdout } = await execa(standardProgram('ps'), ['-axo', 'pid=,ppid=,rss=,ucomm='], { lines: true });
    const tree = this.#adopt(
      stdout.map((line) => {
        const [pid, parent, kilobytes, name = ''] = line.trim().split(/\s+/);
        return { pid: Number(pid), parent: Number(parent), threads: 1, name, kilobytes: Number(kilobytes) };
      }),
    );
    return { processes: tree.length, memory: tree.reduce((sum, { kilobytes }) => sum + kilobytes * 1024, 0) };
  }

  /** Drops the members that have exited, and adds the descendants of the others. */
  #adopt<P extends Process>(living: P[]): P[] {
    const children = groupBy(living, ({ parent }) => parent);
    const tree = new Set(living.filter(({ pid }) => this.#members.has(pid)));
    for (const { pid } of tree) for (const child of children.get(pid) ?? []) tree.add(child);
    this.#members = new Set([...tree].map(({ pid }) => pid));
    this.programs = [...new Set([...tree].map(({ name }) => name))];
    return [...tree];
  }
}

/** A negative number names a process group. */
export function killQuietly(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
