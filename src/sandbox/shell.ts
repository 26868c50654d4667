import type { Limits } from './caps/limits.js';

export { quote } from 'shlex';

/**
 * The shell prints this before it runs the command. If it is missing, the output and exit code came from the back end.
 */
export const START_MARK = '\x01started\x01';

/**
 * A watcher kills the process group when standard input ends. The server writes nothing to it, so it ends only when the
 * server closes it or dies. The watcher is forked twice, so that it is not a child that the command might wait for.
 *
 * The server checks the caps ten times a second. Between checks, the kernel limits file size and a non-root user's
 * processes (the existing ones count too), and its OOM killer picks this process tree first.
 */
const STARTER = `exec 3<&0 </dev/null
( (read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & )
{
  ulimit -c 0
  ulimit -f "$2"
  IFS=' /' read -r _ _ _ _ existing _ </proc/loadavg && ulimit -u $((existing + 2 * $3 + 1024))
  echo 1000 >/proc/self/oom_score_adj
} 2>/dev/null
printf '\\001started\\001'
exec bash -c "$1" 3<&-`;

/** The program and arguments that run a shell line. */
export function shellArguments(command: string, { disk, processes }: Limits): string[] {
  return ['bash', '--norc', '-c', STARTER, 'bash', command, String(Math.ceil(disk / 1024)), String(processes)];
}
