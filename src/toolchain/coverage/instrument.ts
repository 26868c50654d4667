import { posix } from 'node:path';
import type { CallContext } from '../../support/progress.js';
import type { Test } from '../../schemas/selection.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { writeInside } from '../../workspace/files.js';
import { scriptText } from '../building/script-text.js';

/** In the build folder, as the scripts know too. It holds the stand-in compilers, and what instrumented programs write. */
export const KIT = 'tracing';

export const kitFolder = ({ layout }: Sandbox): string => posix.join(layout.build, KIT);

export const COMPILER_NAME = String.raw`(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[0-9.]+)?`;

/** Shell patterns for the compilers in `$folder`. */
export const COMPILERS_IN_FOLDER = '"$folder"/{cc,c++} "$folder"/{gcc,g++,clang,clang++}{,-[0-9]*}';

const SET_UP = String.raw`cd "$CPPMEND_BUILD/${KIT}" && rm -rf bin kept records && mkdir bin records || exit
IFS=:
for folder in $PATH; do
  for path in ${COMPILERS_IN_FOLDER}; do
    [[ -x $path && ! -L bin/${'${path##*/}'} ]] && ln -s ../instrument.sh "bin/${'${path##*/}'}"
  done
done
cc=$(ls bin | head -n 1)`;

const SET_UP_SECONDS = 120;

/** What the stand-in compilers add to the commands that they are given. */
export interface WrapperSettings {
  flags: string[];
  /** For the linker of each program. */
  linked: string[];
  /** Whether shared libraries get `linked` too, and whatever is linked is kept for reading addresses in. */
  shared?: boolean;
}

export function configureStandIns({ buildFolder }: Sandbox, { flags, linked, shared }: WrapperSettings): void {
  const settings = { flags, linked: linked.length > 0 ? ['-x', 'none', ...linked] : [], shared: shared ? '1' : '' };
  for (const name of ['instrument.sh', 'read-counters.sh'])
    writeInside(buildFolder, `${KIT}/${name}`, scriptText(name, settings), 0o755);
}

/** Names a stand-in after each compiler, and compiles `source`, a C file of scripts/, in the kit. False if that fails. */
export async function installStandIns(sandbox: Sandbox, source: string, { signal }: CallContext): Promise<boolean> {
  writeInside(sandbox.buildFolder, `${KIT}/${source}`, scriptText(source));
  const command = `${SET_UP}\n"$cc" -x c -c -fPIC -w ${source}`;
  return (await sandbox.run({ command, timeoutSeconds: SET_UP_SECONDS, signal })).exitCode === 0;
}

/** The same sandbox with the stand-ins first on PATH. */
export function withStandIns(sandbox: Sandbox, env: Record<string, string>): Sandbox {
  return {
    ...sandbox,
    run: (request) =>
      sandbox.run({
        ...request,
        // A container's PATH is its image's, which only the shell in it knows.
        command: `export PATH=${quote(`${kitFolder(sandbox)}/bin`)}:"$PATH"; ${request.command}`,
        env: { ...env, ...request.env },
      }),
  };
}

const SYSTEM_COMPILER = new RegExp(String.raw`(?<![\w./])(?:/usr(?:/local)?)?/bin/(?=${COMPILER_NAME}(?![\w.-]))`, 'g');

export const isScript = (path: string): boolean => /\.sh$|makefile$/i.test(path);

/** A compiler that is called by its path would pass the stand-in by. `alarm` ends each program after so many seconds. */
export function traceable({ command, files }: Test, alarm?: number): Test {
  const byName = (script: string): string => script.replace(SYSTEM_COMPILER, '');
  return {
    command: (alarm === undefined ? '' : `export CPPMEND_ALARM=${alarm}; `) + byName(command),
    files: files.map((file) => (isScript(file.path) ? { ...file, content: byName(file.content) } : file)),
  };
}
