import type { Limits } from './caps/limits.js';

export { quote } from 'shlex';

/** What the shell prints before it runs the command. Without it, any output and exit code are the back end's own. */
export const START_MARK = '\x01started\x01';

/**
 * Standard input is a lifeline: the server holds its other end and writes nothing, so it ends only when the server
 * lets go or dies. The watcher is forked twice, because a program that waits for all its children must not inherit it.
 *
 * The server looks at the caps ten times a second. In between, the kernel bounds a file's size and a plain user's
 * processes, of which those that exist already count too, and ends this tree first when memory runs out.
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
