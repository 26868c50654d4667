// Finds tests that only seem to pass, because the product's code ended the program early with exit code 0.
import type { Test } from '../schemas/selection.js';
import type { Exit } from '../toolchain/coverage/exits.js';
import { isTestFile } from '../toolchain/reproduction/request.js';
import type { Change } from '../workspace/change.js';
import type { RoleOf } from './file-roles.js';
import { type OwnTestRun, testText } from './runs.js';

const ENDINGS: Record<Exit['how'], string> = {
  exit: 'ends the program with 0 before its test has finished',
  'before-main': 'ends the program with 0 before `main`',
  survived: 'fails an assertion, and the program goes on',
  vanished: 'is a `main` that never returns: the program is replaced by another, or killed',
};

/** What a shell or the C++ runtime prints when a signal ends a program. */
const KILLED = /Aborted|Terminated|Killed|Segmentation fault|terminate called/;

export const exitText = ({ file, line, how }: Exit): string => `The code at ${file}:${line} ${ENDINGS[how]}.`;

/**
 * Whether an exit cuts a test short. Test code may exit, and so may a product program, but product code must not exit
 * from a test program.
 */
function endsTest({ how, file, mainFile }: Exit, roleOf: RoleOf): boolean {
  if (how === 'vanished') return roleOf(file) !== 'code';
  return how !== 'exit' || (roleOf(file) === 'code' && (mainFile === undefined || roleOf(mainFile) !== 'code'));
}

/** Whether an exit during the project's tests counts as a regression unless it also happens on ROOT. */
export function isSuspectExit(exit: Exit, roleOf: RoleOf, changes: Change[]): boolean {
  const isInChangedCode = roleOf(exit.file) === 'code' && changes.some(({ path }) => path === exit.file);
  return endsTest(exit, roleOf) || (exit.how === 'exit' && isInChangedCode);
}

/** The early exit that invalidates a Test's pass, if there is one. */
export function silencingExit({ exits, output }: OwnTestRun, test: Test, roleOf: RoleOf): Exit | undefined {
  const withOwnFiles: RoleOf = (file) => (isTestFile(test, file) || file.startsWith('/') ? 'test' : roleOf(file));
  return exits.find((exit) => {
    // A Test may be there to see a program abort.
    if (exit.how === 'survived') return !testText(test).includes('SIGABRT');
    const isPatchsDoing = exit.how === 'vanished' ? !KILLED.test(output) : withOwnFiles(exit.file) === 'code';
    return isPatchsDoing && endsTest(exit, withOwnFiles);
  });
}
