import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { Supervision } from '../../config/progress.js';
import type { Test } from '../../config/selection.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { writeInside } from '../../workspace/files.js';

/** In the build folder, as the scripts know too. It holds the stand-in compilers, and what traced programs write. */
export const KIT = 'tracing';

export const COMPILER_NAME = String.raw`(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[0-9.]+)?`;

const SCRIPTS = ['instrument.sh', 'crash-handler.c', 'read-counters.sh'];

const SET_UP = String.raw`cd "$CPPMEND_BUILD/${KIT}" && rm -rf bin notes && mkdir bin || exit
for name in $(compgen -c | grep -Ex '${COMPILER_NAME}' | sort -u); do cp instrument.sh "bin/$name"; done
"$(ls bin | head -n 1)" -x c -c -fPIC -w crash-handler.c`;

const SET_UP_SECONDS = 120;

/** The same sandbox, in which everything that is compiled counts the lines that it executes. Undefined with no compiler. */
export async function instrumented(sandbox: Sandbox, supervision: Supervision): Promise<Sandbox | undefined> {
  for (const name of SCRIPTS) {
    writeInside(
      sandbox.buildFolder,
      `${KIT}/${name}`,
      readFileSync(new URL(`../scripts/${name}`, import.meta.url)),
      0o755,
    );
  }
  const { exitCode } = await sandbox.run({
    command: SET_UP,
    timeoutSeconds: SET_UP_SECONDS,
    signal: supervision.signal,
  });
  if (exitCode !== 0) return undefined;
  const kit = posix.join(sandbox.layout.build, KIT);
  const env = {
    GCOV_PREFIX: `${kit}/counts`,
    CPPMEND_STACK: `${kit}/counts/stack`,
    // ccache would not know what the stand-in adds.
    CCACHE_DISABLE: '1',
    // Beside ASan, GCC's UBSan is a second library, which calls nobody back before it exits.
    UBSAN_OPTIONS: 'abort_on_error=1',
  };
  return {
    ...sandbox,
    run: (request) =>
      sandbox.run({
        ...request,
        // A container's PATH is its image's, which only the shell in it knows.
        command: `export PATH=${quote(`${kit}/bin`)}:"$PATH"; ${request.command}`,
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
    files: files.map(({ path, content }) => ({
      path,
      content: isScript(path) ? byName(content) : content,
    })),
  };
}
