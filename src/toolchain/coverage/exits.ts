// Links scripts/exit-monitor.c into programs, and reads what it reports.
import { quote } from '../../sandbox/shell.js';
import { groupBy } from '../../support/collections.js';
import { projectPath } from '../../sandbox/layout.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { BuildEnvironment } from '../building/environment.js';
import { withoutLibtool } from '../compiler/staleness.js';
import { tracingFolder } from './instrument.js';

const WRAPPED = ['exit', '_exit', '_Exit', 'quick_exit', 'pthread_exit', 'abort', '__assert_fail'];

/** A program's ending that its exit code does not show. */
export interface Exit {
  /**
   * `exit` and `before-main` are calls that ended it with 0, and `survived` is a failed assertion that did not end it.
   * A program that `vanished` was replaced by another or was killed, and the place is that of its `main`.
   */
  how: 'exit' | 'before-main' | 'survived' | 'vanished';
  program: string;
  /** Where the call is. */
  file: string;
  line: number;
  function: string;
  /** The project's file that holds the program's `main`, if one does. */
  mainFile?: string | undefined;
}

export const exitsFile = (sandbox: Sandbox): string => `${tracingFolder(sandbox)}/exits`;

/** The linker arguments that add the monitor. */
export const monitorWords = (sandbox: Sandbox): string[] => [
  `${tracingFolder(sandbox)}/exit-monitor.o`,
  `-Wl,${WRAPPED.map((name) => `--wrap=${name}`).join(',')}`,
];

type ExitPlace = Pick<Exit, 'file' | 'line' | 'function'>;

/** The innermost frame in the copy's folders for each address, by `module address`. */
async function placesOf(buildEnv: BuildEnvironment, addresses: string[][]): Promise<Map<string, ExitPlace>> {
  const { sandbox } = buildEnv.location;
  const places = new Map<string, ExitPlace>();
  for (const [module = '', own] of groupBy(addresses, ([path]) => path)) {
    const kept = `${tracingFolder(sandbox)}/kept${module}`;
    const offsets = [...new Set(own.map(([, offset = '']) => offset))].map(quote).join(' ');
    const { output } = await buildEnv.run(
      'test',
      `addr2line -Cfpia -e ${quote(buildEnv.stat(kept) ? kept : module)} ${offsets}`,
    );
    for (const [, offset = '', frames = ''] of output.matchAll(/^0x0*([\da-f]+): (.*(?:\n \(inlined by\) .*)*)/gm)) {
      const found = [...frames.matchAll(/^(?: \(inlined by\) )?(.*) at (\/.+):(\d+)/gm)];
      const [, name = '', file, line] = found.find(([, , path = '']) => buildEnv.onHost(path)) ?? [];
      if (file) places.set(`${module} ${offset}`, { file: buildEnv.nameOf(file), line: Number(line), function: name });
    }
  }
  return places;
}

/** Reads and clears the exits that were reported since the last call. Those in system libraries are left out. */
export async function takeExits(buildEnv: BuildEnvironment): Promise<Exit[]> {
  const { sandbox } = buildEnv.location;
  const lines = buildEnv.read(exitsFile(sandbox)).split('\n').filter(Boolean);
  buildEnv.remove(exitsFile(sandbox));
  const events = lines.map((line) => line.split('\t'));
  const ended = new Set(events.flatMap(([how, run]) => (how === 'started' ? [] : run)));
  const notable = events.flatMap(([how = '', run, ...rest]) =>
    how === 'ended' || (how === 'started' && ended.has(run)) ? [] : [how, ...rest].join('\t'),
  );
  const reports = [...new Set(notable)].map((line) => line.split('\t'));
  const places = await placesOf(
    buildEnv,
    reports.flatMap((fields) => [fields.slice(2, 4), fields.slice(4, 6)]),
  );
  return reports.flatMap(([how, program = '', ...addresses]): Exit | [] => {
    const [call, main] = [addresses.slice(0, 2), addresses.slice(2, 4)].map((place) => places.get(place.join(' ')));
    if (!call) return [];
    return {
      how: how === 'exit' || how === 'before-main' || how === 'survived' ? how : 'vanished',
      program: buildEnv.shortName(withoutLibtool(program)),
      ...call,
      mainFile: main && projectPath(sandbox.layout, main.file),
    };
  });
}
