import { posix } from 'node:path';
import { isCode, isTestName } from '../../../workspace/file-kinds.js';
import type { BuildOutcome, TestRequest, TestResult } from '../../model.js';
import { compilerIn } from '../../reproduction/compiler.js';
import { runCommands } from '../../running/run-commands.js';
import { programCommand, runObserved, withCommandResult } from '../../running/run-observed.js';
import type { BuildEnvironment } from '../../building/environment.js';
import { buildWithMake, failedRebuild, recordedLink, withLinkedPrograms } from '../recorded.js';
import { type BuildContext, type BuildSystem, type Driver, filesNamedIn, type BuildTarget } from '../system.js';
import { type Makefile, MAKEFILES, makeLine, prerequisitesOf, readMakefile, sourcesOf } from './database.js';

const TEST_GOAL = [/^check$/, /^test$/, /^(run[-_]?)?(unit[-_]?)?tests?$/, /^(tests?[-_](all|run)|all[-_]?tests)$/];
const TEST_FOLDERS = ['test', 'tests', 'unittest', 'unittests', 'testing'];

/** A recipe that does more than start programs: it checks what they print, or runs a script. */
const OWN_CHECK = /(?<!\|)\|(?!\|)|`|\$\$\(|\b(diff|cmp|grep|(ba)?sh|python3?|perl)\s|\.(sh|py|pl)\b/;

/** Makefiles often forget .PHONY: a goal is a file only if its recipe writes it, and does not also run it. */
function makesFile({ rules, phony }: Makefile, name: string): boolean {
  const { recipe = '', prerequisites = [] } = rules.get(name) ?? {};
  if (phony.has(name)) return false;
  const words = recipe.replaceAll('$@', name).split(/[\s;]+/);
  const writesIt = words.some(
    (word, at) => word === `-o${name}` || (word === name && /^(-o|>|touch|-?[cq]?r[csuv]*)$/.test(words[at - 1] ?? '')),
  );
  if (recipe) return (writesIt || /\$[({]OUTPUT_OPTION/.test(recipe)) && !words.includes(`./${name}`);
  return prerequisites.length === 0 || prerequisites.some((other) => /\.(o|cc?|cpp|cxx)$/.test(other));
}

/** The files that a goal needs, which can be built side by side before its recipes run one by one. */
function filesOf(makefile: Makefile, goal: string): string[] {
  return prerequisitesOf(makefile, goal, (name) => !makesFile(makefile, name)).filter((name) =>
    makesFile(makefile, name),
  );
}

function declaredPrograms(
  buildEnv: BuildEnvironment,
  makefile: Makefile,
  goal: string,
  forTests: boolean,
): BuildTarget[] {
  return filesOf(makefile, goal).flatMap((file) => {
    const sources = /\.(?!out$|exe$|test$|bin$)\w+$/.test(file) ? [] : sourcesOf(buildEnv, makefile, file);
    const artifact = buildEnv.absolute(file, makefile.folder);
    const name = buildEnv.shortName(artifact);
    const isTest = forTests && (isTestName(name) || sources.some(isTestName));
    return sources.length > 0 ? { name, kind: 'program', artifact, sources, isTest } : [];
  });
}

const hasMakefile = (buildEnv: BuildEnvironment, folder: string): boolean =>
  MAKEFILES.some((name) => buildEnv.stat(posix.join(folder, name)));

const testFolders = (folder: string): string[] => TEST_FOLDERS.map((name) => posix.join(folder, name));

const testMakefileFolder = (buildEnv: BuildEnvironment, folder: string): string | undefined =>
  testFolders(folder).find((path) => hasMakefile(buildEnv, path));

/** A header-only library often has no Makefile but that of its tests. */
export const isTestMakefile = (folder: string, file: string): boolean =>
  MAKEFILES.includes(posix.basename(file)) && testFolders(folder).includes(posix.dirname(file));

/** The Makefile and goal that run the tests: the top one's, or else those of a folder of tests. */
async function findSuite(
  buildEnv: BuildEnvironment,
  top: Makefile,
  options: string[],
): Promise<{ makefile: Makefile; goal: string } | undefined> {
  const { folder } = top;
  const goalOf = ({ rules }: Makefile): string | undefined =>
    TEST_GOAL.flatMap((pattern) => [...rules.keys()].filter((name) => pattern.test(name)))[0];
  const own = goalOf(top);
  if (own) return { makefile: top, goal: own };
  const inner = testMakefileFolder(buildEnv, folder);
  const makefile = inner ? await readMakefile(buildEnv, inner, options) : isTestName(folder) ? top : undefined;
  return makefile && { makefile, goal: goalOf(makefile) ?? makefile.defaultGoal };
}

const isBuildStep = (command: string): boolean =>
  /^g?make(\[\d+\])?: |^\s*(ar|ranlib|mkdir) /.test(command) || compilerIn(command) !== undefined;

function prerequisitesIn(buildEnv: BuildEnvironment, makefiles: Makefile[]): Map<string, string[]> {
  return new Map(
    makefiles.flatMap(({ folder, rules }) =>
      [...rules].map(([goal, { prerequisites }]) => [
        buildEnv.absolute(goal, folder),
        prerequisites.map((name) => buildEnv.absolute(name, folder)),
      ]),
    ),
  );
}

async function open(context: BuildContext, options: string[]): Promise<Driver> {
  const { buildEnv } = context;
  const folder = hasMakefile(buildEnv, context.folder)
    ? context.folder
    : (testMakefileFolder(buildEnv, context.folder) ?? context.folder);
  const top = await readMakefile(buildEnv, folder, options);
  const suite = await findSuite(buildEnv, top, options);
  const products = declaredPrograms(buildEnv, top, top.defaultGoal, !suite);
  const forTests = (suite ? declaredPrograms(buildEnv, suite.makefile, suite.goal, true) : []).map((target) => ({
    ...target,
    onlyForTests: products.every(({ name }) => name !== target.name),
  }));
  const declared = [...products, ...forTests];
  const targets = (): BuildTarget[] => withLinkedPrograms(buildEnv, declared);
  const make = (makefile: Makefile, goals: string[]): string =>
    makeLine(buildEnv, makefile.folder, ['-k', ...options, '--', ...goals]);

  /** Target names are relative to ROOT, but Make needs them relative to the folder of their Makefile. */
  function placeOf(name: string): [Makefile, string] {
    const inner = suite && posix.relative(suite.makefile.folder, name);
    if (suite && inner && suite.makefile.rules.has(inner)) return [suite.makefile, inner];
    return [top, top.rules.has(name) ? name : posix.relative(folder, name)];
  }

  function buildSteps(names: string[] | undefined): [Makefile, string[]][] {
    if (names) return names.map(placeOf).map(([makefile, goal]) => [makefile, filesOf(makefile, goal)]);
    const runsTests =
      suite?.makefile === top &&
      !makesFile(top, suite.goal) &&
      prerequisitesOf(top, top.defaultGoal).includes(suite.goal);
    const startsPrograms = /^\t[@-]*\.\//m.test(top.rules.get(top.defaultGoal)?.recipe ?? '');
    const main = runsTests || startsPrograms ? filesOf(top, top.defaultGoal) : [top.defaultGoal];
    return [
      [top, main],
      ...(suite ? [[suite.makefile, filesOf(suite.makefile, suite.goal)] satisfies [Makefile, string[]]] : []),
    ];
  }

  function runDirectly(programs: BuildTarget[], request: TestRequest): Promise<TestResult[]> {
    const commands = programs.map(({ name }) =>
      programCommand(buildEnv, buildEnv.absolute(name), buildEnv.absolute(placeOf(name)[0].folder)),
    );
    return runCommands(buildEnv, commands, { ...request, targets: undefined, filter: undefined, only: undefined });
  }

  return {
    folder: buildEnv.absolute(folder),
    targets,
    knowsAllTargets: false,
    hasTests: suite !== undefined || declared.some(({ isTest }) => isTest),
    build(names) {
      const steps = buildSteps(names).filter(([, goals]) => goals.length > 0);
      return buildWithMake(
        buildEnv,
        steps.map((step) => make(...step)),
      );
    },
    async runTests(request) {
      const asked = request.targets?.map(placeOf) ?? (suite ? [[suite.makefile, suite.goal] as const] : []);
      const tests: TestResult[] = [];
      let rebuilt: BuildOutcome | undefined;
      for (const [makefile, goal] of asked.filter((place) => !makesFile(...place))) {
        const { whole, programs } = await runObserved(
          buildEnv,
          { name: `make ${goal}`, program: 'make', line: make(makefile, [goal]), cwd: makefile.folder },
          request,
        );
        const results = [...programs.values()].flat();
        const didNothing =
          whole.ending === 0 &&
          !prerequisitesOf(makefile, goal).some(
            (name) => !makesFile(makefile, name) && makefile.rules.get(name)?.recipe,
          );
        const steps = prerequisitesOf(makefile, goal, (name) => !makesFile(makefile, name)).filter(
          (name) => !makesFile(makefile, name),
        );
        const checksMore = steps.some((name) => OWN_CHECK.test(makefile.rules.get(name)?.recipe ?? ''));
        tests.push(...(didNothing ? results : withCommandResult(buildEnv, whole, results, checksMore)));
        rebuilt ??= failedRebuild(buildEnv, whole);
      }
      // A recipe stops at its first failure, and some goals only build the tests.
      const ran = new Set(tests.map(({ program }) => program));
      const allPassed = tests.length > 0 && tests.every(({ status }) => status !== 'failed');
      const left = targets().filter(
        ({ name, isTest }) => !ran.has(name) && (request.targets?.includes(name) ?? (isTest && !allPassed)),
      );
      return { tests: [...tests, ...(await runDirectly(left, request))], rebuilt };
    },
    declaredTests() {
      if (!suite) return [];
      const { makefile, goal } = suite;
      // A script can be run only through the goal whose recipe names it.
      return prerequisitesOf(makefile, goal)
        .filter((name) => !makesFile(makefile, name))
        .map((name) => {
          const { recipe = '', prerequisites = [] } = makefile.rules.get(name) ?? {};
          const words = [...(recipe.match(/[\w./+-]+/g) ?? []), ...prerequisites];
          const files = filesNamedIn(buildEnv, words, makefile.folder).filter((file) => !isCode(file));
          return { name: `make ${name}`, targets: [], goals: [posix.join(makefile.folder, name)], files };
        });
    },
    async testRecipe() {
      if (!suite) return [];
      const line = makeLine(buildEnv, suite.makefile.folder, ['-n', ...options, '--', suite.goal]);
      const { output } = await buildEnv.run('configure', `LC_ALL=C ${line}`);
      return output.split(/\n|&&|;/).flatMap((command) => (isBuildStep(command) ? [] : command.trim() || []));
    },
    linkOf: (target) => recordedLink(buildEnv, target),
    generatorInputs: () => Promise.resolve(prerequisitesIn(buildEnv, [top, ...(suite ? [suite.makefile] : [])])),
  };
}

export const make: BuildSystem = {
  name: 'make',
  buildFileNames: MAKEFILES,
  inSource: true,
  configure: ({ choices }) =>
    Promise.resolve({
      options: [
        ...Object.entries(choices.compilers).map((variable) => variable.join('=')),
        ...choices.options.map((option) => option.replace(/^-D/, '')),
      ],
      notes: [],
    }),
  configureAs: () => Promise.resolve(undefined),
  isConfigured: () => true,
  open: (context, { options }) => open(context, options),
};
