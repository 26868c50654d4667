// Meson's introspection files: https://mesonbuild.com/IDE-integration.html
import { posix } from 'node:path';
import { split } from 'shlex';
import { z } from 'zod';
import { parseJson } from '../../support/json.js';
import { projectPath } from '../../sandbox/layout.js';
import { quote } from '../../sandbox/shell.js';
import { optionName } from '../configuring/choices.js';
import { ciOptions } from '../configuring/ci-settings.js';
import { LAUNCH_COMPILERS } from '../compiler/shims.js';
import { missingFor } from '../configuring/report.js';
import { missingText } from '../dependencies/missing.js';
import { runCommands } from '../running/run-commands.js';
import type { TestCommand } from '../running/test-command.js';
import { firstError, logOf, shellLine, type BuildEnvironment } from '../building/environment.js';
import { buildWithNinja, generateWithNinja, ninjaGeneratorInputs, ninjaLine } from './ninja.js';
import { type BuildContext, type BuildSystem, type DeclaredTest, filesNamedIn, type BuildTarget } from './system.js';
import { testSwitchValue } from './test-switches.js';

const words = z.array(z.string());

const targetsSchema = z.array(
  z.object({
    id: z.string(),
    name: z.string(),
    type: z.string(),
    installed: z.boolean().default(false),
    filename: words,
    target_sources: z.array(z.object({ sources: words.default([]) })),
  }),
);

const testsSchema = z.array(
  z.object({
    name: z.string(),
    cmd: words,
    env: z.record(z.string(), z.string()),
    workdir: z.string().nullable(),
    timeout: z.number().nullable(),
    is_parallel: z.boolean().default(true),
    protocol: z.string().default('exitcode'),
    depends: words.default([]),
  }),
);

function introspect<T extends z.ZodType>(buildEnv: BuildEnvironment, name: string, schema: T): z.output<T> {
  return parseJson(buildEnv.read(`${buildEnv.build}/meson-info/intro-${name}.json`), schema, `Meson's list of ${name}`);
}

/** Each option's name and type. */
function declaredOptions({ buildEnv, folder }: BuildContext): Map<string, string> {
  const text = ['meson.options', 'meson_options.txt'].map((name) => buildEnv.read(posix.join(folder, name))).join('\n');
  const declarations = text.split(/^\s*option\s*\(/m).slice(1);
  return new Map(
    declarations.map((body) => [/'([^']+)'/.exec(body)?.[1] ?? '', /type\s*:\s*'(\w+)'/.exec(body)?.[1] ?? '']),
  );
}

function testOptions(declared: Map<string, string>): string[] {
  return [...declared].flatMap(([name, type]) => {
    const on = testSwitchValue(name);
    if (on === undefined) return [];
    return type === 'boolean'
      ? `-D${name}=${String(on)}`
      : type === 'feature'
        ? `-D${name}=${on ? 'enabled' : 'disabled'}`
        : [];
  });
}

async function setUp(
  { buildEnv, folder, dependencies }: BuildContext,
  options: string[],
  again: boolean,
): Promise<string | undefined> {
  if (!again) buildEnv.remove(buildEnv.build);
  const line = shellLine([
    'meson',
    'setup',
    ...(again ? ['--reconfigure'] : []),
    ...(dependencies.fetchInto ? [] : ['--wrap-mode=nodownload']),
    ...options,
    buildEnv.build,
    buildEnv.absolute(folder),
  ]);
  const outcome = await buildEnv.run('configure', `${LAUNCH_COMPILERS} ${line}`);
  return outcome.exitCode === 0 ? undefined : logOf(outcome);
}

/** Introspection leaves out `should_fail`, which only Meson's own record of the tests holds. */
const EXPECTED_FAILURES = `import pickle, sys
class Anything(type):
    def __getattr__(cls, name): return None
class Plain(metaclass=Anything):
    def __setstate__(self, state): self.__dict__.update(state if isinstance(state, dict) else {})
    def __init__(self, *arguments): pass
class Reader(pickle.Unpickler):
    def find_class(self, module, name): return Plain if module.startswith('mesonbuild') else super().find_class(module, name)
for index, test in enumerate(Reader(open(sys.argv[1], 'rb')).load()):
    if getattr(test, 'should_fail', False) or getattr(test, 'expected_fail', False): print(index)`;

async function readTests(buildEnv: BuildEnvironment, targets: Map<string, BuildTarget>): Promise<TestCommand[]> {
  const { output } = await buildEnv.run(
    'test',
    shellLine(['python3', '-c', EXPECTED_FAILURES, `${buildEnv.build}/meson-private/meson_test_setup.dat`]),
  );
  const shouldFail = new Set(output.match(/^\d+$/gm));
  return introspect(buildEnv, 'tests', testsSchema).map(
    ({ name, cmd, env, workdir, timeout, protocol, depends, is_parallel: isParallel }, index) => {
      const needed = depends.flatMap((id) => targets.get(id) ?? []);
      const runs = [...targets.values()].find(({ artifact = '' }) => cmd.includes(artifact));
      const isBuilt = [...needed, runs].every((target) => !target?.artifact || buildEnv.stat(target.artifact));
      return {
        name,
        program: runs?.artifact ? buildEnv.shortName(runs.artifact) : 'meson',
        targets: [...(runs ? [runs] : []), ...needed].map((target) => target.name),
        words: isBuilt ? cmd : [],
        folder: workdir ?? buildEnv.build,
        setUp: Object.entries(env).map((variable) => `export ${quote(variable.join('='))}`),
        timeoutSeconds: timeout !== null && timeout > 0 ? timeout : undefined,
        shouldFail: shouldFail.has(String(index)),
        skipCode: 77,
        processors: isParallel ? 1 : Infinity,
        ...(protocol === 'tap' && {
          failPatterns: [/^(not ok(?!.*# *TODO)|Bail out!)/im],
          skipPatterns: [/^1\.\.0\b/m],
        }),
      };
    },
  );
}

function declaredTests(buildEnv: BuildEnvironment, targets: Map<string, BuildTarget>): DeclaredTest[] {
  const byArtifact = new Map([...targets.values()].map((target) => [target.artifact, target]));
  return introspect(buildEnv, 'tests', testsSchema).map(({ name, cmd, workdir, depends }) => {
    const folder = workdir ?? buildEnv.build;
    const named = cmd.flatMap((word) => byArtifact.get(buildEnv.absolute(word, folder)) ?? []);
    const needed = [...named, ...depends.flatMap((id) => targets.get(id) ?? [])];
    return {
      name,
      targets: [...new Set(needed.map((target) => target.name))],
      files: filesNamedIn(buildEnv, cmd, folder),
    };
  });
}

function readTargets(buildEnv: BuildEnvironment): Map<string, BuildTarget> {
  const listed = introspect(buildEnv, 'targets', targetsSchema);
  const tests = introspect(buildEnv, 'tests', testsSchema);
  const tested = new Set(tests.flatMap(({ cmd, depends }) => [...cmd, ...depends]));
  return new Map(
    listed.map(({ id, name, type, installed, filename: [artifact], target_sources: groups }) => {
      const kind = type === 'executable' ? 'program' : type.includes('library') ? 'library' : 'other';
      const isShared = listed.some((other) => other.name === name && other.id !== id);
      const target: BuildTarget = {
        name: isShared && artifact ? buildEnv.shortName(artifact) : name,
        kind,
        isInstalled: installed,
        artifact: ['run', 'alias'].includes(type) ? undefined : artifact,
        sources: groups.flatMap(({ sources }) =>
          sources.flatMap((path) => projectPath(buildEnv.location.sandbox.layout, path) ?? []),
        ),
        isTest: kind === 'program' && (tested.has(id) || tested.has(artifact ?? id)),
      };
      return [id, target];
    }),
  );
}

export const meson: BuildSystem = {
  name: 'meson',
  buildFileNames: ['meson.build'],
  inSource: false,
  async configure(context, earlier) {
    if (earlier && !(await setUp(context, earlier.options, true))) return earlier;
    const declared = declaredOptions(context);
    const asked = context.choices.options.map((option) => option.replace(/^(?!-)/, '-D'));
    const plain = ['-Dbuildtype=debug', ...testOptions(declared), ...asked];
    const { user } = context.dependencies;
    const isOverruled = (option: string): boolean => plain.some((own) => optionName(own) === optionName(option));
    const usual = user?.system === 'meson' ? user.options : ciOptions(context.ci, (name) => declared.has(name));
    const preferred = usual.filter((option) => !isOverruled(option));
    const first = await setUp(context, [...preferred, ...plain], false);
    if (first === undefined) return { options: [...preferred, ...plain], notes: [] };
    if (preferred.length === 0) return first;
    const gaveUpFor = firstError(first);
    const note = `Meson failed at first, so it was configured without ${preferred.join(' ')}: ${gaveUpFor}`;
    const notes = [note, ...missingFor(context, first).map(missingText)];
    return (await setUp(context, plain, false)) ?? { options: plain, notes, gaveUpFor };
  },
  configureAs: (context, { options }) => setUp(context, options, false),
  isConfigured: ({ buildEnv }) => buildEnv.stat(`${buildEnv.build}/build.ninja`) !== undefined,
  open({ buildEnv }) {
    const byId = readTargets(buildEnv);
    const targets = [...byId.values()];
    const goalOf = ({ name, artifact }: BuildTarget): string => (artifact ? buildEnv.shortName(artifact) : name);
    return Promise.resolve({
      folder: buildEnv.build,
      targets: () => targets,
      knowsAllTargets: true,
      hasTests: introspect(buildEnv, 'tests', testsSchema).length > 0,
      build(names) {
        const wanted = targets.filter(({ name, isTest }) => names?.includes(name) ?? isTest).map(goalOf);
        return buildWithNinja(buildEnv, names ? wanted : ['all', ...wanted], targets);
      },
      declaredTests: () => declaredTests(buildEnv, byId),
      testCommands: () => readTests(buildEnv, byId),
      runTests: async (request) => ({
        tests: await runCommands(buildEnv, await readTests(buildEnv, byId), request, true),
      }),
      async linkOf(target) {
        const { output, exitCode } = await buildEnv.run(
          'build',
          ninjaLine(buildEnv, ['-t', 'commands', '-s', goalOf(target)]),
        );
        return exitCode === 0 ? { folder: buildEnv.build, words: split(output) } : undefined;
      },
      generate: (paths) => generateWithNinja(buildEnv, paths),
      generatorInputs: () => ninjaGeneratorInputs(buildEnv),
    });
  },
};
