// The cases of TAP streams and JUnit files are known only once their command has run.
import type { BuildEnvironment } from '../building/environment.js';
import type { Case } from '../frameworks/framework.js';
import type { TestFilter } from './selection.js';
import type { TestCommand } from './test-command.js';

export interface UnlistedReport {
  cases: Case[];
  /** Why the command fails, whatever its cases and its exit code say. */
  fault?: string | undefined;
}

/**
 * Scripts share one `program`, so a case is prefixed with its command's name. `make check` and the repository's `test`
 * command are the only ones of their build, and need no prefix.
 */
export const caseName = ({ name, program, targets }: TestCommand, own: string): string =>
  targets.length === 0 && ['make', 'test'].includes(program) ? own : `${name}: ${own}`;

/** Those of some commands that have no listing, and that may report a case that the request asks for. */
export function mayReport(buildEnv: BuildEnvironment, commands: TestCommand[], select: TestFilter): TestCommand[] {
  if (!select.request) return [];
  const { only, filter = '' } = select.request;
  const files = new Set(buildEnv.files);
  const filesOf = ({ words, folder }: TestCommand): string[] =>
    words
      .slice(1)
      .map((word) => buildEnv.nameOf(buildEnv.absolute(word, folder)))
      .filter((file) => files.has(file));
  const heads = (command: TestCommand, name: string): boolean =>
    [command.name, ...filesOf(command)].some((head) => name.startsWith(`${head}: `));
  if (!only) {
    const isGivenMatch = (command: TestCommand): boolean =>
      select(filesOf(command).map((name) => ({ name, program: '' }))).length > 0;
    return commands.filter(
      (command) => heads(command, filter) || (filesOf(command).length > 0 && isGivenMatch(command)),
    );
  }
  const byHead = new Map(only.map((test) => [`${test.program}\n${test.name.split(': ', 1).join()}`, test]));
  const chosen = [...byHead.values()].flatMap(({ program, name }) => {
    const [head = '', ...rest] = name.split(': ');
    const own = rest.length > 0 ? commands.filter((command) => command.program === program) : [];
    const named = own.filter((command) => heads(command, name));
    // A script may find its data files itself.
    return named.length === 0 && files.has(head) ? own : named;
  });
  return [...new Set(chosen)];
}
