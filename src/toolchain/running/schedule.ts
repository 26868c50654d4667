// Which test commands may run side by side, and in what order. scripts/run-all.sh carries the plan out.
import { append, getOrAdd } from '../../support/collections.js';
import { quote } from '../../sandbox/shell.js';
import type { BuildEnvironment } from '../building/environment.js';
import type { TestCommand } from './test-command.js';

const ALL_PROCESSORS = 1_000_000;

const durationsFile = ({ tools }: BuildEnvironment): string => `${tools}/durations`;

/** The milliseconds that each command took when it last ran here. */
function readDurations(buildEnv: BuildEnvironment): Map<string, number> {
  const lines = buildEnv.read(durationsFile(buildEnv)).matchAll(/^(\d+) (.*)/gm);
  return new Map([...lines].map(([, milliseconds, name = '']) => [name, Number(milliseconds)]));
}

export function keepDurations(buildEnv: BuildEnvironment, taken: [name: string, milliseconds: number][]): void {
  const all = new Map([...readDurations(buildEnv), ...taken]);
  buildEnv.write(durationsFile(buildEnv), [...all].map(([name, time]) => `${Math.round(time)} ${name}`).join('\n'));
}

/** For each command, the earlier ones that it waits for: its fixtures, those it follows, and those it cleans up after. */
function waitsOf(commands: TestCommand[]): number[][] {
  const earlier = new Map<string, number>();
  const cleanedUp = new Map<string, number[]>();
  return commands.map(({ name, fixtures, follows = [] }, index) => {
    const named = [...(fixtures?.before ?? []), ...follows].flatMap((other) => earlier.get(other) ?? []);
    const waits = [...named, ...(cleanedUp.get(name) ?? [])];
    earlier.set(name, index);
    for (const cleanup of fixtures?.after ?? []) append(cleanedUp, cleanup, index);
    return waits;
  });
}

/** `commands` are in an order in which they could run one after another, and `lines` are their shell lines. */
export function planOf(
  buildEnv: BuildEnvironment,
  commands: TestCommand[],
  lines: string[],
  parallel: boolean,
): string {
  const durations = parallel ? readDurations(buildEnv) : new Map<string, number>();
  const timeOf = (index: number): number => durations.get(commands[index]?.name ?? '') ?? 0;
  // The longest start first, so that no processor is left waiting for one at the end.
  const order = [...commands.keys()].sort((a, b) => timeOf(b) - timeOf(a));
  const lockNumbers = new Map<string, number>();
  const numberOf = (lock: string): number => getOrAdd(lockNumbers, lock, () => lockNumbers.size);
  const arrays = {
    order: order.map(String),
    line: lines,
    weight: commands.map(({ processors = 1 }) => String(Math.min(Math.max(1, Math.ceil(processors)), ALL_PROCESSORS))),
    waits: waitsOf(commands).map((indexes) => indexes.join(' ')),
    locks: commands.map(({ locks = [] }) => locks.map(numberOf).join(' ')),
  };
  return Object.entries(arrays)
    .map(([name, values]) => `${name}=(${values.map(quote).join('\n')})\n`)
    .join('');
}
