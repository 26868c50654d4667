import { quote } from '../../sandbox/shell.js';
import { locator } from '../diagnostics/locate.js';
import { googletest } from '../frameworks/googletest.js';
import { readJunit } from '../frameworks/junit.js';
import type { TestResult } from '../model.js';
import { executionJudge, placeCase } from '../running/judge.js';
import { runObserved, withCommandResult } from '../running/run-observed.js';
import type { TestCommand } from '../running/test-command.js';
import { shellLine, type BuildEnvironment } from '../building/environment.js';
import { buildRecorded, failedRebuild, recordedLink, withLinkedPrograms } from './recorded.js';
import type { BuildSystem } from './system.js';

const startMark = ({ tools }: BuildEnvironment): string => `${tools}/tests-began`;

/** The cases in the JUnit files that this run wrote. They are copied in the sandbox, where Bazel's links resolve. */
async function readReports(
  buildEnv: BuildEnvironment,
  enter: string,
  pattern: string,
  command: TestCommand,
): Promise<TestResult[]> {
  const folder = `${buildEnv.tools}/reports`;
  buildEnv.remove(folder);
  const copy = `[[ -f $file && ! $file -ot ${quote(startMark(buildEnv))} ]] && cp "$file" ${quote(folder)}/$((count++)) && printf '%s\\0' "$file"`;
  const { output } = await buildEnv.run(
    'test',
    `${enter}; mkdir ${quote(folder)}; shopt -s globstar; count=0; for file in ${pattern}; do ${copy}; done`,
  );
  const locate = locator(buildEnv.location.sandbox);
  return output
    .split('\0')
    .slice(0, -1)
    .flatMap((file, index) =>
      readJunit(buildEnv.read(`${folder}/${index}`)).map((found) =>
        placeCase({ ...command, program: buildEnv.shortName(file) }, found, locate),
      ),
    );
}

/** The repository's own `build` and `test` commands. They get `targets` as their arguments. */
export const commands: BuildSystem = {
  name: 'commands',
  buildFileNames: [],
  inSource: true,
  configure: ({ choices }) => Promise.resolve({ options: choices.options, notes: [] }),
  configureAs: () => Promise.resolve(undefined),
  isConfigured: () => true,
  open({ buildEnv, folder, config: { build = ':', test, reports } }, { options }) {
    const enter = (targets: string[] = []): string =>
      `cd ${quote(buildEnv.absolute(folder))} || exit; export CPPMEND_OPTIONS=${quote(options.join(' '))}; set -- ${shellLine(targets)}`;
    return Promise.resolve({
      folder: buildEnv.absolute(folder),
      targets: () => withLinkedPrograms(buildEnv, []),
      knowsAllTargets: false,
      hasTests: true,
      build: (targets) => buildRecorded(buildEnv, `${enter(targets)}\n${build}`),
      async runTests(request) {
        if (!test) return { tests: [] };
        if (request.targets && !/\$\{?[@*1]/.test(test))
          buildEnv.note('The `test` command does not use "$@", so `targets` did not narrow it.');
        buildEnv.write(startMark(buildEnv), '');
        const { whole, programs } = await runObserved(
          buildEnv,
          { name: test, program: 'test', line: `${enter(request.targets)}\n${test}`, cwd: folder },
          request,
        );
        const results = reports
          ? await readReports(buildEnv, enter(), reports, whole.command)
          : [...programs.values()].flat();
        // Programs that our wrappers did not link can still be read from the console, if they use GoogleTest.
        const tests =
          results.length > 0
            ? withCommandResult(buildEnv, whole, results)
            : executionJudge(buildEnv)({ ...whole, framework: googletest }).results;
        return { tests, rebuilt: failedRebuild(buildEnv, whole) };
      },
      linkOf: (target) => recordedLink(buildEnv, target),
    });
  },
};
