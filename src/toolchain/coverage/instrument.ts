import { posix } from 'node:path';
import type { CallContext } from '../../support/progress.js';
import type { Test } from '../../schemas/selection.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { writeInside } from '../../workspace/files.js';
import { scriptText } from '../building/script-text.js';

/**
 * The folder, inside the build folder, for the compiler wrappers and the output of instrumented programs. The scripts
 * hard-code this name too.
 */
export const TRACING_FOLDER = 'tracing';

export const tracingFolder = ({ layout }: Sandbox): string => posix.join(layout.build, TRACING_FOLDER);

export const COMPILER_NAME = String.raw`(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[0-9.]+)?`;

/** Shell patterns for the compilers in `$folder`. */
export const COMPILERS_IN_FOLDER = '"$folder"/{cc,c++} "$folder"/{gcc,g++,clang,clang++}{,-[0-9]*}';

const SET_UP = String.raw`cd "$CPPMEND_BUILD/${TRACING_FOLDER}" && rm -rf bin kept records && mkdir bin records || exit
IFS=:
for folder in $PATH; do
  for path in ${COMPILERS_IN_FOLDER}; do
    [[ -x $path && ! -L bin/${'${path##*/}'} ]] && ln -s ../instrument.sh "bin/${'${path##*/}'}"
  done
done
cc=$(ls bin | head -n 1)`;

const SET_UP_SECONDS = 120;

/** What the compiler wrappers add to each command. */
export interface WrapperSettings {
  flags: string[];
  /** For the linker of each program. */
  linked: string[];
  /** Whether shared libraries get `linked` too. Each linked file is then also saved, for resolving addresses later. */
  shared?: boolean;
}

export function configureWrappers({ buildFolder }: Sandbox, { flags, linked, shared }: WrapperSettings): void {
  const settings = { flags, linked: linked.length > 0 ? ['-x', 'none', ...linked] : [], shared: shared ? '1' : '' };
  for (const name of ['instrument.sh', 'read-counters.sh'])
    writeInside(buildFolder, `${TRACING_FOLDER}/${name}`, scriptText(name, settings), 0o755);
}

/**
 * Creates a wrapper for each compiler on PATH, and compiles `source`, a C file of scripts/, in the tracing folder.
 * False if that fails.
 */
export async function installWrappers(sandbox: Sandbox, source: string, { signal }: CallContext): Promise<boolean> {
  writeInside(sandbox.buildFolder, `${TRACING_FOLDER}/${source}`, scriptText(source));
  const command = `${SET_UP}\n"$cc" -x c -c -fPIC -w ${source}`;
  return (await sandbox.run({ command, timeoutSeconds: SET_UP_SECONDS, signal })).exitCode === 0;
}

/** The same sandbox with the compiler wrappers first on PATH. */
export function withWrappers(sandbox: Sandbox, env: Record<string, string>): Sandbox {
  return {
    ...sandbox,
    run: (request) =>
      sandbox.run({
        ...request,
        // A container's PATH is its image's, which only the shell in it knows.
        command: `export PATH=${quote(`${tracingFolder(sandbox)}/bin`)}:"$PATH"; ${request.command}`,
        env: { ...env, ...request.env },
      }),
  };
}

const SYSTEM_COMPILER = new RegExp(String.raw`(?<![\w./])(?:/usr(?:/local)?)?/bin/(?=${COMPILER_NAME}(?![\w.-]))`, 'g');

export const isScript = (path: string): boolean => /\.sh$|makefile$/i.test(path);

/**
 * Rewrites a Test to call compilers by name, since a full path would bypass the wrappers. `alarm` ends each program
 * after that many seconds.
 */
export function traceable({ command, files }: Test, alarm?: number): Test {
  const byName = (script: string): string => script.replace(SYSTEM_COMPILER, '');
  return {
    command: (alarm === undefined ? '' : `export CPPMEND_ALARM=${alarm}; `) + byName(command),
    files: files.map((file) => (isScript(file.path) ? { ...file, content: byName(file.content) } : file)),
  };
}
