import { quote } from '../../../sandbox/shell.js';
import type { BuildOutcome } from '../../model.js';
import { isForTargets, runCommands } from '../../running/run-commands.js';
import type { TestCommand } from '../../running/test-command.js';
import { logOf, shellLine, type BuildEnvironment } from '../../building/environment.js';
import { buildWithNinja, failedBuild, generateWithNinja, ninjaGeneratorInputs } from '../ninja.js';
import type { BuildSystem, BuildTarget } from '../system.js';
import { runCmake } from './attempts.js';
import { type CmakeTarget, readCodemodel } from './codemodel.js';
import { configureCmake } from './configure.js';
import { readCtest } from './ctest.js';

async function buildWithMakefiles(
  buildEnv: BuildEnvironment,
  goals: string[],
  targets: BuildTarget[],
): Promise<BuildOutcome> {
  const outcome = await buildEnv.run(
    'build',
    `cd ${quote(buildEnv.build)} && make -k -j "$CPPMEND_JOBS" ${shellLine(goals)}`,
  );
  const log = logOf(outcome);
  if (outcome.exitCode === 0) return { built: true, brokenTargets: [], log };
  const done = new Set([...log.matchAll(/\] Built target (.*)/g)].map(([, name]) => name));
  return failedBuild(
    buildEnv,
    targets.filter(
      ({ name, artifact }) => artifact && !done.has(name) && (goals.includes(name) || buildEnv.stat(artifact)),
    ),
    log,
  );
}

/** For a project that builds test programs and never tells CTest. */
function directCommand(buildEnv: BuildEnvironment, { name, artifact = name, folder }: CmakeTarget): TestCommand {
  return {
    name,
    program: buildEnv.shortName(artifact),
    targets: [name],
    words: buildEnv.stat(artifact) ? [artifact] : [],
    folder,
  };
}

/** The further targets that some tests need: the programs of their fixtures, and those named in their arguments. */
function furtherTargets(commands: TestCommand[], asked: string[], built: string[]): string[] {
  const chosen = commands.filter((command) => isForTargets(command, asked));
  const fixtures = new Set(chosen.flatMap(({ fixtures: own }) => (own ? [...own.before, ...own.after] : [])));
  const needed = [...chosen, ...commands.filter(({ name }) => fixtures.has(name))].flatMap(({ targets }) => targets);
  return [...new Set(needed)].filter((name) => !built.includes(name));
}

/** Whether the project says which tests can't run side by side, or runs them so itself. */
function expectsParallel(buildEnv: BuildEnvironment, commands: TestCommand[]): boolean {
  const isParallelRun = (file: string): boolean =>
    /ctest\b.* (-j|--parallel)|CTEST_PARALLEL_LEVEL/.test(buildEnv.read(file));
  return (
    commands.some(({ processors = 1, locks = [] }) => processors > 1 || locks.length > 0) ||
    buildEnv.files.some((file) => /^\..*\.ya?ml$/.test(file) && isParallelRun(file))
  );
}

export const cmake: BuildSystem = {
  name: 'cmake',
  buildFileNames: ['CMakeLists.txt'],
  inSource: false,
  configure: configureCmake,
  configureAs: (context, { options }) => runCmake(context, options),
  isConfigured: ({ buildEnv }) => buildEnv.stat(`${buildEnv.build}/CMakeCache.txt`) !== undefined,
  open({ buildEnv }) {
    const model = readCodemodel(buildEnv);
    const { targets, testFolders, hasTests } = model;
    const tests = targets.filter(({ isTest }) => isTest);
    const hasNinja = buildEnv.stat(`${buildEnv.build}/build.ninja`) !== undefined;
    // Test programs are often left out of `all`.
    const build = (goals = ['all', ...tests.map(({ name }) => name)]): Promise<BuildOutcome> =>
      (hasNinja ? buildWithNinja : buildWithMakefiles)(buildEnv, goals, targets);
    const testCommands = async (): Promise<TestCommand[]> =>
      testFolders.length > 0 ? readCtest(buildEnv, model) : tests.map((target) => directCommand(buildEnv, target));
    return Promise.resolve({
      folder: buildEnv.build,
      targets: () => targets,
      knowsAllTargets: true,
      hasTests,
      build,
      declaredTests: model.declaredTests,
      testCommands,
      async runTests(request) {
        let commands = await testCommands();
        const named = request.files?.flatMap(({ tests: own, target }) => own ?? target ?? []);
        const further = request.targets ? furtherTargets(commands, named ?? request.targets, request.targets) : [];
        const rebuilt = further.length > 0 ? await build(further) : undefined;
        if (rebuilt) commands = await testCommands();
        return {
          tests: await runCommands(buildEnv, commands, request, expectsParallel(buildEnv, commands)),
          rebuilt: rebuilt?.built === false ? rebuilt : undefined,
        };
      },
      linkOf({ name }) {
        const target = targets.find((other) => other.name === name);
        return Promise.resolve(
          target && { folder: hasNinja ? buildEnv.build : target.folder, words: target.linkWords },
        );
      },
      ...(hasNinja && {
        generatorInputs: () => ninjaGeneratorInputs(buildEnv),
        generate: (paths) => generateWithNinja(buildEnv, paths),
      }),
    });
  },
};
