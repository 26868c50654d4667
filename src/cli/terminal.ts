import { SingleBar } from 'cli-progress';
import type { Progress, CallContext } from '../support/progress.js';

/** Fires on the first Ctrl-C or termination signal, so that work can stop cleanly. A second one kills at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => controller.abort());
  return controller.signal;
}

/** Runs `work` so that Ctrl-C aborts it, and shows a progress bar if stderr is a terminal. */
export async function runInTerminal<T>(work: (callContext: Required<CallContext>) => Promise<T>): Promise<T> {
  const bar = new SingleBar({
    format: ({ barsize = 0 }, { value, total }, { message, counted }: { message: string; counted: boolean }) =>
      counted
        ? `${'█'.repeat(Math.round((barsize * value) / total)).padEnd(barsize, '░')} ${value}/${total} ${message}`
        : message,
    barsize: 24,
    clearOnComplete: true,
  });
  const onProgress = ({ message, done = 0, total = 0 }: Progress): void => {
    const payload = { message, counted: total > 0 };
    if (!bar.isActive) bar.start(total, done, payload);
    bar.setTotal(Math.max(total, done));
    bar.update(done, payload);
  };
  try {
    return await work({ signal: interruption(), onProgress });
  } finally {
    bar.stop();
  }
}

/** A line on stderr. On a terminal it takes the place of a progress bar, which is drawn again below it. */
export function notice(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${text}\n`);
}

/** Prints a result for a script, with `--json`, or else for a person. */
export function print(json: boolean | undefined, structured: unknown, text: string): void {
  process.stdout.write(`${json ? JSON.stringify(structured, null, 2) : text}\n`);
}
