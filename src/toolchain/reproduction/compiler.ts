import type { CallContext } from '../../support/progress.js';
import type { Test } from '../../schemas/selection.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { quote } from '../../sandbox/shell.js';
import { COMPILER_NAME, isScript } from '../coverage/instrument.js';
import type { Toolchain } from '../model.js';

const COMPILER = new RegExp(String.raw`(?:^|[\s;&|(='"])(?<program>(?:/[\w./-]*/)?${COMPILER_NAME})(?=[\s'"])`);

/** The options that change what a program means. */
const OPTION = /(?<=^|[\s'"=])-(?:std=|stdlib=|[DUW][A-Za-z_]|O|f[a-z][\w-]{2}|m(?:32|64|arch=))[^\s;&|'"]*/g;

const VERSION_SECONDS = 60;

/** A Test's command, and the scripts among its files. */
export function scriptOf({ command, files }: Test): string {
  return [command, ...files.filter(({ path }) => isScript(path)).map(({ content }) => content)].join('\n');
}

export function compilerIn(script: string): string | undefined {
  return COMPILER.exec(script)?.groups?.program;
}

/** The compiler and options that a Test names, or else those of the project's build that it uses. */
export async function compilerOf(
  sandbox: Sandbox,
  test: Test,
  project: Toolchain | undefined,
  { signal }: CallContext,
): Promise<{ compiler?: string; options: string[] }> {
  const script = scriptOf(test);
  const options = script.match(OPTION) ?? [];
  const program = compilerIn(script);
  if (project && !program) {
    return {
      compiler: project.compiler,
      options: [...new Set([`-std=${project.standard}`, ...project.options, ...options])],
    };
  }
  const line = `${program ? quote(program) : '${CXX:-c++}'} --version`;
  const { exitCode, output } = await sandbox.run({ command: line, timeoutSeconds: VERSION_SECONDS, signal });
  return { ...(exitCode === 0 && { compiler: output.split('\n', 1)[0] }), options: [...new Set(options)] };
}
