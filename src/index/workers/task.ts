// Work for a thread of the pool. A thread does one task at a time, and loads only the code of those that it is given.
import { parentPort, workerData } from 'node:worker_threads';
import { errorCode } from '../../support/errors.js';
import { Store } from '../store/store.js';

export interface WorkerTask<Input, Output> {
  name: string;
  /** Called once in each thread. The function that it returns may keep state between inputs. */
  load(store: Store): Promise<(input: Input) => Output | Promise<Output>>;
}

export const defineTask = <Input, Output>(
  name: string,
  load: WorkerTask<Input, Output>['load'],
): WorkerTask<Input, Output> => ({
  name,
  load,
});

/** The tasks to load. With an input, the first is run too. */
export interface Message {
  load: string[];
  input?: unknown;
}

/** Copying an error to another thread would lose its code. */
export type Reply = { result: unknown } | { error: string; code: string | undefined };

/** The main function of a thread. */
export function serveTasks(tasks: readonly WorkerTask<never, unknown>[]): void {
  const loaded = new Map<string, (input: never) => unknown>();
  let store: Store | undefined;

  async function perform({ load, input }: Message): Promise<Reply> {
    try {
      store ??= new Store(workerData as string);
      for (const task of tasks)
        if (load.includes(task.name) && !loaded.has(task.name)) loaded.set(task.name, await task.load(store));
      return { result: input === undefined ? undefined : await loaded.get(load[0] ?? '')?.(input as never) };
    } catch (error) {
      return { error: error instanceof Error ? error.message : String(error), code: errorCode(error) };
    }
  }

  parentPort?.on('message', (message: Message) => {
    void perform(message).then((reply) => parentPort?.postMessage(reply));
  });
}
