import { quote } from '../../sandbox/shell.js';
import type { BuildEnvironment } from '../building/environment.js';
import type { SortedOptions } from '../configuring/choices.js';
import { COMPILERS_IN_FOLDER } from '../coverage/instrument.js';
import { scriptText } from '../building/script-text.js';

const SCRIPTS = [
  'compile.sh',
  'run-all.sh',
  'run-test.sh',
  'hook.c',
  'skip-folders.cmake',
  'case-selection.sh',
  'junit-files.sh',
  'case-events.h',
  'observe-cppunit.cpp',
  'observe-unittest.cpp',
];

/** What a verification build adds, in order to observe how its programs exit and which lines they run. */
export interface Instrumentation {
  /** A folder of other compiler wrappers on PATH, which the project's build must skip. */
  bypassed: string;
  /** Linker arguments that add the exit monitor to each program and shared library. */
  monitor: string[];
  /** The flags that make the `counted` translation units count their lines. */
  coverage: string[];
  counted: string[];
}

const UNINSTRUMENTED: Instrumentation = { bypassed: '', monitor: [], coverage: [], counted: [] };

export interface ShimSettings extends Pick<SortedOptions, 'standard' | 'flags'> {
  /** For commands that name no standard. */
  defaultStandard: string | undefined;
  /** Whether programs are linked with hook.c. */
  hook: boolean;
  instrumentation: Instrumentation | undefined;
}

/** Puts our scripts in the build folder, over whatever a command has left there. */
export function writeScripts(
  buildEnv: BuildEnvironment,
  { standard = '', defaultStandard = '', flags, hook, instrumentation = UNINSTRUMENTED }: ShimSettings,
): void {
  const settings = {
    tools: buildEnv.tools,
    standard,
    default_standard: defaultStandard,
    hook: hook ? '1' : '',
    added: flags,
    ...instrumentation,
  };
  for (const name of SCRIPTS) {
    const path = `${buildEnv.tools}/${name}`;
    const text = scriptText(name, settings);
    // A program that was linked with hook.c looks out of date once that file is written again.
    if (buildEnv.read(path) === text) continue;
    buildEnv.remove(path);
    buildEnv.write(path, text, 0o755);
  }
}

const LINK_COMPILERS = `mkdir -p bin frameworks records include && ln -sf run-test.sh hook && ln -sf ../compile.sh bin/launch
IFS=:
for folder in \${PATH#*:}; do
  for path in "$folder"/ccache ${COMPILERS_IN_FOLDER}; do
    [[ -x $path && ! -L bin/\${path##*/} ]] && ln -s ../compile.sh "bin/\${path##*/}"
  done
done`;

/**
 * Links compile.sh under the name of each compiler on PATH. It runs in the sandbox, since a container has its own
 * compilers.
 */
export async function linkCompilers(buildEnv: BuildEnvironment): Promise<void> {
  await buildEnv.run('configure', `cd ${quote(buildEnv.tools)} && ${LINK_COMPILERS}`);
}

/**
 * A compiler that is given by its path would bypass the wrappers on PATH, so it is prefixed with `launch`. CMake gets a
 * launcher option instead.
 */
export const LAUNCH_COMPILERS = '[[ $CXX == /* ]] && CXX="launch $CXX"; [[ $CC == /* ]] && CC="launch $CC";';

/** glibc 2.34 made SIGSTKSZ a function call in this header, and test frameworks from before 2021 size arrays with it. */
const CONSTANT_SIGNAL_STACK = `#include <unistd.h>
#undef SIGSTKSZ
#define SIGSTKSZ 65536
#undef MINSIGSTKSZ
#define MINSIGSTKSZ 65536
`;

const signalStackHeader = ({ tools }: BuildEnvironment): string => `${tools}/include/bits/sigstksz.h`;

/** Works around a failure caused by the system being newer than the project. True if building again may now succeed. */
export function adaptToSystem(buildEnv: BuildEnvironment, log: string): boolean {
  const needed = /error: .{0,200}(SIGSTKSZ|sysconf|altStackMem|sigStackSize)/.test(log);
  if (!needed || buildEnv.stat(signalStackHeader(buildEnv))) return false;
  buildEnv.write(signalStackHeader(buildEnv), CONSTANT_SIGNAL_STACK);
  return true;
}

export function noteAdaptations(buildEnv: BuildEnvironment): void {
  if (buildEnv.stat(signalStackHeader(buildEnv)))
    buildEnv.note('SIGSTKSZ was made a constant, as it was before glibc 2.34.');
}
